"""What lies under the map's dots, as SVG paths: the land, the event's area and the streets."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fac_bert.places.osm import StreetMap
from fac_bert.places.outlines import rings
from fac_bert.platforms.positions import Position
from fac_bert.report.page.projection import HEIGHT, WIDTH, Projection

LAND_SHARE = 1.5  # How many views' widths to each side the outlines are drawn in full detail.
MAX_STREET_POINTS = 60_000  # About a megabyte of the page.
MAX_STREET_NAMES = 600
LETTER_WIDTH = 5.5
GRAIN_KM = 0.002


class StreetName(NamedTuple):
    name: str
    x: float
    y: float
    angle: int
    zoom: int  # From which it is no longer than its street.


class Streets(NamedTuple):
    covered: str  # The box of the extract, inside which the coarse coast would mislead.
    major: str
    minor: str
    names: list[StreetName]


def land(project: Projection, dots: Sequence[tuple[float, float]]) -> Iterator[str]:
    """The land that zooming out can show, the coarser the further it is from the first view."""
    middle = np.array([WIDTH / 2, HEIGHT / 2])
    furthest = max(max(abs(x - middle[0]), abs(y - middle[1]) * 2) for x, y in dots)
    reach = max(2 * LAND_SHARE * WIDTH, 3 * furthest)
    for ring in map(project, rings()):
        if (ring.min(0) > middle + reach).any() or (ring.max(0) < middle - reach).any():
            continue
        ring = ring.clip(middle - reach, middle + reach)
        away = np.abs(ring - middle).max(1, keepdims=True)
        grain = np.where(away < LAND_SHARE * WIDTH, 0.5, 2 ** np.ceil(np.log2(away / 100 + 1)))
        ring = (ring / grain).round() * grain
        ring = ring[np.r_[True, np.diff(ring, axis=0).any(1)]]
        if len(ring) > 3:
            yield _path(ring) + "z"


def outline(project: Projection, own: Sequence[np.ndarray]) -> str:
    return "".join(_path(project(np.array(ring, float)).round(1)) + "z" for ring in own)


def streets_around(project: Projection, streets: StreetMap, dots: Sequence[Position]) -> Streets:
    decimals = max(0, math.ceil(math.log10(project.km_per_unit / GRAIN_KM)))
    paths: dict[bool, list[str]] = {True: [], False: []}
    longest: dict[str, tuple[float, np.ndarray]] = {}
    for name, is_major, points in streets.streets_near(dots, MAX_STREET_POINTS):
        paths[is_major].append(_path((line := project(points)).round(decimals)))
        length = math.dist(line[0], line[-1])
        if name and length > longest.get(name, (0,))[0]:
            longest[name] = length, line
    south, west, north, east = streets.bounds
    box = np.array([[west, south], [east, south], [east, north], [west, north]])
    names = [_name(name, *longest[name]) for name in list(longest)[:MAX_STREET_NAMES]]
    return Streets(outline(project, [box]), "".join(paths[True]), "".join(paths[False]), names)


def _name(name: str, length: float, line: np.ndarray) -> StreetName:
    """Along the street's middle stretch, and never upside down."""
    start, end = line[len(line) // 2 - 1 : len(line) // 2 + 1]
    angle = math.degrees(math.atan2(*(end - start)[::-1]))
    x, y = ((start + end) / 2).round(3).tolist()
    zoom = math.ceil(math.log2(LETTER_WIDTH * len(name) / length))
    return StreetName(name, x, y, round((angle + 90) % 180 - 90), zoom)


def _path(points: np.ndarray) -> str:
    return "M" + " ".join(f"{x:.9g},{y:.9g}" for x, y in points.tolist())
