"""Posts with a `*` in place of some words, as the paper and its baselines write them."""

import random
from collections.abc import Collection, Sequence

from fac_bert.model.processing import Span, split_words, words_in_spans

MASK = "*"


def only(text: str, kept: Collection[int]) -> str:
    """One mask for each of the other words. Runs of masks are not merged."""
    words = enumerate(split_words(text))
    return " ".join(text[word.start : word.end] if at in kept else MASK for at, word in words)


def only_spans(text: str, spans: Sequence[Span]) -> str:
    return only(text, words_in_spans(split_words(text), spans))


def erasures(text: str, spans: Sequence[Span], generator: random.Random) -> dict[str, str]:
    """The post without its highlight and with that alone, then likewise for random words."""
    words = split_words(text)
    every = set(range(len(words)))
    highlight = words_in_spans(words, spans)
    chance = set(generator.sample(range(len(words)), len(highlight)))
    return {
        "without": only(text, every - highlight),
        "alone": only(text, highlight),
        "without_random": only(text, every - chance),
        "random_alone": only(text, chance),
    }
