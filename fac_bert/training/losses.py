"""The paper's losses. Each returns one value for each post, so that any batching averages alike."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, cross_entropy

NO_TARGET = -100.0  # On padding, special and unknown tokens, and posts that nobody annotated.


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


def inverse_frequency_weights(labels: Sequence[int], class_count: int) -> Tensor:
    """Weights that average 1 over the posts, and are all 1 for balanced classes."""
    counts = Counter(labels)
    shares = [len(counts) * counts[label] / len(labels) for label in range(class_count)]
    return torch.tensor([1 / share if share else 1.0 for share in shares])
