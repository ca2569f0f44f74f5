"""Retweets and near-copies, which must not end up on both sides of a split."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from processing_fac_bert import split_words

MIN_SHARED = 0.7  # Of the words in either post. A headline with another hashtag or toll passes.
MAX_COMPARED = 100  # Earlier posts for each word, which keeps the time linear on any input.


def copy_groups(texts: Sequence[str]) -> list[list[int]]:
    """The posts' indices in groups, ordered by their first post. A copy's copy joins its group."""
    bags = [
        frozenset(word.reading for word in split_words(text) if not word.is_punctuation)
        for text in texts
    ]
    frequency = Counter(word for bag in set(bags) for word in bag)
    leader = {bag: bag for bag in bags}

    def find(bag: frozenset[str]) -> frozenset[str]:
        while leader[bag] != bag:
            leader[bag] = leader[leader[bag]]
            bag = leader[bag]
        return bag

    holders: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for bag in list(leader):
        # Two posts can't share enough without sharing one of the rarest few words of each.
        rarest = sorted(bag, key=lambda word: (frequency[word], word))
        for word in rarest[: len(bag) - math.floor(MIN_SHARED * len(bag)) + 1]:
            for other in holders[word][-MAX_COMPARED:]:
                if len(bag & other) >= MIN_SHARED * len(bag | other):
                    leader[find(bag)] = find(other)
            holders[word].append(bag)
    groups = defaultdict(list)
    for index, bag in enumerate(bags):
        groups[find(bag)].append(index)
    return list(groups.values())
