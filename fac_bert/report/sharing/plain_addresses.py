"""Addresses that their own words give away: "4 Elm St", "Rue Pavée", "house 14"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count

from fac_bert.report.sharing import address_words as listed
from fac_bert.report.sharing.ordinary_words import COUNTED, NEVER_NAMES
from fac_bert.report.sharing.reading import Reading, runs_of
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Shape, has_unspaced, stems_of, vocabulary

MAX_NAME_WORDS = 3  # Of a street or a building.
MAX_NUMBER_CHARACTERS = 6  # Of a house or a postcode. A longer one is a phone number.
MIN_INFLECTED_MARKER_CHARACTERS = 4  # "Sokakta" is a street, but "cads" is no "cad".
_CLOSE = re.compile(r"[ ,.#:/*°º\u2116-]{0,4}")
_IN_A_NAME = re.compile(r"[ *'\u2019-]{0,2}|\. ?")
_DIGITS = re.compile(r"^\d+|\d+$")
_OPENERS = listed.OPENERS | listed.NUMBERED_OPENERS
_SHOWING = listed.CLOSERS | _OPENERS | listed.HOMES
_LETTERS = frozenset("abcdefgh")  # Of a block or a flat.
_NOT_IN_A_STREET = COUNTED | vocabulary(
    "on in at near the of from by to and for a en sur dans em na"
)
_INFLECTED = {
    marker
    for marker in listed.SURE_CLOSERS | listed.STREET_CLOSERS
    if len(marker) >= MIN_INFLECTED_MARKER_CHARACTERS
}


def _outline(key: str) -> str:
    """The same for most slips in typing a long word."""
    return key[:1] + re.sub(r"[aeiou]|(.)(?=\1)", "", key[1:-1]) + key[-1:]


_BY_OUTLINE = {_outline(marker): marker for marker in ("apartmani", "mahallesi")}


@lru_cache(maxsize=2**17)
def marker_of(key: str) -> str:
    """The listed word in "sokakta", "no8" or "aprtmani", or else nothing."""
    bare = _DIGITS.sub("", key)
    if bare in listed.MARKERS:
        return bare
    inflected = next((stem for stem in stems_of(bare) if stem in _INFLECTED), "")
    return inflected or _BY_OUTLINE.get(_outline(bare), "")


@lru_cache(maxsize=2**17)
def may_show_address(key: str) -> bool:
    marker = marker_of(key)
    return marker in _SHOWING or bool(listed.COMPOUND.fullmatch(key))


class PlainAddresses:
    def __init__(self, reading: Reading, usage: Usage) -> None:
        self._reading, self._words, self._usage = reading, reading.words, usage

    def found(self) -> set[int]:
        found: set[int] = set()
        for at in compress(count(), map(may_show_address, self._reading.keys)):
            found.update(self._shown_by(at, marker_of(self._reading.keys[at])))
        if has_unspaced(self._reading.text):
            spans = (match.span() for match in listed.WITHOUT_SPACES.finditer(self._reading.text))
            found.update(*self._reading.touched(spans))
        return found

    def with_numbers(self, found: set[int]) -> set[int]:
        """With the numbers of the house, the floor and the flat, on either side."""
        found = set(found)
        for run in runs_of(found):
            for edge, step in ((run[0], -1), (run[-1], 1)):
                while (more := self._numbered(edge, step)) and more[0] not in found:
                    found.update(more)
                    edge = more[-1]
        return found

    def _shown_by(self, at: int, marker: str) -> Iterator[int]:
        if not marker:
            compound = listed.COMPOUND.fullmatch(self._words[at].key)
            is_numbered = self._is_number(at + 1) and self._words[at + 1].gap in (" ", ". ")
            if compound["sure"] or (is_numbered and self._words[at].is_capitalised):
                yield at
            return
        named = [
            *(self._house_before(at) if marker in listed.NUMBERED_CLOSERS else ()),
            *(self._name_before(at, marker) if marker in listed.CLOSERS else ()),
            *(self._name_after(at, marker) if marker in _OPENERS else ()),
            *(self._home_number(at) if marker in listed.HOMES else ()),
        ]
        yield from [at, *named] if named else ()

    def _house_before(self, at: int) -> range:
        """From the number of "12 old mill st", but not from that of "3 dead on Mill Street"."""
        for first in range(at - 1, max(at - MAX_NAME_WORDS - 2, -1), -1):
            word = self._words[first]
            if not self._is_close(first + 1) or word.key in _NOT_IN_A_STREET:
                break
            is_plain = marker_of(self._words[at].key) in listed.PLAIN_STREET_ENDINGS
            if (
                word.key[0].isdigit()
                and first < at - 1
                and (is_plain or self._is_written_as_name(at))
            ):
                return range(first, at)
        return range(0)

    def _name_before(self, at: int, marker: str) -> Iterator[int]:
        if not (at and _IN_A_NAME.fullmatch(self._words[at].gap)):
            return
        last = self._words[at - 1]
        if last.key in NEVER_NAMES or last.gap.endswith("#"):
            return
        is_written_so = self._is_written_as_name(at)
        if marker in listed.SURE_CLOSERS:
            is_named = True
        elif marker in listed.STREET_CLOSERS:
            is_numbered = last.shape is Shape.NUMBER and last.key not in COUNTED
            is_rare = not self._usage.is_likely_ordinary(last.key)
            is_named = is_written_so or (self._reading.is_plea and (is_rare or is_numbered))
        else:
            is_named = is_written_so and (
                marker in listed.BUILDING_CLOSERS or self._reading.is_plea
            )
        if is_named and (self._words[at].gap[:1] != "." or last.shape is Shape.NUMBER):
            yield at - 1
            yield from self._more_of_name(at - 1, -1)

    def _name_after(self, at: int, marker: str) -> list[int]:
        first = at + 1
        while self._reading.key(first) in listed.LINKING and first <= at + 2:
            first += 1
        if first >= len(self._words) or self._words[first].key in NEVER_NAMES:
            return []
        if not all(_IN_A_NAME.fullmatch(word.gap) for word in self._words[at + 1 : first + 1]):
            return []
        word = self._words[first]
        name = [*range(at + 1, first + 1), *self._more_of_name(first, 1)]
        is_numbered = self._is_number(at - 1) or bool(self._numbered(name[-1], 1))
        is_proper = self._usage.is_proper(word)
        if marker in listed.NUMBERED_OPENERS:
            return name if is_numbered and is_proper else []
        is_rare = self._reading.is_plea and not self._usage.is_likely_ordinary(word.key)
        is_number = first == at + 1 and self._is_number(first)
        return name if is_numbered or is_proper or is_rare or is_number else []

    def _more_of_name(self, at: int, step: int) -> Iterator[int]:
        for other in range(at + step, at + step * MAX_NAME_WORDS, step):
            if not 0 <= other < len(self._words) or other in self._reading.towns:
                return
            word, gap = self._words[other], self._words[max(other, other - step)].gap
            if gap not in (" ", "-") or word.gap.endswith("#") or not self._usage.is_proper(word):
                return
            if word.shape is Shape.CASELESS or self._usage.is_ordinary(word.key):
                return
            yield other

    def _home_number(self, at: int) -> list[int]:
        """The rest of "house 14", "house no. 14", "flat B" or "daire3"."""
        if self._words[at].shape is Shape.NUMBER:
            return [at]
        number = at + 1 + (self._reading.key(at + 1) in listed.NUMBER_SIGNS)
        rest = list(range(at + 1, number + 1))
        if not (self._is_number(number) or self._is_letter(number)):
            return []
        gaps = [self._words[other].gap for other in rest]
        return rest if all(_CLOSE.fullmatch(gap) and "," not in gap for gap in gaps) else []

    def _numbered(self, edge: int, step: int) -> list[int]:
        """The next "12b", "flat 3", "3rd floor" or "B blok", going out from an address."""
        near, far = edge + step, edge + 2 * step
        if not self._is_close(max(edge, near)):
            return []
        if self._is_close(max(near, far)):
            for part, number in ((near, far), (far, near)):
                is_part = self._reading.key(part) in listed.PARTS_OF_HOMES
                if is_part and (self._is_number(number) or self._is_letter(number)):
                    return [near, far]
            if {self._reading.key(near), self._reading.key(far)} <= listed.PARTS_OF_HOMES:
                return [near] * (step > 0 and self._is_number(far + 1))
        return [near] * self._is_number(near)

    def _is_written_as_name(self, closer: int) -> bool:
        return self._words[closer].shape is not Shape.LOWER and self._usage.is_proper(
            self._words[closer - 1]
        )

    def _is_number(self, at: int) -> bool:
        if not 0 <= at < len(self._words) or self._reading.key(at + 1) in COUNTED:
            return False
        word = self._words[at]
        return word.shape is Shape.NUMBER and len(word.key) <= MAX_NUMBER_CHARACTERS

    def _is_letter(self, at: int) -> bool:
        return self._reading.key(at) in _LETTERS and self._words[at].shape is Shape.UPPER

    def _is_close(self, at: int) -> bool:
        """To the word before it."""
        return 0 < at < len(self._words) and bool(_CLOSE.fullmatch(self._words[at].gap))
