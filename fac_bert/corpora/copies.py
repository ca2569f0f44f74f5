"""Retweets and near-copies, which must not end up on both sides of a split."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from fac_bert.model.processing import split_words

MIN_SHARED = 0.7  # Of the words in either post. A headline with another hashtag or toll passes.
MAX_COMPARED = 100  # Earlier posts for each word, which keeps the time linear on any input.


def copy_groups(texts: Sequence[str]) -> list[list[int]]:
    """The posts' indices in groups, ordered by their first post. A copy's copy joins its group."""
    bags = [
        frozenset(word.reading for word in split_words(text) if not word.is_punctuation)
        for text in texts
    ]
    frequency = Counter(word for bag in set(bags) for word in bag)
    number = {bag: index for index, bag in enumerate(dict.fromkeys(bags))}
    distinct, leader = list(number), list(number.values())

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, bag in enumerate(distinct):
        # Two posts can't share enough without sharing one of the rarest few words of each.
        rarest = sorted(bag, key=lambda word: (frequency[word], word))
        rarest = rarest[: len(bag) - math.floor(MIN_SHARED * len(bag)) + 1]
        for other in {each for word in rarest for each in holders[word][-MAX_COMPARED:]}:
            if find(other) != find(index):
                shared = len(bag & distinct[other])
                if shared >= MIN_SHARED * (len(bag) + len(distinct[other]) - shared):
                    leader[find(index)] = find(other)
        for word in rarest:
            holders[word].append(index)
    groups = defaultdict(list)
    for index, bag in enumerate(bags):
        groups[find(number[bag])].append(index)
    return list(groups.values())
