"""Each reported figure with its history. Figures are claims, so nothing here adds them up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fac_bert.cases.posts import ReportedPost, by_time
from fac_bert.report.lines import Line
from fac_bert.report.timeline import HOUR, minute_of
from fac_bert.report.tolls.figures import Figure, figures_in

KINDS = ("dead", "injured", "missing")
# A figure has begun to spread once so many of its posts come within an hour. An earlier post that
# no one repeated is often about another event, so it mustn't decide the figures' order.
SPREADING_SHARE, MAX_SPREADING_POSTS = 0.05, 5
MIN_SUCCESSOR_SHARE = 0.05  # Of a figure's posts, that a higher one needs to make it old.
ROUNDING = 0.05
MAX_SUCCESSORS = 50  # The most repeated, which keeps the time linear.


class Overtaken(NamedTuple):
    by: int  # The higher figure,
    posts_since: int  # and how often the old one was posted after that had begun to spread.


@dataclass
class Claim:
    figure: Figure
    lines: list[int]  # Indices of those that give it.
    posts: list[ReportedPost]  # Earliest first.
    spreader: ReportedPost  # With which it began to spread. Mostly the first.
    is_new: bool
    overtaken: Overtaken | None = None

    @property
    def minutes(self) -> list[int]:
        return [minute_of(post.time) for post in self.posts if post.time]


def claims_of(lines: Sequence[Line]) -> list[Claim]:
    """By kind, and then in the order in which they spread."""
    holders = defaultdict(list)
    for index, line in enumerate(lines):
        for copies in line.copies:
            for figure in figures_in(copies[0].text):
                holders[figure].append((index, copies))
    claims = []
    for figure, own in holders.items():
        posts = sorted((post for _, copies in own for post in copies), key=by_time)
        is_new = all(post.is_new and not post.is_repeat for post in posts)
        indices = list(dict.fromkeys(index for index, _ in own))
        claims.append(Claim(figure, indices, posts, _spreader(posts), is_new))
    claims.sort(key=lambda c: (KINDS.index(c.figure.kind), by_time(c.spreader), c.figure.people))
    for kind in KINDS:
        _find_old([claim for claim in claims if claim.figure.kind == kind and claim.spreader.time])
    return claims


def leading(claims: Sequence[Claim]) -> list[Claim]:
    """Of each kind, the most repeated figure that isn't old, and of equals the latest."""
    current = [claim for claim in claims if not claim.overtaken]
    best = {c.figure.kind: c for c in sorted(current, key=lambda claim: len(claim.posts))}
    return [best[kind] for kind in KINDS if kind in best]


def _spreader(posts: Sequence[ReportedPost]) -> ReportedPost:
    minutes = [minute_of(post.time) for post in posts if post.time]
    ahead = min(int(SPREADING_SHARE * len(minutes)), MAX_SPREADING_POSTS)
    pairs = enumerate(zip(minutes, minutes[ahead:], strict=False))
    return posts[next((at for at, (start, end) in pairs if end - start <= HOUR), 0)]


def _find_old(claims: Sequence[Claim]) -> None:
    successors = sorted(claims, key=lambda claim: -len(claim.posts))[:MAX_SUCCESSORS]
    for claim in claims:
        later = [
            other
            for other in successors
            if _is_higher(other.figure.people, claim.figure.people)
            and by_time(other.spreader) > by_time(claim.spreader)
            and len(other.posts) >= MIN_SUCCESSOR_SHARE * len(claim.posts)
        ]
        if later:
            first = min(later, key=lambda other: by_time(other.spreader))
            since = sum(by_time(p) > by_time(first.spreader) for p in claim.posts if p.time)
            claim.overtaken = Overtaken(first.figure.people, since)


def _is_higher(later: int, earlier: int) -> bool:
    """After 588, "nearly 600" is the same figure."""
    return later > earlier * (1 + ROUNDING * (later % 10 == 0))
