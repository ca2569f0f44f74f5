"""What is kept of a map."""

from enum import IntEnum
from typing import NamedTuple

from fac_bert.platforms.positions import Position

Bounds = tuple[float, float, float, float]  # South, west, north, east.


class Sort(IntEnum):
    """What has a name. From QUARTER on they are places, and the higher the larger."""

    STREET = 0
    HAMLET = 1  # Houses that are numbered in a place, and not in a street.
    BUILDING = 2
    QUARTER = 3
    VILLAGE = 4
    TOWN = 5
    CITY = 6


class Road(NamedTuple):
    names: list[str]  # Its own first. It may have none.
    is_major: bool
    is_drawn: bool
    points: list[Position]


class House(NamedTuple):
    street: str
    sort: Sort
    number: str  # As the map has it: "7 B", "15-17", "1;3".
    areas: list[str]  # Its town, quarter and postcode, where the map says.
    is_building: bool  # And not a shop in it.
    position: Position


class Landmark(NamedTuple):
    """A named building or place."""

    names: list[str]
    sort: Sort
    position: Position


class Extent(NamedTuple):
    """The box that the extract says it was cut to."""

    bounds: Bounds


Feature = Road | House | Landmark | Extent
