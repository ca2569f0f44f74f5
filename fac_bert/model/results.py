"""What is reported of a post."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from fac_bert.model.finders.finder import Arrays, with_fields
from fac_bert.model.finders.known import FINDERS, reported_by
from fac_bert.model.processing import EncodedPost, Span, Window


@dataclass
@with_fields(name for finder in FINDERS for name in finder.fields)
class Result:
    """What is reported of a post. Its values are plain, so that they can be stored and sent.

    It has each finder's fields too, which are None if the model lacks that finder.
    """

    label: str | None
    confidence: float | None
    spans: Sequence[Span]
    status: str
    probabilities: Sequence[float] = ()  # In the order of the labels, if they were asked for.

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@dataclass(kw_only=True)
class Prediction(Result):
    """A result with what it was decoded from. Its words are given by their index in the post."""

    post: EncodedPost
    highlight: set[int]
    window: Window | None = None  # The deciding one.
    output: Arrays = field(default_factory=dict)  # The model's, for that window.

    @cached_property
    def attention(self) -> dict[int, float]:
        """The sum over each word's tokens."""
        return {word: sum(w for w, _ in tokens) for word, tokens in self._tokens.items()}

    @cached_property
    def peak_attention(self) -> dict[int, float]:
        return {word: max(w for w, _ in tokens) for word, tokens in self._tokens.items()}

    @cached_property
    def evidence(self) -> dict[int, float]:
        """Each word's signed part of the label's logit."""
        return {word: sum(w * vote for w, vote in tokens) for word, tokens in self._tokens.items()}

    @cached_property
    def _tokens(self) -> dict[int, list[tuple[float, float]]]:
        """For each word that can get attention, its tokens' attention and votes for the label."""
        found: dict[int, list[tuple[float, float]]] = {}
        if window := self.window:
            output = self.output
            attention = output["attention"].tolist()
            votes = output["votes"][:, output["logits"].argmax()].tolist()
            for token in np.flatnonzero(output["attention_before_cut"] + output["highlight"]):
                word = window.first_word + window.word_ids[token]
                found.setdefault(word, []).append((attention[token], votes[token]))
        return found

    def explanation(self, finders: Sequence[str] | None) -> dict[str, Any]:
        """What the pipeline returns beside the label and its score."""
        text, words, attention = self.post.text, self.post.words, self.attention

        def located(start: int, end: int) -> dict[str, Any]:
            return {"start": start, "end": end, "text": text[start:end]}

        def share(start: int, end: int) -> float:
            inside = (weight for i, weight in attention.items() if start <= words[i].start < end)
            return min(1.0, sum(inside, 0.0))

        return {
            "status": self.status,
            "rationale": [located(*span) | {"score": share(*span)} for span in self.spans],
            "words": [
                located(word.start, word.end)
                | {"attention": attention.get(i, 0.0), "evidence": self.evidence.get(i, 0.0)}
                for i, word in enumerate(words)
            ],
            **{name: each.value(self, text) for name, each in reported_by(finders or ()).items()},
        }


def as_columns(results: Sequence[Result]) -> dict[str, list[Any]]:
    return {f.name: list(map(attrgetter(f.name), results)) for f in fields(Result)}


def from_columns(columns: dict[str, Any]) -> list[Result]:
    """Results from a list for each field. One that has a default may be left out."""
    defaults = {f.name: repeat(f.default) for f in fields(Result) if f.default is not MISSING}
    return list(map(Result, *((defaults | columns)[f.name] for f in fields(Result))))
