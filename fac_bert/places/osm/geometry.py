"""Points and lines on a small part of the earth, which is taken to be flat."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fac_bert.platforms.positions import Position

KM_PER_DEGREE = 111.2
UNITS_PER_DEGREE = 10**7  # As OpenStreetMap stores them.

Cell = tuple[int, int]


def centre_of(points: Sequence[Position]) -> Position:
    """Of their box."""
    latitudes, longitudes = zip(*points, strict=True)
    return Position((min(latitudes) + max(latitudes)) / 2, (min(longitudes) + max(longitudes)) / 2)


def cell_of(point: Position, degrees: float) -> Cell:
    return math.floor(point.latitude / degrees), math.floor(point.longitude / degrees)


def cells_around(cell: Cell) -> list[Cell]:
    """With itself."""
    return [(cell[0] + north, cell[1] + east) for north in (0, -1, 1) for east in (0, -1, 1)]


def packed(points: Iterable[Position]) -> bytes:
    units = [round(degrees * UNITS_PER_DEGREE) for point in points for degrees in point]
    return np.array(units, "<i4").tobytes()


def unpacked(points: bytes) -> np.ndarray:
    """(points, latitude and longitude)"""
    return np.frombuffer(points, "<i4").reshape(-1, 2) / UNITS_PER_DEGREE


def km_to_points(points: np.ndarray, position: Position) -> float:
    return float(np.hypot(*_km_from(points, position).T).min())


def km_to_line(points: np.ndarray, position: Position) -> float:
    line = _km_from(points, position)
    starts, steps = line[:-1], line[1:] - line[:-1]
    shares = (-(starts * steps).sum(1) / ((steps * steps).sum(1) + 1e-12)).clip(0, 1)
    return float(np.hypot(*(starts + shares[:, None] * steps).T).min())


def _km_from(points: np.ndarray, origin: Position) -> np.ndarray:
    width = math.cos(math.radians(origin.latitude))
    return (points - origin) * (KM_PER_DEGREE, KM_PER_DEGREE * width)


def with_steps(line: Sequence[Position], degrees: float) -> list[Position]:
    """With points added, so that none is further than that from the next."""
    points = [line[0]]
    for end in line[1:]:
        start = points[-1]
        north, east = end.latitude - start.latitude, end.longitude - start.longitude
        count = min(math.ceil(max(abs(north), abs(east)) / degrees), 1000)  # Or it is a slip.
        shares = (step / count for step in range(1, count))
        points += [Position(start[0] + north * share, start[1] + east * share) for share in shares]
        points.append(end)
    return points


def simplified(line: Sequence[Position], km: float) -> list[Position]:
    """Without the points that are nearer than that to what is left (Douglas and Peucker)."""
    width = math.cos(math.radians(line[0].latitude))
    flat = [complex(point.longitude * width, point.latitude) * KM_PER_DEGREE for point in line]
    kept, stretches = {0, len(line) - 1}, [(0, len(line) - 1)]
    while stretches:
        first, last = stretches.pop()
        if last - first > 1:
            ends = flat[first], flat[last]
            away, at = max((_off(flat[at], *ends), at) for at in range(first + 1, last))
            if away > km:
                kept.add(at)
                stretches += [(first, at), (at, last)]
    return [line[at] for at in sorted(kept)]


def _off(point: complex, start: complex, end: complex) -> float:
    share = min(max(((point - start) / (end - start)).real, 0), 1) if end != start else 0
    return abs(point - start - share * (end - start))
