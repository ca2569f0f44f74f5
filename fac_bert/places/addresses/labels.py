"""The values that an address labels: "No. 14", "B Blok", "3rd floor", "Ward 5", "Highway 6"."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fac_bert.places.addresses.tokens import Gap, Shape, Token
from fac_bert.places.addresses.vocabulary import Role

MAX_LABELLED_DIGITS = 4  # After a label that is also something else, more are a postcode.
_IN_ORDER = (
    *(Role.NUMBERED_STREET, Role.NUMBERED_IF_NAMELESS, Role.AXIS, Role.ZONE, Role.BLOCK),
    *(Role.STAIR, Role.FLAT, Role.FLOOR, Role.HOUSE, Role.NUMBER),
)
_LABELS = frozenset({*_IN_ORDER, Role.GROUND_FLOOR})
_TAKE_LETTERS = (Role.ZONE, Role.BLOCK, Role.STAIR, Role.FLAT)
_MAY_FOLLOW = (Role.ZONE, Role.BLOCK, Role.STAIR, Role.FLOOR, Role.NUMBER)  # Their value.
_WORDS = {Role.STOP, Role.NUMBERED_STREET}  # Letters that are words, as "I" is.


class Label(NamedTuple):
    role: Role
    kind: str
    value: str
    start: int
    end: int


@dataclass
class Labels:
    found: list[Label] = field(default_factory=list)

    def of(self, *roles: Role) -> list[Label]:
        return [label for label in self.found if label.role in roles]

    def first(self, role: Role) -> str:
        return next((label.value for label in self.found if label.role is role), "")


def take_labels(tokens: list[Token]) -> Labels:
    labels = Labels()
    for at, token in enumerate(tokens):
        if not (token.is_taken or _LABELS.isdisjoint(token.roles)) and (label := _at(tokens, at)):
            labels.found.append(label)
            for taken in tokens[label.start : label.end]:
                taken.is_taken = True
    return labels


def is_count(tokens: list[Token], at: int) -> bool:
    """Whether the number there is one of people, metres or the like, or a date's."""
    if at + 1 == len(tokens) or tokens[at + 1].is_parted:
        return False
    roles = tokens[at + 1].roles
    return Role.COUNTED in roles or Role.MEASURE in roles or Role.MONTH in roles


def with_letter(tokens: list[Token], at: int) -> tuple[str, int]:
    """The number there, with the letter of "15 b", and where it ends."""
    number, following = tokens[at].text, tokens[at + 1 : at + 3]
    if not (following and number.isdecimal()):
        return number, at + 1
    letter, after = following[0], following[1] if len(following) > 1 else None
    if not letter.is_letter or letter.is_taken or letter.gap is not Gap.SPACE:
        return number, at + 1
    if after is None or after.is_parted:
        is_own = Role.DIRECTION not in letter.roles or (letter.text == "e" and not after)
    elif after.shape is Shape.WORD:  # "A" and "e" are words too.
        is_own = letter.text in "bcdfgh" and Role.BLOCK not in after.roles
    else:
        is_own = _LABELS.isdisjoint(letter.roles)
    return (number + letter.text, at + 2) if is_own else (number, at + 1)


def _at(tokens: list[Token], at: int) -> Label | None:
    roles = tokens[at].roles
    if Role.GROUND_FLOOR in roles:
        return Label(Role.FLOOR, "", "0", at, at + 1)
    role = next(role for role in _IN_ORDER if role in roles)
    before, after = _before(tokens, at, role), _after(tokens, at, role)
    if before is not None and (after is None or _is_meant_for(tokens[before], tokens[at], role)):
        start, end = before, at + 1
        return Label(role, roles[role], tokens[before].text, start, end)
    if after is None:
        return None
    value, end = tokens[after].text, after + 1
    if role in (Role.NUMBER, Role.HOUSE, Role.FLAT):
        value, end = with_letter(tokens, after)
    if role is Role.NUMBERED_IF_NAMELESS:
        return Label(Role.NUMBERED_STREET, roles[role], value, at, end)
    return Label(role, roles[role], value, at, end)


def _is_meant_for(value: Token, label: Token, role: Role) -> bool:
    """In "5. kat 12" and "A blok 7", the label goes with what stands before it."""
    is_ordinal = value.shape is Shape.ORDINAL or label.gap is Gap.DOT
    return (is_ordinal and role is not Role.NUMBER) or value.shape is not Shape.NUMBER


def _before(tokens: list[Token], at: int, role: Role) -> int | None:
    if at == 0 or role not in _MAY_FOLLOW or tokens[at].is_parted or tokens[at - 1].is_taken:
        return None
    value = tokens[at - 1]
    if role is Role.NUMBER:  # "16 numara", but not "12 no power".
        return (
            at - 1 if value.shape is Shape.NUMBER and tokens[at].roles[role] == "numara" else None
        )
    is_lettered = role in (Role.BLOCK, Role.STAIR) and (
        value.is_letter or value.shape is Shape.CODE
    )
    # "12 Tower Road" and "7 Ward Street" are houses.
    is_named = any(Role.STREET_AFTER in token.roles for token in tokens[at + 1 : at + 3])
    is_bare = (
        value.shape is Shape.NUMBER and len(value.text) <= MAX_LABELLED_DIGITS and not is_named
    )
    is_ordinal = value.shape is Shape.ORDINAL
    return at - 1 if is_lettered or is_ordinal or is_bare else None


def _after(tokens: list[Token], at: int, role: Role) -> int | None:
    to = at + 1
    while to < len(tokens) - 1 and to - at < 3 and Role.NUMBER in tokens[to].roles:
        to += 1
    has_sign = to > at + 1
    if to == len(tokens) or any(t.gap is Gap.BREAK for t in tokens[at + 1 : to + 1]):
        return None
    if role is Role.NUMBERED_IF_NAMELESS and not _is_nameless(tokens, at, has_sign):
        return None
    is_turkish_block = role is Role.BLOCK and tokens[at].roles[role] == "blok"
    if has_sign and (is_turkish_block or (role is Role.BLOCK and _before(tokens, at, role))):
        return None  # The number of "A Blok No 8" is the house's.
    value = tokens[to]
    if value.shape is Shape.NUMBER:
        is_short = len(value.text) <= MAX_LABELLED_DIGITS or not value.text[:5].isdecimal()
        is_house = role in (Role.NUMBER, Role.HOUSE)
        is_value = (is_short or is_house) and (role is Role.NUMBER or not is_count(tokens, to))
    elif value.shape is Shape.ORDINAL:
        is_value = role in (Role.FLOOR, Role.ZONE, Role.BLOCK)
    else:
        is_lettered = value.is_letter and role in _TAKE_LETTERS and not value.roles.keys() & _WORDS
        is_value = is_lettered or (value.shape is Shape.CODE and role is not Role.AXIS)
    return to if is_value and not _starts_street(tokens, to, role) else None


def _is_nameless(tokens: list[Token], at: int, has_sign: bool) -> bool:
    """ "Banjara Hills Road No. 12" is a road, and not its twelfth house."""
    if at == 0 or tokens[at].is_parted or tokens[at - 1].is_taken:
        return True
    is_road = tokens[at].roles[Role.NUMBERED_IF_NAMELESS] != "street"
    return Role.STOP in tokens[at - 1].roles or (
        has_sign and is_road and tokens[at + 1].text != "#"
    )


def _starts_street(tokens: list[Token], at: int, role: Role) -> bool:
    """Whether the number is rather that of a street's house, as in "Oak Tower 12 Mill Road"."""
    label = tokens[at - 1]
    is_name = at > 1 and not (label.is_parted or tokens[at - 2].is_taken or tokens[at - 2].roles)
    is_building = Role.HOME_AFTER in label.roles or Role.FAMILY_HOME in label.roles
    if not (is_name and is_building and tokens[at - 2].shape is Shape.WORD):
        return False
    words = tokens[at + 1 : at + 5]
    count = next((n for n, t in enumerate(words) if t.is_parted or t.shape is Shape.NUMBER), 4)
    return role is not Role.HOUSE and any(Role.STREET_AFTER in t.roles for t in words[1:count])
