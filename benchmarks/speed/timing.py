"""One way of timing for every contestant."""

import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import TypeVar

ROUNDS = 3  # The contestants take turns, since a shared machine's speed drifts.
MIN_SECONDS = 6  # A run that is over sooner is repeated.
TRIAL_POSTS = 512

Setting = TypeVar("Setting")


def seconds_of(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def posts_per_second(run: Callable[[], object], posts: int, seconds: float = MIN_SECONDS) -> float:
    times = [seconds_of(run)]
    while sum(times) < seconds:
        times.append(seconds_of(run))
    return posts / median(times)


def fastest(settings: Iterable[Setting], trial: Callable[[Setting], object]) -> Setting:
    candidates = list(settings)
    trial(candidates[0])  # The first call also warms up.
    return min(candidates, key=lambda setting: seconds_of(lambda: trial(setting)))
