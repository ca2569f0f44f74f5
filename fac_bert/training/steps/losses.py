"""The losses. Each returns one value for each post, so that any batching averages alike."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cosine_similarity,
    cross_entropy,
    kl_div,
)

from fac_bert.model.processing import NO_TARGET

TEACHING_TEMPERATURE = 2.0  # Lets the classes that nearly won be seen.
LOWEST_PROBABILITY = 1e-4  # Bounds what one post can cost.


def tagging_loss(rationale_logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, averaged over a post's tokens that have a target (Eq. 1)."""
    # (batch, tokens), (batch, tokens) -> (batch,)
    known = targets != NO_TARGET
    losses = binary_cross_entropy_with_logits(rationale_logits, targets * known, reduction="none")
    return (losses * known).sum(-1) / known.sum(-1).clamp(min=1)


def alignment_loss(attention: Tensor, rationale_probability: Tensor) -> Tensor:
    """How far attention points away from phase 1's probabilities: 1 - their cosine (Eq. 4)."""
    # (batch, tokens), (batch, tokens) -> (batch,)
    known = rationale_probability != NO_TARGET
    similarity = cosine_similarity(attention, rationale_probability * known, dim=-1)
    return (1 - similarity).clamp(min=0) * known.any(-1)


def class_loss(logits: Tensor, labels: Tensor, weights: Tensor, smoothing: float = 0.0) -> Tensor:
    """Weighted cross-entropy (Eq. 5). PyTorch's own mean divides by each batch's weights."""
    # (batch, labels), (batch,), (labels,) -> (batch,)
    return cross_entropy(
        logits, labels, weights.to(logits), reduction="none", label_smoothing=smoothing
    )


def teaching_loss(logits: Tensor, teacher_logits: Tensor) -> Tensor:
    """Distillation (Hinton et al. 2015). The teacher doesn't learn from it."""
    # (batch, labels), (batch, labels) -> (batch,)
    learner, teacher = (
        (each / TEACHING_TEMPERATURE).log_softmax(-1) for each in (logits, teacher_logits.detach())
    )
    divergence = kl_div(learner, teacher, reduction="none", log_target=True).sum(-1)
    return TEACHING_TEMPERATURE**2 * divergence


def remainder_loss(votes: Tensor, remainder: Tensor, labels: Tensor) -> Tensor:
    """-log(1 - p), where p is the label's probability by the mean vote of the `remainder`.

    A highlight holds all the evidence only if the rest of its post doesn't give the label too.
    """
    # (batch, tokens, labels), (batch, tokens), (batch,) -> (batch,)
    logits = (votes * remainder[..., None]).sum(1) / remainder.sum(-1, keepdim=True).clamp(min=1)
    probability = logits.softmax(-1).gather(1, labels[:, None])[:, 0]
    return -(1 - probability + LOWEST_PROBABILITY).log() * remainder.any(-1)


def inverse_frequency_weights(
    labels: Sequence[int], class_count: int, power: float = 1.0
) -> Tensor:
    """Weights that average 1 over the posts, and are all 1 for balanced classes."""
    counts = Counter(labels)
    mean = sum(count ** (1 - power) for count in counts.values()) / max(len(labels), 1)
    return torch.tensor(
        [counts[label] ** -power / mean if counts[label] else 1.0 for label in range(class_count)]
    )
