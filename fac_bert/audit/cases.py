"""A model under audit, and each post as the tests see it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from tqdm.auto import tqdm

from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.decoding import softmax
from fac_bert.model.pipeline import predict
from fac_bert.model.processing import Window, Word
from fac_bert.model.results import Prediction

NO_LABEL = -1  # Of a post with nothing left to read.
CHUNK_POSTS = 1000

# A value for each case. NaN is undefined.
Measures = dict[str, np.ndarray]


class Passage(NamedTuple):
    """Some of a post's words, at their places in its text."""

    text: str
    words: tuple[Word, ...]


class _Reading(NamedTuple):
    label: int
    probabilities: np.ndarray
    before_cut: np.ndarray


@dataclass
class Case:
    """A readable post, or the deciding window of a long one.

    Its *words* are those that can get attention, and arrays over tokens hold only their tokens.
    """

    row: int
    prediction: Prediction
    temperature: float

    @property
    def window(self) -> Window:
        assert self.prediction.window is not None
        return self.prediction.window

    @cached_property
    def tokens(self) -> np.ndarray:
        output = self.prediction.output
        return np.flatnonzero(output["attention_before_cut"] + output["highlight"])

    @cached_property
    def _owners(self) -> np.ndarray:
        return self.window.first_word + np.array(self.window.word_ids)[self.tokens]

    @cached_property
    def words(self) -> list[int]:
        """Their indices in the post."""
        return np.unique(self._owners).tolist()

    def by_token(self, name: str) -> np.ndarray:
        """One of the model's outputs."""
        return self.prediction.output[name][self.tokens].astype(np.float64)

    def by_word(self, token_values: np.ndarray) -> np.ndarray:
        return np.bincount(np.searchsorted(self.words, self._owners), token_values)

    @cached_property
    def attention(self) -> np.ndarray:
        return self.by_word(self.by_token("attention"))

    @cached_property
    def attention_before_cut(self) -> np.ndarray:
        return self.by_word(self.by_token("attention_before_cut"))

    @cached_property
    def highlight(self) -> np.ndarray:
        return self.by_word(self.by_token("highlight")) > 0

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.prediction.output["logits"], self.temperature)

    @cached_property
    def probabilities_before_cut(self) -> np.ndarray:
        return _before_cut(self.prediction, self.temperature)

    @property
    def label(self) -> int:
        return int(self.probabilities.argmax())

    def without(self, places: Iterable[int], *, starred: bool = False) -> Passage:
        """The passage with these of `words` deleted, or each replaced by a star."""
        post, erased = self.prediction.post, {self.words[place] for place in places}
        words = (
            word._replace(reading="*", is_punctuation=True) if index in erased else word
            for index, word in enumerate(post.words)
            if starred or index not in erased
        )
        return Passage(post.text, tuple(words))

    def only(self, places: Collection[int], *, starred: bool = False) -> Passage:
        return self.without(set(range(len(self.words))).difference(places), starred=starred)


class Subject:
    """Any model with the outputs, `config` and `tokenizer` of a `FacBertModel`."""

    def __init__(self, model: Any) -> None:
        self.model = model.eval().requires_grad_(False)
        self.config = model.config
        self.encode = BlockEncoder(model.tokenizer, model.config)
        self._known: dict[Passage, _Reading] = {}

    def cases(self, predictions: dict[int, Prediction]) -> list[Case]:
        """A case for each row. A long post gives way to its deciding window."""
        long = {row: each for row, each in predictions.items() if len(each.post.windows) > 1}
        shortened = dict(zip(long, self._predict(list(map(_deciding, long.values()))), strict=True))
        return [
            Case(row, each, self.config.temperature)
            for row, each in (predictions | shortened).items()
        ]

    def read(
        self, passages: Sequence[Passage], *, before_cut: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each passage's label and probabilities, by the whole model.

        The probabilities are not drawn towards chance for a short passage, as confidence is:
        that would flatter every erasure.
        """
        new = [passage for passage in dict.fromkeys(passages) if passage not in self._known]
        chance = np.full(self.config.num_labels, 1 / self.config.num_labels)
        with tqdm(total=len(new), unit="post", leave=False, delay=2, disable=None) as progress:
            for start in range(0, len(new), CHUNK_POSTS):
                chunk = new[start : start + CHUNK_POSTS]
                for passage, each in zip(chunk, self._predict(chunk), strict=True):
                    self._known[passage] = _Reading(NO_LABEL, chance, chance)
                    if each.output:
                        found = softmax(each.output["logits"], self.config.temperature)
                        uncut = _before_cut(each, self.config.temperature)
                        self._known[passage] = _Reading(int(found.argmax()), found, uncut)
                progress.update(len(chunk))
        readings = [self._known[passage] for passage in passages]
        labels = np.array([each.label for each in readings], dtype=int)
        rows = [each.before_cut if before_cut else each.probabilities for each in readings]
        return labels, np.array(rows).reshape(-1, len(chance))

    def _predict(self, passages: Sequence[Passage]) -> list[Prediction]:
        return predict(self.model, self.encode.from_words(passages))


def _before_cut(prediction: Prediction, temperature: float) -> np.ndarray:
    """The probabilities that the model would give if every word voted."""
    output = prediction.output
    return softmax(output["attention_before_cut"] @ output["votes"], temperature)


def _deciding(prediction: Prediction) -> Passage:
    window, post = prediction.window, prediction.post
    assert window is not None
    end = window.first_word + max(window.word_ids) + 1
    return Passage(post.text, tuple(post.words[window.first_word : end]))


def split_like(values: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    return np.split(values, np.cumsum(sizes)[:-1]) if sizes else []
