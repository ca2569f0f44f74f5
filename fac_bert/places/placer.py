"""The places that each post names, with the town where it is now before any other."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fac_bert.places import regions, slogans
from fac_bert.places.centre import Sighting, area_of
from fac_bert.places.choosing import Chooser, Question
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.leaving import Cue
from fac_bert.places.listing import Entry, Kind, Place, list_places
from fac_bert.places.names import is_common_noun, words_of
from fac_bert.places.ranking import ranked
from fac_bert.places.reading import Mention, Named, Reader
from fac_bert.places.shapes import Area
from fac_bert.places.towns import Town
from fac_bert.platforms.positions import Position

__all__ = ["Mention", "Place", "Placing", "place_posts"]

MAX_SIGHTINGS = 3000  # Of calls and of other posts. More wouldn't move the area.
AIRPORT_CODE_LETTERS = 3  # GeoNames has these codes among a town's other names.
POSITION_CELLS_PER_DEGREE = 5


class Placing(NamedTuple):
    places: list[list[Place]]  # For each post. The first with a town is where the post is now.
    is_outside: list[bool]
    area: Area | None
    spellings: dict[Place, set[str]]  # Every way in which the posts write it.
    addresses: set[str]  # The parts of the names that are a house or a street, as written.


def place_posts(
    mentions: Sequence[Mention],
    gazetteer: Gazetteer,
    countries: Sequence[str] = (),
    area: Area | None = None,
) -> Placing:
    """Towns are looked for only in `countries`, if given. Without an `area`, one is worked out."""
    named = list(map(Reader(gazetteer).read, mentions))
    texts = [mention.text for mention in mentions]
    storms = slogans.storm_names(texts)
    counts = Counter(
        (each.part.key, each.within)
        for own in named
        for each in own
        if _is_whole_name(each) and (each.within or each.part.key not in storms)
    )
    positions = [mention.position for mention in mentions if mention.position]
    chooser = Chooser(counts, positions, gazetteer, countries, area)
    tags = slogans.riding_tags(texts)
    if area is None:
        sightings = _Placer(chooser, storms, tags).sightings(mentions, named)
        chooser.look_in(area := area_of(list(sightings), gazetteer))
    entries = list(map(_Placer(chooser, storms, tags).entries, mentions, named))
    places, spellings = list_places(entries, chooser)

    def is_outside(mention: Mention, own: Sequence[Entry]) -> bool:
        if area and mention.position:
            return not area.contains(mention.position)
        return next((chooser.is_outside(entry.town) for entry in own if entry.town), False)

    addresses = {each.part.text for own in named for each in own if each.part.is_address}
    return Placing(places, list(map(is_outside, mentions, entries)), area, spellings, addresses)


class _Placer:
    def __init__(self, chooser: Chooser, storms: Collection[str], tags: Collection[str]) -> None:
        self.chooser, self.storms, self.riding_tags = chooser, storms, tags
        self._entry = lru_cache(maxsize=2**16)(self._entry_of)

    def sightings(
        self, mentions: Sequence[Mention], named: Sequence[Sequence[Named]]
    ) -> Iterator[Sighting]:
        posts = [(m, own) for m, own in zip(mentions, named, strict=True) if own or m.position]
        for is_firsthand in (True, False):
            kind = [(m, own) for m, own in posts if bool(m.is_call or m.position) == is_firsthand]
            for mention, own in kind[:: 1 + len(kind) // MAX_SIGHTINGS]:
                if mention.position:
                    yield Sighting(mention.position, None, is_firsthand)
                elif town := next((e.town for e in self.entries(mention, own) if e.town), None):
                    yield Sighting(town.position, town.name, is_firsthand)

    def entries(self, mention: Mention, named: Sequence[Named]) -> list[Entry]:
        if not named:
            return []
        is_province = self.chooser.is_province
        provinces = frozenset([n.part.key for n in named if not n.tag and is_province(n.part.key)])
        cell = mention.position and _cell(mention.position)
        found = [
            (each, entry)
            for each in named
            if (entry := self._entry(each, provinces, mention.is_call, cell))
        ]
        towns = [(each, entry.town) for each, entry in found if entry.town]
        if len(towns) < 2:
            return [entry for _, entry in found]
        # The towns change places among themselves.
        placed = [entry for _, entry in found if entry.town]
        order = (placed[at] for at in ranked(towns, mention, provinces, self.chooser.is_outside))
        entries = (next(order, None) if entry.town else entry for _, entry in found)
        return [entry for entry in entries if entry]

    def _entry_of(
        self, named: Named, provinces: frozenset[str], is_call: bool, cell: Position | None
    ) -> Entry | None:
        part, town = named.part, None
        if part.is_address:
            return Entry(part.text, part.key, "street")
        if not (part.is_region or named.tag in self.riding_tags):
            is_aside = bool(named.tag) or named.cue in (Cue.FROM, Cue.LEFT)
            is_code = len(part.key) == AIRPORT_CODE_LETTERS and part.key.isascii()
            question = Question(
                part.key,
                is_loose=part.is_loose,
                is_in_call=is_call,
                is_whereabouts=named.cue is not Cue.NONE or named.is_in_address,
                is_aside=is_aside,
                may_be_code=not is_code or (part.text.isupper() and not part.is_loose),
                within=named.within,
                is_bound=named.is_bound,
                provinces=provinces - {part.key},
                position=cell,
            )
            town = self.chooser.town(question)
        is_storm = part.key in self.storms and not (town and named.says_where(town))
        if is_storm or not _is_listed(named, town):
            return None
        return Entry(part.text, part.key, "town" if town else self._kind(named), town)

    def _kind(self, named: Named) -> Kind:
        key = named.part.key
        if key in regions.countries():
            return "country"
        is_wide = named.part.is_region or named.tag in self.riding_tags
        return "region" if is_wide or self.chooser.is_province(key) else "unplaced"


def _is_whole_name(named: Named) -> bool:
    return not (named.part.is_address or named.part.is_loose)


def _is_listed(named: Named, town: Town | None) -> bool:
    """A common noun is a name only with a capital, and if it fits a town: Temple, in Texas."""
    part = named.part
    if _is_common_noun(part.text):
        return town is not None and not part.text.islower()
    return town is not None or (named.is_name and not part.is_loose)


@lru_cache(maxsize=2**16)
def _is_common_noun(text: str) -> bool:
    return is_common_noun(words_of(text))


def _cell(position: Position) -> Position:
    """Near enough to choose a town by, and the same for many posts."""
    return Position(
        *(round(d * POSITION_CELLS_PER_DEGREE) / POSITION_CELLS_PER_DEGREE for d in position)
    )
