"""An extract's features to an SQLite file. No more than one name's are in memory at a time."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from fac_bert.places.osm import geometry
from fac_bert.places.osm.drawing import DRAWING_DEGREES, cell_id
from fac_bert.places.osm.features import Bounds, Extent, Feature, House, Landmark, Road, Sort
from fac_bert.places.osm.grouping import GAP_DEGREES, groups_of
from fac_bert.places.osm.numbers import first_digits, number_keys
from fac_bert.places.osm.spelling import Fit, name_key, street_keys, typo_hashes, typo_keys
from fac_bert.platforms.positions import Position

GRAIN_KM = 0.002  # A drawn road is that true to the map.
MAX_LINE_POINTS = 200  # Longer ways are cut, so that the part near a case can be drawn alone.

SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE bounds (south, west, north, east);
CREATE TABLE named (id INTEGER PRIMARY KEY, sort, name, latitude, longitude, points, areas);
CREATE TABLE keys (key, named, fit, PRIMARY KEY (key, named, fit)) WITHOUT ROWID;
CREATE TABLE typos (hash, key, PRIMARY KEY (hash, key)) WITHOUT ROWID;
CREATE TABLE doors (street, digits, key, written, areas, is_building, latitude, longitude);
CREATE TABLE lines (id INTEGER PRIMARY KEY, name, points);
CREATE TABLE cells (cell, is_major, line, PRIMARY KEY (cell, is_major, line)) WITHOUT ROWID;
CREATE TEMPORARY TABLE parts (key, sort, names, number, areas, is_building, points);
"""
INDEXES = f"""
CREATE INDEX doors_by_number ON doors (street, digits);
CREATE INDEX settlements ON named (latitude) WHERE sort >= {Sort.VILLAGE:d};
"""


class _Part(NamedTuple):
    """A way or a house of a street."""

    names: list[str]
    number: str
    areas: str
    is_building: bool
    points: list[Position]


def write_index(features: Iterable[Feature], path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(SCHEMA)
        writer = _Writer(database)
        for feature in features:
            writer.add(feature)
        writer.add_streets()
        database.execute("INSERT INTO bounds VALUES (?, ?, ?, ?)", writer.bounds())
        database.executescript(INDEXES)  # It commits first.


class _Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._stated: Bounds = (-90, -180, 90, 180)
        self._seen: Bounds = (90, 180, -90, -180)

    def add(self, feature: Feature) -> None:
        match feature:
            case Extent(bounds):
                self._stated = bounds
            case Landmark(names, sort, position) if names:
                own = self._add_named(sort, names[0], position, [position], "")
                self._add_keys(own, {name_key(name): Fit.EXACT for name in names})
            case House(street, sort, number, areas, is_building, position):
                keys = "|".join(map(name_key, areas))
                self._add_part(sort, _Part([street], number, keys, is_building, [position]))
            case Road(names, is_major, is_drawn, points):
                for start in range(0, len(points) - 1, MAX_LINE_POINTS):
                    line = geometry.simplified(
                        points[start : start + MAX_LINE_POINTS + 1], GRAIN_KM
                    )
                    steps = geometry.with_steps(line, GAP_DEGREES / 2)
                    self._add_part(Sort.STREET, _Part(names, "", "", False, steps))
                    if is_drawn:
                        self._add_line(names[0] if names else "", is_major, line, steps)

    def add_streets(self) -> None:
        rows = self._database.execute("SELECT * FROM parts ORDER BY key, sort")
        for (_, sort), own in groupby(rows, key=lambda row: row[:2]):
            parts = [
                _Part(json.loads(names), number, areas, is_building, _positions(points))
                for _, _, names, number, areas, is_building, points in own
            ]
            for group in groups_of([part.points for part in parts]):
                self._add_street(Sort(sort), [parts[at] for at in group])

    def bounds(self) -> Bounds:
        """Ways may run on beyond the stated box, and a stated box may be wrong."""
        south, west = map(max, self._seen[:2], self._stated[:2])
        north, east = map(min, self._seen[2:], self._stated[2:])
        return (south, west, north, east) if south < north and west < east else self._seen

    def _add_part(self, sort: Sort, part: _Part) -> None:
        latitudes, longitudes = zip(*part.points, strict=True)
        south, west, north, east = self._seen
        self._seen = (
            *(min(south, *latitudes), min(west, *longitudes)),
            *(max(north, *latitudes), max(east, *longitudes)),
        )
        if part.names and (key := name_key(part.names[0])):
            row = (key, int(sort), json.dumps(part.names), *part[1:4], geometry.packed(part.points))
            self._database.execute("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def _add_line(
        self, name: str, is_major: bool, line: Sequence[Position], steps: Sequence[Position]
    ) -> None:
        row = name, geometry.packed(line)
        own = self._database.execute("INSERT INTO lines VALUES (NULL, ?, ?)", row).lastrowid
        cells = {geometry.cell_of(point, DRAWING_DEGREES) for point in steps}
        rows = [(cell_id(cell), is_major, own) for cell in cells]
        self._database.executemany("INSERT INTO cells VALUES (?, ?, ?)", rows)

    def _add_street(self, sort: Sort, parts: Sequence[_Part]) -> None:
        ways = [part for part in parts if not part.number] or parts
        name = Counter(part.names[0] for part in ways).most_common(1)[0][0]
        points = [point for part in ways for point in part.points]
        centre = geometry.centre_of(points)
        middle = min(points, key=lambda p: (p[0] - centre[0]) ** 2 + (p[1] - centre[1]) ** 2)
        spread = {geometry.cell_of(point, GAP_DEGREES): point for point in points}
        areas = "|".join(sorted({area for part in parts for area in part.areas.split("|") if area}))
        street = self._add_named(sort, name, middle, list(spread.values()), areas)
        fits: dict[str, Fit] = {}
        for own in {own for part in parts for own in part.names}:
            least = Fit.EXACT if name_key(own) == name_key(name) else Fit.OTHER_NAME
            keys, hashes = _spellings(own)
            for key, fit in keys:
                fits[key] = min(max(fit, least), fits.get(key, Fit.GUESSED))
            self._database.executemany("INSERT OR IGNORE INTO typos VALUES (?, ?)", hashes)
        self._add_keys(street, fits)
        doors = [
            (street, first_digits(key), key, written, part.areas, part.is_building, *part.points[0])
            for part in parts
            for key, written in number_keys(part.number)
        ]
        self._database.executemany("INSERT INTO doors VALUES (?, ?, ?, ?, ?, ?, ?, ?)", doors)

    def _add_named(
        self, sort: Sort, name: str, middle: Position, points: Sequence[Position], areas: str
    ) -> int | None:
        row = (int(sort), name, *middle, geometry.packed(points), areas)
        return self._database.execute(
            "INSERT INTO named VALUES (NULL, ?, ?, ?, ?, ?, ?)", row
        ).lastrowid

    def _add_keys(self, named: int | None, fits: dict[str, Fit]) -> None:
        rows = [(key, named, int(fit)) for key, fit in fits.items() if key]
        self._database.executemany("INSERT INTO keys VALUES (?, ?, ?)", rows)


@lru_cache(maxsize=2**8)
def _spellings(name: str) -> tuple[list[tuple[str, Fit]], list[tuple[int, str]]]:
    hashes = [(one, key) for key in typo_keys(name) for one in typo_hashes(key)]
    return list(street_keys(name)), hashes


def _positions(points: bytes) -> list[Position]:
    return [Position(*point) for point in geometry.unpacked(points).tolist()]
