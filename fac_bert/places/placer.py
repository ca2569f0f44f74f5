"""The places that each line names: one `Place` for all spellings, on the map if it is a town."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fac_bert.places import namesakes, regions
from fac_bert.places.area import Area
from fac_bert.places.gazetteer import Gazetteer, Match, Town, name_for
from fac_bert.places.names import (
    REGION_WORDS,
    is_common_noun,
    key_of,
    without_number,
    words_of,
)
from fac_bert.places.namesakes import Anchor
from fac_bert.places.parsing import Part, candidate_keys, parse
from fac_bert.platforms.positions import Position

MIN_COUNTRY_SHARE = 0.2  # Of the evidence, for a country to be one of the event's.
MIN_CAPITAL_POPULATION = 15_000  # A smaller town that is named like a province isn't what is meant.
MIN_KEY_CHARACTERS, MIN_MISSPELLED_CHARACTERS = 3, 6
AIRPORT_CODE_LETTERS = 3  # GeoNames has these codes among a town's other names.
MAX_OWN_POSITIONS = 30
# A name that no gazetteer has is the event's region, if it keeps standing beside different places.
MIN_REGION_COMPANIONS, MIN_REGION_SHARE = 3, 0.25

Kind = Literal["town", "unplaced", "street", "region", "country"]


class Place(NamedTuple):
    name: str
    kind: Kind
    town: Town | None = None
    is_listed: bool = True  # In a gazetteer, so that its name gives away nothing of a post.
    has_namesakes: bool = False  # Why it is unplaced.


class Mention(NamedTuple):
    """What one post says of where it is."""

    text: str
    names: Sequence[str]  # The model's places, as written.
    addresses: Sequence[str]  # Its whole addresses, in which a town may stand that `names` lacks.
    position: Position | None
    is_call: bool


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
    """Towns are looked for only in `countries`, if given."""
    named = [mention.names for mention in mentions]
    positions = [mention.position for mention in mentions if mention.position]
    names = Counter(name for own in named for name in set(own))
    if not names:
        return Placing([[] for _ in named], [False] * len(named), area, {}, set())
    matches = gazetteer.matches({key for name in names for key in candidate_keys(name)})
    alone = {key_of(words_of(name)) for name in names}
    parts = {name: parse(name, matches.keys(), alone) for name in names}
    counts: Counter[Part] = Counter()
    for name, count in names.items():
        counts.update(dict.fromkeys(parts[name], count))
    places = _Placer(counts, matches, gazetteer, countries, positions).places()
    parts = {name: [p for p in own if _is_name(p, places[p])] for name, own in parts.items()}
    lines = [list(dict.fromkeys(places[p] for name in own for p in parts[name])) for own in named]
    wide = _unlisted_regions(lines)
    return Placing(
        [[p._replace(kind="region") if p in wide else p for p in own] for own in lines],
        [False] * len(named),
        area,
        {},
        {part.text for part in counts if part.is_address},
    )


@dataclass
class _Placer:
    counts: Counter[Part]
    matches: dict[str, list[Match]]
    gazetteer: Gazetteer
    countries: Sequence[str]
    positions: Sequence[Position]

    def places(self) -> dict[Part, Place]:
        by_key: Counter[str] = Counter()
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for part, count in self.counts.items():
            name = without_number(part.text) if part.is_address else part.text
            spellings[self._group(part)][name] += count
            by_key[part.key] += count * (not part.is_address)
        by_key = +by_key
        towns = {key: found for key in by_key if (found := self._candidates(key))}
        self.anchors = namesakes.find_anchors(towns, by_key, self._fixed_anchors(by_key))
        self.homes = self._homes(self.anchors)
        unknown = [k for k in by_key if k not in towns and len(k) >= MIN_MISSPELLED_CHARACTERS]
        self.misspelled = self.gazetteer.sounding_like(unknown, self.homes[0]) if self.homes else {}
        known: dict[tuple[str, str | None], Place] = {}
        for part in self.counts:
            if (group := (self._group(part), part.within)) not in known:
                known[group] = self._place(part, _best_spelling(spellings[group[0]]))
        places = {part: known[self._group(part), part.within] for part in self.counts}
        # GeoNames calls Petit-Goâve Tigwav. A reader looks for the name that the posts use.
        usual = {places[part].town: part for part, _ in reversed(self.counts.most_common())}
        names = {town: name_for(town, p.key, p.text) for town, p in usual.items() if town}
        return {part: p._replace(name=names[p.town]) if p.town else p for part, p in places.items()}

    def _homes(self, anchors: Sequence[Anchor]) -> Sequence[str]:
        """The event's countries, the likeliest first."""
        shares = namesakes.country_shares(anchors)
        return self.countries or [code for code in shares if shares[code] >= MIN_COUNTRY_SHARE]

    def _group(self, part: Part) -> str:
        if part.is_address:
            return f"street {key_of(words_of(without_number(part.text)))}"
        return f"{part.key} {REGION_WORDS.isdisjoint(words_of(part.text))}"

    def _candidates(self, key: str) -> list[Match]:
        if key in regions.countries() or len(key) < MIN_KEY_CHARACTERS:
            return []
        found = self.matches.get(key, [])
        if provinces := regions.provinces().get(key):
            # "Esmeraldas" is a province and its capital, but "Texas" is no village in Australia.
            found = [m for m in found if _may_be_capital(m.town, provinces)]
        return [m for m in found if m.town.country in self.countries or not self.countries]

    def _fixed_anchors(self, counts: Counter[str]) -> list[Anchor]:
        anchors = [Anchor("", 3.0, code) for code in self.gazetteer.own_countries]
        for key, count in counts.most_common():
            weight = namesakes.weight_of(count)
            if code := regions.countries().get(key):
                anchors += [Anchor(key, weight, code)] * code.isalpha()
            elif provinces := regions.provinces().get(key):
                share = weight / len(provinces) / (1 + (len(key) < MIN_KEY_CHARACTERS))
                anchors += [Anchor(key, share, c, None, code) for c, code in provinces.items()]
        sampled = self.positions[:: 1 + len(self.positions) // MAX_OWN_POSITIONS]
        return anchors[: namesakes.MAX_ANCHORS] + [Anchor("", 1.0, None, p) for p in sampled]

    def _place(self, part: Part, name: str) -> Place:
        if part.is_address:
            return Place(name, "street", is_listed=False)
        if code := regions.countries().get(part.key):
            return Place(regions.country_name(code), "country")
        is_region = not REGION_WORDS.isdisjoint(words_of(part.text))
        found = self._candidates(part.key) if part.key in self.matches or not is_region else []
        if len(part.key) == AIRPORT_CODE_LETTERS and name.isascii() and not name.isupper():
            found = [match for match in found if match.is_own_name]  # "sin" is not Singapore.
        provinces = regions.provinces().get(key_of(_without_region_words(part.text)), {})
        # "Victoria" mustn't make Australia the event's country, and so itself a state.
        others = self._homes([anchor for anchor in self.anchors if anchor.key != part.key])
        homes = set(provinces).intersection(others or self.homes)
        inside = list(_within(found, part.within))
        # The post says "Paris, Texas". With no such town, another Paris is no answer.
        if inside or self._is_binding(part.within):
            found = inside
        elif homes:
            found = [match for match in found if match.town.country in homes]
        elif not (found or provinces):
            found = self.misspelled.get(part.key, [])
        elif any(match.is_own_name and match.town.country in others for match in found):
            # In Belize, "San Pedro" is its own town, and not short for Honduras's San Pedro Sula.
            found = [m for m in found if m.is_own_name or m.town.country in others]
        if found:
            is_own = any(match.town.country in self.gazetteer.own_countries for match in found)
            is_sure = bool(inside or self.countries or is_own) and part.key in self.matches
            if town := namesakes.choose(part.key, found, self.anchors, is_vouched_for=is_sure):
                return Place(town.name, "town", town)
        if is_region or homes or (provinces and not self.homes):
            return Place(name, "region", is_listed=bool(provinces))
        return Place(name, "unplaced", is_listed=False, has_namesakes=bool(found))

    def _is_binding(self, key: str | None) -> bool:
        """In a list of towns, the second may well be named like some other country's province."""
        countries = set(regions.provinces().get(key or "", ()))
        return key in regions.countries() or not countries.isdisjoint(self.homes)


def _is_name(part: Part, place: Place) -> bool:
    """A common noun is one only with a capital, and if it fits a town: Temple, in Texas."""
    if part.is_address or not is_common_noun(words_of(part.text)):
        return True
    return place.town is not None and not part.text.islower()


def _without_region_words(name: str) -> list[str]:
    return [word for word in words_of(name) if word not in (*REGION_WORDS, "of", "de", "the")]


def _may_be_capital(town: Town, provinces: dict[str, str]) -> bool:
    if town.country == "US" and "US" in provinces:
        return town.province in (provinces["US"], "DC") and town.population >= 500_000
    return town.country not in provinces or town.population >= MIN_CAPITAL_POPULATION


def _within(matches: Iterable[Match], key: str | None) -> Iterable[Match]:
    """Those that may be in the country or province of that key."""
    provinces = regions.provinces().get(key or "", {})
    for match in matches:
        country = match.town.country
        # Only in the US are GeoNames' codes for provinces those of ISO.
        is_in_province = country in provinces and (
            country != "US" or match.town.province == provinces[country]
        )
        if is_in_province or country == regions.countries().get(key or ""):
            yield match


def _best_spelling(spellings: Counter[str]) -> str:
    """The commonest of those that are written with care."""
    return max(spellings, key=lambda s: (not (s.islower() or s.isupper()), " " in s, spellings[s]))


def _unlisted_regions(lines: Sequence[Sequence[Place]]) -> set[Place]:
    counts: Counter[Place] = Counter()
    accompanied: Counter[Place] = Counter()
    companions: defaultdict[Place, set[Place]] = defaultdict(set)
    for own in lines:
        local = [place for place in own if place.kind in ("town", "unplaced")]
        for place in local:
            counts[place] += 1
            accompanied[place] += len(local) > 1
            companions[place].update(local[: MIN_REGION_COMPANIONS + 1])
    least = MIN_REGION_SHARE * sum(map(bool, lines))
    return {
        place
        for place, count in counts.items()
        if place.kind == "unplaced"
        and count >= least
        and 2 * accompanied[place] > count
        and len(companions[place]) > MIN_REGION_COMPANIONS
    }
