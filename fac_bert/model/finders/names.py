"""People's names."""

from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import FOUND_LOGIT, Arrays, Fields, Finder, Tokens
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


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import FormHead

    return FormHead(config, 2, len(FORMS))


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    inside, begins = word_logits(block, batches, logits)
    spans = block.spans(inside > FOUND_LOGIT, begins > 0)
    return {"name_spans": list(map(trimmed, block.texts, spans))}


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    return {"words": by_form(mention_targets(known.names, tokens), tokens)}


NAME_FINDER = Finder(
    name="names",
    output="name_logits",
    head=_head,
    fields=("name_spans",),
    decode=_decode,
    columns=mention_columns("names", "name_spans"),
    answers=("names",),
    taught=(mention_column("names"),),
    targets=_targets,
    loss=mention_loss,
    loss_weight=0.7,
)
