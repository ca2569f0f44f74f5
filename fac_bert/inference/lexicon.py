"""The words and tokens of every chunk of text seen so far, as arrays.

A chunk is what stands between two spaces. Few are new, so the slow reference code runs on few.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from processing_fac_bert import PostEncoder, find_words, shape_of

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

    def __getitem__(self, name: str) -> np.ndarray:
        return self._columns[name]

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def extend(self, **columns: Iterable[Any]) -> None:
        for name, old in self._columns.items():
            self._columns[name] = np.concatenate([old, np.fromiter(columns[name], np.int64)])


class Lexicon:
    def __init__(self, encoder: PostEncoder) -> None:
        self.encoder = encoder
        self._chunk_numbers, self._reading_numbers = _Numbering(), _Numbering()
        self._characters = 0
        self.spellings = self._reading_numbers.strings
        self.chunks = _Columns("first_word", "words")
        self.words = _Columns("start", "end", "reading", "is_punctuation")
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
        if new_readings := self.spellings[len(self.readings) :]:
            self._add_readings(new_readings)
        return rows

    def reading_of(self, word: str) -> int:
        """The word's row in `self.readings`, or -1 if it hasn't been seen."""
        return self._reading_numbers.get(word, -1)

    def _add_chunks(self, chunks: list[str]) -> None:
        normalize = self.encoder.config.normalize_text
        # One pass over all of them is faster than a pass over each.
        joined = " ".join(chunks)
        self._characters += len(joined)
        shape = " ".join(c if c.isascii() else "".join(map(shape_of, c)) for c in chunks)
        words = find_words(joined, shape, normalize=normalize)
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
        )

    def _add_readings(self, readings: list[str]) -> None:
        pieces = self.encoder.pieces_of(readings)
        counts = np.fromiter(map(len, pieces), np.int64)
        verdicts = map(self.encoder.is_known, readings, pieces)
        known = np.fromiter(map({True: 1, False: -1, None: 0}.get, verdicts), np.int64)
        self.readings.extend(
            first_token=len(self.tokens) + firsts(counts), tokens=counts, known=known * (counts > 0)
        )
        self.tokens.extend(id=(token for piece in pieces for token in piece))


def firsts(counts: np.ndarray) -> np.ndarray:
    """Where each run starts, when runs of these lengths are laid end to end."""
    return np.cumsum(counts) - counts


def unroll(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every index in the ranges of these starts and lengths, and the range that each is from."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(owners)) + (starts - firsts(counts))[owners], owners
