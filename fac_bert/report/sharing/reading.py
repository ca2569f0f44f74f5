"""A text's words, with the model's marks on them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from fac_bert.model.processing import Span
from fac_bert.report.sharing.words import words_in


class Marks(NamedTuple):
    """What the model said of a text, in any post that has it."""

    addresses: tuple[Span, ...] = ()
    names: tuple[Span, ...] = ()
    places: tuple[Span, ...] = ()
    is_call: bool = False

    @property
    def is_personal(self) -> bool:
        return self.is_call or bool(self.addresses or self.names)


class Reading:
    """A word is known by its index, and a mark is the range of its words."""

    def __init__(self, text: str, marks: Marks) -> None:
        self.text, self.words = text, words_in(text)
        self.keys = [word.key for word in self.words]
        self.spellings = [word.written for word in self.words]
        self.tags = [at for at, word in enumerate(self.words) if word.may_hold_words]
        self._ends = list(accumulate([word.length for word in self.words]))
        self.addresses, self.names, self.places = map(self.touched, marks[:3])
        # In a plea, what is in doubt is taken to be someone's home.
        self.is_plea = marks.is_call or bool(self.addresses)
        self.towns: set[int] = set()  # The words of those that may stay.

    def key(self, at: int) -> str:
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def among(self, keys: Container[str]) -> list[int]:
        return [at for at, key in enumerate(self.keys) if key in keys]

    def span(self, run: Sequence[int]) -> Span:
        return self._start(run[0]), self._ends[run[-1]]

    def touched(self, spans: Iterable[Span]) -> list[range]:
        """For each span, the words that have a character in it."""
        found = []
        for start, end in spans:
            first, last = bisect_right(self._ends, start), bisect_left(self._ends, end)
            found.append(range(first, last + (last < len(self._ends) and self._start(last) < end)))
        return [own for own in found if own]

    def _start(self, at: int) -> int:
        return self._ends[at] - len(self.spellings[at])


def runs_of(chosen: Iterable[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in sorted(chosen):
        if runs and runs[-1][-1] == at - 1:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs
