"""The posts that a student learns from, those kept aside, and the variations made of the first."""

import random
from collections.abc import Iterable, Iterator

from fac_bert.corpora.copies import copy_groups

ASIDE_SHARE = 0.1
MAX_ASIDE = 2000  # Enough to know the agreement to within a point.


def sample_distinct(texts: Iterable[str], limit: int, seed: int) -> list[str]:
    """At most `limit` distinct posts, evenly from a stream of any length."""
    generator = random.Random(seed)
    sample: list[str] = []
    present: set[str] = set()
    seen = 0
    for text in texts:
        if text in present:
            continue
        seen += 1
        if len(sample) < limit:
            sample.append(text)
        elif (slot := generator.randrange(seen)) < limit:
            present.remove(sample[slot])
            sample[slot] = text
        else:
            continue
        present.add(text)
    return sample


def set_aside(texts: list[str], seed: int) -> tuple[list[str], list[str]]:
    """Posts to learn from and posts to judge by: one of each group of copies, on either side."""
    generator = random.Random(seed)
    groups = copy_groups(texts)
    generator.shuffle(groups)
    aside = min(MAX_ASIDE, round(ASIDE_SHARE * len(groups)))
    chosen = [texts[generator.choice(group)] for group in groups]
    return chosen[aside:], chosen[:aside]


def with_variations(texts: list[str], count: int, seed: int) -> list[str]:
    """The posts and altered ones, `count` in all. The teacher labels what a change did."""
    generator = random.Random(seed)
    varied = _variations([text.split() for text in texts], generator)
    every = [*texts, *(" ".join(next(varied)) for _ in range(count - len(texts)))]
    generator.shuffle(every)
    return every


def _variations(posts: list[list[str]], generator: random.Random) -> Iterator[list[str]]:
    def part(words: list[str]) -> list[str]:
        length = generator.randint(1, len(words))
        start = generator.randint(0, len(words) - length)
        return words[start : start + length]

    while True:
        words, other = generator.choices(posts, k=2)
        change = generator.random()
        if change < 0.4:
            yield [*part(words), *part(other)]
        elif change < 0.5:
            yield part(words)
        else:
            yield [
                generator.choice(generator.choice(posts)) if generator.random() < 0.2 else word
                for word in words
                if generator.random() > 0.15
            ]
