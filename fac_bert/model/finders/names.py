"""People's names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import Arrays, Fields, Finder, Tokens
from fac_bert.model.finders.mentions import (
    by_form,
    mention_column,
    mention_columns,
    mention_loss,
    mention_targets,
    trimmed,
    word_logits,
)
from fac_bert.model.forms import FORMS
from fac_bert.model.processing import Span

INSIDE_LOGIT = -1.5
SURE_LOGIT = 1.0  # Below it, a word that is in a place is in no person's name.


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import FormHead

    return FormHead(config, 2, len(FORMS))


def _decode(
    block: Block,
    batches: list[np.ndarray],
    logits: list[np.ndarray],
    place_spans: Sequence[Sequence[Span]] = (),
    address_spans: Sequence[Sequence[Span]] = (),
) -> Fields:
    inside, begins = word_logits(block, batches, logits)
    is_name, words = inside > INSIDE_LOGIT, block.words
    for word in np.flatnonzero(is_name & (inside < SURE_LOGIT)) if place_spans else ():
        is_name[word] = not any(
            a <= words.start[word] < b for a, b in place_spans[words.post[word]]
        )
    spans = block.spans(is_name, begins > 0)
    found = {"name_spans": list(map(trimmed, block.texts, spans))}
    if address_spans:
        sure = block.spans(inside > SURE_LOGIT)
        found["address_spans"] = list(map(_without_names, block.texts, address_spans, sure))
    return found


def _without_names(text: str, addresses: Sequence[Span], names: Sequence[Span]) -> list[Span]:
    """An address readily takes in the words beside it. A sure name at either end is not its own."""
    kept = []
    for start, end in addresses:
        start = next((b for a, b in names if a <= start < b < end), start)
        end = next((a for a, b in names if start < a < end <= b), end)
        kept.append((start, end))
    return trimmed(text, kept) if names else kept


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    return {"words": by_form(mention_targets(known.names, tokens), tokens)}


NAME_FINDER = Finder(
    name="names",
    output="name_logits",
    head=_head,
    fields=("name_spans",),
    decode=_decode,
    consults=("place_spans", "address_spans"),
    columns=mention_columns("names", "name_spans"),
    answers=("names",),
    taught=(mention_column("names"),),
    targets=_targets,
    loss=mention_loss,
    loss_weight=0.7,
)
