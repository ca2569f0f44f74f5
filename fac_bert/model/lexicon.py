"""The words and tokens of every chunk of text seen so far, as arrays.

A chunk is what stands between two spaces. Few are new, so the slow patterns run on few.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from fac_bert.model.folding import NUMBER, folded_words, follows_no_space
from fac_bert.model.processing import find_words, shape_of

MAX_ROWS = 200_000  # Of words or of tokens. A large event has fewer, and they take about 40 MB.
MAX_CHARACTERS = 4_000_000


class _Numbering(dict[str, int]):
    """Numbers each string when it is first looked up."""

    def __init__(self) -> None:
        self.strings: list[str] = []

    def __missing__(self, string: str) -> int:
        self[string] = number = len(self)
        self.strings.append(string)
        return number


class _Columns:
    """A table of integers that grows, and gives each column as an array."""

    def __init__(self, *names: str) -> None:
        self._columns = {name: np.zeros(0, np.int64) for name in names}
        self._rows = 0

    def __getitem__(self, name: str) -> np.ndarray:
        return self._columns[name][: self._rows]

    def __len__(self) -> int:
        return self._rows

    def extend(self, **columns: Iterable[Any]) -> None:
        for name, values in columns.items():
            new = np.fromiter(values, np.int64)
            end = self._rows + len(new)
            if end > len(self._columns[name]):  # With room to spare, for posts that come singly.
                self._columns[name] = np.resize(self._columns[name], 2 * end)
            self._columns[name][self._rows : end] = new
        self._rows = end


class Lexicon:
    def __init__(self, tokenizer: Any, *, normalize: bool, fold: bool = False) -> None:
        self._tokenizer, self._normalize, self._fold = tokenizer, normalize, fold
        self.silent_tokens = frozenset(tokenizer.all_special_ids)
        self._chunk_numbers, self._reading_numbers = _Numbering(), _Numbering()
        self._characters = 0
        self.spellings = self._reading_numbers.strings
        self.chunks = _Columns("first_word", "words")
        self.words = _Columns("start", "end", "reading", "is_punctuation", "is_folded_number")
        # `known` is 1 or -1 as the vocabulary has the word or lacks it, and 0 if it doesn't count.
        self.readings = _Columns("first_token", "tokens", "known")
        self.tokens = _Columns("id")

    @property
    def is_full(self) -> bool:
        rows = max(len(self.chunks), len(self.words), len(self.tokens))
        return rows > MAX_ROWS or self._characters > MAX_CHARACTERS

    def look_up(self, chunks: list[str]) -> np.ndarray:
        """The row of each in `self.chunks`."""
        rows = np.fromiter(map(self._chunk_numbers.__getitem__, chunks), np.int64, len(chunks))
        if new_chunks := self._chunk_numbers.strings[len(self.chunks) :]:
            self._add_chunks(new_chunks)
        self._add_new_readings()
        return rows

    def look_up_readings(self, readings: Iterable[str]) -> np.ndarray:
        """The row of each in `self.readings`."""
        rows = np.fromiter(map(self._reading_numbers.__getitem__, readings), np.int64)
        self._add_new_readings()
        return rows

    def reading_of(self, word: str) -> int:
        """The word's row in `self.readings`, or -1 if it hasn't been seen."""
        return self._reading_numbers.get(word, -1)

    def opens(self, readings: np.ndarray, phrases: Iterable[str]) -> np.ndarray:
        """Whether a phrase may begin at each of these readings, judged by its first two words."""
        openings = [[*map(self.reading_of, phrase.split()[:2])] for phrase in phrases]
        alone = [opening[0] for opening in openings if len(opening) == 1]
        pairs = [opening[0] << 32 | opening[1] for opening in openings if len(opening) == 2]
        opens = np.isin(readings, alone)
        starts = np.flatnonzero(np.isin(readings[:-1], [pair >> 32 for pair in pairs]))
        opens[starts] |= np.isin(readings[starts] << 32 | readings[starts + 1], pairs)
        return opens

    def _add_chunks(self, chunks: list[str]) -> None:
        # One pass over all of them is faster than a pass over each.
        joined = " ".join(chunks)
        self._characters += len(joined)
        shape = " ".join(c if c.isascii() else "".join(map(shape_of, c)) for c in chunks)
        words = find_words(joined, shape, normalize=self._normalize)
        if self._fold:
            words = list(folded_words(joined, words))
        starts, ends, readings, punctuation = zip(*words, strict=True) if words else ((),) * 4
        chunk_starts = firsts(np.fromiter(map(len, chunks), np.int64) + 1)
        owners = np.searchsorted(chunk_starts, starts, side="right") - 1
        counts = np.bincount(owners, minlength=len(chunks))
        self.chunks.extend(first_word=len(self.words) + firsts(counts), words=counts)
        self.words.extend(
            start=np.array(starts, np.int64) - chunk_starts[owners],
            end=np.array(ends, np.int64) - chunk_starts[owners],
            reading=map(self._reading_numbers.__getitem__, readings),
            is_punctuation=punctuation,
            is_folded_number=(self._fold and NUMBER in reading for reading in readings),
        )

    def _add_new_readings(self) -> None:
        if not (readings := self.spellings[len(self.readings) :]):
            return
        pieces = pieces_of(self._tokenizer, readings)
        if self._fold:
            pieces = list(map(self._without_idle_space, readings, pieces))
        counts = np.fromiter(map(len, pieces), np.int64)
        known = map(self._known, readings, pieces)
        self.readings.extend(
            first_token=len(self.tokens) + firsts(counts), tokens=counts, known=known
        )
        self.tokens.extend(id=(token for piece in pieces for token in piece))

    @cached_property
    def _space_token(self) -> int | None:
        """SentencePiece puts one before whatever never began a word in its training."""
        first, second = pieces_of(self._tokenizer, [",", "。"])
        return first[0] if len(first) == len(second) == 2 and first[0] == second[0] else None

    def _without_idle_space(self, reading: str, piece: list[int]) -> list[int]:
        is_idle = len(piece) > 1 and piece[0] == self._space_token and follows_no_space(reading)
        return piece[is_idle:]

    def _known(self, reading: str, piece: list[int]) -> int:
        # An English vocabulary can spell many scripts letter by letter, which is not reading them.
        letters = sum(map(str.isalpha, reading))
        if not (letters and piece):
            return 0
        return 1 if self.silent_tokens.isdisjoint(piece) and len(piece) < max(letters, 2) else -1


def pieces_of(tokenizer: Any, readings: list[str]) -> list[list[int]]:
    """Each word's tokens. Words are tokenized one by one, so that no tokenizer needs offsets."""
    # Byte-level vocabularies mark the start of a word by the space before it.
    spaced = [f" {reading}" for reading in readings]
    return list(tokenizer(spaced, add_special_tokens=False, verbose=False)["input_ids"])


def firsts(counts: np.ndarray) -> np.ndarray:
    """Where each run starts, when runs of these lengths are laid end to end."""
    return np.cumsum(counts) - counts


def unroll(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every index in the ranges of these starts and lengths, and the range that each is from."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (starts - firsts(counts))[owners], owners


def running_total(values: np.ndarray) -> np.ndarray:
    """The sum of the values before each index, and of all."""
    totals = np.zeros(len(values) + 1, np.int32)
    np.cumsum(values, out=totals[1:])
    return totals
