"""The questions that an extract's index answers."""

import json
import math
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from fac_bert.places.addresses.typos import is_one_typo_apart
from fac_bert.places.osm import geometry
from fac_bert.places.osm.features import Bounds, Sort
from fac_bert.places.osm.numbers import MAX_NUMBERS_AWAY, Door
from fac_bert.places.osm.spelling import Fit, typo_hashes
from fac_bert.platforms.positions import Position

CACHED_ANSWERS = 2**15
MAX_CUT_LETTERS = 6  # The "anadi" of "Pohjoisespl."


@dataclass(frozen=True, eq=False)
class Named:
    """A street, a building or a place."""

    id: int
    sort: Sort
    name: str
    position: Position
    points: np.ndarray
    areas: frozenset[str]  # The keys of its houses' towns, quarters and postcodes.

    def km_from(self, position: Position) -> float:
        return geometry.km_to_points(self.points, position)


class Index:
    def __init__(self, path: Path) -> None:
        address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        self.database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self.bounds: Bounds = self.database.execute("SELECT * FROM bounds").fetchone()
        # The posts of an event name the same streets and towns again and again.
        cached = lru_cache(maxsize=CACHED_ANSWERS)
        self.has_start = cached(self._has_start)
        self.under, self.mistyped = cached(self._under), cached(self._mistyped)
        self.completed, self.settlements = cached(self._completed), cached(self._settlements)

    def doors(self, street: Named, digits: int) -> list[Door]:
        """Those with a number near that."""
        rows = self.database.execute(
            "SELECT key, written, areas, is_building, latitude, longitude FROM doors "
            "WHERE street = ? AND digits BETWEEN ? AND ?",
            (street.id, digits - MAX_NUMBERS_AWAY, digits + MAX_NUMBERS_AWAY),
        )
        return [Door(row[0], row[1], row[2], row[3], Position(*row[4:])) for row in rows]

    def _has_start(self, start: str) -> bool:
        query = "SELECT key FROM keys WHERE key >= ? ORDER BY key LIMIT 1"
        return any(key.startswith(start) for (key,) in self.database.execute(query, (start,)))

    def _under(self, key: str) -> list[tuple[Fit, Named]]:
        query = "SELECT fit, named.* FROM keys JOIN named ON id = named WHERE key = ?"
        return [(Fit(fit), _named(*row)) for fit, *row in self.database.execute(query, (key,))]

    def _mistyped(self, key: str) -> list[str]:
        query = "SELECT DISTINCT key FROM typos WHERE hash IN (SELECT value FROM json_each(?))"
        rows = self.database.execute(query, (json.dumps([*typo_hashes(key)]),))
        digits = _digits(key)
        return [own for (own,) in rows if _digits(own) == digits and is_one_typo_apart(own, key)]

    def _completed(self, key: str) -> list[str]:
        """The names that start so, and soon end."""
        rows = self.database.execute(
            "SELECT DISTINCT key FROM keys WHERE key > ? AND key < ? "
            "AND length(key) <= ? AND fit <= ?",
            (key, key + "\U0010ffff", len(key) + MAX_CUT_LETTERS, int(Fit.OTHER_NAME)),
        )
        return [own for (own,) in rows if own[len(key) :].isalpha()]

    def _settlements(self, around: Position, km: float) -> list[Named]:
        """Villages, towns and cities, in the square that reaches so far."""
        north = km / geometry.KM_PER_DEGREE
        east = north / max(math.cos(math.radians(around.latitude)), 0.01)
        rows = self.database.execute(
            f"SELECT * FROM named WHERE sort >= {Sort.VILLAGE:d} "
            "AND latitude BETWEEN ? AND ? AND longitude BETWEEN ? AND ?",
            (around[0] - north, around[0] + north, around[1] - east, around[1] + east),
        )
        return [_named(*row) for row in rows]


def distinct(found: Iterable[Named]) -> list[Named]:
    return list({named.id: named for named in found}.values())


def _named(
    own_id: int, sort: int, name: str, latitude: float, longitude: float, points: bytes, areas: str
) -> Named:
    keys = frozenset(filter(None, areas.split("|")))
    position = Position(latitude, longitude)
    return Named(own_id, Sort(sort), name, position, geometry.unpacked(points), keys)


def _digits(key: str) -> list[str]:
    return [character for character in key if character.isdigit()]
