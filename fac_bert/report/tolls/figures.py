"""The figures of dead, injured and missing in a text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fac_bert.cases.wording import is_cut_off
from fac_bert.model.processing import LEFT_OUT
from fac_bert.places.names import plain
from fac_bert.report.tolls import words

YEARS = range(1900, 2100)
MAX_PEOPLE = 5_000_000  # More is a phone number or an id.


def _any(entries: Iterable[str]) -> str:
    return "(?:{})".format("|".join(sorted(map(re.escape, entries), key=len, reverse=True)))


_NUMBER = rf"""(?<![\w.,:/$€£\#])(?<![^\W\d]-)
    (?P<number>\d{{1,3}}(?:[.,]\d{{3}})+ | \d\d?(?:\ \d{{3}})+ | \d+ | {_any(words.NUMBERS)})
    (?P<times>\ ?{_any(words.MULTIPLES)})?(?![.,:/]?\d)\+?(?!\w|'s)"""
_STATE, _ABOUT = _any(words.STATES), rf"(?P<about>(?:{_any(words.QUALIFIERS)}\ )*)"
_GAP = r"(?:[^\d.!?;|]|\d[.,]\d){0,60}?"  # Within a sentence, and across no number but a magnitude.
_NUMBER_FIRST = re.compile(
    rf"{_NUMBER}(?P<between>(?:\ {_any(words.FILLERS)}){{0,5}})\ (?P<word>{_STATE})(?!\w)", re.X
)
_WORD_FIRST = [
    re.compile(rf"(?<!\w){pattern}{_ABOUT}{_NUMBER}", re.X)
    for pattern in (
        rf"(?P<word>{_any(words.VERBS)})\ ",
        rf"(?P<word>{_STATE})(?:\ ?[:=]\ ?|\ {_GAP}\b{_any(words.RISING)}\ )",
        rf"(?P<word>{_any(words.TOLLS)})(?:\ ?[:=]\ ?|\ (?:{_GAP}\b{_any(words.STANDING)}\ )?)",
    )
]
_KINDS = words.STATES | words.VERBS | words.TOLLS
_ANY_WORD = re.compile(rf"(?<!\w){_any(_KINDS)}(?!\w)")
_ANOTHER_NUMBER = re.compile(rf":?\ (?:{_any(words.QUALIFIERS)}\ )*\d", re.X)
_NOT_PEOPLE = re.compile(rf"[ -]?(?:%|{_any(words.NOT_PEOPLE)}\b)")
_NO_COUNT = re.compile(
    rf"(?:\b{_any(words.NOT_COUNTING)}\.?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)[ -]$"
)
_QUALIFIED = re.compile(rf"\b{_any(words.QUALIFIERS)} $")
_DATING = re.compile(rf"\b{_any(words.DATING)} $")


class Figure(NamedTuple):
    kind: str  # "dead", "injured" or "missing".
    people: int


def figures_in(text: str) -> list[Figure]:
    said = " ".join(map(plain, LEFT_OUT.sub(" | ", text).replace("#", "").split()))
    if not _ANY_WORD.search(said):
        return []
    if is_cut_off(text):  # "rises to 2…" may be 233.
        said = re.sub(r"[\d.,]*\d[.,]?(?:\.\.\.)[ |]*$", "", said)
    return list(dict.fromkeys(_scan(said)))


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
    if match.re is not _NUMBER_FIRST:
        # In "dozens killed 588 injured" the number belongs to the word after it.
        rival = _NUMBER_FIRST.match(said, match.start("number"))
        if rival and not _ANOTHER_NUMBER.match(said, rival.end()):
            return None
    digits = "".join(str(unicodedata.decimal(c)) for c in written if c.isdecimal())
    people = int(digits) if digits else words.NUMBERS[written]
    if people in YEARS and written.isdecimal() and _is_a_year(match, before, people):
        return None
    people *= words.MULTIPLES[match["times"].strip()] if match["times"] else 1
    return people if people <= MAX_PEOPLE and not digits.startswith("0") else None


def _is_a_year(match: re.Match[str], before: str, number: int) -> bool:
    if _DATING.search(before) and not _QUALIFIED.search(before):
        return True
    is_of_people = not words.PEOPLE.isdisjoint((match.groupdict().get("between") or "").split())
    has_risen = before.endswith((" to ", " a "))
    return not (number % 100 == 0 or is_of_people or has_risen or _QUALIFIED.search(before))
