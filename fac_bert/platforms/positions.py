"""A row's own coordinates, such as a phone's or a form's."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fac_bert.formats.paths import dig, root_of
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row

# With anything before it, as in KoboToolbox's `_location_latitude`.
_LATITUDE = re.compile(r"(|.*[_.+])(?:latitude|lat)")
_LONGITUDES = ("longitude", "lon", "lng", "long")
_OF_A_PROFILE = re.compile("user|author|profile")  # Where someone lives, not where they wrote.
NESTED_PAIRS = (  # Of X's two APIs, which put the longitude first.
    ("coordinates.coordinates.1", "coordinates.coordinates.0"),
    ("geo.coordinates.coordinates.1", "geo.coordinates.coordinates.0"),
)


class Position(NamedTuple):
    latitude: float
    longitude: float


def position_finder(columns: Sequence[str]) -> Callable[[Row], Position | None]:
    names = {plain_name(column): column for column in columns}
    pairs = [
        (column, names[found[1] + longitude])
        for name, column in names.items()
        if (found := _LATITUDE.fullmatch(name)) and not _OF_A_PROFILE.search(name)
        for longitude in _LONGITUDES
        if found[1] + longitude in names
    ]
    pairs += [pair for pair in NESTED_PAIRS if root_of(pair[0], columns)]

    def position(row: Row) -> Position | None:
        for north, east in pairs:
            if found := _position(dig(row, north), dig(row, east)):
                return found
        return None

    return position


def _position(*cells: Any) -> Position | None:
    try:
        latitude, longitude = (float(str(cell).replace(",", ".")) for cell in cells)
    except ValueError:
        return None
    is_on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    # A form with no fix writes two zeros.
    return Position(latitude, longitude) if is_on_earth and (latitude or longitude) else None
