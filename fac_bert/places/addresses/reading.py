"""An address in a script with spaces: which number is the house's, and which street it is in."""

import re
from typing import NamedTuple

from fac_bert.places.addresses.labels import Label, Labels, is_count, take_labels, with_letter
from fac_bert.places.addresses.names import (
    BUILDINGS,
    QUARTERS,
    SETTLEMENTS,
    STREETS,
    TURKISH_KINDS,
    Found,
    Names,
)
from fac_bert.places.addresses.parts import Address, Name, named
from fac_bert.places.addresses.tokens import Gap, Shape, Token, normal, tokens_of
from fac_bert.places.addresses.vocabulary import Role

_LETTERED_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b")
_POSTCODE = re.compile(r"(\d{5})-\d{4}|(\d{4,5}-\d{3}|\d{5,6}|(?!19|20)\d{4})")
_KERALA_HOUSE = re.compile(r".{5}(?:il|al|ath|tt|ttu|ra|mbu)$")


class _House(NamedTuple):
    number: str = ""
    street: Found | None = None
    is_doubtful: bool = False
    floor: str = ""
    flat: str = ""


def read_address(text: str) -> Address:
    text = normal(text)
    if lettered := _LETTERED_POSTCODE.search(text):
        text = text.replace(lettered[0], ",")
    tokens = tokens_of(text)
    labels, names = take_labels(tokens), Names(tokens)
    names.take_marked()
    for label in labels.of(Role.NUMBERED_STREET):
        name = Name(label.kind, (label.value,))
        names.found.append(Found(Role.NUMBERED_STREET, name, label.start, label.end))
    stated = labels.of(Role.NUMBER, Role.HOUSE)
    is_settled = _numbers_its_houses(names, labels)
    house = _house(names, labels, stated, is_settled)
    flat = labels.first(Role.FLAT) or next((label.value for label in stated), house.flat)
    number, street = house.number, house.street
    if street and street.name.kind in TURKISH_KINDS and "/" in number:
        number, _, own_flat = number.partition("/")
        flat = flat or own_flat
    buildings = [one for one in names.of(BUILDINGS) if not _is_landmark(tokens, one)]
    quarters = [one.name for one in names.of(QUARTERS)] or _village(names, buildings)
    streets = sorted(names.of(STREETS), key=lambda one: one is not street)
    postcode = _take_postcode(tokens) or (lettered[0].lower().replace(" ", "") if lettered else "")
    address = Address(
        number=number,
        block=labels.first(Role.BLOCK),
        flat=flat or _flat_after(names, buildings),
        floor=labels.first(Role.FLOOR) or house.floor,
        postcode=postcode,
        rest=tuple(t.text for t in tokens if not t.is_taken and t.text[0].isalpha()),
        direction=streets[0].direction if streets else "",
        stair=labels.first(Role.STAIR),
        zones=_zones(labels),
        is_numbered_by_quarter=bool(number) and street is None and is_settled,
        is_doubtful=house.is_doubtful or bool(street and number and _is_landmark(tokens, street)),
    )
    return named(address, [one.name for one in streets], [one.name for one in buildings], quarters)


def _numbers_its_houses(names: Names, labels: Labels) -> bool:
    """ "Plot 12, Ward 5" is one house, where "No. 12, Selvi Mahallesi" is one in each street."""
    if names.of(SETTLEMENTS) or labels.of(Role.AXIS):
        return True
    has_quarter = names.of(QUARTERS) or labels.of(Role.ZONE)
    return bool(has_quarter and labels.of(Role.HOUSE))


def _house(names: Names, labels: Labels, stated: list[Label], is_settled: bool) -> _House:
    """Takes its number out of `stated`, if it is one of those."""
    streets = sorted(names.of(STREETS), key=lambda street: street.start)
    for street in streets:
        if house := _beside(names, street, is_stated=bool(labels.of(Role.NUMBER))):
            return house
    if streets:
        label = stated.pop(0) if stated else None
        before = [street for street in streets if label is None or street.start < label.start]
        return _House(label.value if label else "", before[-1] if before else streets[0])
    if is_settled:
        return _House(stated.pop(0).value if stated else _before_settlement(names, labels))
    house = _in_kindless_street(names, labels, stated)
    return house or _House(stated.pop(0).value if stated else "")


def _beside(names: Names, street: Found, is_stated: bool) -> _House | None:
    """The house whose bare number stands before or after the street."""
    tokens = names.tokens
    before = _number_before(names, street)
    if street.role in (Role.STREET_BEFORE, Role.STREET_ENDING) and is_stated:
        before = None
    has_after = street.role is not Role.NUMBERED_STREET and _is_number_after(names, street)
    is_first = before is not None and (before == 0 or tokens[before].is_parted)
    if street.role is Role.STREET_ENDING and has_after:
        is_first = is_first and tokens[street.end].is_parted
    if before is not None and (is_first or not has_after or street.role is Role.STREET_AFTER):
        tokens[before].is_taken = True
        return _House(tokens[before].text, street)
    if not has_after:
        return None
    number, end = with_letter(tokens, street.end)
    for token in tokens[street.end : end]:
        token.is_taken = True
    # "Dhanmondi Road 27" is a road, and "Main St 5 and Elm" is anyone's guess.
    is_crossed = any(Role.CROSSING in token.roles for token in tokens[end : end + 1])
    is_road = street.role is Role.STREET_AFTER and (is_crossed or street.name.kind == "road")
    is_landmark = any(Role.BESIDE_AFTER in token.roles for token in tokens[end : end + 1])
    return _House(number, street, is_road or is_landmark, *_floor_and_flat(names, end))


def _floor_and_flat(names: Names, at: int) -> tuple[str, str]:
    """Where nothing labels them after the number: Spain's "12, 3º B" and Finland's "12 B 5"."""
    tokens = names.tokens
    if names.is_word(at) and tokens[at].shape is Shape.ORDINAL:
        return tokens[at].text, "".join(t.text for t in tokens[at + 1 : at + 2] if t.is_letter)
    is_next = names.is_number(at) and tokens[at].gap in (Gap.NONE, Gap.SPACE)
    is_flat = is_next and len(tokens[at].text) <= 3 and not is_count(tokens, at)
    return "", tokens[at].text if is_flat and tokens[at - 1].text[-1].isalpha() else ""


def _number_before(names: Names, street: Found) -> int | None:
    tokens, at = names.tokens, street.start - 1
    if street.role is Role.NUMBERED_STREET and names.is_word(at):  # "5528 Old Highway 6"
        at -= bool(tokens[at].roles.keys() & {Role.DIRECTION, Role.BINDING, Role.STATE})
    if (
        street.name.kind in TURKISH_KINDS
        or not names.is_number(at)
        or (street.role is not Role.STREET_AFTER and is_count(tokens, at))
    ):
        return None
    is_first = at == 0 or tokens[at].is_parted or not names.is_word(at - 1)
    if tokens[at + 1].is_parted and not is_first:  # "Foret 33, rue Lamarre"
        return None
    is_road = at > 0 and tokens[at].gap in (Gap.NONE, Gap.HYPHEN) and len(tokens[at - 1].text) <= 2
    is_postcode = street.role is Role.STREET_BEFORE and len(tokens[at].text) >= 5
    return None if is_road or (is_postcode and tokens[at].text.isdecimal()) else at


def _is_number_after(names: Names, street: Found) -> bool:
    tokens, at = names.tokens, street.end
    if not names.is_number(at) or is_count(tokens, at) or _is_long(tokens[at]):
        return False
    return not (street.role is Role.STREET_AFTER and tokens[at].is_parted)


def _is_long(number: Token) -> bool:
    """Too long for a house, except in North America, where it comes first."""
    return len(number.text) >= 5 and bool(_POSTCODE.fullmatch(number.text))


def _before_settlement(names: Names, labels: Labels) -> str:
    """The number of "42, Ram Nagar", "C-204 Ram Nagar" or "12 Delmas 33"."""
    starts = [name.start for name in names.of(SETTLEMENTS)]
    starts += [label.start for label in labels.of(Role.AXIS)]
    at = min(starts, default=0) - 1
    if at < 0 or (token := names.tokens[at]).is_taken or _is_long(token):
        return ""
    if token.shape not in (Shape.NUMBER, Shape.CODE) or (at > 0 and not token.is_parted):
        return ""
    token.is_taken = True
    return token.text


def _in_kindless_street(names: Names, labels: Labels, stated: list[Label]) -> _House | None:
    """ "88 Fenwick" and "Morelos 33", which look like "50 evacuees" and "Delmas 33"."""
    tokens = names.tokens
    has_more = bool(labels.of(Role.FLAT, Role.FLOOR, Role.STAIR) or names.of(QUARTERS))
    for at, token in enumerate(tokens):
        label = next((one for one in stated if one.start == at), None)
        if not (label or names.is_number(at)) or is_count(tokens, at):
            continue
        if not token.is_parted and names.is_word(at - 1):
            if _is_long(token) or (names.of(BUILDINGS) and not has_more):
                continue
            words = range(at - 1, names.words_until(at) - 1, -1)
            number, end = (label.value, label.end) if label else with_letter(tokens, at)
            role, is_whole, is_sure = Role.STREET_ENDING, False, has_more
        else:
            number, end = (label.value, label.end) if label else (token.text, at + 1)
            if not names.is_word(end) or tokens[end].gap is not Gap.SPACE:
                continue
            words = range(end, names.words_from(end))
            features = [one for one in words[1:] if Role.FEATURE in tokens[one].roles]
            role, is_whole = Role.STREET_AFTER, bool(features)
            words = range(end, features[-1] + 1) if features else words
            # Without a sign of a street, "4800 Verviers" is a postcode and its town.
            is_sure = is_whole or _is_american(tokens[end:]) or bool(labels.of(Role.FLAT))
            if _is_long(token) and not is_sure:
                continue
            # After a word, as in "Ludvigink. 10 Helsinki", it may be that word's, before a town.
            is_short = len(number) in (2, 3) and not any(map(names.is_word, range(at)))
            is_sure = is_sure or is_short or ("/" in number and bool(labels.found))
        for taken in tokens[at:end]:
            taken.is_taken = True
        if label:
            stated.remove(label)
        names.take(role, "", words, None, is_whole)
        return _House(number, names.found[-1], not is_sure)
    return None


def _is_american(after_number: list[Token]) -> bool:
    has_state = any(Role.STATE in token.roles for token in after_number[2:])
    is_directed = Role.DIRECTION in after_number[0].roles and len(after_number) > 1
    return has_state or is_directed or any(map(_is_long, after_number))


def _is_landmark(tokens: list[Token], found: Found) -> bool:
    """ "Opposite 12 Mill Street" and "Yonca Apartmanı yanı" say where the neighbours are."""  # noqa: RUF002
    at = found.start - 1
    while at >= 0 and (Role.PARTICLE in tokens[at].roles or tokens[at].shape is Shape.NUMBER):
        at -= 1
    following = [t for t in tokens[found.end : found.end + 2] if Role.VENUE_AFTER not in t.roles][
        :1
    ]
    is_before = at >= 0 and Role.BESIDE_BEFORE in tokens[at].roles
    return is_before or any(Role.BESIDE_AFTER in token.roles for token in following)


def _village(names: Names, buildings: list[Found]) -> list[Name]:
    """In Kerala a house has a name and no number, and its village follows with no word for it."""
    for house in buildings:
        if house.role is Role.FAMILY_HOME and names.is_word(house.end):
            is_english = names.tokens[house.end - 1].text == "house"
            if not is_english or _KERALA_HOUSE.search(house.name.readings[0]):
                return [Name("village", (names.tokens[house.end].text,))]
    return []


def _flat_after(names: Names, buildings: list[Found]) -> str:
    """The number of "Sai Apartments 203"."""
    for at in (building.end for building in buildings):
        if (
            names.is_number(at)
            and len(names.tokens[at].text) < 4
            and not is_count(names.tokens, at)
        ):
            return names.tokens[at].text
    return ""


def _take_postcode(tokens: list[Token]) -> str:
    free = (token for token in tokens if token.shape is Shape.NUMBER and not token.is_taken)
    codes = [found[1] or found[2] for token in free if (found := _POSTCODE.fullmatch(token.text))]
    return max(codes, key=len, default="").replace("-", "")


def _zones(labels: Labels) -> tuple[tuple[str, str], ...]:
    zones: dict[str, str] = {}
    for label in labels.of(Role.ZONE, Role.AXIS):
        # Indonesia's "RT 4/9" is short for RT 4, RW 9.
        values = label.value.split("/") if label.kind == "rt" else [label.value]
        for kind, value in zip((label.kind, "rw"), values, strict=False):
            zones.setdefault(kind, value)
    return tuple(zones.items())
