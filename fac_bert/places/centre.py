"""The area of an event, worked out from where its posts are."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.shapes import Area, ring_around
from fac_bert.places.towns import distances
from fac_bert.platforms.positions import Position

MIN_POSTS = 4  # Fewer don't show that anywhere else is out of the way.
OTHER_POST_WEIGHT = 0.2  # Of one that is no call and has no position. It may be from a donor.
MAX_CENTRES = 50
PULL_KM, MAX_REACH_KM = 150, 600
MIN_SHARE = 0.7  # Of the weight, within that reach.
COVERED_SHARE = 0.9
GAP_KM = 250  # A lone post this far beyond all the others doesn't stretch the area.
MARGIN_KM, MIN_RADIUS_KM = 60, 100  # The next call may come from the next town.
MAX_WIDENING = 1.15
NAMING_KM, NAMING_TOWNS = 40, 200


class Sighting(NamedTuple):
    position: Position
    name: str | None  # Of its town.
    is_firsthand: bool  # A call, or a post with its own position.


def area_of(sightings: Sequence[Sighting], gazetteer: Gazetteer) -> Area | None:
    """None, if the posts have no one centre."""
    if len(sightings) < MIN_POSTS:
        return None
    firsthand = sum(each.is_firsthand for each in sightings)
    # However many they are, other posts never outweigh a good number of calls.
    other = min(OTHER_POST_WEIGHT, max(firsthand, 10) / 2 / max(1, len(sightings) - firsthand))
    spots: dict[Position, Sighting] = {}
    totals: dict[Position, float] = {}
    posts: Counter[Position] = Counter()
    for each in sightings:
        cell = each.position if each.name else Position(*(round(d, 1) for d in each.position))
        spots.setdefault(cell, each)
        totals[cell] = totals.get(cell, 0) + (1 if each.is_firsthand else other)
        posts[cell] += 1
    cells = sorted(spots, key=lambda cell: -totals[cell])
    points, weights = np.array(cells), np.array([totals[cell] for cell in cells])
    away = {cell: distances(points, cell) for cell in cells[:MAX_CENTRES]}
    heart = max(away, key=lambda cell: np.sqrt(weights) @ np.exp(-away[cell] / PULL_KM))
    is_near = away[heart] <= MAX_REACH_KM
    if weights[is_near].sum() < MIN_SHARE * weights.sum():
        return None
    covered = _covered(away[heart], np.sqrt(weights) * is_near, [posts[cell] for cell in cells])
    centres = [cell for at, cell in enumerate(away) if at in covered] or [heart]
    radii = {cell: away[cell][covered].max() + MARGIN_KM for cell in centres}
    # A reader knows the town that most posts name, so it is worth a slightly wider circle.
    centre = next(cell for cell in centres if radii[cell] <= MAX_WIDENING * min(radii.values()))
    km = max(MIN_RADIUS_KM, 10 * math.ceil(radii[centre] / 10))
    position, name = _landmark(spots[centre], gazetteer)
    return Area(f"within {km} km of {name}", is_given=False, rings=[ring_around([position], km)])


def _covered(away: np.ndarray, weights: np.ndarray, posts: Sequence[int]) -> list[int]:
    """The nearest spots that have most of the weight."""
    order = np.argsort(away, kind="stable")
    count = np.searchsorted(np.cumsum(weights[order]), COVERED_SHARE * weights.sum()) + 1
    rows: list[int] = order[:count].tolist()
    while len(rows) > 1 and posts[rows[-1]] == 1 and away[rows[-1]] - away[rows[-2]] > GAP_KM:
        rows.pop()
    return rows


def _landmark(centre: Sighting, gazetteer: Gazetteer) -> tuple[Position, str]:
    """Never a post's own position, since the area is shown on pages that have none."""
    if centre.name:
        return centre.position, centre.name
    if towns := gazetteer.near(centre.position, NAMING_KM, NAMING_TOWNS):
        town = max(towns, key=lambda town: town.population)
        return town.position, town.name
    rough = Position(*(round(degrees * 2) / 2 for degrees in centre.position))
    return rough, "{}, {}".format(*rough)
