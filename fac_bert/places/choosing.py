"""The town that a name means in its post: one inside the area, or one that is plainly elsewhere."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from fac_bert.places import namesakes, regions
from fac_bert.places.area import Area
from fac_bert.places.gazetteer import Gazetteer, Match
from fac_bert.places.misspellings import Misspellings
from fac_bert.places.namesakes import Anchor, Anchors, Tally
from fac_bert.places.towns import Town, distances, kilometres
from fac_bert.platforms.positions import Position

MIN_COUNTRY_SHARE = 0.2  # Of the evidence, for a country to be one of the event's.
MIN_KEY_CHARACTERS = 3  # In Latin letters.
MAX_OWN_POSITIONS = 30
NEAR_POSITION_KM = 60
FRINGE_KM = 100
GIVEN_AREA_ODDS = 1000
PROVINCE_ODDS = 20  # For a town in a province that the post names, and against one that isn't.

# How many people a town must have, if nothing but its name speaks for it.
FRINGE_TOWN = 5000  # To be placed just outside the area.
TOWN = 15_000  # To be a province's capital, or to be found among other words inside the area.
CITY = 100_000  # To be placed far outside the area,
LARGE_CITY = 500_000  # and the same if the name may be a person's.


class Question(NamedTuple):
    """All that the choice depends on."""

    key: str
    is_loose: bool = False
    is_in_call: bool = False
    is_whereabouts: bool = False  # It is in an address, or after a word such as "in".
    is_aside: bool = False  # It is a hashtag, or where someone comes from.
    may_be_code: bool = True  # GeoNames has airports' codes among a town's names: NYC, SIN.
    within: str | None = None
    is_bound: bool = False
    provinces: frozenset[str] = frozenset()  # The keys of those that the post names.
    position: Position | None = None  # The post's own, roughly.


class Chooser:
    def __init__(
        self,
        counts: Counter[tuple[str, str | None]],
        positions: Sequence[Position],
        gazetteer: Gazetteer,
        countries: Sequence[str],
        area: Area | None,
    ) -> None:
        """`counts` are of the file's whole names, by their key and that of what they are within."""
        self._gazetteer, self._countries, self._given = gazetteer, countries, area
        self.candidates = cache(self._candidates)
        self.homes = cache(self._homes)
        self.is_province = cache(self._is_province)
        self._by_key: Counter[str] = Counter()
        for (key, _), count in counts.items():
            self._by_key[key] += count
        self._anchors = self._find_anchors(counts, positions)
        self.look_in(area)

    def look_in(self, area: Area | None) -> None:
        self._area = area
        self.town = cache(self._town)
        self.is_outside = cache(lambda town: bool(area and not area.contains(town.position)))

    def _is_province(self, key: str) -> bool:
        """Whether it is one of the event's countries. "Victoria" mustn't make Australia one."""
        lands = {province.country for province in regions.provinces().get(key, ())}
        return bool(lands) and not (self.homes(None) and lands.isdisjoint(self._homes_without(key)))

    def _find_anchors(
        self, counts: Counter[tuple[str, str | None]], positions: Sequence[Position]
    ) -> Anchors:
        tallies = []
        for (key, within), count in counts.items():
            found = self.candidates(key)
            found = _within(found, within) or found
            inside = [m for m in found if self._given and self._given.contains(m.town.position)]
            tallies += [Tally(key, count, inside or found)] * bool(found)
        fixed = [Anchor("", 3.0, code) for code in self._gazetteer.own_countries]
        for key, count in self._by_key.most_common():
            weight = namesakes.weight_of(count)
            if code := regions.countries().get(key):
                fixed += [Anchor(key, weight, code)] * code.isalpha()
            elif provinces := regions.provinces().get(key):
                share = weight / len(provinces) / (1 + (len(key) < MIN_KEY_CHARACTERS))
                fixed += [
                    Anchor(key, share, c, None, code) for c, code in sorted(provinces, key=str)
                ]
        sampled = positions[:: 1 + len(positions) // MAX_OWN_POSITIONS]
        points = [Anchor("", 1.0, None, position) for position in sampled]
        return namesakes.find_anchors(tallies, fixed[: namesakes.MAX_ANCHORS] + points)

    def _homes(self, without: str | None) -> Sequence[str]:
        """The event's countries, the likeliest first."""
        shares = self._anchors.country_shares(without)
        return self._countries or [code for code in shares if shares[code] >= MIN_COUNTRY_SHARE]

    def _homes_without(self, key: str) -> Sequence[str]:
        return self.homes(key) or self.homes(None)

    def _candidates(self, key: str) -> list[Match]:
        if key in regions.countries() or (len(key) < MIN_KEY_CHARACTERS and key.isascii()):
            return []
        found = self._gazetteer.named(key)
        if key in regions.provinces():
            # "Esmeraldas" is a province and its capital, but "Texas" is no village in Australia.
            found = [match for match in found if _may_be_capital(match.town, key)]
        return [m for m in found if m.town.country in self._countries or not self._countries]

    def _town(self, question: Question) -> Town | None:
        key = question.key
        found, is_vouched_for = self._narrowed(question)
        if not found:
            return None
        odds = [self._odds(match.town, question) for match in found]
        is_sure = is_vouched_for or (not question.is_loose and self._is_covered(key, found))
        match = self._anchors.choose(key, found, odds, is_vouched_for=is_sure)
        return match.town if match and (is_vouched_for or self._suffices(match, question)) else None

    def _narrowed(self, question: Question) -> tuple[list[Match], bool]:
        """The towns that it may be, and whether the post itself says where they are."""
        key, within, position = question.key, question.within, question.position
        found = self.candidates(key)
        if not question.may_be_code:
            found = [match for match in found if match.is_own_name]  # "sin" is not Singapore.
        if inside := _within(found if within else (), within):
            return inside, True
        if position and (
            near := [m for m in found if kilometres(m.town.position, position) < NEAR_POSITION_KM]
        ):
            return near, not question.is_loose
        if within and question.is_bound and not self._is_also_town(within):
            # The post says "Corven, Texas". With no such town, another Corven is no answer.
            return [], False
        if within and (within in regions.countries() or self.is_province(within)):
            return [match for match in found if match.town.population >= TOWN], False
        if self._given and not all(self.is_outside(match.town) for match in found):
            return found, False
        if self.is_province(key):
            # If no other name says which the event's country is, Portland is no Jamaican parish.
            least = math.inf if self.homes(key) else LARGE_CITY
            lands = {province.country for province in regions.provinces()[key]}
            return [m for m in found if m.town.country in lands or m.town.population > least], False
        if not (self._gazetteer.named(key) or regions.is_wide(key)):
            return self._misspellings.matches(key) if self.homes(None) else [], False
        homes = self._homes_without(key) if found else ()
        if any(match.is_own_name and match.town.country in homes for match in found):
            # In Belize, "San Pedro" is its own town, and not short for Honduras's San Pedro Sula.
            found = [m for m in found if m.is_own_name or m.town.country in homes]
        return found, False

    def _is_also_town(self, key: str) -> bool:
        return any(match.town.country in self.homes(None) for match in self.candidates(key))

    def _is_covered(self, key: str, found: Collection[Match]) -> bool:
        """Whether the user has said that it is among these."""
        is_own = any(match.town.country in self._gazetteer.own_countries for match in found)
        is_inside = self._given and not all(self.is_outside(match.town) for match in found)
        return bool(self._countries or is_own or is_inside) and bool(self.candidates(key))

    def _odds(self, town: Town, question: Question) -> float:
        odds = GIVEN_AREA_ODDS if self._given and not self.is_outside(town) else 1
        if _is_in_any(town, question.provinces):
            return odds * PROVINCE_ODDS
        return odds / PROVINCE_ODDS if is_astray(town, question.provinces) else odds

    def _suffices(self, match: Match, question: Question) -> bool:
        """Whether the name is evidence enough of that town, where it lies."""
        town, is_loose = match.town, question.is_loose
        is_in_province = _is_in_any(town, question.provinces)
        if self.is_outside(town):
            if is_in_province and (town.population >= TOWN or not is_loose):
                return bool(self.candidates(question.key))
            return town.population >= self._least_outside(match, question)
        if not is_loose or is_in_province or self._by_key[question.key] > 1:
            return True
        return town.population >= (TOWN if self._area else CITY) and (
            match.is_own_name or town.population >= CITY
        )

    def _least_outside(self, match: Match, question: Question) -> float:
        is_stated = question.is_whereabouts or not question.is_in_call
        is_plain = (is_stated or match.is_own_name) and not question.is_loose
        if question.is_in_call and (question.is_aside or not is_plain):
            return math.inf  # A call that is listed as elsewhere may be passed over.
        if question.is_loose or not (is_stated and match.is_own_name):
            return LARGE_CITY
        if self._area and not self._given:
            # The area is only a guess, and a flood goes on to the next town.
            edge = distances(self._area.rings[0][:, ::-1], match.town.position).min()
            if edge < FRINGE_KM:
                return FRINGE_TOWN
        is_only_one = len(self._gazetteer.named(question.key)) == 1
        return TOWN if is_only_one and not question.is_in_call else CITY

    @cached_property
    def _misspellings(self) -> Misspellings:
        keys = [key for key, count in self._by_key.items() if count > 1 and self.candidates(key)]
        named = ((key, self.town(Question(key))) for key in keys)
        return Misspellings(self._gazetteer, self.homes(None)[0], [(k, t) for k, t in named if t])


def is_astray(town: Town, provinces: Collection[str]) -> bool:
    """Whether it is a small one, in none of the provinces that its post names."""
    return bool(provinces) and town.population < TOWN and not _is_in_any(town, provinces)


def _within(matches: Collection[Match], key: str | None) -> list[Match]:
    return [m for m in matches if key and regions.lies_in(key, m.town.country, m.town.province)]


def _is_in_any(town: Town, keys: Collection[str]) -> bool:
    return any((town.country, town.province) in regions.provinces()[key] for key in keys)


def _may_be_capital(town: Town, key: str) -> bool:
    if all(province.country != town.country for province in regions.provinces()[key]):
        return True
    if town.country == "US":
        is_its_own = town.province == "DC" or regions.lies_in(key, "US", town.province)
        return is_its_own and town.population >= LARGE_CITY
    return town.population >= TOWN
