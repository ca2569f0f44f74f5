"""The streets to draw around some positions, within a budget of points."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fac_bert.places.osm import geometry
from fac_bert.places.osm.features import Bounds
from fac_bert.places.osm.geometry import Cell
from fac_bert.platforms.positions import Position

DRAWING_DEGREES = 0.01  # Cells of about a kilometre.
MINOR_RINGS = 5  # Of cells around a position.
MAJOR_REACH = 4  # A major road is drawn that many times as far off, since crews come by it.

_LINES_IN_CELLS = """
SELECT line, cell, name, points FROM cells JOIN lines ON lines.id = line
WHERE cell IN (SELECT value FROM json_each(?)) AND is_major = ?"""

_Ring = dict[Cell, list[Position]]  # With the positions that each cell is drawn for.


class Street(NamedTuple):
    name: str
    is_major: bool
    points: np.ndarray  # (points, longitude and latitude)


def cell_id(cell: Cell) -> int:
    return cell[0] * 100_000 + cell[1]


def streets_near(
    database: sqlite3.Connection, bounds: Bounds, positions: Sequence[Position], most_points: int
) -> list[Street]:
    chosen = []
    for street in _nearest_first(database, _rings(positions, bounds)):
        if (most_points := most_points - len(street.points)) < 0:
            break
        chosen.append(street)
    return _joined(chosen)


def _rings(positions: Sequence[Position], bounds: Bounds) -> Iterator[_Ring]:
    """The positions' own cells, then those around them, and so on, as far as the map goes."""
    south, west = geometry.cell_of(Position(*bounds[:2]), DRAWING_DEGREES)
    north, east = geometry.cell_of(Position(*bounds[2:]), DRAWING_DEGREES)
    margin = MINOR_RINGS  # A town's centre may lie just off the map.
    rows, columns = (
        range(south - margin, north + margin + 1),
        range(west - margin, east + margin + 1),
    )
    ring: _Ring = {}
    for position in positions:
        ring.setdefault(geometry.cell_of(position, DRAWING_DEGREES), []).append(position)
    seen: set[Cell] = set()
    while True:
        ring = {cell: own for cell, own in ring.items() if cell[0] in rows and cell[1] in columns}
        yield ring
        seen.update(ring)
        around = ((near, own) for cell, own in ring.items() for near in geometry.cells_around(cell))
        ring = {cell: own for cell, own in around if cell not in seen}


def _nearest_first(database: sqlite3.Connection, rings: Iterator[_Ring]) -> Iterator[Street]:
    """A position may be at the edge of its cell, so the first round takes two rings."""
    wide: list[_Ring] = []
    drawn: set[int] = set()
    for level in range(1, MINOR_RINGS + 1):
        new = [next(rings) for _ in range(level * MAJOR_REACH + 1 - len(wide))]
        wide += new
        found: dict[int, tuple[float, Street]] = {}
        for is_major, own in ((True, new), (False, wide[level if level > 1 else 0 : level + 1])):
            cells = {cell_id(cell): near for ring in own for cell, near in ring.items()}
            rows = database.execute(_LINES_IN_CELLS, (json.dumps([*cells]), is_major))
            for line, cell, name, packed in rows:
                if line not in drawn:
                    points = geometry.unpacked(packed)
                    km = _km_to_nearest(points, cells[cell]) / (MAJOR_REACH if is_major else 1)
                    if line not in found or km < found[line][0]:
                        found[line] = km, Street(name, is_major, points[:, ::-1])
        drawn.update(found)
        yield from (street for _, street in sorted(found.values(), key=lambda each: each[0]))


def _km_to_nearest(points: np.ndarray, positions: list[Position]) -> float:
    north, east = points[len(points) // 2].tolist()
    nearest = min(positions, key=lambda at: abs(at[0] - north) + abs(at[1] - east))
    return geometry.km_to_line(points, nearest)


def _joined(pieces: Sequence[Street]) -> list[Street]:
    """The map cuts a street wherever a sign changes, and a name needs a long stretch to lie on."""
    by_end: dict[tuple[str, bool, bytes], list[int]] = {}
    for at, (name, is_major, points) in enumerate(pieces):
        for end in (points[0], points[-1]):
            by_end.setdefault((name, is_major, end.tobytes()), []).append(at)
    streets = []
    used: set[int] = set()
    for at, (name, is_major, points) in enumerate(pieces):
        if at in used:
            continue
        used.add(at)
        for _ in range(2):  # Once from each end.
            parts = [points]
            while len(meeting := by_end[name, is_major, parts[-1][-1].tobytes()]) == 2:
                if (other := next((one for one in meeting if one not in used), None)) is None:
                    break
                used.add(other)
                own = pieces[other].points
                parts.append(own[1:] if (own[0] == parts[-1][-1]).all() else own[-2::-1])
            points = np.concatenate(parts)[::-1]
        streets.append(Street(name, is_major, points))
    return streets
