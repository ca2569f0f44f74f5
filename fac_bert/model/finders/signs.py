"""What the finders of needs and details share: a post has a thing if any of its words shows it.

A token has a logit for each kind of thing. An answer has the spans of each kind that the post has:
an empty list where the words are unknown, and None for a kind that nobody labelled.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import Arrays, Tokens, by_token
from fac_bert.model.processing import NO_TARGET

LOWEST_LOGIT = -4.0  # Most are lower, and are passed over for speed.


def peak_logits(
    block: Block, batches: list[np.ndarray], logits: list[np.ndarray], kinds: Sequence[str]
) -> Arrays:
    """For each kind, the highest logit of each of the block's words."""
    words, values = by_token(block, batches, logits, len(kinds))
    peaks = np.full((len(block.words.post), len(kinds)), -np.inf)
    rows, columns = np.nonzero(values > LOWEST_LOGIT)
    np.maximum.at(peaks, (words[rows], columns), values[rows, columns])
    return dict(zip(kinds, peaks.T, strict=True))


def sign_targets(answers: Mapping[str, Any], tokens: Tokens) -> Arrays:
    """`answers` has, for each kind in order, the answer that holds it."""
    post = np.full(len(answers), NO_TARGET)
    words = np.full((len(tokens.words), len(answers)), NO_TARGET)
    for at, (kind, answer) in enumerate(answers.items()):
        spans = None if answer is None else answer.get(kind, ())
        if spans == []:
            post[at] = 1.0  # Some word must show it, and the head is left to find which.
        elif spans is not None:
            words[:, at] = tokens.in_spans(spans) if spans else 0.0
            post[at] = words[:, at].max()
    words[~tokens.is_word] = NO_TARGET
    return {"post": post, "words": words}


def sign_loss(logits: Any, is_word: Any, post: Any, words: Any) -> Any:
    from fac_bert.model.finders.heads import summed_loss, token_loss

    highest = logits.masked_fill(~is_word[..., None], NO_TARGET).amax(1)  # As it is decoded.
    return summed_loss(highest, post) + token_loss(logits, words, is_word)
