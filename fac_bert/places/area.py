"""The area that the user gives: `--area NAME|S,W,N,E|FILE.geojson`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fac_bert.errors import FacBertError, cause, reading
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.named_areas import named_area
from fac_bert.places.shapes import Area, Polygon, rings_of

__all__ = ["Area", "read_area"]

_ONLY_NUMBERS = re.compile(r"[-+\d\s.,;]+")
_BOX = "Give a box as south,west,north,east in degrees, as in 35.5,34.5,39.5,41.5."


def read_area(text: str, gazetteer: Gazetteer) -> Area:
    text = text.strip()
    if text.lower().endswith((".geojson", ".json")):
        return Area(Path(text).stem, is_given=True, rings=rings_of(_read_polygons(Path(text))))
    if _ONLY_NUMBERS.fullmatch(text):
        return Area(text, is_given=True, rings=[_box(text)])
    return named_area(text, gazetteer)


def _box(text: str) -> np.ndarray:
    try:
        south, west, north, east = map(float, text.split(","))
    except ValueError:
        raise FacBertError(f"--area is {text}, which is not four numbers. {_BOX}") from None
    if max(abs(south), abs(north)) > 90 or max(abs(west), abs(east)) > 180:
        raise FacBertError(f"--area is {text}, which is not on the earth. {_BOX}")
    if south >= north or west == east or (west, east) == (180, -180):
        raise FacBertError(f"--area is {text}, which has nothing inside it. {_BOX}")
    if west > east and west - east < 180:  # No box across the date line is half the world wide.
        raise FacBertError(f"--area is {text}, whose west is east of its east. {_BOX}")
    east += 360 * (east < west)
    return np.array([(west, south), (east, south), (east, north), (west, north), (west, south)])


def _read_polygons(path: Path) -> list[Polygon]:
    remedy = "Give a GeoJSON file with a polygon, in degrees of longitude and latitude (WGS 84)."
    with reading(str(path)):
        content = path.read_bytes()
    try:
        polygons: list[Polygon] = [_polygon(each) for each in _polygons_in(json.loads(content))]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise FacBertError(f"{path} is no area ({cause(error)}). {remedy}") from error
    if not polygons:
        raise FacBertError(f"{path} has no polygon. {remedy}")
    return polygons


def _polygons_in(item: Any) -> Iterator[Any]:
    if item["type"] == "Polygon":
        yield from filter(None, [item["coordinates"]])
    elif item["type"] == "MultiPolygon":
        yield from filter(None, item["coordinates"])
    for inner in [*item.get("features", ()), *item.get("geometries", ()), item.get("geometry")]:
        yield from _polygons_in(inner) if inner else ()


def _polygon(rings: Any) -> list[np.ndarray]:
    found: list[np.ndarray] = []
    for points in rings:
        ring = np.array([point[:2] for point in [*points, points[0]]], float)
        if ring.shape[1] != 2 or len(np.unique(ring, axis=0)) < 3:
            raise ValueError("an outline has fewer than three corners")
        if not (np.abs(ring) <= (360, 90)).all():
            raise ValueError("a corner is not on the earth")
        ring[:, 0] = np.unwrap(ring[:, 0], period=360) if np.ptp(ring[:, 0]) < 360 else ring[:, 0]
        if found:  # A hole stays on its outline's side of the date line.
            ring[:, 0] += 360 * round((found[0][:, 0].mean() - ring[0, 0]) / 360)
        found.append(ring)
    return found
