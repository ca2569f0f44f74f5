"""The places of one post, each with what the text around it says."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from fac_bert.places import regions
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.leaving import Cue, cue_of
from fac_bert.places.names import STREET_ENDINGS, plain
from fac_bert.places.parsing import Parser, Part
from fac_bert.places.spotting import MAX_NAME_WORDS, TURKISH_KINDS
from fac_bert.places.towns import Town
from fac_bert.places.words import Lexicon
from fac_bert.platforms.positions import Position

MAX_NAMES = 100  # Of one post. No one is in more places, and the time stays linear.
MAX_TAG_CHARACTERS = 60
_NEXT_WORDS = re.compile(r"([\s,/(-]{1,4})([^\W\d]{1,20}(?: [^\W\d]{1,20}){0,3})")
_TAG = re.compile(r"#(\w+)")


class Mention(NamedTuple):
    """What one post says of where it is."""

    text: str
    names: Sequence[str]  # The model's places, as written.
    addresses: Sequence[str]  # Its whole addresses, in which a town may stand that `names` lacks.
    position: Position | None
    is_call: bool


class Named(NamedTuple):
    part: Part
    is_name: bool = True  # The model gave it as one, and it wasn't just found in an address.
    is_in_address: bool = False
    cue: Cue = Cue.NONE
    tag: str | None = None  # The hashtag that it is in, unless that is a part of a sentence.
    within: str | None = None  # The key of the country or province that is written after it,
    is_bound: bool = False  # and whether that can't be the next of a list.
    next_town: str | None = None  # The key of one that is written after it instead.

    def says_where(self, town: Town) -> bool:
        """Whether the town lies in what is written after its name."""
        return self.within is not None and regions.lies_in(self.within, town.country, town.province)


class Reader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer, self._lexicon = gazetteer, Lexicon(gazetteer)
        self._parser = Parser(self._lexicon)
        self._following = cache(self._following_words)

    def read(self, mention: Mention) -> list[Named]:
        """In the order of the text."""
        if not (mention.names or mention.addresses):
            return []
        names, addresses = mention.names[:MAX_NAMES], mention.addresses[:MAX_NAMES]
        text = mention.text
        # A name may come from a column of its own, or from a copy of the post.
        if absent := [each for each in (*names, *addresses) if each not in text]:
            text = " ;\n".join([text, *absent])
        found = {
            (start + part.start, part.key): (part, True)
            for start, name in _located(text, names)
            for part in self._parser.parts(name)
        }
        spans = []
        for start, address in _located(text, addresses):
            spans.append(range(start, start + len(address)))
            for part in self._parser.places(address)[:MAX_NAMES]:
                known = found.get(where := (start + part.start, part.key))
                if known is None or (known[0].is_loose and not part.is_loose):
                    found[where] = part, bool(known)
        countries, provinces = regions.countries(), regions.provinces()
        wide = {key for _, key in found if key in countries or key in provinces}
        named = []
        for (start, key), (part, is_name) in sorted(found.items()):
            if part.is_address or part.is_region or key in countries:
                named.append((start, Named(part, is_name)))
            elif each := self._in_text(text, start, part, is_name, spans, wide):
                named.append((start, each))
        return _without_those_left(named)

    def _in_text(
        self,
        text: str,
        start: int,
        part: Part,
        is_name: bool,
        addresses: Sequence[range],
        wide: set[str],
    ) -> Named | None:
        end = start + len(part.text)
        is_in_address = bool(addresses) and any(start in span for span in addresses)
        cue = cue_of(text, start, end, has_ending=part.has_ending)
        tag = None if cue is not Cue.NONE else _tag_at(text, start)
        following = _NEXT_WORDS.match(text, end) if self._gazetteer.named(part.key) else None
        if not following:
            return Named(part, is_name, is_in_address, cue, tag)
        gap, words = following.groups()
        word, key, is_capital = self._following(words)
        is_street = word in STREET_ENDINGS and any(start in s and end + 1 in s for s in addresses)
        if gap == " " and (is_street or word.startswith(TURKISH_KINDS)):
            return None  # The model cut "Houston" off "Houston Street".
        if key is None or key == part.key or not (key in wide or is_capital):
            return Named(part, is_name, is_in_address, cue, tag, next_town=key)
        is_bound = (
            key in wide
            and (gap != " " or len(key) == 2)
            and not _is_in_list(key, wide - {part.key})
        )
        return Named(part, is_name, is_in_address, cue, tag, key, is_bound)

    def _following_words(self, text: str) -> tuple[str, str | None, bool]:
        """The first of them, what they name, and whether that is wide and has a capital."""
        words = [letters for _, _, letters in self._lexicon.words(text)]
        keys = (
            self._lexicon.key(*words[:n]) for n in range(min(len(words), MAX_NAME_WORDS), 0, -1)
        )
        key = next(filter(None, keys), None)
        if key is None or not regions.is_wide(key):
            return "".join(words[:1]), key, False
        return "", key, text[:2].isupper() if len(key) == 2 else text[0].isupper()


def _located(text: str, names: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Where each stands as whole words, if it does anywhere, going on from the one before."""
    cursor = 0
    for name in names:
        start = text.find(name, cursor)
        start = text.find(name) if start < 0 else start
        if start and text[start - 1].isalpha():
            whole = (text.find(before + name, start) for before in " #")
            start = min((at + 1 for at in whole if at >= 0), default=start)
        cursor = start + len(name)
        yield start, name


def _tag_at(text: str, start: int) -> str | None:
    at = text.rfind("#", max(0, start - MAX_TAG_CHARACTERS), start)
    tag = _TAG.match(text, at) if at >= 0 else None
    return plain(tag[1]) if tag and tag.end() > start else None


def _is_in_list(key: str, wide: set[str]) -> bool:
    """As in "Beira, Malawi and Zimbabwe"."""
    return sum((each in regions.countries()) == (key in regions.countries()) for each in wide) > 1


def _without_those_left(placed: Sequence[tuple[int, Named]]) -> list[Named]:
    named = [each for _, each in placed]
    cues = {each.cue for each in named}
    if cues.isdisjoint((Cue.FROM, Cue.LEFT, Cue.GONE)):
        return named
    leaving = {Cue.GONE}
    if not cues.isdisjoint((Cue.AT, Cue.NOW)):
        leaving |= {Cue.LEFT, Cue.FROM} if Cue.NOW in cues else {Cue.LEFT}
    left = {each.part.key for each in named if each.cue in leaving}
    # In "we fled Belen/Hatay", they have left both.
    for (start, a), (later, b) in pairwise(placed):
        if later - start - len(a.part.text) <= 3:
            for gone, other in ((a, b), (b, a)):
                if gone.cue in leaving and other.part.key in regions.provinces():
                    left.add(other.part.key)
    return [each for each in named if each.part.key not in left or each.cue in (Cue.AT, Cue.NOW)]
