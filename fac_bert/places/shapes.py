"""Where an event is."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from fac_bert.places.towns import KM_PER_DEGREE
from fac_bert.platforms.positions import Position

BANDS_PER_DEGREE = 10  # A position is tried only against the edges of its own band of latitude.
CORNERS = 72  # Of a round outline.

Polygon = Sequence[np.ndarray]  # An outline, and then its holes.


@dataclass(eq=False)
class Area:
    name: str  # For the page: "within 240 km of Antakya", or the user's words.
    is_given: bool
    # Closed, as rows of longitude and latitude. A hole runs against its outline. Across the date
    # line, the longitudes go on past 180.
    rings: list[np.ndarray]
    _bands: dict[int, list[list[float]]] = field(default_factory=dict, init=False, repr=False)

    def contains(self, position: Position) -> bool:
        north, east = position
        crossings = [
            (x + (north - y) * (x2 - x) / (y2 - y), 1 if y2 > y else -1)
            for x, y, x2, y2 in self._edges(math.floor(north * BANDS_PER_DEGREE))
            if (y <= north) != (y2 <= north)
        ]
        return bool(crossings) and any(
            sum(turn for at, turn in crossings if at > east + shift) for shift in (0, 360, -360)
        )

    def _edges(self, band: int) -> list[list[float]]:
        if band not in self._bands:
            self._bands[band] = []
            for ring in self.rings:
                bands = np.floor(ring[:, 1] * BANDS_PER_DEGREE)
                crosses = (bands[:-1] - band) * (bands[1:] - band) <= 0
                self._bands[band] += np.hstack([ring[:-1][crosses], ring[1:][crosses]]).tolist()
        return self._bands[band]


def rings_of(polygons: Iterable[Polygon]) -> list[np.ndarray]:
    """With outlines anticlockwise and holes clockwise, so that polygons may overlap."""

    def turned(ring: np.ndarray, is_hole: bool) -> np.ndarray:
        x, y = ring.T
        return ring if (x[:-1] @ y[1:] < x[1:] @ y[:-1]) == is_hole else ring[::-1]

    return [turned(ring, at > 0) for polygon in polygons for at, ring in enumerate(polygon)]


def ring_around(positions: Sequence[Position], km: float) -> np.ndarray:
    """A convex outline, that far from the outermost of them. For one position it is a circle."""
    origin = positions[0].longitude
    points = np.array([((east - origin + 180) % 360 - 180, north) for north, east in positions])
    angles = np.linspace(0, 2 * math.pi, CORNERS, endpoint=False)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    east, north = points[(points @ directions.T).argmax(axis=0)].T
    north = np.clip(north + directions[:, 1] * km / KM_PER_DEGREE, -90, 90)
    reach = km / KM_PER_DEGREE / np.maximum(np.cos(np.radians(north)), 0.05)
    ring = np.stack([origin + east + directions[:, 0] * reach, north], axis=1)
    return np.vstack([ring, ring[:1]])
