"""One `Place` for all the spellings of each town, street and region that a file names."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fac_bert.places import regions
from fac_bert.places.choosing import Chooser
from fac_bert.places.gazetteer import name_for
from fac_bert.places.names import key_of, without_number, words_of
from fac_bert.places.towns import Town

# A name that no gazetteer has is the event's region, if it keeps standing beside different places.
MIN_REGION_COMPANIONS, MIN_REGION_SHARE = 3, 0.25

Kind = Literal["town", "unplaced", "street", "region", "country"]


class Place(NamedTuple):
    name: str
    kind: Kind
    town: Town | None = None
    is_listed: bool = True  # In a gazetteer, so that its name gives away nothing of a post.
    has_namesakes: bool = False  # Why it is unplaced.


class Entry(NamedTuple):
    """A place as one post writes it."""

    text: str
    key: str
    kind: Kind  # As far as that post shows.
    town: Town | None = None


class Listing:
    def __init__(self, posts: Sequence[Sequence[Entry]], chooser: Chooser) -> None:
        self._chooser = chooser
        groups: defaultdict[object, Counter[Entry]] = defaultdict(Counter)
        for entry, count in Counter(entry for own in posts for entry in own).items():
            groups[_group(entry)][entry] = count
        self._by_group = {group: _place(entries, chooser) for group, entries in groups.items()}
        places = {e: self._by_group[group] for group, entries in groups.items() for e in entries}
        wide = _unlisted_regions(posts, places)
        for group, place in self._by_group.items():
            self._by_group[group] = place._replace(kind="region") if place in wide else place
        self._places: dict[Entry, Place] = {}
        self.spellings: dict[Place, set[str]] = {}  # Every way in which the posts write it.

    def places(self, entries: Sequence[Entry]) -> list[Place]:
        """Of one post, which may have come later than the others."""
        return list(dict.fromkeys(self._places.get(each) or self._add(each) for each in entries))

    def _add(self, entry: Entry) -> Place:
        if (group := _group(entry)) not in self._by_group:
            self._by_group[group] = _place(Counter([entry]), self._chooser)
        place = self._places[entry] = self._by_group[group]
        self.spellings.setdefault(place, set()).add(entry.text)
        return place


def _group(entry: Entry) -> object:
    if entry.kind == "street":
        return entry.kind, key_of(words_of(without_number(entry.text)))
    return entry.town or (entry.kind, entry.key)


def _place(entries: Counter[Entry], chooser: Chooser) -> Place:
    (text, key, kind, town), _ = entries.most_common(1)[0]
    if town:
        # GeoNames calls Petit-Goâve Tigwav. A reader looks for the name that the posts use.
        is_of_province = key in regions.provinces() and key.isascii()
        return Place(town.name if is_of_province else name_for(town, key, text), "town", town)
    if kind == "country":
        return Place(regions.country_name(regions.countries()[key]), kind)
    spellings: Counter[str] = Counter()
    for entry, count in entries.items():
        spellings[without_number(entry.text) if kind == "street" else entry.text] += count
    # The commonest of those that are written with care.
    name = max(spellings, key=lambda s: (not (s.islower() or s.isupper()), " " in s, spellings[s]))
    has_namesakes = kind == "unplaced" and bool(chooser.candidates(key))
    return Place(name, kind, None, kind == "region" and key in regions.provinces(), has_namesakes)


def _unlisted_regions(posts: Sequence[Sequence[Entry]], places: dict[Entry, Place]) -> set[Place]:
    least = MIN_REGION_SHARE * sum(map(bool, posts))
    counts = Counter(
        place for own in posts for place in {places[e] for e in own if e.kind == "unplaced"}
    )
    common = {place for place, count in counts.items() if count >= least}
    accompanied: Counter[Place] = Counter()
    companions: defaultdict[Place, set[Place]] = defaultdict(set)
    for own in posts if common else ():
        local = {places[entry] for entry in own if entry.kind in ("town", "unplaced")}
        for place in local & common:
            accompanied[place] += len(local) > 1
            companions[place] |= local
    return {
        place
        for place in common
        if 2 * accompanied[place] > counts[place] and len(companions[place]) > MIN_REGION_COMPANIONS
    }
