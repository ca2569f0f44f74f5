"""What the finders of places, addresses and names share.

A token has two logits: that it is in a mention, and that it is in the first word of one. A head
that tells `FORMS` apart has such a pair for each. The answer is a list of spans.
"""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import SPANS, Reported, Taught, Tokens, as_lists, by_token
from fac_bert.model.forms import FORMS, word_forms
from fac_bert.model.processing import NO_TARGET, Span, words_in_spans

_NAME = re.compile(  # "U.S." keeps its last stop.
    r"([^\W_].*?(?:(?<=\.[A-Za-z])\.)?)(?:['\u2019][sS])?[\s!-/:-@_\u060c\u2026\u3001\u3002\uff0c]*\Z",
    re.DOTALL,
)


def trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    """Without a "#", a possessive or punctuation at their ends."""
    return [found.span(1) for span in spans if (found := _NAME.search(text, *span))]


def word_logits(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> np.ndarray:
    """(2, words): the mean of each word's tokens' logits. NaN for a word that wasn't read."""
    words, values = by_token(block, batches, logits, logits[0].shape[-1] if logits else 2)
    if values.shape[-1] > 2:
        values = values.reshape(-1, len(FORMS), 2)[np.arange(len(words)), block.forms[words]]
    size = len(block.words.post)
    tokens = np.bincount(words, minlength=size)
    sums = np.array([np.bincount(words, each, size) for each in values.T])
    return sums / np.where(tokens, tokens, np.nan)


def mention_targets(spans: list[Span] | None, tokens: Tokens) -> np.ndarray:
    words, targets = tokens.post.words, np.full((len(tokens.words), 2), NO_TARGET)
    if spans is not None:
        signs = {at for at, word in enumerate(words) if word.reading == "#"}
        mentions = [own for span in spans if (own := words_in_spans(words, [span])) - signs]
        inside = tokens.of(set().union(*(range(min(m - signs), max(m) + 1) for m in mentions)))
        targets[:, 0] = inside
        targets[inside, 1] = tokens.of(min(mention - signs) for mention in mentions)[inside]
    targets[~tokens.is_word] = NO_TARGET
    return targets


def by_form(targets: np.ndarray, tokens: Tokens) -> np.ndarray:
    """Only the logits of a word's own form have a target."""
    post = tokens.post
    forms = np.array(word_forms(post.text, [word[:2] for word in post.words]))[tokens.words]
    is_own = forms[:, None, None] == np.arange(len(FORMS))[:, None]
    return np.where(is_own, targets[:, None], NO_TARGET).reshape(len(forms), -1)


def mention_loss(logits: Any, is_word: Any, words: Any) -> Any:
    from fac_bert.model.finders.heads import token_loss

    return token_loss(logits, words, is_word)


def mention_columns(name: str, field: str) -> dict[str, Reported]:
    def spans(result: Any) -> Any:
        return getattr(result, field) or ()

    return {
        name: Reported([str], lambda result, text: [text[a:b] for a, b in spans(result)], "; "),
        field: Reported(SPANS, lambda result, _: as_lists(spans(result))),
    }


def mention_column(name: str) -> Taught:
    takes = "them as they stand in the post, with ; between them"
    return Taught(name, lambda cell: {name: cell.spans()}, takes)
