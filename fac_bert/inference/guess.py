"""A cheap guess at which posts are calls. It only sets the order of reading.

It is a logistic regression on a post's tokens. The built-in model comes with a weight for each,
any other starts from nothing, and the model's own answers in an event go on teaching it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fac_bert.formats.table import Row
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.folder import FAST_FOLDER
from fac_bert.store import locating

GUESS_FILE = "guess.npy"  # In the pack: each token's weight, and then the intercept.
SLOTS = 2**18  # Enough for the built-in model's tokens. Those of a larger vocabulary share some.
READ_CHARACTERS = 1500  # Of a post, which bounds the time and the memory that it takes.
CALL_URGENCY = 0.5
RATE, PASSES = 1.0, 4  # Of AdaGrad, whose steps shrink for the tokens that it has met often.
# Each lesson has a whole backlog scored again, so they get rarer as there is less to learn.
LEAST_LESSON, MOST_LESSON, LESSON_SHARE = 32, 4096, 1 / 8


class Bags(NamedTuple):
    """The distinct tokens of some posts, one post after the other."""

    tokens: np.ndarray
    counts: np.ndarray

    def cells(self) -> tuple[np.ndarray, np.ndarray]:
        """For each token, its post and its value: a post is a vector of length 1."""
        posts = np.repeat(np.arange(len(self.counts)), self.counts)
        return posts, (np.maximum(self.counts, 1) ** -0.5)[posts]


def bags_of(texts: Sequence[str], encode: BlockEncoder) -> Bags:
    block = encode([text[:READ_CHARACTERS] for text in texts])
    pairs = np.unique(block.words.post[block.token_words] * SLOTS + block.tokens % SLOTS)
    counts = np.bincount(pairs // SLOTS, minlength=len(texts))
    return Bags((pairs % SLOTS).astype(np.int32), counts.astype(np.int32))


class Guess:
    """`encode` is the model's own, since a second tokenizer would take hundreds of megabytes."""

    def __init__(self, source: locating.ModelSource, encode: BlockEncoder) -> None:
        self._encode, self._weights, self._intercept = encode, np.zeros(SLOTS), 0.0
        if locating.is_builtin(source) or Path(source, FAST_FOLDER).is_dir():
            table = np.load(locating.PACK / GUESS_FILE)
            self._weights[: len(table) - 1], self._intercept = table[:-1], float(table[-1])
        self._squares = np.ones(SLOTS)
        self._lesson: dict[str, bool] = {}
        self.learned = 0  # Posts. Scores change only when this does.

    def bags(self, texts: Sequence[str]) -> Bags:
        return bags_of(texts, self._encode)

    def __call__(self, bags: Bags) -> np.ndarray:
        """The logit that each is a call."""
        posts, values = bags.cells()
        sums = np.bincount(posts, self._weights[bags.tokens] * values, len(bags.counts))
        return sums + self._intercept

    def learn(self, texts: Sequence[str], answers: Sequence[Row]) -> None:
        for text, answer in zip(texts, answers, strict=True):
            if (urgency := answer.get("urgency")) is not None:
                self._lesson[text[:READ_CHARACTERS]] = urgency > CALL_URGENCY
        if len(self._lesson) < min(max(LEAST_LESSON, LESSON_SHARE * self.learned), MOST_LESSON):
            return
        bags, are_calls = self.bags(list(self._lesson)), np.array(list(self._lesson.values()))
        (posts, values), (met, slots) = bags.cells(), np.unique(bags.tokens, return_inverse=True)
        for _ in range(PASSES):
            errors = are_calls - (np.tanh(self(bags) / 2) + 1) / 2
            gradient = np.bincount(slots, errors[posts] * values)
            self._squares[met] += gradient**2
            self._weights[met] += RATE * gradient / np.sqrt(self._squares[met])
        self.learned, self._lesson = self.learned + len(self._lesson), {}
