"""The area of a town, a province or a country."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.places import regions
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.names import key_of, parts_of, words_of
from fac_bert.places.outlines import polygons_of
from fac_bert.places.regions import Province
from fac_bert.places.shapes import Area, ring_around, rings_of
from fac_bert.places.towns import Town
from fac_bert.platforms.positions import Position

MIN_LEAD = 10  # How many times the people of any namesake a place needs, to be the one meant.
MIN_POPULATION = 300
MIN_TOWN_KM, PEOPLE_PER_SQUARE_KM = 15, 2500
COAST_KM = 30  # The countries' outlines are coarse, and leave out many a town by the sea.
COUNTRYSIDE_KM = 60  # How far a province may reach beyond its towns.
SHOWN_NAMESAKES = 5


class _Option(NamedTuple):
    land: Province  # With no code, it is a whole country.
    town: Town | None
    people: float

    def holds(self, other: "_Option") -> bool:
        is_wider = self.land.code in (None, other.land.code)
        return not self.town and self.land.country == other.land.country and is_wider


@dataclass(eq=False)
class _Land(Area):
    """Where its outline is in doubt, a position belongs with the town that is nearest to it."""

    land: Province
    gazetteer: Gazetteer
    is_outlined: bool

    def contains(self, position: Position) -> bool:
        is_in_rings = super().contains(position)
        if is_in_rings == self.is_outlined:
            return is_in_rings
        reach = COAST_KM if self.is_outlined else COUNTRYSIDE_KM
        for town in self.gazetteer.near(position, reach, limit=1):
            return town.country == self.land.country and self.land.code in (None, town.province)
        return is_in_rings


def named_area(text: str, gazetteer: Gazetteer) -> Area:
    options = next(filter(None, (_options(*each, gazetteer) for each in _readings(text))), None)
    if not options:
        raise FacBertError(
            f"--area is {text!r}, which is no known town, province or country. Give a larger "
            "place near it, a box as south,west,north,east, or a .geojson file."
        )
    best, *others = options
    if others and best.people < MIN_LEAD * others[0].people:
        name = parts_of(text)[0]
        shown = " or ".join(f'"{_full_name(name, each)}"' for each in options[:SHOWN_NAMESAKES])
        raise FacBertError(
            f"--area is {text!r}, which is the name of several places. Give {shown}, or a box as "
            "south,west,north,east."
        )
    if best.town:
        km = MIN_TOWN_KM + math.sqrt(best.town.population / PEOPLE_PER_SQUARE_KM)
        return Area(text, is_given=True, rings=[ring_around([best.town.position], km)])
    if best.land.code is None and (polygons := polygons_of(best.land.country)):
        return _Land(text, True, rings_of(polygons), best.land, gazetteer, is_outlined=True)
    ring = ring_around([town.position for town in gazetteer.towns_in(*best.land)], COUNTRYSIDE_KM)
    return _Land(text, True, [ring], best.land, gazetteer, is_outlined=False)


def _readings(text: str) -> Iterator[tuple[str, Sequence[str]]]:
    """A name and the wider places after it, which a comma needn't part from it."""
    if parts := parts_of(text):
        yield parts[0], parts[1:]
        words = parts[0].split()
        for cut in range(len(words) - 1, max(0, len(words) - 5), -1):
            yield " ".join(words[:cut]), [" ".join(words[cut:]), *parts[1:]]


def _options(name: str, wider: Sequence[str], gazetteer: Gazetteer) -> list[_Option]:
    """The most peopled first. A province stands for its town of the same name."""
    key = key_of(words_of(name))
    lands = [p for p in regions.provinces().get(regions.province_key(name), ()) if p.code]
    if (country := regions.countries().get(key, "")).isalpha():
        lands.append(Province(country, None))
    options = [
        _Option(land, None, sum(max(t.population, 1) for t in gazetteer.towns_in(*land)))
        for land in sorted(lands, key=str)
    ]
    for town, is_own_name in gazetteer.named(key) if len(key) > 2 or not key.isascii() else ():
        people = max(town.population, MIN_POPULATION) / (1 if is_own_name else MIN_LEAD)
        options.append(_Option(Province(town.country, town.province), town, people))
    options = [o for o in options if o.people and all(_lies_in(o.land, each) for each in wider)]
    kept = [o for o in options if not any(other is not o and other.holds(o) for other in options)]
    return sorted(kept, key=lambda option: -option.people)


def _lies_in(land: Province, name: str) -> bool:
    keys = (key_of(words_of(name)), regions.province_key(name))
    is_in = any(regions.lies_in(key, land.country, land.code or "") for key in keys)
    return is_in or name.upper() == land.country


def _full_name(name: str, option: _Option) -> str:
    province = regions.province_names().get(option.land) if option.town else None
    return ", ".join(filter(None, [name, province, option.land.country]))
