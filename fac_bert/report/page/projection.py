"""From the earth to the units of the map's SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fac_bert.places.gazetteer import EARTH_KM
from fac_bert.platforms.positions import Position

WIDTH, HEIGHT = 400, 300
KM_PER_DEGREE = math.radians(EARTH_KM)
MARGIN = 1.35  # Room for the names around the outermost dots.


@dataclass(frozen=True)
class Projection:
    """Equirectangular, which is true enough across one event."""

    centre: Position
    km_per_unit: float

    @property
    def units(self) -> np.ndarray:
        """For a degree of longitude, and one of latitude."""
        return _km_per_degree(self.centre) / self.km_per_unit

    def __call__(self, points: np.ndarray) -> np.ndarray:
        offsets = points - (self.centre.longitude, self.centre.latitude)
        offsets[:, 0] -= 360 * round(offsets[:, 0].mean() / 360)
        return offsets * self.units + (WIDTH / 2, HEIGHT / 2)


def framing(positions: Sequence[Position], least_km: float) -> Projection:
    latitudes = [position.latitude for position in positions]
    origin = positions[0].longitude
    longitudes = [
        (position.longitude - origin + 180) % 360 - 180 + origin for position in positions
    ]
    centre = Position(*((max(each) + min(each)) / 2 for each in (latitudes, longitudes)))
    wide, high = np.abs(np.array([np.ptp(longitudes), np.ptp(latitudes)]) * _km_per_degree(centre))
    fitting = MARGIN * max(wide / WIDTH, high / HEIGHT)
    return Projection(centre, max(float(fitting), least_km / WIDTH))


def _km_per_degree(centre: Position) -> np.ndarray:
    return KM_PER_DEGREE * np.array([max(0.1, math.cos(math.radians(centre.latitude))), -1])
