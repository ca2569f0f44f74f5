"""The places that each post names, with the town where it is now before any other."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial

from fac_bert.places import regions, slogans
from fac_bert.places.centre import Sighting, area_of
from fac_bert.places.choosing import Chooser, Question
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.leaving import Cue
from fac_bert.places.listing import Entry, Kind, Listing, Place
from fac_bert.places.meanings import Meanings, spelling_key
from fac_bert.places.names import is_common_noun, words_of
from fac_bert.places.ranking import ranked
from fac_bert.places.reading import Mention, Named, Reader
from fac_bert.places.shapes import Area
from fac_bert.places.towns import Town
from fac_bert.platforms.positions import Position

__all__ = ["Mention", "Place", "Survey"]

MAX_SIGHTINGS = 3000  # Of calls and of other posts. More wouldn't move the area.
AIRPORT_CODE_LETTERS = 3  # GeoNames has these codes among a town's other names.
POSITION_CELLS_PER_DEGREE = 5


class Survey:
    """What an event's posts together say of its places, by which a later post is placed too.

    Towns are looked for only in `countries`, if given. Without an `area`, one is worked out.
    """

    def __init__(
        self,
        mentions: Sequence[Mention],
        gazetteer: Gazetteer,
        countries: Sequence[str] = (),
        area: Area | None = None,
        meanings: Meanings | None = None,
    ) -> None:
        self._reader = Reader(gazetteer)
        named = list(map(self._reader.read, mentions))
        texts = [mention.text for mention in mentions]
        storms = slogans.storm_names(texts)
        counts = Counter(
            (each.part.key, each.within)
            for own in named
            for each in own
            if _is_whole_name(each) and (each.within or each.part.key not in storms)
        )
        positions = [mention.position for mention in mentions if mention.position]
        self._chooser = chooser = Chooser(counts, positions, gazetteer, countries, area)
        self._new_placer = partial(_Placer, chooser, storms, slogans.riding_tags(texts))
        self.mean(meanings or {})
        if area is None:
            sightings = self._placer.sightings(mentions, named)
            chooser.look_in(area := area_of(list(sightings), gazetteer))
            self.mean(self.meanings)
        entries = list(map(self._placer.entries, mentions, named))
        self.area, self._listing = area, Listing(entries, chooser)
        self.spellings = self._listing.spellings
        # For each post. The first with a town is where the post is now.
        self.places = list(map(self._listing.places, entries))
        self.is_outside = list(map(self._is_outside, mentions, entries))
        # The parts of the names that are a house or a street, as written.
        self.addresses = {each.part.text for own in named for each in own if each.part.is_address}

    def mean(self, meanings: Meanings) -> None:
        """For the posts that are placed from now on."""
        self.meanings, self._placer = meanings, self._new_placer(meanings)

    def place(self, mention: Mention) -> tuple[list[Place], bool]:
        """One post's places, and whether it is outside the area."""
        entries = self._placer.entries(mention, self._reader.read(mention))
        return self._listing.places(entries), self._is_outside(mention, entries)

    def _is_outside(self, mention: Mention, entries: Sequence[Entry]) -> bool:
        if self.area and mention.position:
            return not self.area.contains(mention.position)
        return next((self._chooser.is_outside(e.town) for e in entries if e.town), False)


class _Placer:
    def __init__(
        self, chooser: Chooser, storms: Collection[str], tags: Collection[str], meanings: Meanings
    ) -> None:
        self.chooser, self.storms, self.riding_tags = chooser, storms, tags
        self._meanings = meanings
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
        if self._meanings and (meant := self._meanings.get(spelling_key(part.text))):
            return Entry(part.text, part.key, "town", meant)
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
