"""Coasts and borders, from Natural Earth. See `countries-50m.md`."""

import gzip
import json
from functools import cache
from importlib.resources import files

import numpy as np


@cache
def rings() -> list[np.ndarray]:
    """Every country's closed outlines, as rows of longitude and latitude."""
    packed = files("fac_bert.places").joinpath("countries-50m.json.gz").read_bytes()
    topology = json.loads(gzip.decompress(packed))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]
    found = []
    for country in topology["objects"]["countries"]["geometries"]:
        polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
        for ring in (ring for polygon in polygons for ring in polygon):
            points = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in ring])
            points[:, 0] = np.unwrap(points[:, 0], period=360)  # Fiji spans the date line.
            found.append(points)
    return found
