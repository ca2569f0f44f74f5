"""Which of the streets of one name is in the town that a post names."""

from collections.abc import Sequence

from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm.features import Sort
from fac_bert.places.osm.index import Index, Named
from fac_bert.places.osm.mentions import Mention
from fac_bert.places.osm.spelling import name_key
from fac_bert.platforms.positions import Position

# How far from its centre a place's streets may lie.
REACH_KM = {Sort.QUARTER: 2.0, Sort.VILLAGE: 5.0, Sort.TOWN: 15.0, Sort.CITY: 35.0}
UNKNOWN_REACH_KM = 20.0  # Of a town that the map has no point for.
CENTRE_KM = 3.0  # Two maps put a town's centre that far apart.
RIVAL_SHARE = 0.7  # A street is another town's if that is so much nearer.


def in_town(
    found: list[Named],
    places: Sequence[Mention],
    keys: set[str],
    near: Position | None,
    index: Index,
) -> list[Named]:
    """`places` are those that the address names, and `keys` are all of its words."""
    if near:
        found = _near(found, near, index)
    for mention in places:
        inside = [one for one in found if any(_is_in(one, place, index) for place in mention.found)]
        # A quarter's extent is too unsure to rule a street out.
        is_town = all(place.sort >= Sort.VILLAGE for place in mention.found)
        found = inside if inside or is_town else found
    most = max((len(one.areas & keys) for one in found), default=0)
    # A street whose houses name no town may be in that one too.
    return [one for one in found if len(one.areas & keys) == most or not one.areas]


def in_quarter(found: list[Named], places: Sequence[Mention]) -> list[Named]:
    small = [place for mention in places for place in mention.found if place.sort <= Sort.VILLAGE]
    return [one for one in found if any(one.km_from(p.position) <= REACH_KM[p.sort] for p in small)]


def _near(found: list[Named], near: Position, index: Index) -> list[Named]:
    towns = index.settlements(near, CENTRE_KM)
    if town := min(towns, key=lambda town: kilometres(town.position, near), default=None):
        return [one for one in found if _is_in(one, town, index)]
    away = [(one.km_from(near), one) for one in found]
    if any(km <= CENTRE_KM for km, _ in away):
        return [one for km, one in away if km <= 2 * CENTRE_KM]
    within = [(km, one) for km, one in away if km <= UNKNOWN_REACH_KM]
    return [one for km, one in within if not _has_rival(one, km, Sort.TOWN, index)]


def _is_in(street: Named, place: Named, index: Index) -> bool:
    km = street.km_from(place.position)
    if street.areas and name_key(place.name) in street.areas:
        return km <= max(UNKNOWN_REACH_KM, REACH_KM[place.sort])
    is_quarter = place.sort is Sort.QUARTER
    return km <= REACH_KM[place.sort] and (
        is_quarter or not _has_rival(street, km, place.sort, index)
    )


def _has_rival(street: Named, km: float, least: Sort, index: Index) -> bool:
    towns = index.settlements(street.position, UNKNOWN_REACH_KM)
    return any(t.sort >= least and street.km_from(t.position) < RIVAL_SHARE * km for t in towns)
