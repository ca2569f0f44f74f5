"""How nearly one model's results are another's."""

from collections import Counter
from statistics import fmean
from typing import Any

from fac_bert.model.processing import split_words, words_in_spans
from fac_bert.model.results import Result


def agreement(texts: list[str], reference: list[Result], other: list[Result]) -> dict[str, Any]:
    """Shares of the posts that can be read. `highlight_f1` is over words, averaged over posts."""
    triples = [each for each in zip(texts, reference, other, strict=True) if each[1].status == "ok"]
    sizes = Counter(expected.label or "" for _, expected, _ in triples)
    same = Counter(
        expected.label for _, expected, found in triples if expected.label == found.label
    )
    overlaps = [_highlight_f1(*triple) for triple in triples]
    return {
        "posts": len(triples),
        "same_label": same.total() / len(triples),
        "same_highlight": fmean(overlap == 1 for overlap in overlaps),
        "highlight_f1": fmean(overlaps),
        "per_class": {
            label: {"posts": size, "same_label": same[label] / size}
            for label, size in sorted(sizes.items())
        },
    }


def _highlight_f1(text: str, expected: Result, found: Result) -> float:
    words = split_words(text, normalize=True)
    first, second = (words_in_spans(words, result.spans) for result in (expected, found))
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0
