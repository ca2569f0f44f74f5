"""What a word does in an address, as words.toml has it."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from fac_bert.places.names import plain

MIN_STEM_LETTERS = 4  # Before a glued kind of street: "sortie" is no Finnish road.
_ARABIC_VARIANTS = str.maketrans("ةىیکہے", "هييكهي")


class Role(StrEnum):
    STREET_AFTER = auto()  # 12 Mill *Street*
    STREET_BEFORE = auto()  # *Rua* Augusta 12
    STREET_ENDING = auto()  # Ardıç *Sokak* 12  # noqa: RUF003
    GLUED = auto()  # Haupt*straße*
    GLUED_BEFORE_NUMBER = auto()  # Mannerheimin*tie* 12, since other words end so too.
    NUMBERED_STREET = auto()  # *Highway* 6
    NUMBERED_IF_NAMELESS = auto()  # *Lane* 4
    FEATURE = auto()  # Quail *Creek*, which may be a street's whole name or a part of it.
    HOME_AFTER = auto()
    HOME_BEFORE = auto()
    FAMILY_HOME = auto()  # Kizhakkethil *House*
    VENUE_AFTER = auto()
    VENUE_BEFORE = auto()
    QUARTER_AFTER = auto()
    QUARTER_BEFORE = auto()
    SETTLEMENT_AFTER = auto()  # A quarter that numbers its houses itself, with no streets.
    SETTLEMENT_BEFORE = auto()
    ZONE = auto()  # *Ward* 5
    AXIS = auto()  # *Delmas* 33: a zone that numbers its houses.
    BLOCK = auto()
    STAIR = auto()
    FLAT = auto()
    FLOOR = auto()
    GROUND_FLOOR = auto()
    NUMBER = auto()  # *No.* 12
    HOUSE = auto()  # *Plot* 12
    ORDINAL_SIGN = auto()  # 14 *nolu* sokak
    DIRECTION = auto()
    CROSSING = auto()
    STOP = auto()  # No part of a name.
    BESIDE_BEFORE = auto()  # What follows is a landmark.
    BESIDE_AFTER = auto()
    PARTICLE = auto()  # People leave it out.
    TITLE = auto()  # Too common to be a name alone.
    BINDING = auto()  # *Old* Mill Road is not Mill Road.
    GENERIC = auto()  # The *high* school has no name.
    COUNTED = auto()  # The number before it is no house's.
    MEASURE = auto()  # 100 *Feet* Road
    MONTH = auto()
    ORDINAL = auto()
    CARDINAL = auto()
    STATE = auto()


Roles = Mapping[Role, str]  # With the word that stands for all of its spellings in that role.
_SURE_OF_LANGUAGE = {
    *(Role.STREET_BEFORE, Role.STREET_ENDING, Role.GLUED, Role.GLUED_BEFORE_NUMBER),
    *(Role.QUARTER_AFTER, Role.QUARTER_BEFORE, Role.HOME_AFTER, Role.SETTLEMENT_AFTER),
}


class Meaning(NamedTuple):
    roles: dict[Role, str]
    by_language: dict[str, dict[Role, str]]  # Instead, beside a sure word of that language.
    languages: set[str]  # Those of which it is a sure word.


class _Vocabulary(NamedTuple):
    words: dict[str, Meaning]
    stems: dict[str, Meaning]
    endings: dict[str, Meaning]
    phrase_openings: frozenset[str]


NO_MEANING = Meaning({}, {}, set())


def spelled(word: str) -> str:
    """In plain letters, and with one of the Arabic letters that people type for each other."""
    return plain(word).lower().translate(_ARABIC_VARIANTS)


@lru_cache(maxsize=2**16)
def meaning_of(word: str) -> Meaning:
    known = _vocabulary()
    if word in known.words:
        return known.words[word]
    stems = (word[:length] for length in range(len(word), MIN_STEM_LETTERS - 1, -1))
    return next((known.stems[stem] for stem in stems if stem in known.stems), NO_MEANING)


@lru_cache(maxsize=2**16)
def glued_kind(word: str) -> tuple[str, Meaning] | None:
    """The name in "hauptstrasse", and what its ending means."""
    endings = _vocabulary().endings
    cuts = range(MIN_STEM_LETTERS, len(word) - 1)
    return next(((word[:at], endings[word[at:]]) for at in cuts if word[at:] in endings), None)


def phrase_openings() -> frozenset[str]:
    return _vocabulary().phrase_openings


def is_phrase(words: str) -> bool:
    return words in _vocabulary().words


@cache
def _vocabulary() -> _Vocabulary:
    words, stems, endings = (
        defaultdict[str, Meaning](lambda: Meaning({}, {}, set())) for _ in range(3)
    )
    text = files("fac_bert.places.addresses").joinpath("words.toml").read_text(encoding="utf-8")
    for language, lists in tomllib.loads(text).items():
        for name, entries in lists.items():
            role = Role(name)
            is_ending = role in (Role.GLUED, Role.GLUED_BEFORE_NUMBER)
            for spelling, first in _spellings(entries):
                table = endings if is_ending else stems if spelling.endswith("*") else words
                meaning = table[spelling.rstrip("*?")]
                if spelling.endswith("?"):
                    meaning.by_language.setdefault(language, {}).setdefault(role, first)
                else:
                    meaning.roles.setdefault(role, first)
                    meaning.languages.update([language] if role in _SURE_OF_LANGUAGE else [])
    openings = frozenset(phrase.split()[0] for phrase in words if " " in phrase)
    return _Vocabulary(dict(words), dict(stems), dict(endings), openings)


def _spellings(entries: str) -> Iterator[tuple[str, str]]:
    """Each with the first of its entry."""
    for entry in entries.split(","):
        spellings = [" ".join(map(spelled, one.split())) for one in entry.split("/")]
        yield from ((one, spellings[0].rstrip("*?")) for one in spellings if not one.isdecimal())
