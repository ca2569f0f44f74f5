"""The one decoder: a model's named outputs to each post's result.

The pipeline, the engines, the audit and the app all use it, with any back end. It needs no torch,
and is copied into every saved model.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cached_property
from itertools import pairwise, repeat
from operator import attrgetter
from typing import Any

import numpy as np

try:  # Relative in a saved model, absolute when installed.
    from .blocks_fac_bert import Block
    from .denials_fac_bert import add_denials, may_deny
    from .lexicon_fac_bert import unroll
    from .processing_fac_bert import EncodedPost, Span, Window, place_names
except ImportError:
    from blocks_fac_bert import Block
    from denials_fac_bert import add_denials, may_deny
    from lexicon_fac_bert import unroll
    from processing_fac_bert import EncodedPost, Span, Window, place_names

Arrays = dict[str, np.ndarray]

NEEDS = ("rescue", "medical", "water", "food", "shelter")
FOUND_LOGIT = -0.5  # A chance of 0.38. To miss a need or a place is worse than to add one.
PLAIN_REQUEST = 0.4  # How far above a half a call for help can rise with no life in danger.

# What an export's graph holds, of those that its model has.
POST_OUTPUTS = ("logits", "urgency_logits")
TOKEN_OUTPUTS = (
    *("attention", "votes", "rationale_logits", "highlight", "attention_before_cut"),
    *("need_logits", "place_logits"),
)
OUTPUTS = (*POST_OUTPUTS, *TOKEN_OUTPUTS)
# The part of a config that is read outside the model, which an export keeps beside its graph.
SETTINGS = (
    *("labels", "irrelevant_label", "encoder_kind", "normalize_text", "window_tokens"),
    *("max_characters", "cut_attention", "negations", "refutations"),
    *("temperature", "full_confidence_words", "finders"),
    *("skip_repetition", "run_on_words", "minor_labels"),
)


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


def _lists(spans: Sequence[Span] | None) -> list[list[int]]:
    return [[start, end] for start, end in spans or ()]


# For each finder, what is reported, from a result and its post's text.
FINDINGS: dict[str, dict[str, Callable[[Result, str], Any]]] = {
    "urgency": {"urgency": lambda result, _: result.urgency},
    "needs": {
        "needs": lambda result, _: list(result.need_spans or ()),
        "need_spans": lambda result, _: {
            k: _lists(v) for k, v in (result.need_spans or {}).items()
        },
    },
    "places": {
        "places": lambda result, text: [text[a:b] for a, b in result.place_spans or ()],
        "place_spans": lambda result, _: _lists(result.place_spans),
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


class Decoded:
    """A block's outputs, read. `outputs` has the named arrays of each batch of its windows."""

    def __init__(self, block: Block, batches: list[np.ndarray], outputs: list[Arrays]) -> None:
        self._block, self._batches, self._outputs = block, batches, outputs
        windows = block.windows
        self._batch, self._row = np.zeros((2, len(windows.post)), np.int64)  # Of each window.
        for number, batch in enumerate(batches):
            self._batch[batch], self._row[batch] = number, np.arange(len(batch))

        doubts = doubt(self._logits(), block.config, windows.is_whole)
        ranking = np.lexsort((doubts, windows.known_words == 0, windows.post))
        self._deciding = ranking[np.diff(windows.post[ranking], prepend=-1) > 0]
        self._posts = windows.post[self._deciding]  # Those that could be read.
        self._highlighted = self._marked_words("highlight")
        for window in self._deciding[may_deny(block)[self._posts]].tolist():
            self._add_denials(window)

    def results(self, *, with_probabilities: bool = False) -> list[Result]:
        block, logits = self._block, self._logits()[self._deciding]
        known_words = block.windows.known_words[self._deciding, None]
        probabilities = reported_probabilities(logits, known_words, block.config)
        best = logits.argmax(-1)
        columns = {
            "label": self._by_post(np.array(block.config.labels, object)[best].tolist()),
            "confidence": self._by_post(probabilities[np.arange(len(best)), best].tolist()),
            "spans": block.spans(self._highlighted),
            "status": block.statuses,
        }
        if with_probabilities:
            columns["probabilities"] = self._by_post(list(map(tuple, probabilities.tolist())), ())
        readers = {"urgency": self._urgency, "needs": self._needs, "places": self._places}
        for name in block.config.finders or ():
            columns |= readers[name]()
        return from_columns(columns)

    def predictions(self) -> list[Prediction]:
        block, predictions = self._block, []
        results, windows = (
            self.results(with_probabilities=True),
            self._by_post(self._deciding.tolist()),
        )
        for result, post, window, (first, last) in zip(
            results, block.posts(), windows, pairwise(block.word_bounds), strict=True
        ):
            highlight = set(np.flatnonzero(self._highlighted[first:last]).tolist())
            predictions.append(each := Prediction(**vars(result), post=post, highlight=highlight))
            if window is not None:
                each.window, each.output = block.window(window), self._output(window)
        return predictions

    def _logits(self) -> np.ndarray:
        """(windows, labels)"""
        logits = np.zeros((len(self._row), len(self._block.config.labels)))
        for batch, output in zip(self._batches, self._outputs, strict=True):
            logits[batch] = output["logits"]
        return logits

    def _output(self, window: int) -> Arrays:
        """Views, so a change to one is a change to the batch."""
        row = self._row[window]
        return {name: array[row] for name, array in self._outputs[self._batch[window]].items()}

    def _marked_words(self, name: str) -> np.ndarray:
        """Whether this output marks each of the block's words, in its post's deciding window."""
        block = self._block
        decides, marked = np.zeros(len(self._row), bool), np.zeros(len(block.words.post), bool)
        decides[self._deciding] = True
        for batch, output in zip(self._batches, self._outputs, strict=True):
            rows, columns = np.nonzero(output[name] & decides[batch, None])
            marked[block.token_words[block.windows.start[batch[rows]] + columns - 1]] = True
        return marked

    def _add_denials(self, window: int) -> None:
        block, number = self._block, self._block.windows.post[window]
        post = EncodedPost(block.texts[number], "ok", block.words_of(number))
        for word in add_denials(post, block.window(window), self._output(window), block.config):
            self._highlighted[block.word_bounds[number] + word] = True

    def _urgency(self) -> dict[str, list[Any]]:
        """A long post is as urgent as its most urgent window."""
        posts, highest = self._block.windows.post, np.zeros(len(self._block.texts))
        for batch, output in zip(self._batches, self._outputs, strict=True):
            np.maximum.at(highest, posts[batch], urgency_of(output["urgency_logits"]))
        return {"urgency": self._by_post(highest[self._posts].tolist())}

    def _needs(self) -> dict[str, list[Any]]:
        """A post has a need if any of its words shows it."""
        block, found = self._block, [dict[str, Any]() for _ in self._block.texts]
        words, logits = self._by_token("need_logits", len(NEEDS))
        for need, shows in zip(NEEDS, (logits > FOUND_LOGIT).T, strict=True):
            marked = np.bincount(words[shows], minlength=len(block.words.post)) > 0
            for needs, spans in zip(found, block.spans(marked), strict=True):
                if spans:
                    needs[need] = spans
        return {"need_spans": found}

    def _places(self) -> dict[str, list[Any]]:
        block = self._block
        words, logits = self._by_token("place_logits", 2)
        margins = (logits - [FOUND_LOGIT, 0]).T
        inside, begins = (np.bincount(words, each, len(block.words.post)) > 0 for each in margins)
        return {"place_spans": list(map(place_names, block.texts, block.spans(inside, begins)))}

    def _by_token(self, name: str, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Each token's word in the block, and its values of this output, for every window."""
        block, words, values = self._block, [np.zeros(0, np.int64)], [np.zeros((0, size))]
        windows = block.windows
        # A part has less context than the whole, so it counts only where no window holds the whole.
        counts = windows.is_whole | ~np.isin(windows.post, windows.post[windows.is_whole])
        for batch, output in zip(self._batches, self._outputs, strict=True):
            tokens, rows = unroll(windows.start[batch], (windows.length * counts)[batch])
            words.append(block.token_words[tokens])
            values.append(output[name][rows, tokens - windows.start[batch[rows]] + 1])
        return np.concatenate(words), np.concatenate(values)

    def _by_post(self, values: list[Any], unread: Any = None) -> list[Any]:
        found = dict(zip(self._posts.tolist(), values, strict=True))
        return [found.get(post, unread) for post in range(len(self._block.texts))]


def urgency_of(logits: np.ndarray) -> np.ndarray:
    """Up to a half, the chance that help is asked. Above it, danger to life counts for most."""
    asks, danger = (np.tanh(logits.astype(np.float64) / 2).T + 1) / 2
    rise = PLAIN_REQUEST + (1 - PLAIN_REQUEST) * danger
    return np.where(asks > 0.5, 0.5 + (asks - 0.5) * rise, asks)


def as_columns(results: Sequence[Result]) -> dict[str, list[Any]]:
    return {f.name: list(map(attrgetter(f.name), results)) for f in fields(Result)}


def from_columns(columns: dict[str, Any]) -> list[Result]:
    """Results from a list for each field. One that has a default may be left out."""
    defaults = {f.name: repeat(f.default) for f in fields(Result) if f.default is not MISSING}
    return list(map(Result, *((defaults | columns)[f.name] for f in fields(Result))))


def softmax(logits: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    odds = np.exp((logits.astype(np.float64) - logits.max(-1, keepdims=True)) / temperature)
    return odds / odds.sum(-1, keepdims=True)


def reported_probabilities(logits: np.ndarray, known_words: Any, config: Any) -> np.ndarray:
    # Attention sums to 1 however little there is to read, so a lone token would look certain.
    trust = np.minimum(1.0, (known_words + 1) / (config.full_confidence_words + 1))
    return trust * softmax(logits, config.temperature) + (1 - trust) / logits.shape[-1]


def doubt(logits: np.ndarray, config: Any, is_whole: Any = False) -> np.ndarray:
    """Of a long post's windows, the one with the least decides."""
    plain = softmax(logits)  # What only changes confidence must not choose a window.
    if config.irrelevant_label not in config.labels:
        return np.where(is_whole, -1, -plain.max(-1))
    is_minor = np.isin(config.labels, [config.irrelevant_label, *(config.minor_labels or ())])
    # A part is read only to find news that the whole has missed.
    return np.where(is_whole & ~is_minor[plain.argmax(-1)], 0, plain[..., is_minor].sum(-1))
