"""A place as a post writes it, taken apart: "12 Mill Street Corven" is an address and a town."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from fac_bert.places import regions
from fac_bert.places.degrees import ANNOUNCEMENTS, LATITUDES, LONGITUDES
from fac_bert.places.names import (
    DWELLINGS,
    PLAIN_STREET_ENDINGS,
    REGION_WORDS,
    has_digit,
    has_street,
    is_address,
    key_of,
)
from fac_bert.places.spotting import FILLERS, JOINING_WORDS, Spot, spots_in
from fac_bert.places.words import Lexicon, Word

MAX_DISTRICT_DIGITS = 3  # More are a postcode.
_CLAUSE = re.compile(r"[^,;/|()\n،，、]+")  # noqa: RUF001
_OF_COORDINATES = LATITUDES | LONGITUDES | ANNOUNCEMENTS | {"n", "s", "e", "w"}


class Part(NamedTuple):
    text: str
    start: int  # In the name.
    key: str
    is_address: bool = False
    is_region: bool = False  # It says so: "Teska County".
    is_loose: bool = False  # It is a piece of a longer name, and may be a town's only by chance.
    has_ending: bool = False


class Parser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.parts = cache(self._parts)
        self.places = cache(self._places)
        self._clause = cache(self._parts_of_clause)

    def _parts(self, name: str) -> Sequence[Part]:
        """All of a name: its streets and unknown places too."""
        parts = [
            part._replace(start=part.start + clause.start()) if clause.start() else part
            for clause in _CLAUSE.finditer(name)
            for part in self._clause(clause[0])
        ]
        # In "12, Mill Street" the number is no place of its own.
        kept = [part for part in parts if not (part.is_address and self._is_only_number(part.text))]
        return kept or parts

    def _places(self, address: str) -> Sequence[Part]:
        """Only the towns, provinces and countries in it."""
        found = []
        for clause in _CLAUSE.finditer(address):
            words = self._lexicon.words(clause[0])
            for spot in spots_in([letters for _, _, letters in words], self._lexicon):
                found.append(_spotted(clause[0], words, spot, clause.start()))
        return [part for part in found if part.key not in _OF_COORDINATES]

    def _parts_of_clause(self, text: str) -> Sequence[Part]:
        words = self._lexicon.words(text)
        letters = [letters for _, _, letters in words]
        if all(word in _OF_COORDINATES or word.isdecimal() for word in letters):
            return []
        spots = spots_in(letters, self._lexicon)
        parts = [_spotted(text, words, spot) for spot in spots]
        firm = [spot for spot in spots if spot.is_firm]
        edges = [0, *(edge for spot in firm for edge in spot[:2]), len(words)]
        for first, after in zip(edges[::2], edges[1::2], strict=True):
            if not (firm and all(w in FILLERS or w.isdecimal() for w in letters[first:after])):
                parts += _unspotted(text, words[first:after], is_cut=after < len(words))
        # Some towns number their streets: "Delmas 33".
        is_numbered = letters[-1].isdecimal() and len(letters[-1]) <= MAX_DISTRICT_DIGITS
        if is_numbered and [spot[:2] for spot in firm] == [(0, len(words) - 1)]:
            parts.append(_part(text, words))
        return sorted(parts, key=lambda part: part.start)

    def _is_only_number(self, text: str) -> bool:
        return all(has_digit(w) or w in DWELLINGS for _, _, w in self._lexicon.words(text))


def _spotted(text: str, words: Sequence[Word], spot: Spot, shift: int = 0) -> Part:
    start, (_, end, last) = words[spot.first][0], words[spot.after - 1]
    has_ending = not spot.key.endswith(last.replace("'", ""))
    return Part(
        text[start:end], start + shift, spot.key, False, False, not spot.is_firm, has_ending
    )


def _unspotted(text: str, words: Sequence[Word], *, is_cut: bool) -> Iterator[Part]:
    """A street, a place that no gazetteer has, or both: "Mill Street in Corven"."""
    words = words[:-1] if is_cut and words[-1][2] in JOINING_WORDS else words
    letters = [letters for _, _, letters in words]
    ends = [at + 1 for at, word in enumerate(letters) if at and word in PLAIN_STREET_ENDINGS]
    if ends and ends[-1] < len(words):
        tail = ends[-1] + (letters[ends[-1]] in JOINING_WORDS)
        rest = letters[tail:]
        if set(rest) - FILLERS and not (is_address(rest) or has_street(["", *rest])):
            yield from (_part(text, words[: ends[-1]]), _part(text, words[tail:]))
            return
    yield _part(text, words)


def _part(text: str, words: Sequence[Word]) -> Part:
    start, written = words[0][0], text[words[0][0] : words[-1][1]]
    letters = [piece for _, _, word in words for piece in word.split("'")]
    if is_address(letters):
        return Part(written, start, key_of(letters), is_address=True)
    if REGION_WORDS.isdisjoint(letters):
        return Part(written, start, key_of(letters))
    return Part(written, start, regions.province_key(" ".join(letters)), is_region=True)
