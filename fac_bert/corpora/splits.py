"""Seeded, class-stratified choices: held-out posts and the rationale budget."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from datasets import Dataset

from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.corpus import with_column

logger = logging.getLogger(__name__)

TEST_SHARE = 0.15  # And as much again for validation, as in the paper.


def _shuffled_classes(labels: Sequence[str], generator: random.Random) -> list[list[int]]:
    members = defaultdict(list)
    for index, label in enumerate(labels):
        members[label].append(index)
    return [generator.sample(indices, len(indices)) for _, indices in sorted(members.items())]


def hold_out(
    corpus: Dataset, share: float, seed: int, *, group_copies: bool = True
) -> tuple[Dataset, Dataset]:
    """The rest, and `share` of each class. A class of two or more posts is on both sides.

    Near-copies stay together, unless a class has nothing else.
    """
    labels = corpus["label"][:]
    groups = copy_groups(corpus["text"][:]) if group_copies else []
    group_of = {index: group for group in groups for index in group}
    classes = _shuffled_classes(labels, random.Random(f"hold out {seed}"))
    quota = {
        labels[members[0]]: min(max(1, round(share * len(members))), len(members) - 1)
        for members in classes
    }
    room, held = Counter(quota), set[int]()
    for members in classes:
        for index in members:
            group = group_of.get(index, [index])
            # A group has one turn, or large groups would be held out more often than small ones.
            if index == group[0] and (needed := Counter(labels[each] for each in group)) <= room:
                room -= needed
                held.update(group)
    for members in classes:
        label = labels[members[0]]
        # Where groups are too large to fill half of a quota, the smallest may overshoot it.
        spare = {group[0]: group for group in (group_of.get(i, [i]) for i in members)}
        for group in sorted(spare.values(), key=len):
            if 2 * room[label] <= quota[label]:
                break
            needed = Counter(labels[each] for each in group)
            if group[0] not in held and _leaves_every_class(labels, held.union(group)):
                room -= needed
                held.update(group)
        if quota[label] and held.isdisjoint(members):
            logger.warning(
                "The posts of the class %r are near-copies, so some are on both sides of the "
                "split, and its scores are too high.",
                label,
            )
            held.update(members[: quota[label]])
    rest = [index for index in range(len(corpus)) if index not in held]
    return corpus.select(rest), corpus.select(sorted(held))


def _leaves_every_class(labels: Sequence[str], held: set[int]) -> bool:
    return {label for index, label in enumerate(labels) if index not in held} == set(labels)


def three_way(corpus: Dataset, seed: int) -> dict[str, Dataset]:
    """The 70/15/15 split of the benchmarks."""
    rest, test = hold_out(corpus, TEST_SHARE, seed)
    train, validation = hold_out(rest, TEST_SHARE / (1 - TEST_SHARE), seed)
    return {"train": train, "validation": validation, "test": test}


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
