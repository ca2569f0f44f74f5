"""Retweets and near-copies, folded into the lines of a report.

Splits need the opposite caution, so `copy_groups` would join too much: there a copy's copy is a
copy, and so is the same sentence with another toll.
"""

import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from fac_bert.corpora.copies import MIN_SHARED
from fac_bert.denials import denying_places
from processing_fac_bert import Word, split_words

MAX_COMPARED = 8  # Lines for each word, which keeps the time linear on any input.
MIN_CUT_CHARACTERS = 80  # A feed cuts a post at about 100, to leave room for its link.
# A text of several words that many repeat is a headline, and others put their source around it.
MIN_HEADLINE_POSTS, MIN_HEADLINE_WORDS, MAX_WORDS_AROUND = 5, 4, 3
MIN_BODY_WORDS = 3  # With fewer, the hashtags around them are what the post says.
NUMBER = re.compile(
    r".*\d.*|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty.*|(?:dozen|hundred|thousand|million)s?"
)
BEFORE_A_PLACE = frozenset({"in", "at", "near", "en", "sa"})

_CUT_OFF = re.compile(r"(?:…|\.\.\.)\s*(?:https?:\S*\s*)?$")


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
        rarest = sorted(wording.words, key=rarity.__getitem__)[: max(needed, MAX_WORDS_AROUND + 1)]
        held = [holders[label, word] for word in rarest]
        near = sorted({line for each in held for line in each[-MAX_COMPARED:]})
        homes = (line for line in near if _is_copy(wording, leaders[line], len(lines[line])))
        home = next(homes, len(lines))
        if home == len(lines):
            leaders.append(wording)
            lines.append([])
            for each in held:
                each.append(home)
        lines[home] += copies[label, wording]
    return sorted(lines, key=min)


def added_words(text: str, copies: Sequence[str]) -> list[str]:
    """What the copies say that the text doesn't, as they spell it."""
    known = {word.reading.lstrip("#") for word in _whole_words(text)}
    added = []
    for copy in copies:
        for word in _whole_words(copy):
            if (reading := word.reading.lstrip("#")) not in known:
                known.add(reading)
                added.append(copy[word.start : word.end])
    return added


def distinct_wordings(texts: Sequence[str]) -> list[str]:
    """The first text, and each copy that has a word which no earlier one has."""
    known: set[str] = set()
    distinct: list[str] = []
    for text in dict.fromkeys(texts):
        words = {word.reading.lstrip("#") for word in _whole_words(text)}
        if not distinct or not words <= known:
            distinct.append(text)
            known |= words
    return distinct


def _is_cut_off(text: str) -> bool:
    return len(text) >= MIN_CUT_CHARACTERS and bool(_CUT_OFF.search(text[-MIN_CUT_CHARACTERS:]))


def _whole_words(text: str) -> list[Word]:
    words = [word for word in split_words(text) if not word.is_punctuation]
    may_end_in_half = len(words) > 1 and text.startswith(("…", "..."), words[-1].end)
    # Only a post that reached a limit was cut. In a short one the dots are the writer's.
    return words[:-1] if may_end_in_half and words[-1].end >= MIN_CUT_CHARACTERS else words


def _body(readings: list[str], denials: set[int]) -> range:
    """Without the hashtags at either end, with which one headline is posted a hundred times."""
    body = [
        place
        for place, (before, reading) in enumerate(pairwise(["", *readings]))
        if reading[0] != "#" or before in BEFORE_A_PLACE or place in denials
    ]
    return range(body[0], body[-1] + 1) if len(body) >= MIN_BODY_WORDS else range(len(readings))


@lru_cache(maxsize=2**16)
def _is_number(reading: str) -> bool:
    return bool(NUMBER.fullmatch(reading))


def _wording(text: str) -> _Wording:
    tagged = [word.reading for word in _whole_words(text)]
    bare = [sys.intern(reading.lstrip("#")) for reading in tagged]
    denials = denying_places(bare)
    body = _body(tagged, denials)
    readings = bare[body.start : body.stop]
    facts = tuple(
        reading
        for place, (before, reading) in enumerate(pairwise(["", *readings]), body.start)
        if before in BEFORE_A_PLACE or place in denials or _is_number(reading)
    )
    # A post of nothing but links and mentions is a copy of no other.
    return _Wording(frozenset(readings or [text]), facts, _is_cut_off(text))


def _is_copy(wording: _Wording, leader: _Wording, posts: int) -> bool:
    facts = leader.facts[: len(wording.facts)] if wording.is_cut_off else leader.facts
    if wording.facts != facts:
        return False
    shared = len(wording.words & leader.words)
    is_headline = posts >= MIN_HEADLINE_POSTS and len(leader.words) >= MIN_HEADLINE_WORDS
    if is_headline and shared == len(leader.words) >= len(wording.words) - MAX_WORDS_AROUND:
        return True
    return shared >= MIN_SHARED * (len(wording.words) + len(leader.words) - shared)
