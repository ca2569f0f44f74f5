"""A row's own coordinates, such as a phone's or a form's."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fac_bert.formats.paths import dig, root_of
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row

POSITION_COLUMNS = ("post_latitude", "post_longitude")  # Where a reader puts what it has found.
# With anything before it, as in KoboToolbox's `_location_latitude`, or a repeated name's number.
_LATITUDE = re.compile(r"(|.*[_.+])(?:latitude|lat)(|_\(\d+\))")
_LONGITUDES = ("longitude", "lon", "lng", "long")
_OF_A_PROFILE = re.compile("user|author|profile")  # Where someone lives, not where they wrote.
_LATITUDE_FIRST = r"lat(?:itude)?\W*_*(?:and_)?\W*(?:longitude|long?|lng)"
_LONGITUDE_FIRST = r"(?:longitude|long?|lng)\W*_*(?:and_)?\W*lat(?:itude)?"
_OF_BOTH = re.compile(
    rf"""(?<![a-z])(?:{_LATITUDE_FIRST}|{_LONGITUDE_FIRST}|gps|geo|geopoint|geometry|wkt|point
    |(?:geo)?location|position|coords?|coordinates?|coordenadas|coordonn[ée]es|koordinat\w*
    |ubicaci[óo]n|localiza[çc][ãa]o|localisation|konum|lokasi)(?![a-z])""",
    re.X,
)
_DEGREES = r"([-+]?\d{1,3}[.,]\d+)"
# ODK's forms add the altitude and the accuracy.
_BOTH = re.compile(rf"(point ?)?\(?{_DEGREES}(?: ?[,;] ?| ){_DEGREES}(?: -?[\d.]+){{0,2}}\)?", re.I)
# A decimal point and a minus as other keyboards type them. `float` knows their digits.
_SIGNS = str.maketrans(",\uff0e\u066b\u2212\uff0d", "...--")
NESTED_PAIRS = (  # Of X's two APIs, which put the longitude first.
    ("coordinates.coordinates.1", "coordinates.coordinates.0"),
    ("geo.coordinates.coordinates.1", "geo.coordinates.coordinates.0"),
)


class Position(NamedTuple):
    latitude: float
    longitude: float

    def rounded(self, decimals: int) -> "Position":
        return Position(round(self.latitude, decimals), round(self.longitude, decimals))


def position_finder(columns: Sequence[str]) -> Callable[[Row], Position | None]:
    names = {plain_name(column): column for column in columns}
    pairs = [
        (column, names[found[1] + longitude + found[2]])
        for name, column in names.items()
        if (found := _LATITUDE.fullmatch(name)) and not _OF_A_PROFILE.search(name)
        for longitude in _LONGITUDES
        if found[1] + longitude + found[2] in names
    ]
    pairs.sort(key=lambda pair: pair != POSITION_COLUMNS)
    pairs += [pair for pair in NESTED_PAIRS if root_of(pair[0], columns)]
    joint = {
        column: bool(re.search(_LONGITUDE_FIRST, name))
        for name, column in names.items()
        if _OF_BOTH.search(name) and not _OF_A_PROFILE.search(name)
    }

    def position(row: Row) -> Position | None:
        for north, east in pairs:
            if found := position_of(dig(row, north), dig(row, east)):
                return found
        for column, is_longitude_first in joint.items():
            if found := position_in_cell(row.get(column), is_longitude_first):
                return found
        return None

    return position


def position_at(latitude: float, longitude: float) -> Position | None:
    is_on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    # A form with no fix writes two zeros.
    return Position(latitude, longitude) if is_on_earth and (latitude or longitude) else None


def position_in_cell(cell: Any, is_longitude_first: bool = False) -> Position | None:
    """A list isn't read, since programs don't agree on its order."""
    found = _BOTH.fullmatch(cell.strip()) if isinstance(cell, str) else None
    if not found:
        return None
    is_well_known_text, *numbers = found.groups()
    return position_of(*(numbers[::-1] if is_well_known_text or is_longitude_first else numbers))


def position_of(north: Any, east: Any) -> Position | None:
    """Of two cells, which may be blank or have a decimal comma."""
    try:
        return position_at(*(float(str(cell).translate(_SIGNS)) for cell in (north, east)))
    except ValueError:
        return None
