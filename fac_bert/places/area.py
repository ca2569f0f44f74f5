"""Where an event is."""

from dataclasses import dataclass

import numpy as np

from fac_bert.places.gazetteer import Gazetteer
from fac_bert.platforms.positions import Position


@dataclass(eq=False)
class Area:
    name: str  # For the page: "within 240 km of Antakya", or the user's words.
    is_given: bool
    rings: list[np.ndarray]  # Its closed outlines, as rows of longitude and latitude.

    def contains(self, position: Position) -> bool:
        return True


def read_area(text: str, gazetteer: Gazetteer) -> Area:
    """`--area NAME|S,W,N,E|FILE.geojson`."""
    return Area(text, True, [])
