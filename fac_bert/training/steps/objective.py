"""Which losses apply to a batch, and with what weights."""

from typing import Any

from torch import Tensor

from configuration_fac_bert import FacBertConfig
from fac_bert.training.arguments import FacBertTrainingArguments
from fac_bert.training.steps.losses import alignment_loss, class_loss, remainder_loss, teaching_loss
from modeling_fac_bert import FacBertOutput

Terms = dict[str, tuple[float, Tensor]]  # Each loss's weight, and its value for each post.


def tagger_logits(output: FacBertOutput, inputs: dict[str, Any]) -> Tensor:
    """(batch, tokens): for each post's own class, if the tagger tells classes apart."""
    if output.class_rationale_logits is None:
        return output["rationale_logits"]
    return output.class_rationale_logits.take_along_dim(inputs["labels"][:, None, None], -1)[..., 0]


def class_terms(
    output: FacBertOutput,
    labels: Tensor,
    rationale: Tensor | None,
    class_weights: Tensor,
    args: FacBertTrainingArguments,
    config: FacBertConfig,
) -> Terms:
    """The paper's two (Eq. 5), and those that `args` adds."""

    def cross_entropy(logits: Tensor) -> Tensor:
        return class_loss(logits, labels, class_weights, args.label_smoothing_factor)

    terms = {"class_loss": (1.0, cross_entropy(output["logits"]))}
    if rationale is not None:
        attention = output.get("context_attention", output["attention_before_cut"])
        terms["alignment_loss"] = args.alignment_weight, alignment_loss(attention, rationale)
    if args.context_weight:
        terms["context_loss"] = args.context_weight, cross_entropy(output["context_logits"])
    if args.teaching_weight:
        losses = teaching_loss(output["logits"], output["context_logits"])
        terms["teaching_loss"] = args.teaching_weight, losses
    if args.remainder_weight:
        # What is left of an irrelevant post is irrelevant still.
        relevant = (
            labels.new_tensor([n != config.irrelevant_label for n in config.labels])[labels] > 0
        )
        rest = (output["attention_before_cut"] > 0) & ~output["highlight"] & relevant[:, None]
        terms["remainder_loss"] = (
            args.remainder_weight,
            remainder_loss(output["votes"], rest, labels),
        )
    return terms
