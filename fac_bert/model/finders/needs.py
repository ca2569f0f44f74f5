"""What people need. A token has a logit for each of `NEEDS`: that it shows that need.

Its answer, `needs`, has the spans of each need of a post, or none where the words are unknown.
"""

from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import (
    FOUND_LOGIT,
    SPANS,
    Arrays,
    Fields,
    Finder,
    Reported,
    Taught,
    Tokens,
    as_lists,
    by_token,
)
from fac_bert.model.processing import NO_TARGET, words_in_spans

NEEDS = ("rescue", "medical", "water", "food", "shelter")


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import TokenHead

    return TokenHead(config, len(NEEDS))


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    """A post has a need if any of its words shows it."""
    found = [dict[str, Any]() for _ in block.texts]
    words, values = by_token(block, batches, logits, len(NEEDS))
    for need, shows in zip(NEEDS, (values > FOUND_LOGIT).T, strict=True):
        marked = np.bincount(words[shows], minlength=len(block.words.post)) > 0
        for needs, spans in zip(found, block.spans(marked), strict=True):
            if spans:
                needs[need] = spans
    return {"need_spans": found}


def _read(cell: Any) -> dict[str, Any]:
    return {"needs": {name: [] for name in cell.choices(NEEDS)}}


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    post = np.full(len(NEEDS), NO_TARGET)
    words = np.full((len(tokens.words), len(NEEDS)), NO_TARGET)
    for at, need in enumerate(NEEDS if known.needs is not None else ()):
        if (spans := known.needs.get(need)) == []:
            post[at] = 1.0  # Some word must show it, and the head is left to find which.
        else:
            words[:, at] = tokens.of(words_in_spans(tokens.post.words, spans or []))
            post[at] = words[:, at].max()
    words[~tokens.is_word] = NO_TARGET
    return {"post": post, "words": words}


def _loss(logits: Any, is_word: Any, post: Any, words: Any) -> Any:
    from fac_bert.model.finders.heads import summed_loss, token_loss

    highest = logits.masked_fill(~is_word[..., None], NO_TARGET).amax(1)  # As it is decoded.
    return summed_loss(highest, post) + token_loss(logits, words, is_word)


NEED_FINDER = Finder(
    name="needs",
    output="need_logits",
    head=_head,
    fields=("need_spans",),
    decode=_decode,
    columns={
        "needs": Reported([str], lambda result, _: list(result.need_spans or ()), ", "),
        "need_spans": Reported(
            dict.fromkeys(NEEDS, SPANS),
            lambda result, _: {k: as_lists(v) for k, v in (result.need_spans or {}).items()},
        ),
    },
    answers=("needs",),
    taught=Taught("needs", _read, f"any of {', '.join(NEEDS)}"),
    targets=_targets,
    loss=_loss,
    loss_weight=0.5,
)
