"""The ways of choosing a highlight, and what it does to attention."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, pad

from fac_bert.model.layers import masked_softmax

# Training smooths its labels, so the contextual classifier is never as sure as it should be.
SUPPORT_SHARPNESS = 3.0
NEIGHBOURS_SHARE = 0.4  # Of a token's support, so that a highlight stays a phrase.


class WordScores(NamedTuple):
    """Each is (batch, words). A word has the highest value of its tokens."""

    present: Tensor
    probability: Tensor  # The tagger's.
    attention: Tensor


class Rule(NamedTuple):
    """A highlight is the best words by one score, up to the length that it works out."""

    ranked_by: str
    # Of the scores, that one in descending order, and the attention floor. It gives (batch,).
    length: Callable[[WordScores, Tensor, float], Tensor]


def _above_half(words: WordScores, ranked: Tensor, floor: float) -> Tensor:
    return (words.probability > 0.5).sum(-1)


def _best_expected_f1(words: WordScores, ranked: Tensor, floor: float) -> Tensor:
    expected_f1 = 2 * ranked.cumsum(-1) / (_sizes(ranked) + words.probability.sum(-1, keepdim=True))
    return expected_f1.argmax(-1) + 1


def _above_mean_attention(words: WordScores, ranked: Tensor, floor: float) -> Tensor:
    present, total = words.present.sum(-1), words.attention.sum(-1, keepdim=True)
    count, wider = (
        (words.attention * present[:, None] > share * total).sum(-1) for share in (1.0, floor)
    )
    return count.maximum(wider.minimum(present // 2))


def _near_best(words: WordScores, ranked: Tensor, floor: float) -> Tensor:
    return (ranked > floor * ranked[:, :1]).sum(-1)


# `FacBertConfig` describes them. "threshold" is the published phase 1, which has no attention yet,
# and "near_best" is the urgency's.
RULES = {
    "near_best": Rule("probability", _near_best),
    "threshold": Rule("probability", _above_half),
    "expected_f1": Rule("probability", _best_expected_f1),
    "top_attention": Rule("attention", _above_half),
    "above_mean_attention": Rule("attention", _above_mean_attention),
}


def highlight_outputs(
    config: Any,
    *,
    training: bool,
    scores: Tensor,
    context_attention: Tensor,
    context_logits: Tensor,
    tagged: Tensor,
    votes: Tensor,
    word_ids: Tensor,
    readable: Tensor,
) -> dict[str, Any]:
    """The fields of `FacBertOutput` that say which words may vote, and with how much attention.

    `scores` are the attention's before the softmax, and `tagged` is the tagger's output.
    """

    def unless_training(tensor: Tensor) -> Tensor:
        # Class losses must not teach the tagger, but an attribution needs the whole gradient.
        return tensor.detach() if training else tensor

    rationale_logits, before_cut = tagged[..., 0], context_attention
    if config.tagger_by_class:
        rationale_logits = mix_classes(tagged, unless_training(context_logits))
    # Not in training, where the votes would be handed the label and learn nothing.
    if config.support_weight and config.phase == 2 and not training:
        surplus = support(votes, context_logits, readable) - config.support_threshold
        rationale_logits = rationale_logits + config.support_weight * surplus
    if config.gate_attention:
        scores = scores + logsigmoid(unless_training(rationale_logits))
        before_cut = masked_softmax(scores, readable)
    rule = config.highlight_rule
    highlight = choose_highlight(
        "threshold" if config.phase == 1 and RULES[rule].ranked_by == "attention" else rule,
        rationale_logits.detach().sigmoid(),
        before_cut.detach(),
        word_ids,
        readable,
        # Training with the tighter cut is what makes attention settle on few words.
        1.0 if training else config.attention_floor,
    )
    return {
        "attention": masked_softmax(scores, highlight) if config.cut_attention else before_cut,
        "rationale_logits": rationale_logits,
        "highlight": highlight,
        "attention_before_cut": before_cut,
        "context_attention": context_attention if config.gate_attention else None,
        "class_rationale_logits": tagged if config.tagger_by_class else None,
    }


def choose_highlight(
    rule: str,
    probability: Tensor,
    attention: Tensor,
    word_ids: Tensor,
    readable: Tensor,
    attention_floor: float = 1.0,
) -> Tensor:
    """Mark the tokens of the highlighted words: at least one word, if any is readable."""
    # All tensors given and the result are (batch, tokens); what lies between is (batch, words).
    slots = word_ids.clamp(min=0)
    nothing = probability.new_zeros((slots.shape[0], slots.max() + 1))  # type: ignore[arg-type]

    def pool(values: Tensor) -> Tensor:
        return nothing.scatter_reduce(1, slots, values * readable, "amax")

    words = WordScores(pool(torch.ones_like(probability)) > 0, pool(probability), pool(attention))
    merit = getattr(words, RULES[rule].ranked_by).masked_fill(~words.present, -1)
    ranked, order = merit.sort(dim=-1, descending=True, stable=True)
    count = RULES[rule].length(words, ranked, attention_floor).clamp(min=1)
    chosen = words.present.scatter(1, order, _sizes(ranked) <= count[:, None])
    return chosen.gather(1, slots) & readable


def mix_classes(class_rationale_logits: Tensor, logits: Tensor) -> Tensor:
    """The logit of the mean of the classes' rationale probabilities, weighted by their own."""
    # (batch, tokens, labels), (batch, labels) -> (batch, tokens)
    weights = logits.log_softmax(-1)[:, None]
    inside, outside = (
        (weights + logsigmoid(sign * class_rationale_logits)).logsumexp(-1) for sign in (1, -1)
    )
    return inside - outside


def support(votes: Tensor, context_logits: Tensor, readable: Tensor) -> Tensor:
    """The chance that a token's vote and the contextual classifier pick the same class.

    A tagger knows what rationales look like in its own events. The votes know which words bear on
    a class, also on one for which nobody has marked a rationale.
    """
    # (batch, tokens, labels), (batch, labels), (batch, tokens) -> (batch, tokens)
    wanted = (SUPPORT_SHARPNESS * context_logits).softmax(-1)
    own = (votes.softmax(-1) * wanted[:, None]).sum(-1) * readable
    padded = pad(own, (1, 1))
    return own + NEIGHBOURS_SHARE * ((padded[:, :-2] + padded[:, 2:]) / 2 - own)


def _sizes(ranked: Tensor) -> Tensor:
    return torch.arange(1, ranked.shape[1] + 1, device=ranked.device)
