"""Which of one sender's parts are of one message. In doubt they stay apart."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

from fac_bert.platforms.parts.numbering import Certainty

PAUSE_SECONDS = 60  # A phone sends the parts of one message within it.
MAX_COMPARED = 100  # Parts of one sender. Whoever sends more at a stretch is a gateway.

Owner = TypeVar("Owner")


@dataclass(slots=True, eq=False)
class Arrival(Generic[Owner]):
    """One part, or several that are joined already."""

    owner: Owner
    numbers: tuple[int, ...]
    words: Hashable
    certainty: Certainty
    seconds: float | None


def sets_of(arrivals: Sequence[Arrival[Owner]], total: int) -> list[list[Arrival[Owner]]]:
    """The messages among parts of one style that came near in time, each in its own order.

    A part that is in none may be no part, may have come twice, or may be of either of two.
    """
    if all(each.seconds is not None for each in arrivals):
        arrivals = sorted(arrivals, key=lambda each: each.seconds or 0)
    found = (own for each in _parted(arrivals, total) if (own := _credible(each, total)))
    return [sorted(own, key=lambda each: each.numbers) for own in found]


def numbers_of(arrivals: Sequence[Arrival[Owner]]) -> list[int]:
    return [number for each in arrivals for number in each.numbers]


def _parted(arrivals: Sequence[Arrival[Owner]], total: int) -> list[Sequence[Arrival[Owner]]]:
    if _are_distinct(arrivals):
        return [arrivals]
    turns = [arrivals[at : at + total] for at in range(0, len(arrivals), total)]
    if _are_turns(turns, total):
        return turns
    if len(arrivals) > MAX_COMPARED:
        return []
    firsts = {(each.numbers, each.words): each for each in reversed(arrivals)}.values()
    if len(firsts) < len(arrivals):
        return _parted([each for each in arrivals if each in firsts], total)
    if (longest := max(pauses := _pauses(arrivals))) < PAUSE_SECONDS:
        return []
    at = pauses.index(longest) + 1
    return [*_parted(arrivals[:at], total), *_parted(arrivals[at:], total)]


def _are_turns(turns: Sequence[Sequence[Arrival[Owner]]], total: int) -> bool:
    """Whether one message came after the other: in order, as by hand, or quickly, as by a phone."""
    if not all(map(_are_distinct, turns)):
        return False
    if all(numbers_of(turn) == list(range(1, len(turn) + 1)) for turn in turns):
        return True
    is_quick = all(pause < PAUSE_SECONDS for turn in turns for pause in _pauses(turn))
    return is_quick and len(turns[-1]) == total


def _credible(arrivals: Sequence[Arrival[Owner]], total: int) -> Sequence[Arrival[Owner]]:
    """Bare numbers need each other. A doubtful one needs two others, or to complete the set."""
    likely = [each for each in arrivals if each.certainty != Certainty.DOUBTFUL]
    if len(likely) > 1 or (likely and len(numbers_of(arrivals)) == total):
        return arrivals
    return [each for each in likely if each.certainty == Certainty.SET_OFF]


def _are_distinct(arrivals: Sequence[Arrival[Owner]]) -> bool:
    return len(numbers := numbers_of(arrivals)) == len(set(numbers))


def _pauses(arrivals: Sequence[Arrival[Owner]]) -> list[float]:
    return [
        0 if a.seconds is None or b.seconds is None else abs(b.seconds - a.seconds)
        for a, b in pairwise(arrivals)
    ]
