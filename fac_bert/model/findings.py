"""Decoding urgency, needs and places from the finders' outputs.

Each function takes a block, the windows of each of its batches, and each batch's named outputs. It
returns a field of `Result` for every post. This file is copied into every saved model.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.lexicon import unroll
from fac_bert.model.processing import Span, place_names
from fac_bert.model.results import Arrays

NEEDS = ("rescue", "medical", "water", "food", "shelter")
# How a word is written. Lower case says more in a post whose writer does use capitals.
FORMS = ("plain", "lower", "capitalised", "capitals", "lower hashtag", "hashtag")
FOUND_LOGIT = -0.5  # A chance of 0.38. To miss a need or a place is worse than to add one.
PLAIN_REQUEST = 0.4  # How far above a half a call for help can rise with no life in danger.

Fields = dict[str, list[Any]]


def urgency_of(logits: np.ndarray) -> np.ndarray:
    """Up to a half, the chance that help is asked. Above it, danger to life counts for most."""
    asks, danger = (np.tanh(logits.astype(np.float64) / 2).T + 1) / 2
    rise = PLAIN_REQUEST + (1 - PLAIN_REQUEST) * danger
    return np.where(asks > 0.5, 0.5 + (asks - 0.5) * rise, asks)


def word_forms(text: str, spans: Sequence[Span]) -> list[int]:
    """The index in `FORMS` of each of a post's words."""
    words = [text[start:end] for start, end in spans]
    lower = "lower" if any(word.istitle() and len(word) > 1 for word in words[1:]) else "plain"
    upper = "plain" if text.isupper() else "capitals"

    def form(word: str, end: int) -> str:
        if word[0] == "#" and word[1:] and not text[end : end + 1].isalpha():
            return "lower hashtag" if word.islower() else "hashtag"
        if word.islower():
            return lower
        if word.isupper():
            return upper
        return "plain" if word == word.lower() else "capitalised"

    return [FORMS.index(form(word, end)) for word, (_, end) in zip(words, spans, strict=True)]


def _urgency(block: Block, batches: list[np.ndarray], outputs: list[Arrays]) -> Fields:
    """A long post is as urgent as its most urgent window."""
    posts, highest = block.windows.post, np.zeros(len(block.texts))
    for batch, output in zip(batches, outputs, strict=True):
        np.maximum.at(highest, posts[batch], urgency_of(output["urgency_logits"]))
    is_read = np.bincount(posts, minlength=len(block.texts)) > 0
    return {"urgency": np.where(is_read, highest, np.array(None)).tolist()}


def _needs(block: Block, batches: list[np.ndarray], outputs: list[Arrays]) -> Fields:
    """A post has a need if any of its words shows it."""
    found = [dict[str, Any]() for _ in block.texts]
    words, logits = _by_token(block, batches, [each["need_logits"] for each in outputs], len(NEEDS))
    for need, shows in zip(NEEDS, (logits > FOUND_LOGIT).T, strict=True):
        marked = np.bincount(words[shows], minlength=len(block.words.post)) > 0
        for needs, spans in zip(found, block.spans(marked), strict=True):
            if spans:
                needs[need] = spans
    return {"need_spans": found}


def _places(block: Block, batches: list[np.ndarray], outputs: list[Arrays]) -> Fields:
    given = [each["place_logits"] for each in outputs]
    words, logits = _by_token(block, batches, given, given[0].shape[-1] if given else 2)
    if logits.shape[-1] > 2:
        logits = logits.reshape(-1, len(FORMS), 2)[np.arange(len(words)), _forms(block)[words]]
    margins = (logits - [FOUND_LOGIT, 0]).T
    inside, begins = (np.bincount(words, each, len(block.words.post)) > 0 for each in margins)
    return {"place_spans": list(map(place_names, block.texts, block.spans(inside, begins)))}


def _forms(block: Block) -> np.ndarray:
    spans = list(zip(block.words.start.tolist(), block.words.end.tolist(), strict=True))
    posts = zip(block.texts, pairwise(block.word_bounds), strict=True)
    return np.array([form for text, (a, b) in posts for form in word_forms(text, spans[a:b])], int)


def _by_token(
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


DECODERS = {"urgency": _urgency, "needs": _needs, "places": _places}
