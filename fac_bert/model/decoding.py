"""The one decoder: a model's named outputs to each post's result.

The pipeline, the engines, the audit and the Space all use it, with any back end. It needs no torch.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.denials import add_denials, may_deny
from fac_bert.model.finders.known import FINDERS, finders_named
from fac_bert.model.processing import EncodedPost
from fac_bert.model.results import Arrays, Prediction, Result, from_columns

# What an export's graph holds, of those that its model has.
POST_OUTPUTS = ("logits", *{finder.output: 0 for finder in FINDERS if not finder.is_per_token})
TOKEN_OUTPUTS = (
    *("attention", "votes", "rationale_logits", "highlight", "attention_before_cut"),
    *(name for finder in FINDERS for name in finder.outputs if name not in POST_OUTPUTS),
)
OUTPUTS = (*POST_OUTPUTS, *TOKEN_OUTPUTS)
# The part of a config that is read outside the model, which an export keeps beside its graph.
SETTINGS = (
    *("labels", "irrelevant_label", "encoder_kind", "normalize_text", "window_tokens"),
    *("max_characters", "cut_attention", "negations", "refutations"),
    *("temperature", "full_confidence_words", "finders"),
    *("skip_repetition", "run_on_words", "minor_labels"),
    *("fold_text", "hashtag_pile", "courtesies", "number_words"),
    *("place_lean", "place_split_logit"),
)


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
        for finder in finders_named(block.config.finders):
            own = ([output[name] for output in self._outputs] for name in finder.outputs)
            consulted = {name: columns[name] for name in finder.consults if name in columns}
            columns |= finder.decode(block, self._batches, *own, **consulted)
        return from_columns(columns)

    def predictions(self) -> list[Prediction]:
        block, predictions = self._block, []
        results = self.results(with_probabilities=True)
        windows = self._by_post(self._deciding.tolist())
        first_windows = block.bounds(block.windows.post)[:-1]
        for result, post, window, first_window, (first, last) in zip(
            results, block.posts(), windows, first_windows, pairwise(block.word_bounds), strict=True
        ):
            highlight = set(np.flatnonzero(self._highlighted[first:last]).tolist())
            predictions.append(each := Prediction(**vars(result), post=post, highlight=highlight))
            if window is not None:
                each.window, each.output = post.windows[window - first_window], self._output(window)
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

    def _by_post(self, values: list[Any], unread: Any = None) -> list[Any]:
        found = dict(zip(self._posts.tolist(), values, strict=True))
        return [found.get(post, unread) for post in range(len(self._block.texts))]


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
