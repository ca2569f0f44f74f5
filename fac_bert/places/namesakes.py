"""Which of the towns of one name is meant, going by where the file's other places are.

Each candidate gets odds against "a place that the gazetteer lacks". They grow with its population,
and with the share of the file's other places that are near it or in its country. The constants
were chosen on three of IDRISI's events: see `benchmarks/placing.py`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fac_bert.places.gazetteer import Match, Town, kilometres
from fac_bert.platforms.positions import Position

KNOWN_POPULATION = 100_000  # A city of this size may be named from anywhere.
LONE_POPULATION = 2_000  # The same, in a file with no other place to go by.
MIN_POPULATION = 300  # For the many villages whose size GeoNames doesn't know.
OTHER_NAME_ODDS = 0.15
COUNTRY_ODDS = 15  # If all other places are in its country,
NEAR_ODDS = 3000  # and if all are next to it.
NEAR_KM = 150
MIN_SHARE = 0.6  # Of all the odds, that a town and its near namesakes need.
SAME_TOWN_KM = 25
MAX_ANCHORS = 60  # The most named places say where the event is, and keep the time linear.
ROUNDS = 3


class Anchor(NamedTuple):
    """Evidence of where the event is."""

    key: str  # Of the name that gave it, which mustn't vouch for itself.
    weight: float
    country: str | None = None
    position: Position | None = None
    province: str | None = None


def weight_of(lines: int) -> float:
    """One name in a thousand posts is weaker evidence than a thousand names."""
    return math.sqrt(lines)


def find_anchors(
    matches: Mapping[str, Sequence[Match]], counts: Mapping[str, int], fixed: Sequence[Anchor]
) -> list[Anchor]:
    """The `fixed` anchors and the most named towns, each settled by the others in a few rounds."""
    keys = sorted(matches, key=lambda key: -counts[key])[:MAX_ANCHORS]
    anchors = list(fixed)
    for _ in range(ROUNDS):
        towns = [
            Anchor(key, weight_of(counts[key]) * share, town.country, town.position)
            for key in keys
            for town, share in _shares(key, matches[key], anchors)[:3]
        ]
        anchors = [*fixed, *towns]
    return anchors


def country_shares(anchors: Sequence[Anchor]) -> dict[str, float]:
    """The likeliest first."""
    weights: dict[str, float] = defaultdict(float)
    for anchor in anchors:
        if anchor.country:
            weights[anchor.country] += anchor.weight
    total = sum(weights.values())
    return {code: weights[code] / total for code in sorted(weights, key=lambda c: -weights[c])}


def choose(
    key: str, matches: Sequence[Match], anchors: Sequence[Anchor], *, is_vouched_for: bool
) -> Town | None:
    """None, if no town stands out. If `is_vouched_for`, the place is known to be among them."""
    shares = _shares(key, matches, anchors, is_vouched_for)
    best = shares[0][0]
    near = (s for town, s in shares if kilometres(town.position, best.position) < SAME_TOWN_KM)
    return best if sum(near) >= MIN_SHARE else None


def _shares(
    key: str, matches: Sequence[Match], anchors: Sequence[Anchor], is_vouched_for: bool = False
) -> list[tuple[Town, float]]:
    others = [anchor for anchor in anchors if anchor.key != key]
    total = sum(anchor.weight for anchor in others)
    odds = [_odds(match, others, total + 1) for match in matches]
    # The less is known of the event, the less it says against a town.
    floor = LONE_POPULATION / KNOWN_POPULATION
    lacking = 0 if is_vouched_for else floor + (1 - floor) * total / (total + 3)
    shares = [(m.town, each / (sum(odds) + lacking)) for m, each in zip(matches, odds, strict=True)]
    return sorted(shares, key=lambda pair: -pair[1])


def _odds(match: Match, anchors: Sequence[Anchor], total: float) -> float:
    town, inland, near = match.town, 0.0, 0.0
    for anchor in anchors:
        if anchor.country == town.country:
            inland += anchor.weight
            near += anchor.weight / 4 * (anchor.province == town.province)
        if anchor.position and abs(anchor.position.latitude - town.position.latitude) < 10:
            near += anchor.weight * math.exp(-kilometres(anchor.position, town.position) / NEAR_KM)
    size = max(town.population, MIN_POPULATION) / KNOWN_POPULATION
    support = 1 + (COUNTRY_ODDS * inland + NEAR_ODDS * near) / total
    return size * support * (1 if match.is_own_name else OTHER_NAME_ODDS)
