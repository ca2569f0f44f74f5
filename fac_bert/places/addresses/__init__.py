"""When two addresses are one house.

Two are if they share one of their `house_keys` and don't `differ`. A wrong merge hides a
household, so a doubtful address gets only `near_keys`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from fac_bert.places.addresses.han import HAN, read_han
from fac_bert.places.addresses.parts import ESTATE, Address, Name
from fac_bert.places.addresses.reading import read_address
from fac_bert.places.addresses.typos import MIN_TYPO_LETTERS, is_one_typo_apart, shortenings

__all__ = ["Address", "differ", "house_keys", "near_keys", "parse_address"]

_DIGITS = re.compile(r"\d+")
# "R." is rua or rue, "Str." is street or Straße, and Calle Rizal is Rizal Street.
_PLAIN_KINDS = {"street", "strasse", "rua", "rue", "calle"}
_STATED = ("number", "direction", "block", "stair", "flat", "floor")


@lru_cache(maxsize=2**17)
def parse_address(text: str) -> Address:
    """The parts of a span, which may have stray words at either end, or be no address at all."""
    return read_han(text) if HAN.search(text) else read_address(text)


def house_keys(address: Address) -> list[str]:
    """Keys under which the spellings of a house meet. What is wider than a house has none."""
    keys: list[str] = []
    number = "" if address.is_doubtful else address.number
    if number and address.streets:
        keys += [f"house|{street}|{number}" for street in _streets(address.streets[:1])]
    elif number and address.is_numbered_by_quarter:
        keys += [f"plot|{area}|{address.block}|{number}" for area in _areas(address)]
    for building in address.buildings:
        if building.kind == ESTATE:
            around = [f"block {address.block}"] if address.block else []
        else:
            streets = [one for one in address.streets if one.kind or not address.is_doubtful]
            around = [*_areas(address), *_streets(streets), *filter(None, [number])]
        keys += [f"building|{name}|{where}" for name, where in product(building.readings, around)]
    return list(dict.fromkeys(keys))


def near_keys(address: Address) -> list[str]:
    """Looser keys, under which addresses meet that may be the same house."""
    keys = [f"building|{name}" for building in address.buildings for name in building.readings]
    digits = _DIGITS.search(address.number)
    if digits and address.streets:
        readings = address.streets[0].readings
        spellings = [*readings, *shortenings(readings[0]), *shortenings(readings[-1])]
        keys += [f"house|{spelling}|{digits[0]}" for spelling in spellings]
    elif digits:
        keys += [f"plot|{area}|{digits[0]}" for area in _areas(address)]
    elif not address.buildings:
        pairs = product(_streets(address.streets), _areas(address))
        keys += [f"street|{street}|{area}" for street, area in pairs]
    return list(dict.fromkeys(keys))


def differ(a: Address, b: Address) -> bool:
    """Whether both state something, and it disagrees. Their towns aren't compared."""
    for part in _STATED:
        if (first := getattr(a, part)) and (second := getattr(b, part)) and first != second:
            return True
    zones = dict(b.zones)
    return (
        (len(a.postcode) == len(b.postcode) and a.postcode != b.postcode)
        or any(zones.get(kind, value) != value for kind, value in a.zones)
        or _disagree(a.quarters, b.quarters, None)
        or _disagree(a.streets, b.streets, (a, b))
        or _disagree(a.buildings, b.buildings, (a, b))
    )


def _streets(streets: Sequence[Name]) -> Iterator[str]:
    for kind, readings in streets:
        yield from (f"{kind} {name}" if name.isdecimal() else name for name in readings)


def _areas(address: Address) -> list[str]:
    quarters = [name for quarter in address.quarters for name in quarter.readings]
    return quarters + [f"{kind} {value}" for kind, value in address.zones if kind != "km"]


def _disagree(
    ours: Sequence[Name], theirs: Sequence[Name], whole: tuple[Address, Address] | None
) -> bool:
    """One address may name more than the other, but not something else instead."""
    if not (ours and theirs) or ours == theirs:
        return False
    agreed = [(x, y) for x, y in product(ours, theirs) if _agree(x, y, whole)]
    only_ours = {name.kind for name in set(ours) - {x for x, _ in agreed}}
    only_theirs = {name.kind for name in set(theirs) - {y for _, y in agreed}}
    return not agreed or not only_ours.isdisjoint(only_theirs)


def _agree(x: Name, y: Name, whole: tuple[Address, Address] | None) -> bool:
    """With the `whole` addresses, what a name has beyond the other must be explained too."""
    if whole and x.kind and y.kind and x.kind != y.kind and {x.kind, y.kind} - _PLAIN_KINDS:
        return False
    shared = next((name for name in reversed(x.readings) if name in y.readings), None)
    if shared is None:
        return any(_is_mistyped(*pair) for pair in product(x.readings, y.readings))
    if whole is None:
        return True
    ours, theirs = _beyond(x, shared, whole[1]), _beyond(y, shared, whole[0])
    # "88 Oak Meadow" may be another street than "88 Oak St", or that one in a town called Meadow.
    is_in_doubt = (ours and not x.kind and y.kind) or (theirs and not y.kind and x.kind)
    is_one_word = shared in (x.readings[0] if ours else "", y.readings[0] if theirs else "")
    return not ((ours and theirs) or (is_in_doubt and is_one_word and len(whole[0].number) < 4))


def _beyond(name: Name, shared: str, other: Address) -> bool:
    """Whether the name goes on with a word that the other address has nowhere."""
    longer = name.readings[name.readings.index(shared) + 1 :]
    if not longer:
        return False
    word = longer[0].replace(shared, "", 1)
    known = (*other.rest, *(one for quarter in other.quarters for one in quarter.readings))
    return not any(word in one for one in known) if len(word) == 1 else word not in known


def _is_mistyped(a: str, b: str) -> bool:
    is_long = min(len(a), len(b)) > MIN_TYPO_LETTERS
    return is_long and _DIGITS.findall(a) == _DIGITS.findall(b) and is_one_typo_apart(a, b)
