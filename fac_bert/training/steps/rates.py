"""The learning and dropout rates of each part of the model."""

from collections.abc import Collection
from typing import Any

from torch import nn

from fac_bert.training.arguments import FacBertTrainingArguments
from modeling_fac_bert import FacBertModel


def set_rates(
    optimizer: Any,
    model: FacBertModel,
    args: FacBertTrainingArguments,
    trained: Collection[str] = (),
) -> None:
    """Move the heads, and each encoder layer below the top, into groups with their own rates."""
    parts: list[tuple[set[nn.Parameter], float]] = []
    if args.head_learning_rate is not None:
        heads = set(model.parameters()) - set(model.encoder.parameters())
        if args.freeze_encoder:  # A few rows must only adjust the finders that are `trained`.
            heads -= {weight for name in trained for weight in model.finders[name].parameters()}
        parts.append((heads, args.head_learning_rate))
    if args.layer_rate_decay != 1:
        for depth, weights in enumerate(_layers_below_the_top(model.encoder), 1):
            parts.append((weights, args.learning_rate * args.layer_rate_decay**depth))
    for group in list(optimizer.param_groups):
        for weights, rate in parts:
            moved = [weight for weight in group["params"] if weight in weights]
            group["params"] = [weight for weight in group["params"] if weight not in weights]
            optimizer.add_param_group(group | {"params": moved, "lr": rate})


def set_dropout(part: nn.Module, rate: float) -> None:
    for module in part.modules():
        if isinstance(module, nn.Dropout):
            module.p = rate


def _layers_below_the_top(encoder: nn.Module) -> list[set[nn.Parameter]]:
    """From the top down, ending in the embeddings."""
    stacks = [module for module in encoder.modules() if isinstance(module, nn.ModuleList)]
    layers = [set(layer.parameters()) for layer in max(stacks, key=len, default=nn.ModuleList())]
    return [*reversed(layers[:-1]), set(encoder.parameters()).difference(*layers)]
