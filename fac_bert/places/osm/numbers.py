"""House numbers as the map has them, and which of its houses a post's number is."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fac_bert.places.addresses.tokens import normal
from fac_bert.places.addresses.vocabulary import spelled
from fac_bert.places.gazetteer import kilometres
from fac_bert.platforms.positions import Position

MAX_RANGE = 10  # In Bogotá and Queens, "12-34" is one house.
MAX_NUMBERS_AWAY = 12  # Of a neighbour, whose place is better than the street's middle.
ONE_HOUSE_KM = 0.1
MAX_POINTS = 30  # Of one house's shops and doors, which are compared with each other.

_RANGE = re.compile(r"(\d{1,6})-(\d{1,6})")
_LETTERED = re.compile(r"(\d{1,6})[ /-]?([^\W\d]|bis|ter)(?: \d+)?")
_DIGITS = re.compile(r"\d{1,6}")


class Door(NamedTuple):
    """A house's number at one point of the map."""

    key: str
    written: str
    areas: str
    is_building: bool
    position: Position


class Asked(NamedTuple):
    """A post's number."""

    number: str
    letter: str = ""
    may_be_stair: bool = False  # The letter, as in Finland's "5 B 12".
    is_surely_stair: bool = False  # If the map also has a house "5b".


class Answer(NamedTuple):
    door: Door
    is_that_house: bool


def number_keys(written: str) -> Iterator[tuple[str, str]]:
    """Each number that is at this house, with the part of the tag that says so."""
    for at, part in enumerate(re.split("[;,]", normal(written))):
        part = part.strip()
        key = spelled(part).lstrip("0").removesuffix("号")
        if lettered := _LETTERED.fullmatch(key):
            yield lettered[1] + lettered[2], part
        elif ends := _RANGE.fullmatch(key := key.replace(" ", "")):
            yield from ((number, part) for number in (key, *_between(*map(int, ends.groups()))))
        elif key.isdecimal() or (key and at == 0):  # "8, Floor 6" is one number.
            yield key, part


def first_digits(key: str) -> int:
    return int(found[0]) if (found := _DIGITS.search(key)) else 0


def answer(asked: Asked, doors: Sequence[Door], has_stairs: bool) -> Answer | None:
    """Of doors with numbers near it. `has_stairs` is for where "5 A" is a door of house 5."""
    plain = [door for door in doors if door.key == asked.number]
    lettered = [door for door in doors if _letter(door, asked.number)]
    if not asked.letter:
        stairs = [door for door in lettered if has_stairs and door.written[-1].isupper()]
        own = plain or stairs
    else:
        own = [door for door in lettered if _letter(door, asked.number) == asked.letter]
        is_another_house = bool(own) and all(door.written[-1].islower() for door in own)
        if (
            asked.may_be_stair
            and plain
            and (not own or (is_another_house and asked.is_surely_stair))
        ):
            own = plain
    if own:
        return _one_of(own)
    if beside := plain or lettered or _neighbours(first_digits(asked.number), doors):
        return Answer(_one_of(beside).door, False)
    return None


def _between(first: int, last: int) -> list[str]:
    if first - last == 2:
        first, last = last, first
    step = 1 if (last - first) % 2 else 2
    return [*map(str, range(first, last + 1, step))] if 0 < last - first <= MAX_RANGE else []


def _letter(door: Door, number: str) -> str:
    letter = door.key.removeprefix(number)
    return letter if door.key.startswith(number) and letter.isalpha() else ""


def _one_of(doors: list[Door]) -> Answer:
    """The building, or else the middle one of its shops. If they are scattered, it is in doubt."""
    doors = [door for door in doors if "-" not in door.written] or doors
    doors = ([door for door in doors if door.is_building] or doors)[:MAX_POINTS]
    away = [[kilometres(a.position, b.position) for b in doors] for a in doors]
    middle = min(range(len(doors)), key=lambda at: sum(away[at]))
    return Answer(doors[middle], 2 * sum(km <= ONE_HOUSE_KM for km in away[middle]) > len(doors))


def _neighbours(number: int, doors: Sequence[Door]) -> list[Door]:
    """The nearest in number, on the same side of the street if there is one."""
    steps = [abs(first_digits(door.key) - number) for door in doors]
    best = min(steps, key=lambda step: (step % 2, step), default=0)
    return [door for door, step in zip(doors, steps, strict=True) if step == best]
