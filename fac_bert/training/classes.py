"""A trained model under other classes: for phase 2, or to go on from a finished model."""

import logging
from collections.abc import Sequence

import torch
from torch import nn

from fac_bert.errors import listing
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

CLASS_LAYERS = ("context_voter", "token_voter", "token_voter.4", "tagger.class_offsets")


def continued_labels(known: Sequence[str], found: Sequence[str]) -> list[str]:
    """The classes of a model that knows `known`, once it has learned from posts of `found`.

    A small sheet lacks rare classes, which must stay. But data whose classes are mostly new has a
    scheme of its own, where an old class would only compete with its new name.
    """
    new = [label for label in found if label not in known]
    absent = [label for label in known if label not in found]
    if new:
        logger.warning("New classes: %s.", listing(new))
    if 2 * len(new) > len(found):
        if absent:
            logger.warning("Most classes are new, so these are dropped: %s.", listing(absent))
        return list(found)
    if absent:
        logger.info("Kept, though no post has them: %s.", listing(absent))
    return sorted([*known, *new])


def relabel(model: FacBertModel, labels: Sequence[str], *, keep_shared: bool) -> None:
    """Give the model these classes. With `keep_shared`, what it knows of any of them stays."""
    old = dict(model.config.label2id or {}) if keep_shared else {}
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
