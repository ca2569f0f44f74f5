"""Agreement with people. Every score runs from 0 to 1, higher is better, and None is undefined."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from statistics import mean
from typing import Any, Literal


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def per_class(gold: Sequence[str], predicted: Sequence[str | None]) -> dict[str, dict[str, Any]]:
    """Precision, recall, F1 and the number of posts, for each class in `gold`.

    A prediction of None is a miss. The precision of a class that is never predicted is undefined.
    """
    hits = Counter(a for a, b in zip(gold, predicted, strict=True) if a == b)
    guesses = Counter(predicted)
    return {
        label: {
            "precision": _ratio(hits[label], guesses[label]),
            "recall": hits[label] / posts,
            "f1": 2 * hits[label] / (posts + guesses[label]),
            "posts": posts,
        }
        for label, posts in sorted(Counter(gold).items())
    }


def macro_f1(gold: Sequence[str], predicted: Sequence[str | None]) -> float | None:
    """The mean F1 of the classes in `gold`."""
    scores = [figures["f1"] for figures in per_class(gold, predicted).values()]
    return mean(scores) if scores else None


def token_f1(
    gold: Sequence[Collection[Hashable]],
    predicted: Sequence[Collection[Hashable]],
    average: Literal["macro", "micro"] = "macro",
) -> float | None:
    """F1 between each post's two sets of words: plausibility, not faithfulness.

    "macro" is the mean over posts, and "micro" pools their counts. As in ERASER, a post with one
    side empty scores 0, and one with both sides empty is left out.
    """
    if average not in ("macro", "micro"):
        raise ValueError(f"average is {average!r}. Use 'macro' or 'micro'.")
    pairs = [(set(a), set(b)) for a, b in zip(gold, predicted, strict=True) if a or b]
    shared = [2 * len(a & b) for a, b in pairs]
    sizes = [len(a) + len(b) for a, b in pairs]
    if average == "micro" or not pairs:
        return _ratio(sum(shared), sum(sizes))
    return mean(part / whole for part, whole in zip(shared, sizes, strict=True))
