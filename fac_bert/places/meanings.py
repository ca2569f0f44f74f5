"""What people have said that a place's name means. It outranks the gazetteer."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from fac_bert.places.names import key_of, words_of
from fac_bert.places.towns import Town
from fac_bert.platforms.positions import Position

Meanings = Mapping[str, Town]  # By `spelling_key`.


@lru_cache(maxsize=2**14)
def spelling_key(written: str) -> str:
    return key_of(words_of(written))


def meanings_of(said: Iterable[tuple[Sequence[str], Town]]) -> dict[str, Town]:
    """From a name's spellings and its town. Of two, the later holds."""
    return {spelling_key(written): town for spellings, town in said for written in spellings}


def pinned_town(name: str, position: Position, near: Town | None) -> Town:
    """A place that someone has put on the map. No gazetteer has a negative id."""
    number = -1 - zlib.crc32(repr(tuple(position)).encode())
    country, province = (near.country, near.province) if near else ("", "")
    return Town(number, name, position, country, province, 0, "")


def is_pinned(town: Town) -> bool:
    return town.id < 0


def stored_town(town: Town) -> dict[str, Any]:
    """As a decision holds it, which must mean the same with a later gazetteer."""
    return town._replace(other_names="")._asdict()


def town_from(stored: Mapping[str, Any]) -> Town:
    return Town(**{**stored, "position": Position(*stored["position"])})
