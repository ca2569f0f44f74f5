"""The towns, provinces and countries that stand in a name or an address.

One is *firm* if the words around it show that it is a whole name, as in "12 Mill Street Corven". In
"Corven Teska Mahallesi" it is loose, and in "Corven Street" it is no town at all.
"""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from fac_bert.places import regions
from fac_bert.places.names import (
    COMMON_NOUNS,
    PLAIN_STREET_ENDINGS,
    REGION_WORDS,
    STREET_ENDINGS,
    STREET_OPENINGS,
    TOWN_WORDS,
    has_digit,
)
from fac_bert.places.words import DIVISIONS, EVENT_WORDS, Lexicon
from fac_bert.vocabulary import listed

MAX_NAME_WORDS = 4
MIN_PARTED_POPULATION = 30_000
MAX_STREET_WORDS = 3  # Between a house's number and "Street".
POSTCODE_DIGITS = 5
JOINING_WORDS = listed("in, at, near, en, a, em, nan, sa, di")
_SETTLEMENTS = frozenset(DIVISIONS) - REGION_WORDS | listed(
    """city, town, village, ilce, ilcesi, ilcesinde, merkez, merkezde, koyu, koyunde, kasabasi,
    beldesi, kota, cidade, shi"""
)
_LINKS = listed("and, from, to, on, between, over, behind, ve, centre")
FILLERS = TOWN_WORDS | JOINING_WORDS | _SETTLEMENTS | EVENT_WORDS | _LINKS
_OPENINGS = STREET_OPENINGS - STREET_ENDINGS | listed("avenue, av, boulevard")
# After a town's name, these make it that of something else.
_KINDS = (STREET_ENDINGS | COMMON_NOUNS | REGION_WORDS) - _SETTLEMENTS | listed(
    "bayou, creek, freeway, fwy, frwy, bay, inn, apt, apts, apartments, mah, mh, blv, bulv, 路, 街"
)
TURKISH_KINDS = ("mahalle", "soka", "cadde", "bulvar", "apartman", "sites")  # With any ending.
_PARTICLES = listed("de, du, des, del, la, le, of, da, do")
_UNFINISHED = (
    _OPENINGS
    | _PARTICLES
    | listed("san, sao, santa, santo, saint, new, general, presidente, doutor, coronel, dom")
)
_NO_NAMES = FILLERS | _PARTICLES | listed("port, our, are, all, can, may, new, old, one, two, var")
# Codes of states that are words too.
_PROSE = listed("al, de, hi, id, in, la, ma, me, ne, oh, ok, on, or, pa, sa, se, to, es, go, us")


class Spot(NamedTuple):
    first: int  # Of its words,
    after: int  # and the one after them.
    key: str
    is_firm: bool


def spots_in(words: Sequence[str], lexicon: Lexicon) -> list[Spot]:
    """`words` are plain, and no comma parts them."""
    if not words:
        return []
    if (key := _whole_key(words, lexicon)) is not None:
        return [Spot(0, len(words), key, is_firm=True)]
    found: list[Spot] = []
    at = 0
    while at < len(words):
        spot = None if words[at].isdecimal() else _longest(words, at, lexicon)
        if spot and _is_place(words, spot, found, lexicon):
            found.append(spot)
        at = spot.after if spot else at + 1
    return _with_firmness(words, found, lexicon) if found else found


def _is_kind(word: str) -> bool:
    return word in _KINDS or word.startswith(TURKISH_KINDS)


def _whole_key(words: Sequence[str], lexicon: Lexicon) -> str | None:
    if len(words) > 2 * MAX_NAME_WORDS or (len(words) > 1 and _is_surely_address(words)):
        return None
    return lexicon.key(*words)


def _is_surely_address(words: Sequence[str]) -> bool:
    """Federal Way and Port St Lucie are towns, but no one who writes Church Street means one."""
    is_street = words[-1] in PLAIN_STREET_ENDINGS or words[0] in STREET_OPENINGS
    return is_street or words[-1].startswith(TURKISH_KINDS) or any(map(has_digit, words))


def _longest(words: Sequence[str], at: int, lexicon: Lexicon) -> Spot | None:
    if lexicon.may_open(words[at]):
        for after in range(min(len(words), at + MAX_NAME_WORDS), at + 1, -1):
            if key := _whole_key(words[at:after], lexicon):
                return Spot(at, after, key, is_firm=False)
    key = lexicon.key(words[at])
    return Spot(at, at + 1, key, is_firm=False) if key else None


def _is_place(words: Sequence[str], spot: Spot, found: Sequence[Spot], lexicon: Lexicon) -> bool:
    first, after, key, _ = spot
    if len(key) == 2 and key.isascii():
        towns = lexicon.gazetteer.named(found[-1].key) if found and found[-1].after == first else ()
        is_its_state = any(regions.lies_in(key, m.town.country, m.town.province) for m in towns)
        is_last = all(map(str.isdecimal, words[after:]))
        if key in _PROSE or words[first] in _KINDS:
            return is_its_state and is_last
        return is_its_state or (first > 0 and is_last and key in regions.provinces())
    if after == first + 1 and (words[first] in _NO_NAMES or _is_kind(words[first])):
        return False
    if after < len(words) and _is_kind(words[after]):
        return False
    before = [word for word in words[max(0, first - 3) : first] if word not in _PARTICLES]
    if not before:
        return True
    if before[-1] in _UNFINISHED or (len(before) == 1 and before[0] in _KINDS):
        return False  # "Rue de Paris", "Lake Houston"
    is_after_house_number = first == 1 and words[0].isdecimal() and len(words[0]) < POSTCODE_DIGITS
    if is_after_house_number and after < len(words) and not regions.is_wide(words[after]):
        return False  # "88 Fenwick Row", whatever the word for its kind of street.
    ahead = words[after : after + MAX_STREET_WORDS]
    return not before[-1].isdecimal() or PLAIN_STREET_ENDINGS.isdisjoint(ahead)


def _with_firmness(words: Sequence[str], spots: Sequence[Spot], lexicon: Lexicon) -> list[Spot]:
    named = {at for spot in spots for at in range(spot.first, spot.after)}
    others = [
        at
        for at, word in enumerate(words)
        if not (at in named or word in FILLERS or word.isdecimal())
    ]
    starts = {spot.first: spot for spot in spots}
    last_opened = -1
    firm = []
    strangers = {
        spot
        for pair in pairwise(spots)
        if pair[0].after == pair[1].first and not _go_together(pair[0].key, pair[1].key, lexicon)
        for spot in pair
    }
    for spot in spots:
        first, after = spot.first, spot.after
        is_opened = (
            not others
            or first < others[0]
            or first == last_opened
            or _is_parted(words, spot, lexicon)
        )
        last_opened = after if is_opened else -1
        is_closed = (
            not others
            or after > others[-1]
            or words[after] in _SETTLEMENTS
            or words[after - 1][-1:] in _SETTLEMENTS
            or (after in starts and regions.is_wide(starts[after].key))
        )
        firm.append(spot._replace(is_firm=is_opened and is_closed and spot not in strangers))
    return firm


def _go_together(first: str, second: str, lexicon: Lexicon) -> bool:
    """As a town and its region or its neighbour do, or a list. Most names are some village's."""
    if regions.is_wide(second):
        return True
    towns, others = ([match.town for match in lexicon.gazetteer.named(k)] for k in (first, second))
    return any(regions.lies_in(first, town.country, town.province) for town in others) or any(
        a.country == b.country
        and (a.province == b.province or min(a.population, b.population) >= MIN_PARTED_POPULATION)
        for a, b in product(towns, others)
    )


def _is_parted(words: Sequence[str], spot: Spot, lexicon: Lexicon) -> bool:
    """Whether what stands before it is whole: "Rue Pavée Jacmel", but not "Gulf of Mexico"."""
    last = words[spot.first - 1]
    is_street = last in STREET_ENDINGS or last.startswith(TURKISH_KINDS)
    if is_street or last in JOINING_WORDS or last in REGION_WORDS or has_digit(last):
        return True
    is_state = any(p.country == "US" for p in regions.provinces().get(spot.key, ()))
    if is_state or spot.key in regions.countries():
        return last not in _UNFINISHED
    # A street is often named after a person, and most surnames are some village's name too.
    is_large = any(
        m.is_own_name and m.town.population >= MIN_PARTED_POPULATION
        for m in lexicon.gazetteer.named(spot.key)
    )
    earlier = words[max(0, spot.first - MAX_NAME_WORDS - 2) : spot.first - 1]
    return is_large and last not in _UNFINISHED and not _OPENINGS.isdisjoint(earlier)
