"""Many towns in a few arrays, which load at once and are looked up without being unpacked."""

import math
import string
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np

from fac_bert.places.names import key_of, opening_of, words_of
from fac_bert.platforms.positions import Position

EARTH_KM = 6371
KM_PER_DEGREE = EARTH_KM * math.pi / 180
_SPACED = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


class Town(NamedTuple):
    id: int
    name: str
    position: Position
    country: str
    province: str  # GeoNames' code, which in the US is the state's.
    population: int
    other_names: str  # One on each line.


def kilometres(a: Position, b: Position) -> float:
    north, east = math.radians(a[0] - b[0]) / 2, math.radians(a[1] - b[1]) / 2
    width = math.cos(math.radians(a[0])) * math.cos(math.radians(b[0]))
    chord = math.sqrt(math.sin(north) ** 2 + width * math.sin(east) ** 2)
    return 2 * EARTH_KM * math.asin(min(1, chord))


def distances(positions: np.ndarray, to: Position) -> np.ndarray:
    """In kilometres, for rows of latitude and longitude."""
    north, east = (np.radians(positions - to) / 2).T
    width = np.cos(np.radians(positions[:, 0])) * math.cos(math.radians(to[0]))
    chords = np.sqrt(np.sin(north) ** 2 + width * np.sin(east) ** 2)
    return 2 * EARTH_KM * np.arcsin(np.minimum(1, chords))


def written_names(names: Iterable[str]) -> str:
    """Those in lower case are a program's spellings of other scripts, which no one writes."""
    return "\n".join(name for name in names if name and not "a" <= name < "{")


def name_words(name: str) -> list[str]:
    """As `words_of`, and for ASCII many times as fast."""
    if name.isascii():
        return name.encode().lower().translate(_SPACED).decode().split()
    return words_of(name)


def names_of(town: Town) -> list[list[str]]:
    """The words of each, its own first. GeoNames lists a name with accents without them too."""
    others = (name for name in town.other_names.split("\n") if name.isascii() or name > "\u036f")
    return list(map(name_words, [town.name, *others]))


def _hash(key: str) -> int:
    return crc32(key.encode(errors="replace"))


class Packer:
    """Takes towns one at a time, so that they are never all in memory as objects."""

    def __init__(self) -> None:
        self._text, self._ends = bytearray(), array("I", [0])
        self._positions, self._populations = array("d"), array("q")
        self._provinces: list[bytes] = []
        self._keys, self._owners = array("I"), array("I")
        self._openings: set[str] = set()

    def add(self, town: Town) -> None:
        names = names_of(town)
        keys = set(map(key_of, names))
        self._keys.extend(map(_hash, keys))
        self._owners.extend([len(self._provinces)] * len(keys))
        self._openings.update(opening_of(words[0]) for words in names if len(words) > 1)
        self._text += f"{town.id}\t{town.name}\t{town.other_names}".encode()
        self._ends.append(len(self._text))
        self._positions.extend(town.position)
        self._populations.append(town.population)
        self._provinces.append(f"{town.country}.{town.province}".encode())

    def arrays(self) -> dict[str, np.ndarray]:
        order = np.argsort(self._keys, kind="stable")
        return {
            "text": np.frombuffer(self._text, np.uint8),
            "ends": np.array(self._ends),
            "positions": np.array(self._positions).reshape(-1, 2),
            "populations": np.array(self._populations),
            "provinces": np.array(self._provinces, "S"),
            "keys": np.array(self._keys)[order],
            "owners": np.array(self._owners)[order],
            "openings": np.array(sorted(map(_hash, self._openings)), np.uint32),
        }


class TownTable:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.positions, self.populations = arrays["positions"], arrays["populations"]
        self._text, self._ends, self._owners = arrays["text"], arrays["ends"], arrays["owners"]
        self._provinces = arrays["provinces"]
        self._keys, self._openings = arrays["keys"].data, arrays["openings"].data

    def town(self, row: int) -> Town:
        record = self._text[self._ends[row] : self._ends[row + 1]].tobytes().decode()
        number, name, others = record.split("\t", 2)
        country, _, province = self._provinces[row].decode().partition(".")
        position, population = Position(*self.positions[row].tolist()), int(self.populations[row])
        return Town(int(number), name, position, country, province, population, others)

    def maybe_named(self, key: str) -> list[Town]:
        """Those with a name of that key, and now and then another."""
        start = bisect_left(self._keys, hashed := _hash(key))
        if start == len(self._keys) or self._keys[start] != hashed:
            return []
        return list(map(self.town, self._owners[start : bisect_right(self._keys, hashed, start)]))

    def has_opening(self, word: str) -> bool:
        at = bisect_left(self._openings, hashed := _hash(opening_of(word)))
        return at < len(self._openings) and self._openings[at] == hashed

    def rows_in(self, country: str, province: str | None) -> np.ndarray:
        if province is None:
            return np.flatnonzero(np.strings.startswith(self._provinces, f"{country}.".encode()))
        return np.flatnonzero(self._provinces == f"{country}.{province}".encode())

    def rows_near(self, position: Position, km: float) -> np.ndarray:
        """The nearest first."""
        order, latitudes = self._by_latitude
        reach = km / KM_PER_DEGREE
        rows = order[slice(*np.searchsorted(latitudes, [position[0] - reach, position[0] + reach]))]
        east = np.abs((self.positions[rows, 1] - position[1] + 180) % 360 - 180)
        rows = rows[east * math.cos(math.radians(min(90, abs(position[0]) + reach))) <= reach]
        away = distances(self.positions[rows], position)
        return rows[np.argsort(away, kind="stable")[: np.count_nonzero(away <= km)]]

    @cached_property
    def _by_latitude(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.positions[:, 0])
        return order, self.positions[order, 0]
