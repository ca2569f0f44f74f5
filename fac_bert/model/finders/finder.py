"""What defines a finder, and the parts that several use.

An export decodes without torch, so a finder imports `heads` only inside its `head` and its `loss`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.lexicon import unroll
from fac_bert.model.processing import NO_WORD, EncodedPost, Span, Window, words_in_spans

FOUND_LOGIT = -0.5  # A chance of 0.38. To miss a need or a place is worse than to add one.
SPANS = [[int]]

Arrays = dict[str, np.ndarray]
Fields = dict[str, list[Any]]  # Some fields of `Result`, each with a value for every post.
Class = TypeVar("Class", bound=type)


class Reported(NamedTuple):
    """A column of the results, and a key of the pipeline's."""

    kind: Any  # `float`, `int`, `bool` or `str`, or a list of one kind, or a dict of kinds.
    value: Callable[[Any, str], Any]  # Of a `Result` and its post's text.
    joiner: str | None = None  # Between the items of a list, in a sheet.


class Taught(NamedTuple):
    """A column of a user's file that a finder learns from."""

    column: str
    read: Callable[[Any], dict[str, Any]]  # A `corpora.findings.Cell` to answers, or ValueError.
    takes: str  # What to write in it, for a warning.


@dataclass(frozen=True, kw_only=True)
class Finder:
    """Something that a model finds in a post beside its label, without seeing that label.

    Args:
        name: In `config.finders`, and in the names of its weights.
        output: Its logits' name, in `FacBertOutput` and in an export's graph.
        is_per_token: Whether they are (batch, tokens, size), and not (batch, size).
        workings: The names of its further outputs, each (batch, tokens, ...).
        head: Builds the module that gives them, from the config.
        settings: The fields of the config that change when a model gets this head.
        fields: Those of `Result` that `decode` fills.
        decode: Reads a block, given the windows of each batch and then each of `outputs`.
        consults: The fields of earlier finders that `decode` also gets, by name, if it has them.
        columns: What is reported of those fields.
        answers: The fields of `Findings` that say what is right. A head is trained only if one
            is true, or not empty, for some post.
        taught: Where they are read from.
        targets: Named arrays for a window, from its post's `Findings`, its `Tokens` and the config.
        loss: Each post's, from each of `outputs`, which tokens are in words, and the targets.
        loss_weight: Beside the class loss, which has 1.
        imitated: Further logits, for each token, that a student copies from its teacher.
        is_retired: Whether only the models that were saved with it have it.
    """

    name: str
    output: str
    is_per_token: bool = True
    workings: tuple[str, ...] = ()
    head: Callable[[Any], Any]
    settings: Mapping[str, Any] = field(default_factory=dict)
    fields: tuple[str, ...]
    decode: Callable[..., Fields]
    consults: tuple[str, ...] = ()
    columns: Mapping[str, Reported]
    answers: tuple[str, ...]
    taught: tuple[Taught, ...]
    targets: Callable[[Any, "Tokens", Any], Arrays]
    loss: Callable[..., Any]
    loss_weight: float = 1.0
    imitated: tuple[str, ...] = ()
    is_retired: bool = False

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.output, *self.workings


class Tokens:
    """Those of a window of a training post."""

    def __init__(self, post: EncodedPost, window: Window, rationale: Any = None) -> None:
        self.rationale, word_ids = rationale, np.array(window.word_ids)
        self.post, self.is_word = post, word_ids != NO_WORD
        self.words = np.where(self.is_word, window.first_word + word_ids, NO_WORD)  # In the post.

    def of(self, words: Iterable[int]) -> np.ndarray:
        return np.isin(self.words, list(words))

    def in_spans(self, spans: Iterable[Span]) -> np.ndarray:
        return self.of(words_in_spans(self.post.words, spans))


def with_fields(names: Iterable[str]) -> Callable[[Class], Class]:
    """Goes under `@dataclass`, and adds the finders' fields, which default to None."""

    def add(cls: Class) -> Class:
        for name in names:
            cls.__annotations__ = cls.__annotations__ | {name: Any}
            setattr(cls, name, None)
        return cls

    return add


def as_lists(spans: Sequence[Span] | None) -> list[list[int]]:
    """Spans as JSON gives them back."""
    return [[start, end] for start, end in spans or ()]


def by_token(
    block: Block, batches: list[np.ndarray], logits: list[np.ndarray], size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's word in the block, and its `size` logits, for every window."""
    windows, words, values = block.windows, [np.zeros(0, np.int64)], [np.zeros((0, size))]
    # A part has less context than the whole, so it counts only where no window holds the whole.
    counts = windows.is_whole | ~np.isin(windows.post, windows.post[windows.is_whole])
    for batch, output in zip(batches, logits, strict=True):
        tokens, rows = unroll(windows.start[batch], (windows.length * counts)[batch])
        words.append(block.token_words[tokens])
        values.append(output[rows, tokens - windows.start[batch[rows]] + 1])
    return np.concatenate(words), np.concatenate(values)
