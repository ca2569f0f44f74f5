"""A block's model outputs to each post's result: what the pipeline does post by post."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from decoding_fac_bert import add_denials, doubt, reported_probabilities
from fac_bert.inference.blocks import Block
from fac_bert.inference.lexicon import firsts

Arrays = dict[str, np.ndarray]
NEEDED_OUTPUTS = ("logits", "highlight", "attention_before_cut", "votes")


class Result(NamedTuple):
    label: str | None
    confidence: float | None
    spans: Sequence[Sequence[int]]
    status: str
    probabilities: Sequence[float] = ()  # In the order of the labels, if they were asked for.


# For each block of texts, in order, their results. It may read ahead of what it has given back.
Engine = Callable[[Iterable[list[str]]], Iterator[list[Result]]]


def read_outputs(
    block: Block,
    batches: list[np.ndarray],
    outputs: list[Arrays],
    config: Any,
    *,
    with_probabilities: bool = False,
) -> list[Result]:
    if not batches:
        return [Result(None, None, (), status) for status in block.statuses]
    windows = block.windows
    place = np.argsort(np.concatenate(batches))  # Of each window, among the rows of all batches.
    logits = np.concatenate([output["logits"] for output in outputs])[place]
    ranking = np.lexsort((doubt(logits, config), windows.known_words == 0, windows.post))
    deciding = ranking[np.diff(windows.post[ranking], prepend=-1) > 0]
    decides = np.zeros(len(logits), bool)
    decides[deciding] = True

    highlighted = np.zeros(len(block.words.post), bool)
    for batch, output in zip(batches, outputs, strict=True):
        rows, columns = np.nonzero(output["highlight"] & decides[batch, None])
        highlighted[block.token_words[windows.start[batch[rows]] + columns - 1]] = True

    first_rows = firsts(np.array([len(batch) for batch in batches]))
    doubtful = deciding[_may_deny(block, config)[windows.post[deciding]]]
    homes = np.searchsorted(first_rows, place[doubtful], side="right") - 1
    for window, home in zip(doubtful.tolist(), homes.tolist(), strict=True):
        post, row = windows.post[window], place[window] - first_rows[home]
        output = {name: array[row] for name, array in outputs[home].items()}
        for word in add_denials(block.post(post), block.window(window), output, config):
            highlighted[block.word_bounds[post] + word] = True
        logits[window] = output["logits"]

    logits, posts = logits[deciding], windows.post[deciding]
    probabilities = reported_probabilities(logits, windows.known_words[deciding, None], config)
    labels, confidences = np.full((2, len(block.texts)), None)
    labels[posts] = np.array(config.labels, object)[logits.argmax(-1)]
    confidences[posts] = probabilities[np.arange(len(posts)), logits.argmax(-1)]
    parts: list[Any] = [
        labels.tolist(),
        confidences.tolist(),
        _spans(block, highlighted),
        block.statuses,
    ]
    if with_probabilities:
        by_post = dict(zip(posts.tolist(), map(tuple, probabilities.tolist()), strict=True))
        parts.append([by_post.get(post, ()) for post in range(len(block.texts))])
    return list(map(Result, *parts))


def _may_deny(block: Block, config: Any) -> np.ndarray:
    """Whether each post has the first two words of a denial. Only those need a closer look."""
    phrases = [*(config.negations or ()), *(config.refutations or ())]
    openings = [[*map(block.lexicon.reading_of, phrase.split()[:2])] for phrase in phrases]
    alone = [opening[0] for opening in openings if len(opening) == 1]
    pairs = [opening[0] << 32 | opening[1] for opening in openings if len(opening) == 2]
    readings = block.words.reading
    opens = np.isin(readings, alone)
    starts = np.flatnonzero(np.isin(readings[:-1], [pair >> 32 for pair in pairs]))
    opens[starts] |= np.isin(readings[starts] << 32 | readings[starts + 1], pairs)
    return np.bincount(block.words.post[opens], minlength=len(block.texts)) > 0


def _spans(block: Block, highlighted: np.ndarray) -> list[tuple[tuple[int, int], ...]]:
    words = block.words
    continues = highlighted & np.roll(highlighted, 1) & words.follows_space
    opens, closes = highlighted & ~continues, highlighted & ~np.roll(continues, -1)
    spans = tuple(zip(words.start[opens].tolist(), words.end[closes].tolist(), strict=True))
    bounds = np.searchsorted(words.post[opens], np.arange(len(block.texts) + 1)).tolist()
    return [spans[first:last] for first, last in pairwise(bounds)]
