"""Where some posts say that help is needed, and whether two accounts can be of one household."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import Self

from fac_bert.cases.messages import Content, is_local
from fac_bert.places.addresses import Address, differ, house_keys
from fac_bert.places.gazetteer import kilometres
from fac_bert.places.names import words_of
from fac_bert.platforms.positions import Position

APART_KM = 0.15  # A phone's fix is seldom further off.
NEXT_DOOR_KM = 0.005  # Someone who goes from house to house sends a position from each.
MAX_LISTED_HOUSES = 12  # Of one post, that are compared.
MAX_GAP_CHARACTERS = 3  # Between an address and a place that is its town.


@dataclass
class Whereabouts:
    addresses: dict[Address, Address] = field(default_factory=dict)  # By all but stray words.
    towns: set[tuple[int, ...]] = field(default_factory=set)  # Each post's, its own first.
    localities: set[frozenset[str]] = field(default_factory=set)  # The words of each post's.
    positions: set[Position] = field(default_factory=set)
    places: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, content: Content) -> Self:
        local = [place for place in content.places if is_local(place)]
        return cls(
            {address._replace(rest=()): address for address in content.addresses.values()},
            {tuple(place.town.id for place in local if place.town)} - {()},
            {_locality(content)} - {frozenset()},
            {content.position} if content.position else set(),
            {place.name for place in local},
            set(content.name_words),
        )

    def add(self, other: "Whereabouts") -> None:
        for name, own in vars(self).items():
            own.update(getattr(other, name))

    @property
    def is_of_several_houses(self) -> bool:
        houses = [address for address in self.addresses.values() if house_keys(address)]
        return any(differ(a, b) for a, b in combinations(houses[:MAX_LISTED_HOUSES], 2))

    @property
    def stated(self) -> Hashable:
        """The same for two accounts that leave nothing to compare."""
        return tuple(map(frozenset, (self.addresses, self.towns, self.localities, self.positions)))

    def contradicts(self, other: "Whereabouts") -> bool:
        return (
            any(differ(a, b) for a, b in product(self.addresses.values(), other.addresses.values()))
            or any(a[0] not in b and b[0] not in a for a, b in product(self.towns, other.towns))
            or any(a.isdisjoint(b) for a, b in product(self.localities, other.localities))
            or self._is_further_than(APART_KM, other)
        )

    def seems_other_than(self, other: "Whereabouts") -> bool:
        """For weaker evidence than a house, other people or places count against it too."""
        pairs = (self.names, other.names), (self.places, other.places)
        return (
            any(a and b and a.isdisjoint(b) for a, b in pairs)
            or self._is_further_than(NEXT_DOOR_KM, other)
            or self.contradicts(other)
        )

    def _is_further_than(self, km: float, other: "Whereabouts") -> bool:
        return any(kilometres(a, b) > km for a, b in product(self.positions, other.positions))


def _locality(content: Content) -> frozenset[str]:
    """The words that say which town an address is in, where a gazetteer may lack it."""
    text, spans = content.post.text, content.post.place_spans
    beside = {word for address in content.addresses.values() for word in address.rest}
    for (_, end), (start, last) in product(content.addresses, spans):
        if 0 <= start - end <= MAX_GAP_CHARACTERS and "#" not in text[end : start + 1]:
            beside.update(words_of(text[start:last]))
    words: set[str] = set()
    for place in content.places if content.addresses else ():
        own = words_of(place.name)
        if place.town or (place.kind == "unplaced" and beside.issuperset(own)):
            words.add("".join(own))
    return frozenset(words)
