"""Which of the towns of one name is meant, going by where the file's other places are.

Each candidate gets odds against "a place that the gazetteer lacks". They grow with its population,
and with the share of the file's other places that are near it or in its country. The constants
were chosen on three of IDRISI's events: see `benchmarks/placing.py`.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fac_bert.places.gazetteer import Match
from fac_bert.places.towns import Town, distances, kilometres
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


class Tally(NamedTuple):
    key: str
    posts: float
    matches: Sequence[Match]


class Anchors:
    def __init__(self, anchors: Sequence[Anchor]) -> None:
        self._anchors = anchors
        self._keys = {anchor.key for anchor in anchors}
        self._weights = cache(self._weights_without)
        self._positions = np.array([a.position or (0, 0) for a in anchors], float).reshape(-1, 2)
        self._is_point = np.array([a.position is not None for a in anchors], bool)
        self._countries = np.array([a.country or "" for a in anchors], str)
        self._provinces = np.array([a.province or "?" for a in anchors], str)
        self._support = cache(self._support_of)

    def country_shares(self, without: str | None = None) -> dict[str, float]:
        """The likeliest first."""
        weights: dict[str, float] = defaultdict(float)
        for anchor in self._anchors:
            if anchor.country and anchor.key != without:
                weights[anchor.country] += anchor.weight
        total = sum(weights.values())
        return {code: weights[code] / total for code in sorted(weights, key=lambda c: -weights[c])}

    def choose(
        self, key: str, matches: Sequence[Match], odds: Sequence[float], *, is_vouched_for: bool
    ) -> Match | None:
        """None, if no town stands out. `odds` are what the post itself says for each.

        If `is_vouched_for`, the place is known to be among them.
        """
        shares = self.shares(key, matches, odds, is_vouched_for)
        best = shares[0][0]
        near = (
            share
            for match, share in shares
            if kilometres(match.town.position, best.town.position) < SAME_TOWN_KM
        )
        return best if sum(near) >= MIN_SHARE else None

    def shares(
        self, key: str, matches: Sequence[Match], odds: Sequence[float], is_vouched_for: bool
    ) -> list[tuple[Match, float]]:
        without = key if key in self._keys else None
        odds = [
            own
            * max(town.population, MIN_POPULATION)
            / KNOWN_POPULATION
            * self._support(town, without)
            * (1 if is_own_name else OTHER_NAME_ODDS)
            for (town, is_own_name), own in zip(matches, odds, strict=True)
        ]
        # The less is known of the event, the less it says against a town.
        floor, known = LONE_POPULATION / KNOWN_POPULATION, self._weights(without)[1]
        total = sum(odds) + (0 if is_vouched_for else floor + (1 - floor) * known / (known + 3))
        shares = [(match, each / total) for match, each in zip(matches, odds, strict=True)]
        return sorted(shares, key=lambda pair: -pair[1])

    def _weights_without(self, key: str | None) -> tuple[np.ndarray, float]:
        weights = [anchor.weight * (anchor.key != key) for anchor in self._anchors]
        return np.array(weights, float), sum(weights)

    def _support_of(self, town: Town, without: str | None) -> float:
        weights, total = self._weights(without)
        inland = self._countries == town.country
        near = self._is_point * np.exp(-distances(self._positions, town.position) / NEAR_KM)
        near += (inland & (self._provinces == town.province)) / 4
        return 1 + float(weights @ (COUNTRY_ODDS * inland + NEAR_ODDS * near)) / (total + 1)


def weight_of(posts: float) -> float:
    """One name in a thousand posts is weaker evidence than a thousand names."""
    return math.sqrt(posts)


def find_anchors(tallies: Sequence[Tally], fixed: Sequence[Anchor]) -> Anchors:
    """The `fixed` anchors and the most named towns, each settled by the others in a few rounds."""
    tallies = sorted(tallies, key=lambda tally: -tally.posts)[:MAX_ANCHORS]
    anchors = Anchors(fixed)
    for _ in range(ROUNDS):
        towns = [
            Anchor(key, weight_of(posts) * share, town.country, town.position)
            for key, posts, matches in tallies
            for (town, _), share in anchors.shares(key, matches, [1] * len(matches), False)[:3]
        ]
        anchors = Anchors([*fixed, *towns])
    return anchors
