"""The calls that the desk has learned to doubt, kept up to date at a cost that it can bear."""

import time
from collections.abc import Sequence

from fac_bert.cases.learning import Demotion, Learner
from fac_bert.cases.posts import ReportedPost
from fac_bert.event.decisions import Decisions

SHIFTED_AT_ONCE = 20
CHECKED_CALLS = 10
FEW_POSTS = 5000  # Of so few, the doubts are renewed with every change.
REST = 30  # With more, each round is followed by so many times its length of rest.


class Doubts:
    def __init__(self, decisions: Decisions) -> None:
        self.demoted: dict[int, Demotion] = {}
        self.worth_checking: list[int] = []
        self._decisions, self._learner = decisions, Learner()
        self._learns = self._is_behind = False
        self._next_round, self._seen = 0.0, 0

    @property
    def is_due(self) -> bool:
        return self._is_behind and time.monotonic() >= self._next_round

    def update(self, posts: Sequence[ReportedPost], *, learns: bool, is_decided: bool) -> set[int]:
        """Returns the posts whose demotion has changed."""
        self._learner.see(posts)
        self._seen += len(posts)
        self._is_behind |= bool(posts) or is_decided
        if not self.is_due and learns == self._learns:
            return set()
        start, self._learns, self._is_behind = time.thread_time(), learns, False
        self._learner.learn(self._decisions.verdicts() if learns else {})
        earlier, now = self.demoted, self._learner.demoted()
        self.worth_checking = self._learner.worth_checking(CHECKED_CALLS) if learns else []
        took = time.thread_time() - start
        self._next_round = time.monotonic() + REST * took * (self._seen > FEW_POSTS)
        # Every verdict shifts every score a little. That can wait, unlike a call that has moved.
        shifted = [post for post in now.keys() & earlier.keys() if now[post] != earlier[post]]
        self.demoted = now | {post: earlier[post] for post in shifted[SHIFTED_AT_ONCE:]}
        return (earlier.keys() ^ now.keys()).union(shifted[:SHIFTED_AT_ONCE])
