"""Where on the map a case is, and how exactly that is known."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from fac_bert.cases.joining import position_keys
from fac_bert.cases.messages import Message
from fac_bert.places.gazetteer import Gazetteer, kilometres
from fac_bert.places.names import has_digit
from fac_bert.places.osm import StreetMap
from fac_bert.places.placer import Place
from fac_bert.platforms.positions import Position

KEPT_DECIMALS = 7  # As OpenStreetMap does.
TOWN_DECIMALS = 2  # About a kilometre, which is enough to choose a town by.
NEAR_TOWN_KM, NEAR_TOWNS = 10, 20
AWAY_KM = 50  # From the town of a post's address.
MAX_LOOKUPS = 5  # Of one case's addresses.

Precision = Literal["position", "house", "street", "town", "none"]


class Spot(NamedTuple):
    position: Position | None = None
    precision: Precision = "none"
    name: str = ""  # Of what is at that position.


def town_spot(town: Place | None) -> Spot:
    return Spot(town.town.position, "town", town.name) if town and town.town else Spot()


def position_spot(position: Position, precision: Precision) -> Spot:
    rounded = position.rounded(KEPT_DECIMALS)
    return Spot(rounded, precision, "{}, {}".format(*rounded))


class Locator:
    """`places` are those that the posts name, so that a town has one spelling."""

    def __init__(
        self, gazetteer: Gazetteer, streets: StreetMap | None, places: Iterable[Place]
    ) -> None:
        self._gazetteer = gazetteer
        self._towns = {place.town: place for place in places if place.town}
        self._locate = cache(streets.locate) if streets else None
        self._town_near = cache(self._likeliest_town)

    def __call__(
        self, messages: Sequence[Message], common_positions: Container[Hashable]
    ) -> tuple[Place | None, Spot]:
        """A case that names no town is in the one that its position is nearest to."""
        town = _named_town(messages)
        given = _given_spot(_on_the_spot(messages, town_spot(town).position), common_positions)
        spot = given if given.position else town_spot(town)
        if spot.precision != "position":
            spot = self._on_the_map(messages, spot.position) or spot
        if spot.position and not town:
            town = self.town_at(spot.position)
        return town, spot

    def town_at(self, position: Position, named: Place | None = None) -> Place | None:
        """The `named` one, unless the position is far from it."""
        if named and named.town and kilometres(named.town.position, position) <= NEAR_TOWN_KM:
            return named
        return self._town_near(position.rounded(TOWN_DECIMALS))

    def address(self, addresses: Sequence[str], town: Place | None) -> Spot:
        """As exactly as the street map has the first of them, or else at the town."""
        spot = town_spot(town)
        found = self._locate(addresses[0], spot.position) if self._locate and addresses else None
        return Spot(found.position, found.precision, found.name) if found else spot

    def _on_the_map(self, messages: Sequence[Message], near: Position | None) -> Spot | None:
        if not self._locate:
            return None
        contents = list(dict.fromkeys(message.content for message in messages))[:MAX_LOOKUPS]
        written = [c.post.text[start:end] for c in contents for start, end in c.addresses]
        found = [each for text in written[:MAX_LOOKUPS] if (each := self._locate(text, near))]
        best = min(found, key=lambda each: each.precision != "house", default=None)
        if not (best and best.precision == "house"):
            # The model may have missed the address, or its number. The map knows its streets.
            whole = (self._locate(c.post.text, near) for c in contents if c.is_call)
            houses = (each for each in whole if each and each.precision == "house")
            best = next((each for each in houses if has_digit(each.name)), best)
        return best and Spot(best.position, best.precision, best.name)

    def _likeliest_town(self, position: Position) -> Place | None:
        """A city reaches further than a village."""
        town = max(
            self._gazetteer.near(position, NEAR_TOWN_KM, NEAR_TOWNS),
            key=lambda each: (1 + each.population) / (1 + kilometres(each.position, position)) ** 3,
            default=None,
        )
        return town and self._towns.get(town, Place(town.name, "town", town))


def _on_the_spot(messages: Sequence[Message], town: Position | None) -> list[Message]:
    """Without those whose row has the position of a helper, or of a relative far away."""
    callers = {m.sender for m in messages if m.content.is_call}

    def is_there(message: Message) -> bool:
        content = message.content
        if content.written_positions or not content.position:
            return True
        if town and content.addresses and kilometres(content.position, town) > AWAY_KM:
            return False
        return content.is_call or not callers or message.sender in callers - {None}

    return list(filter(is_there, messages))


def _given_spot(messages: Sequence[Message], common_positions: Container[Hashable]) -> Spot:
    """A position that many households give, or one with few digits, is no better than a town's."""
    rough = Spot()
    for message in sorted(messages, key=lambda message: not message.content.written_positions):
        if position := message.content.position:
            is_common = any(key in common_positions for key in position_keys(message))
            if not (message.content.is_rough or is_common):
                return position_spot(position, "position")
            rough = rough if rough.position else position_spot(position, "town")
    return rough


def _named_town(messages: Sequence[Message]) -> Place | None:
    """The one that most of its posts with an address name, or else most of its posts."""
    contents = dict.fromkeys(message.content for message in messages)
    for own in ([c for c in contents if c.addresses], contents):
        firsts = (next((place for place in c.places if place.town), None) for c in own)
        if towns := Counter(filter(None, firsts)):
            return towns.most_common(1)[0][0]
    return None
