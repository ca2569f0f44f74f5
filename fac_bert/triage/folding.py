"""Retweets and near-copies, folded into the lines of a report.

Splits need the opposite caution, so `copy_groups` would join too much: there a copy's copy is a
copy, and so is the same sentence with another toll.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from fac_bert.data.copies import MIN_SHARED
from processing_fac_bert import split_words

MAX_COMPARED = 8  # Lines for each word, which keeps the time linear on any input.
DENIALS = frozenset(
    "no not never none nobody nothing without cannot cant dont isnt wasnt false fake hoax untrue "
    "rumor rumour denies denied non não ne pas nicht kein hindi wala".split()
)
NUMBER_WORDS = frozenset(
    "one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "dozen dozens hundred hundreds thousand thousands million millions".split()
)
BEFORE_A_PLACE = frozenset("in at near en sa".split())

_CUT_OFF = re.compile(r"(?:…|\.\.\.)\s*(?:https?:\S*\s*)?$")
_TAIL_CHARACTERS = 80


class _Wording(NamedTuple):
    words: frozenset[str]
    facts: tuple[str, ...]  # Its numbers, places and denials, in order.
    is_cut_off: bool


def fold_copies(texts: Sequence[str], labels: Sequence[Hashable] | None = None) -> list[list[int]]:
    """The posts' indices in lines, ordered by their earliest post.

    A line starts with the post that stands for it, which the others all resemble. They have its
    label, numbers and denials, and the same word after "in", "at" and "near".
    """
    places: defaultdict[tuple[Hashable, str], list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        places[None if labels is None else labels[index], text].append(index)
    copies: defaultdict[tuple[Hashable, _Wording], list[int]] = defaultdict(list)
    # The text that stands for a line is its commonest, and of those the one with least around it.
    for label, text in sorted(places, key=lambda key: (-len(places[key]), len(key[1]))):
        copies[label, _wording(text)] += places[label, text]
    frequency = Counter(word for _, wording in copies for word in wording.words)
    rarity = {word: rank for rank, (word, _) in enumerate(reversed(frequency.most_common()))}

    leaders: list[_Wording] = []
    lines: list[list[int]] = []
    holders: defaultdict[tuple[Hashable, str], list[int]] = defaultdict(list)
    for label, wording in sorted(copies, key=lambda key: (key[1].is_cut_off, -len(copies[key]))):
        # Two posts can't share enough without sharing one of the rarest few words of each.
        needed = len(wording.words) - math.floor(MIN_SHARED * len(wording.words)) + 1
        rarest = sorted(wording.words, key=rarity.__getitem__)[:needed]
        held = [holders[label, word] for word in rarest]
        near = sorted({line for each in held for line in each[-MAX_COMPARED:]})
        home = next((line for line in near if _is_copy(wording, leaders[line])), len(lines))
        if home == len(lines):
            leaders.append(wording)
            lines.append([])
            for each in held:
                each.append(home)
        lines[home] += copies[label, wording]
    return sorted(lines, key=min)


def added_words(text: str, copies: Sequence[str]) -> list[str]:
    """What the copies say that the text doesn't, as they spell it."""
    known = set(_readings(text))
    added = []
    for copy in copies:
        whole = set(_readings(copy))
        for word in split_words(copy) if whole - known else ():
            if (reading := word.reading.lstrip("#")) in whole and reading not in known:
                known.add(reading)
                added.append(copy[word.start : word.end])
    return added


def _is_cut_off(text: str) -> bool:
    return bool(_CUT_OFF.search(text[-_TAIL_CHARACTERS:]))


def _readings(text: str) -> list[str]:
    words = split_words(text)
    whole = [word for word in words if not word.is_punctuation]
    if whole and _is_cut_off(text) and text.startswith(("…", "..."), whole[-1].end):
        whole = whole[:-1] or whole  # The last word may be half of one.
    return [word.reading.lstrip("#") for word in whole]


def _wording(text: str) -> _Wording:
    readings = _readings(text)
    facts = tuple(
        reading
        for before, reading in zip(["", *readings], readings, strict=False)
        if before in BEFORE_A_PLACE
        or reading in DENIALS
        or reading in NUMBER_WORDS
        or reading.endswith(("n't", "n\u2019t"))
        or (not reading.isalpha() and any(map(str.isdigit, reading)))
    )
    # A post of nothing but links and mentions is a copy of no other.
    return _Wording(frozenset(readings or [text]), facts, _is_cut_off(text))


def _is_copy(wording: _Wording, leader: _Wording) -> bool:
    facts = leader.facts[: len(wording.facts)] if wording.is_cut_off else leader.facts
    if wording.facts != facts:
        return False
    shared = len(wording.words & leader.words)
    return shared >= MIN_SHARED * (len(wording.words) + len(leader.words) - shared)
