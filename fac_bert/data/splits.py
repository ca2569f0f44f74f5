"""Seeded, class-stratified choices: held-out posts and the rationale budget."""

import random
from collections import defaultdict
from collections.abc import Sequence

from datasets import Dataset

from fac_bert.data.corpus import with_column


def _shuffled_classes(labels: Sequence[str], generator: random.Random) -> list[list[int]]:
    members = defaultdict(list)
    for index, label in enumerate(labels):
        members[label].append(index)
    return [generator.sample(indices, len(indices)) for _, indices in sorted(members.items())]


def hold_out(corpus: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    """The rest, and `share` of each class. A class of two or more posts is on both sides."""
    held = set()
    for members in _shuffled_classes(corpus["label"][:], random.Random(f"hold out {seed}")):
        held.update(members[: min(max(1, round(share * len(members))), len(members) - 1)])
    rest = [index for index in range(len(corpus)) if index not in held]
    return corpus.select(rest), corpus.select(sorted(held))


def apply_budget(corpus: Dataset, budget: float | None, seed: int) -> Dataset:
    """Keep the rationales of `budget` of the posts, or all there are if those are fewer.

    With one seed, a larger budget holds every rationale of a smaller one.
    """
    if budget is None:
        return corpus
    rationales = corpus["rationale"][:]
    # A post's turn comes when the budget reaches its rank within its class.
    turns = []
    for members in _shuffled_classes(corpus["label"][:], random.Random(f"budget {seed}")):
        annotated = [index for index in members if rationales[index]]
        turns += [((rank + 0.5) / len(members), index) for rank, index in enumerate(annotated)]
    kept = {index for _, index in sorted(turns)[: round(budget * len(corpus))]}
    budgeted = [spans if index in kept else None for index, spans in enumerate(rationales)]
    return with_column(corpus, "rationale", budgeted)
