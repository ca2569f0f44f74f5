"""Posts that wait for the model, the likeliest calls first. It keeps their tokens, not texts."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from fac_bert.formats import stream
from fac_bert.inference.guess import Bags, Guess

TAKEN = -np.inf  # In place of a score.


class Backlog:
    """Copies of a text have one score, so they come together, and in the order of arrival."""

    def __init__(self, guess: Guess) -> None:
        self._guess = guess
        self.clear()

    def clear(self) -> None:
        self._numbers, self._hashes = np.zeros((2, 0), np.int64)
        self._scores, self._learned = np.zeros(0, np.float32), self._guess.learned
        self._bags: list[Bags] = []
        self._next = deque[int]()  # The best rows, since finding them takes a pass over all.
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def numbers(self) -> np.ndarray:
        return self._numbers[self._scores != TAKEN]

    def add(self, numbers: Sequence[int], texts: Sequence[str]) -> None:
        if not numbers:
            return
        self._bags.append(bags := self._guess.bags(texts))
        self._numbers = np.append(self._numbers, numbers)
        self._hashes = np.append(self._hashes, list(map(hash, texts)))
        self._scores = np.append(self._scores, self._guess(bags).astype(np.float32))
        self._count += len(numbers)
        self._next.clear()

    def take(self, texts: int) -> list[int]:
        """The likeliest posts: so many texts with their copies, but at most a block."""
        if self._learned != self._guess.learned and self._count:
            waiting, self._learned = self._scores != TAKEN, self._guess.learned
            self._scores[waiting] = np.concatenate(list(map(self._guess, self._bags)))[waiting]
            self._next.clear()
        rows, hashes = list[int](), set[int]()
        while len(rows) < min(self._count, stream.BLOCK_ROWS):
            self._next = self._next or self._best()
            hashes.add(self._hashes[self._next[0]])
            if len(hashes) > texts:
                break
            rows.append(row := self._next.popleft())
            self._scores[row] = TAKEN
        return self._taken(rows)

    def take_oldest(self, posts: int) -> list[int]:
        rows = np.flatnonzero(self._scores != TAKEN)[:posts].tolist()
        self._scores[rows] = TAKEN
        self._next.clear()
        return self._taken(rows)

    def _best(self) -> deque[int]:
        scores, most = self._scores, min(stream.BLOCK_ROWS, len(self._scores))
        rows = np.flatnonzero((scores >= np.partition(scores, -most)[-most]) & (scores != TAKEN))
        return deque(rows[np.argsort(-scores[rows], kind="stable")[:most]].tolist())

    def _taken(self, rows: list[int]) -> list[int]:
        numbers = self._numbers[rows].tolist()
        self._count -= len(rows)
        if not self._count:
            self.clear()
        return numbers
