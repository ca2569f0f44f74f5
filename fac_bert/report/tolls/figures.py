"""The figures of dead, injured and missing in a text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fac_bert.cases.wording import is_cut_off
from fac_bert.model.processing import LEFT_OUT
from fac_bert.places.names import plain
from fac_bert.report.tolls import words
from fac_bert.report.tolls.amounts import in_digits
from fac_bert.report.tolls.words import any_of

YEARS = range(1900, 2100)
MAX_PEOPLE = 5_000_000  # More is a phone number or an id.

_NUMBER = rf"""(?<![\w.,:/$€£\#])(?<![^\W\d]-)
    (?P<number>\d{{1,3}}(?:[.,]\d{{3}})+ | \d\d?(?:\ \d{{3}})+ | \d+ | {any_of(words.NUMBERS)})
    (?![.,:/]?\d)\+?(?!\w|'s)"""
_STATE, _ABOUT = any_of(words.STATES), rf"(?P<about>(?:{any_of(words.QUALIFIERS)}\ )*)"
_GAP = r"(?:[^\d.!?;|]|\d[.,]\d){0,60}?"  # Within a sentence, and across no number but a magnitude.
_NUMBER_FIRST = re.compile(
    rf"{_NUMBER}(?P<between>(?:\ {any_of(words.FILLERS)}){{0,5}})\ (?P<word>{_STATE})(?!\w)", re.X
)
_WORD_FIRST = [
    re.compile(rf"(?<!\w){pattern}{_ABOUT}{_NUMBER}", re.X)
    for pattern in (
        rf"(?P<word>{any_of(words.VERBS)})\ ",
        rf"(?P<word>{_STATE})(?:\ ?[:=]\ ?|\ {_GAP}\b{any_of(words.RISING)}\ )",
        rf"(?P<word>{any_of(words.TOLLS)})(?:\ ?[:=]\ ?|\ (?:{_GAP}\b{any_of(words.STANDING)}\ )?)",
    )
]
_KINDS = words.STATES | words.VERBS | words.TOLLS
_ANY_WORD = re.compile(rf"(?<!\w){any_of(_KINDS)}(?!\w)")
_LETTERS = re.compile(r"\w+")
_OPENINGS = frozenset(_LETTERS.findall(phrase)[0] for phrase in _KINDS)
_ARABIC_AND = re.compile(r"\bو(?=\d)")  # It touches the number after it.
_TOLL = re.compile(rf"{any_of(words.TOLLS)}(?!\w)")
_ANOTHER_NUMBER = re.compile(rf":?\ (?:{any_of(words.QUALIFIERS)}\ )*\d", re.X)
_NOT_PEOPLE = re.compile(rf"[ -]?(?:%|{any_of(words.NOT_PEOPLE)}\b)")
_NO_COUNT = re.compile(
    rf"(?:\b{any_of(words.NOT_COUNTING)}\.?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)[ -]$"
)
_QUALIFIED = re.compile(rf"\b{any_of(words.QUALIFIERS)} $")
_DATING = re.compile(rf"\b{any_of(words.DATING)} $")


class Figure(NamedTuple):
    kind: str  # "dead", "injured" or "missing".
    people: int


@lru_cache(maxsize=2**18)  # A desk counts all its posts again and again.
def figures_in(text: str) -> list[Figure]:
    chunks = LEFT_OUT.sub(" | ", text).replace("#", "").split()
    if not (any(map(_may_open, chunks)) and _ANY_WORD.search(said := " ".join(map(plain, chunks)))):
        return []
    said = in_digits(_ARABIC_AND.sub("و ", said))
    if is_cut_off(text):  # "rises to 2…" may be 233.
        said = re.sub(r"[\d.,]*\d[.,]?(?:\.\.\.)[ |]*$", "", said)
    return list(dict.fromkeys(_scan(said)))


@lru_cache(maxsize=2**16)
def _may_open(chunk: str) -> bool:
    """Whether a word for a toll may start in it. Few posts have one, and the search is slow."""
    return not _OPENINGS.isdisjoint(_LETTERS.findall(plain(chunk)))


def _scan(said: str) -> Iterator[Figure]:
    """From left to right, so that in "77 killed 588 injured" each word has one number."""
    found = [match for pattern in (_NUMBER_FIRST, *_WORD_FIRST) for match in pattern.finditer(said)]
    position = 0
    for match in sorted(found, key=re.Match.start):
        if match.start() >= position and (people := _people(match)):
            yield Figure(_KINDS[match["word"]], people)
            position = match.end()


def _people(match: re.Match[str]) -> int | None:
    """None for a number that counts something else."""
    said, written = match.string, match["number"]
    before = said[max(0, match.start("number") - 30) : match.start("number")]
    if _NO_COUNT.search(before) or _NOT_PEOPLE.match(said, match.end()) or len(written) > 12:
        return None
    if match.re is _NUMBER_FIRST:
        if not _is_of_its_word(match):
            return None
    else:
        # In "dozens killed 588 injured" the number belongs to the word after it.
        rival = _NUMBER_FIRST.match(said, match.start("number"))
        if rival and _is_of_its_word(rival) and not _ANOTHER_NUMBER.match(said, rival.end()):
            return None
    digits = "".join(str(unicodedata.decimal(c)) for c in written if c.isdecimal())
    people = int(digits) if digits else words.NUMBERS[written]
    if people in YEARS and written.isdecimal() and _is_a_year(match, before, people):
        return None
    return people if people <= MAX_PEOPLE and not digits.startswith("0") else None


def _is_of_its_word(match: re.Match[str]) -> bool:
    """In "olu sayisi 12 yarali sayisi 40" the word after 12 opens another toll."""
    toll = _TOLL.match(match.string, match.start("word"))
    if toll and toll.end() > match.end():
        return False
    return match["word"] not in words.ONLY_AFTER_PEOPLE or bool(match["between"])


def _is_a_year(match: re.Match[str], before: str, number: int) -> bool:
    if _DATING.search(before) and not _QUALIFIED.search(before):
        return True
    is_of_people = not words.PEOPLE.isdisjoint((match.groupdict().get("between") or "").split())
    has_risen = before.endswith((" to ", " a "))
    return not (number % 100 == 0 or is_of_people or has_risen or _QUALIFIED.search(before))
