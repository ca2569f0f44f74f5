"""A trained model under other classes: for phase 2, or to go on from a finished model."""

import logging
from collections.abc import Sequence

import torch
from torch import nn

from fac_bert.errors import listing
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

CLASS_LAYERS = ("context_voter", "token_voter", "token_voter.4", "tagger.class_offsets")


def continued_labels(known: Sequence[str], found: Sequence[str], *, replace: bool) -> list[str]:
    """The classes of a model that knows `known`, once it has learned from posts of `found`.

    A small sheet lacks most classes, so only `replace` drops those that no post has.
    """
    new = [label for label in found if label not in known]
    absent = [label for label in known if label not in found]
    if new:
        logger.warning("New classes: %s.", listing(new))
    if absent and replace:
        logger.info("Dropped, since no post has them: %s.", listing(absent))
    elif absent:
        advice = " To drop them, add --replace-classes." if new else ""
        logger.info("Kept, though no post has them: %s.%s", listing(absent), advice)
    return sorted(found if replace else [*known, *new])


def relabel(model: FacBertModel, labels: Sequence[str], *, keep_shared: bool) -> None:
    """Give the model these classes. With `keep_shared`, what it knows of any of them stays."""
    old = {label: index for index, label in enumerate(model.config.labels) if keep_shared}
    model.config.id2label = dict(enumerate(labels))
    model.config.label2id = {label: index for index, label in enumerate(labels)}
    for name, layer in list(model.named_modules()):
        if name in CLASS_LAYERS and isinstance(layer, nn.Linear):
            resized = nn.Linear(layer.in_features, len(labels))
            with torch.no_grad():
                for weights, earlier in zip(resized.parameters(), layer.parameters(), strict=True):
                    for index, label in enumerate(labels):
                        weights[index] = earlier[old[label]] if label in old else 0
            model.set_submodule(name, resized)
