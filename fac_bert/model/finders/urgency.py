"""How urgent a post is. Its logits: that someone asks for help, and that a life is in danger.

So are its answers, `asks` and `danger`. A share between 0 and 1 there is a disagreement.
This head can't show its words. Models of format 4 have it, and new ones have the one in `call.py`.
"""

from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import Arrays, Fields, Finder, Reported, Taught, Tokens
from fac_bert.model.processing import NO_TARGET

PLAIN_REQUEST = 0.4  # How far above a half a call for help can rise with no life in danger.
LIFE_IN_DANGER = ("critical", "2", "2.0")


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import PostHead

    return PostHead(config, 2)


def urgency_of(logits: np.ndarray) -> np.ndarray:
    """Up to a half, the chance that help is asked. Above it, danger to life counts for most."""
    asks, danger = (np.tanh(logits.astype(np.float64) / 2).T + 1) / 2
    rise = PLAIN_REQUEST + (1 - PLAIN_REQUEST) * danger
    return np.where(asks > 0.5, 0.5 + (asks - 0.5) * rise, asks)


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    """A long post is as urgent as its most urgent window. One that wasn't read has None."""
    posts, highest = block.windows.post, np.zeros(len(block.texts))
    for batch, each in zip(batches, logits, strict=True):
        np.maximum.at(highest, posts[batch], urgency_of(each))
    is_read = np.bincount(posts, minlength=len(block.texts)) > 0
    return {"urgency": np.where(is_read, highest, np.array(None)).tolist()}


def _read(cell: Any) -> dict[str, Any]:
    if cell.word in LIFE_IN_DANGER:
        return {"asks": 1.0, "danger": 1.0}
    if cell.is_yes(yes="urgent", no="not urgent"):
        return {"asks": 1.0, "danger": 0.0}
    return {"asks": 0.0}


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    return {"post": np.array([NO_TARGET if x is None else x for x in (known.asks, known.danger)])}


def _loss(logits: Any, is_word: Any, post: Any) -> Any:
    from fac_bert.model.finders.heads import summed_loss

    return summed_loss(logits, post)


URGENCY_FINDER = Finder(
    name="urgency",
    output="urgency_logits",
    is_per_token=False,
    head=_head,
    fields=("urgency",),
    decode=_decode,
    columns={"urgency": Reported(float, lambda result, _: result.urgency)},
    answers=("asks", "danger"),
    taught=(Taught("urgent", _read, "yes, critical, no"),),
    targets=_targets,
    loss=_loss,
    is_retired=True,
)
