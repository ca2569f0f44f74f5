"""What people need. A token has a logit for each of `NEEDS`: that it shows that need."""

from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import (
    FOUND_LOGIT,
    SPANS,
    Fields,
    Finder,
    Reported,
    Taught,
    as_lists,
)
from fac_bert.model.finders.signs import peak_logits, sign_loss, sign_targets

NEEDS = ("rescue", "medical", "water", "food", "shelter")


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import TokenHead

    return TokenHead(config, len(NEEDS))


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    found = [dict[str, Any]() for _ in block.texts]
    for need, peaks in peak_logits(block, batches, logits, NEEDS).items():
        for needs, spans in zip(found, block.spans(peaks > FOUND_LOGIT), strict=True):
            if spans:
                needs[need] = spans
    return {"need_spans": found}


def _read(cell: Any) -> dict[str, Any]:
    return {"needs": {name: [] for name in cell.choices(NEEDS)}}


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
    taught=(Taught("needs", _read, f"any of {', '.join(NEEDS)}"),),
    targets=lambda known, tokens, _: sign_targets(dict.fromkeys(NEEDS, known.needs), tokens),
    loss=sign_loss,
    loss_weight=0.5,
)
