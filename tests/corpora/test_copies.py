from collections import Counter
from itertools import combinations

import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.copies import MIN_SHARED, copy_groups
from fac_bert.corpora.splits import hold_out, three_way

HEADLINE = "Footbridge at Lower Teska swept away, 12 homes cut off"


def test_retweets_and_small_edits_are_copies():
    texts = [
        HEADLINE,
        "We need tarps at the Lower Teska clinic",
        f"RT @relief_demo: {HEADLINE.upper()}!! https://example.org/a",
        HEADLINE.replace("12", "14") + " #TeskaFloods",
    ]
    assert copy_groups(texts) == [[0, 2, 3], [1]]


@given(st.lists(st.frozensets(st.sampled_from("abcdefghijkl"), min_size=1), max_size=12))
def test_groups_equal_those_from_comparing_every_pair(bags):
    groups = [{index} for index in range(len(bags))]
    for i, j in combinations(range(len(bags)), 2):
        if len(bags[i] & bags[j]) >= MIN_SHARED * len(bags[i] | bags[j]):
            joined = groups[i] | groups[j]
            groups = [joined if index in joined else each for index, each in enumerate(groups)]
    found = copy_groups([" ".join(sorted(bag)) for bag in bags])
    assert set(map(frozenset, found)) == set(map(frozenset, groups))


def test_copies_stay_on_one_side_of_a_stratified_split():
    stories = [story for story in range(100) for _ in range(1 + story % 3)]
    rows = [{"text": f"RT @a{i}: story{s}", "label": "ab"[s % 2]} for i, s in enumerate(stories)]
    parts = three_way(Dataset.from_list(rows), seed=0)
    told = [{text.split()[-1] for text in part["text"][:]} for part in parts.values()]
    assert sum(map(len, told)) == len(set().union(*told)) == 100
    assert Counter(parts["test"]["label"][:]) == {"a": 15, "b": 15}
    assert Counter(parts["validation"]["label"][:]) == {"a": 15, "b": 15}


@pytest.mark.parametrize(
    ("sizes", "held_out"), [([20] * 5, 20), ([2] * 7, 2), ([1, *[20] * 5], 21), ([30, 9, 20], 9)]
)
def test_a_group_larger_than_the_share_is_held_out_whole(sizes, held_out):
    rows = [{"text": f"story{s}", "label": "a"} for s, n in enumerate(sizes) for _ in range(n)]
    rest, held = hold_out(Dataset.from_list(rows), 0.1, seed=0)
    assert set(rest["text"][:]).isdisjoint(held["text"][:])
    assert len(held) == held_out


def test_a_class_of_nothing_but_copies_is_still_on_both_sides():
    rest, held = hold_out(Dataset.from_list([{"text": HEADLINE, "label": "a"}] * 10), 0.2, seed=0)
    assert (len(rest), len(held)) == (8, 2)
