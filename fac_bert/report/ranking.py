"""The order of "Read first"."""

from collections.abc import Mapping, Sequence


def urgency_score(
    label: str | None,
    confidence: float | None,
    probabilities: Mapping[str, float],
    urgent: Mapping[str, float],
) -> float | None:
    """The weighted probability of the urgent classes. None if the model couldn't read the post."""
    if label is None or confidence is None:
        return None
    if probabilities:
        return min(1.0, sum(probabilities.get(name, 0.0) * urgent[name] for name in urgent))
    # Only the label's own probability is known. Every urgent label comes before any other, and
    # among the others a doubtful one leaves most room for an urgent class.
    return (1 + confidence * urgent[label]) / 2 if label in urgent else (1 - confidence) / 2


def most_urgent_first(scores: Sequence[float | None]) -> list[int]:
    """The indices, from the highest score down to the posts that have none."""
    keys = [1.0 if score is None else -score for score in scores]
    return sorted(range(len(keys)), key=keys.__getitem__)
