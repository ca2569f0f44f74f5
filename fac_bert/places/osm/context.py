"""What the words around a name say: whether it is the whole name, or only a part of another."""

from collections.abc import Sequence

from fac_bert.places.addresses.han import BINDING_CHARACTERS, HAN
from fac_bert.places.addresses.names import BUILDINGS, QUARTERS
from fac_bert.places.addresses.tokens import Gap, Shape, Token
from fac_bert.places.addresses.vocabulary import Role
from fac_bert.places.names import is_common_noun
from fac_bert.places.osm.asking import Question
from fac_bert.places.osm.mentions import Mention
from fac_bert.places.osm.spelling import KINDS, Fit, key_of, kind_of, name_key

MIN_BUILDING_LETTERS = 5
_ENDS_NAME = {Role.STOP, Role.CROSSING, Role.BESIDE_BEFORE, Role.BESIDE_AFTER}
_IN_NAME = {Role.BINDING, Role.PARTICLE, Role.MONTH}
_OPENS_NAME = {Role.BINDING, Role.STREET_BEFORE, Role.QUARTER_BEFORE, Role.SETTLEMENT_BEFORE}
_CLOSES_NAME = {*KINDS, *BUILDINGS, *QUARTERS} - _OPENS_NAME


def is_street(question: Question, mention: Mention, places: Sequence[Mention]) -> bool:
    """Whether the post means this street, and not "Old Mill Road" or "Mill Road Court"."""
    own = question.words[mention.start : mention.end]
    before, after = _beside(question, mention)
    if before and (_binds(question, before, own) or _is_other_kind(question, before, mention)):
        return False
    if after and _goes_on(question, mention, places):
        return False
    is_numbered = question.asked(mention, has_stairs=False) is not None
    is_place = any(place.overlaps(mention) for place in places)
    if mention.fit is Fit.KINDLESS:  # Streets are named for towns and people.
        is_only_street = is_numbered and not question.address.kind and not is_place
        return is_only_street or is_miscalled(question, mention)
    has_kind = len(own) > 1 and (any(map(kind_of, own)) or bool(HAN.search(own[-1].text)))
    is_changed = mention.fit is Fit.LOOSE or (mention.fit is Fit.GUESSED and len(own) > 1)
    return is_numbered or has_kind or (not is_place and (is_changed or not (before or after)))


def is_building(question: Question, mention: Mention) -> bool:
    """Whether it is a building's own name, and all of it."""
    own = question.words[mention.start : mention.end]
    is_nameless = all(word.roles or not word.text.isalpha() for word in own)
    is_short = mention.letters < MIN_BUILDING_LETTERS and not HAN.search(own[0].text)
    if is_nameless or is_short or is_common_noun([word.text for word in own]):
        return False
    before, after = _beside(question, mention)
    if before and (before.roles.keys() & _OPENS_NAME or _binds(question, before, own)):
        return False
    is_longer = after is not None and not _CLOSES_NAME.isdisjoint(after.roles)
    return not (is_longer or is_landmark(question, mention))


def is_followed_by_unknown(question: Question, mention: Mention, places: Sequence[Mention]) -> bool:
    """The next word may be a town off the map, with its own "Station Hotel"."""
    following = question.words[mention.end : mention.end + 1]
    is_unknown = any(word.shape is Shape.WORD and not word.roles for word in following)
    return is_unknown and not any(place.start == mention.end for place in places)


def is_miscalled(question: Question, mention: Mention) -> bool:
    """People call any avenue a rua or a calle."""
    before, _ = _beside(question, mention)
    if before is None or mention.fit is not Fit.KINDLESS:
        return False
    is_avenue = all(name_key(one.name).startswith("avenue") for one in mention.found)
    return is_avenue and kind_of(before) in ("rua", "rue", "calle")


def is_landmark(question: Question, mention: Mention) -> bool:
    """As in "opposite 12 Mill Street"."""
    before = (w for w in reversed(question.words[: mention.start]) if Role.PARTICLE not in w.roles)
    for side, role in (
        (before, Role.BESIDE_BEFORE),
        (question.words[mention.end :], Role.BESIDE_AFTER),
    ):
        nearest = next((word for word in side if word.shape is Shape.WORD), None)
        if nearest and role in nearest.roles:
            return True
    return False


def _beside(question: Question, mention: Mention) -> tuple[Token | None, Token | None]:
    """The words that run into the name and on from it. A particle before it is passed over."""
    words, at = question.words, mention.start
    before: Token | None = None
    while at > 0 and words[at].gap is not Gap.BREAK and before is None:
        at -= 1
        before = None if Role.PARTICLE in words[at].roles else words[at]
    following = words[mention.end : mention.end + 1]
    return before, following[0] if following and not following[0].is_parted else None


def _binds(question: Question, before: Token, own: Sequence[Token]) -> bool:
    if own[0].gap is Gap.NONE and before.shape is Shape.WORD:
        return not HAN.search(before.text) or before.text in BINDING_CHARACTERS
    if before.shape is Shape.ORDINAL:  # "2ª Travessa Lima"
        return True
    if Role.STREET_BEFORE in own[0].roles:
        return False
    is_dotted = before.shape is Shape.NUMBER and own[0].gap is Gap.DOT
    if is_dotted or before.roles.keys() & {Role.BINDING, Role.DIRECTION}:
        return True
    # In "12 Cedar Mill Road" the name surely starts after the number.
    name = key_of(own[:-1])
    whole = (
        readings[0] for kind, readings in question.address.streets if kind and not readings[1:]
    )
    is_part = any(one != name and one.endswith(name) for one in whole)
    return is_part and len(own) > 1 and Role.TITLE not in before.roles


def _is_other_kind(question: Question, before: Token, mention: Mention) -> bool:
    if Role.STREET_BEFORE in question.words[mention.start].roles:
        return False
    is_opening = Role.STREET_BEFORE in before.roles and Role.STREET_AFTER not in before.roles
    is_named = mention.fit is Fit.KINDLESS and not _OPENS_NAME.isdisjoint(before.roles)
    return (is_opening or is_named) and not is_miscalled(question, mention)


def _goes_on(question: Question, mention: Mention, places: Sequence[Mention]) -> bool:
    words, address, end = question.words, question.address, mention.end
    after = words[end]
    if after.shape is not Shape.WORD or after.is_taken or HAN.search(after.text):
        return False
    is_saint = Role.TITLE in after.roles and any(
        w.shape is Shape.WORD for w in words[end + 1 :][:1]
    )
    if after.gap is Gap.NONE or (kind_of(after) and not is_saint and not after.is_letter):
        return True
    if any(place.start == end for place in places) or after.roles.keys() & _ENDS_NAME:
        return False
    if mention.fit is Fit.KINDLESS:
        return True
    if Role.STREET_BEFORE not in words[mention.start].roles:
        return Role.DIRECTION in after.roles and bool(address.direction)
    # "Rua Lima Neto 12" is not in Rua Lima, though "12 rue Hugo Corven" is in rue Hugo.
    is_longer = bool(address.number and address.streets and not address.streets[0].readings[1:])
    return is_longer or bool(after.roles.keys() & _IN_NAME)
