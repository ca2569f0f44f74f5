"""Coasts and borders, from Natural Earth. See `countries-50m.md`."""

import gzip
import json
from functools import cache
from importlib.resources import files

import numpy as np
import pycountry


def rings() -> list[np.ndarray]:
    """Every country's closed outlines, as rows of longitude and latitude."""
    return [ring for _, polygon in _polygons() for ring in polygon]


def polygons_of(country: str) -> list[list[np.ndarray]]:
    """Each is an outline and then its holes. The smallest countries have none."""
    known = pycountry.countries.get(alpha_2=country)
    return [polygon for number, polygon in _polygons() if known and number == known.numeric]


@cache
def _polygons() -> list[tuple[str | None, list[np.ndarray]]]:
    packed = files("fac_bert.places").joinpath("countries-50m.json.gz").read_bytes()
    topology = json.loads(gzip.decompress(packed))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def joined(ring: list[int]) -> np.ndarray:
        points = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in ring])
        points[:, 0] = np.unwrap(points[:, 0], period=360)  # Fiji spans the date line.
        return points

    return [
        (country.get("id"), list(map(joined, polygon)))
        for country in topology["objects"]["countries"]["geometries"]
        for polygon in (country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]])
    ]
