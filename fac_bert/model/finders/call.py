"""Whether a post is a call for help, as a sum of the votes of the words that make it one.

Always `urgency_logits == (urgency_attention[..., None] * urgency_votes).sum(1)`, where only the
start token and `urgency_highlight` have attention. The two logits are those of `urgency.py`.
The answer `plea` has the words' spans. Without it, a call's rationale stands in.
"""

from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import SPANS, Arrays, Fields, Finder, Reported, Tokens, as_lists
from fac_bert.model.finders.urgency import URGENCY_FINDER, urgency_of
from fac_bert.model.processing import NO_TARGET

SHARE_WEIGHT, TAGGING_WEIGHT, REMAINDER_WEIGHT = 0.5, 0.4, 0.15
LEAST_SHARE = 1e-6  # Bounds what one post can cost.


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import VotingHead

    return VotingHead(config)


def _decode(
    block: Block,
    batches: list[np.ndarray],
    logits: list[np.ndarray],
    _attention: Any,
    _votes: Any,
    highlights: list[np.ndarray],
    _tagged: Any,
) -> Fields:
    """A long post is as urgent as its most urgent window, and has the words of each that calls."""
    windows, marked = block.windows, np.zeros(len(block.words.post), bool)
    for batch, each, highlight in zip(batches, logits, highlights, strict=True):
        rows, columns = np.nonzero(highlight & (urgency_of(each) > 0.5)[:, None])
        marked[block.token_words[windows.start[batch[rows]] + columns - 1]] = True
    return URGENCY_FINDER.decode(block, batches, logits) | {"urgency_spans": block.spans(marked)}


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    words = np.full(len(tokens.words), NO_TARGET)
    spans = (known.plea or tokens.rationale) if (known.asks or 0) > 0.5 else None
    if spans and (marked := tokens.in_spans(spans)).any():
        words = np.where(tokens.is_word, marked, NO_TARGET)
    return URGENCY_FINDER.targets(known, tokens, config) | {"words": words}


def _loss(
    logits: Any,
    attention: Any,
    votes: Any,
    _highlight: Any,
    tagged: Any,
    is_word: Any,
    post: Any,
    words: Any,
) -> Any:
    from fac_bert.model.finders.heads import summed_loss, token_loss

    asks = post[:, :1]
    # Where the words have no attention the sum has no gradient, so their share is taught too.
    shares = attention[:, 1:].sum(1, keepdim=True), attention[:, :1]
    share_logit = (shares[0] + LEAST_SHARE).log() - (shares[1] + LEAST_SHARE).log()
    # The words that make no call must vote against one, or any highlight would do.
    is_idle = (words == 0) | (is_word & (asks == 0))
    idle_vote = (votes[..., 0] * is_idle).sum(1) / is_idle.sum(1).clamp(min=1)
    return (
        summed_loss(logits, post)
        + SHARE_WEIGHT * summed_loss(share_logit, asks)
        + TAGGING_WEIGHT * token_loss(tagged, words, is_word)
        + REMAINDER_WEIGHT * idle_vote.logaddexp(0 * idle_vote) * is_idle.any(1)
    )


CALL_FINDER = Finder(
    name="call",
    output="urgency_logits",
    is_per_token=False,
    workings=("urgency_attention", "urgency_votes", "urgency_highlight", "urgency_word_logits"),
    head=_head,
    fields=("urgency", "urgency_spans"),
    decode=_decode,
    columns={
        **URGENCY_FINDER.columns,
        "urgency_spans": Reported(SPANS, lambda result, _: as_lists(result.urgency_spans)),
    },
    answers=("asks", "danger", "plea"),
    taught=URGENCY_FINDER.taught,
    targets=_targets,
    loss=_loss,
    loss_weight=1.3,
    imitated=("urgency_word_logits",),
)
