"""Agreement with people. Every score runs from 0 to 1, and None is undefined."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from statistics import mean
from typing import Any, Literal

CALIBRATION_BINS = 10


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


def runs(words: Collection[int]) -> list[range]:
    """The longest stretches of consecutive indices."""
    starts = sorted(index for index in words if index - 1 not in words)
    ends = sorted(index + 1 for index in words if index + 1 not in words)
    return list(map(range, starts, ends))


def iou_f1(
    gold: Sequence[Collection[int]],
    predicted: Sequence[Collection[int]],
    average: Literal["macro", "micro"] = "macro",
) -> float | None:
    """ERASER's F1 of spans. A run of predicted words is a hit if it overlaps a gold run by half.

    "macro" is the harmonic mean of the posts' mean precision and mean recall.
    """
    counts = []
    for truth, guess in zip(map(runs, gold), map(runs, predicted), strict=True):
        hits = sum(any(2 * len({*a} & {*b}) >= len({*a, *b}) for b in truth) for a in guess)
        counts.append((hits, len(guess), len(truth)))
    if average == "micro":
        counts = [(sum(c[0] for c in counts), sum(c[1] for c in counts), sum(c[2] for c in counts))]
    precisions = [hits / guessed for hits, guessed, _ in counts if guessed]
    recalls = [hits / true for hits, _, true in counts if true]
    if not (precisions or recalls):
        return None
    precision, recall = mean(precisions or [0.0]), mean(recalls or [0.0])
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def calibration_bins(confidences: Sequence[float], right: Sequence[bool]) -> list[dict[str, float]]:
    """The mean confidence and the accuracy in each tenth of the scale that has posts."""
    bins = defaultdict(list)
    for pair in zip(confidences, right, strict=True):
        bins[min(int(pair[0] * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append(pair)
    return [
        {
            "confidence": mean(confidence for confidence, _ in pairs),
            "accuracy": sum(is_right for _, is_right in pairs) / len(pairs),
            "posts": len(pairs),
        }
        for _, pairs in sorted(bins.items())
    ]


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    """The expected gap between confidence and accuracy (ECE). Lower is better."""
    bins = calibration_bins(confidences, right)
    gaps = sum(each["posts"] * abs(each["confidence"] - each["accuracy"]) for each in bins)
    return gaps / len(confidences) if bins else None
