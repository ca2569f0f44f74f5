"""Where a text has a house or a street: those that the model found in any post, and plain ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from fac_bert.model.processing import Span
from fac_bert.places.names import (
    DWELLINGS,
    PLAIN_STREET_ENDINGS,
    STREET_OPENINGS,
    has_digit,
    placed_words,
)
from fac_bert.vocabulary import listed

MAX_STREET_WORDS = 3
# With one of these after it, a number counts something: "3 dead on Mill Street".
NOT_IN_A_STREET = listed(
    "on, in, at, near, the, of, from, by, to, and, for, a, en, sur, dans, em, na"
)
LINKING = listed("de, du, des, del, la, le, da, do")
_CLOSE = re.compile(r"[ ,.#:/-]{0,3}")

Words = list[tuple[int, int, str]]


class AddressFinder:
    """The model may miss in one post an address that it finds in another, so all are sought."""

    def __init__(self, addresses: Iterable[str]) -> None:
        named = {tuple(word for *_, word in placed_words(text)) for text in addresses}
        # A number alone is a house in one post, and a toll in the next.
        self._known = {words for words in named if not all(map(str.isdecimal, words))}
        self._lengths = defaultdict(set)
        for words in self._known:
            self._lengths[words[0]].add(len(words))

    def __call__(self, text: str, places: Iterable[Span] = ()) -> list[Span]:
        """`places` are the spans that the model marked in this text."""
        placed = placed_words(text)
        found = [*self._known_ones(placed), *_plain_ones(text, placed)]
        numbers = [(a, b) for a, b in places if not any(map(str.isalpha, text[a:b]))]
        return [_with_numbers(text, placed, first, last) for first, last in found] + numbers

    def _known_ones(self, placed: Words) -> Iterator[tuple[int, int]]:
        words = tuple(word for *_, word in placed)
        for at, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if at + length <= len(words) and words[at : at + length] in self._known:
                    yield at, at + length - 1


def _plain_ones(text: str, placed: Words) -> Iterator[tuple[int, int]]:
    """The first and last word of each "4 Elm St", "12 Rue Pavee" and "Calle Bolívar 12"."""
    words = [word for *_, word in placed]

    def name_after(at: int) -> Iterator[int]:
        for next_ in range(at + 1, min(at + MAX_STREET_WORDS + 2, len(words))):
            if not _are_close(text, placed, next_ - 1):
                return
            yield next_

    for at, word in enumerate(words):
        if word[0].isdigit():
            for last in name_after(at):
                if words[last] in NOT_IN_A_STREET:
                    break
                if last > at + 1 and words[last] in PLAIN_STREET_ENDINGS:
                    yield at, last
        elif word in STREET_OPENINGS and word != "route":
            last = at
            for next_ in name_after(at):
                is_first = last == at or words[last] in LINKING
                is_name = is_first or words[next_] in LINKING or text[placed[next_][0]].isupper()
                if not is_name or "," in text[placed[last][1] : placed[next_][0]]:
                    break
                last = next_
            start, end = _with_numbers(text, placed, at, last)
            if last > at and words[at + 1] not in NOT_IN_A_STREET and has_digit(text[start:end]):
                yield at, last


def _with_numbers(text: str, placed: Words, first: int, last: int) -> Span:
    """A span of these words, and of the house's and the flat's number beside them."""

    def belongs(at: int) -> bool:
        is_dwelling = placed[at][2] in DWELLINGS and at + 1 < len(placed)
        return has_digit(placed[at + is_dwelling][2])

    number_follows = placed[first][2] in STREET_OPENINGS
    while first and belongs(first - 1) and _are_close(text, placed, first - 1):
        first -= 1
    while last + 1 < len(placed) and belongs(last + 1) and _are_close(text, placed, last):
        is_announced = "#" in text[placed[last][1] : placed[last + 1][0]]
        is_dwelling = not DWELLINGS.isdisjoint((placed[last][2], placed[last + 1][2]))
        # In "Mill Street, 3 people trapped" the number is no house's.
        if not (number_follows or is_announced or is_dwelling):
            break
        last, number_follows = last + 1, False
    return placed[first][0], placed[last][1]


def _are_close(text: str, placed: Words, at: int) -> bool:
    return bool(_CLOSE.fullmatch(text, placed[at][1], placed[at + 1][0]))
