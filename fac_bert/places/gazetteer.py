"""Towns by their names, from GeoNames: the world's of 500 people or more, and a user's own file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fac_bert.places.geonames import read_geonames
from fac_bert.places.names import key_of
from fac_bert.places.towns import (
    EARTH_KM,
    Packer,
    Town,
    TownTable,
    kilometres,
    name_words,
    names_of,
)
from fac_bert.places.world import world
from fac_bert.platforms.positions import Position

__all__ = ["EARTH_KM", "Gazetteer", "Match", "Town", "kilometres", "name_for"]


class Match(NamedTuple):
    town: Town
    is_own_name: bool  # And not one of its other names, of which many are old or rare.


def name_for(town: Town, key: str, written: str) -> str:
    """The gazetteer's fullest spelling of that name of the town. A code is no name."""
    if key_of(name_words(town.name)) == key:
        return town.name
    names = [name for name in town.other_names.split("\n") if key_of(name_words(name)) == key]
    names = [name for name in names if not name.isupper()]
    return max(names, key=lambda name: (not name.isascii(), name == written), default=town.name)


class Gazetteer:
    def __init__(self, file: str | os.PathLike[str] | None = None) -> None:
        packer = Packer()
        self.own_countries: set[str] = set()
        for town in () if file is None else read_geonames(Path(file)):
            packer.add(town)
            self.own_countries.add(town.country)
        self._own = [TownTable(packer.arrays())] if self.own_countries else []
        self._named: dict[str, list[Match]] = {}

    def named(self, key: str) -> list[Match]:
        if key not in self._named:
            found = {t.id: t for table in self._tables() for t in table.maybe_named(key)}
            keyed = ((town, list(map(key_of, names_of(town)))) for town in found.values())
            self._named[key] = [Match(town, own[0] == key) for town, own in keyed if key in own]
        return self._named[key]

    def has_opening(self, word: str) -> bool:
        """Whether a name of several words may start with it."""
        return any(table.has_opening(word) for table in self._tables())

    def near(self, position: Position, km: float, limit: int) -> list[Town]:
        """The nearest first."""
        rows = ((table, table.rows_near(position, km)[:limit]) for table in self._tables())
        found = {town.id: town for table, own in rows for town in map(table.town, own)}
        return sorted(found.values(), key=lambda town: kilometres(town.position, position))[:limit]

    def towns_in(self, country: str, province: str | None = None, limit: int = 0) -> Iterator[Town]:
        """The largest first, and all of them without a `limit`. A user's file comes after."""
        for table in self._tables():
            rows = table.rows_in(country, province)
            rows = rows[np.argsort(-table.populations[rows], kind="stable")]
            yield from map(table.town, rows[: limit or None])

    def _tables(self) -> list[TownTable]:
        return [world(), *self._own]
