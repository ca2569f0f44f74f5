"""What is reported of a post, and the values of each finder that go with it.

This file needs no torch, and is copied into every saved model.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import Any

import numpy as np

from fac_bert.model.processing import EncodedPost, Span, Window

Arrays = dict[str, np.ndarray]


@dataclass
class Result:
    """What is reported of a post. Its values are plain, so that they can be stored and sent."""

    label: str | None
    confidence: float | None
    spans: Sequence[Span]
    status: str
    probabilities: Sequence[float] = ()  # In the order of the labels, if they were asked for.
    # Each is None if the model doesn't find it. So is the urgency of a post that wasn't read.
    urgency: float | None = None
    need_spans: Mapping[str, Sequence[Span]] | None = None
    place_spans: Sequence[Span] | None = None


def as_lists(spans: Sequence[Span] | None) -> list[list[int]]:
    """Spans as JSON gives them back."""
    return [[start, end] for start, end in spans or ()]


# For each finder, what is reported, from a result and its post's text.
FINDINGS: dict[str, dict[str, Callable[[Result, str], Any]]] = {
    "urgency": {"urgency": lambda result, _: result.urgency},
    "needs": {
        "needs": lambda result, _: list(result.need_spans or ()),
        "need_spans": lambda result, _: {
            k: as_lists(v) for k, v in (result.need_spans or {}).items()
        },
    },
    "places": {
        "places": lambda result, text: [text[a:b] for a, b in result.place_spans or ()],
        "place_spans": lambda result, _: as_lists(result.place_spans),
    },
}


def findings(finders: Sequence[str] | None) -> dict[str, Callable[[Result, str], Any]]:
    return {k: v for name in FINDINGS if name in (finders or ()) for k, v in FINDINGS[name].items()}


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
            **{name: value(self, text) for name, value in findings(finders).items()},
        }


def as_columns(results: Sequence[Result]) -> dict[str, list[Any]]:
    return {f.name: list(map(attrgetter(f.name), results)) for f in fields(Result)}


def from_columns(columns: dict[str, Any]) -> list[Result]:
    """Results from a list for each field. One that has a default may be left out."""
    defaults = {f.name: repeat(f.default) for f in fields(Result) if f.default is not MISSING}
    return list(map(Result, *((defaults | columns)[f.name] for f in fields(Result))))
