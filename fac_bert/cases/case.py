"""A case: a household or a building that needs help, made of one or more posts."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from fac_bert.cases.facts import Fact
from fac_bert.cases.locating import Spot
from fac_bert.cases.messages import Message
from fac_bert.cases.posts import ReportedPost, by_time
from fac_bert.model.finders.details import VULNERABLE
from fac_bert.model.finders.needs import NEEDS
from fac_bert.places.placer import Place

DANGER_URGENCY = 0.72  # A call with no life in danger rises to 0.7.
SURE_URGENCY = 0.65  # Below it, the model doubts that it is a call at all.
STATUSES = ("open", "taken", "done", "dismissed")


@dataclass(eq=False, kw_only=True)
class Case:
    copies: list[list[ReportedPost]]  # Its posts by what they say, the fullest plea first.
    pleas: dict[int, int]  # For each post that is one, the number of the post that it repeats.
    founders: Sequence[int]  # The posts that it, or a case that it took in, may be named after.
    is_possible: bool  # The model takes none of its posts for a call.
    facts: Sequence[Fact]
    evidence: Sequence[str]  # The kinds that joined its posts.
    town: Place | None
    places: Sequence[Place]
    spot: Spot
    is_outside: bool  # Of the event's area.
    reported_resolved: bool
    messages: Sequence[Message]
    corrected_needs: dict[int, list[str]] = field(default_factory=dict)  # For each post then in it.
    ids: Sequence[str] = ()  # Its own, and then those of the cases that it took in.
    status: str = STATUSES[0]
    holder: str | None = None  # Who has taken it.
    decisions: int = 0

    @cached_property
    def posts(self) -> list[ReportedPost]:
        return [post for own in self.copies for post in own]

    @cached_property
    def urgency(self) -> float:
        return max(post.urgency or 0.0 for post in self.posts)

    @cached_property
    def needs(self) -> list[str]:
        """Beside a call, a post that is none adds no need: an offer of water isn't one."""
        asking = (post for post in self.posts if post.is_call or self.is_possible)
        said = {post.number: post.needs for post in asking} | self.corrected_needs
        asked = {need for needs in said.values() for need in needs}
        return [need for need in NEEDS if need in asked]

    @property
    def is_in_danger(self) -> bool:
        return self.urgency > (SURE_URGENCY if "rescue" in self.needs else DANGER_URGENCY)

    @property
    def doubted_by(self) -> str:
        """See `ReportedPost.doubted_by`."""
        return max(post.doubted_by for post in self.posts) * self.is_possible

    @property
    def people(self) -> int | None:
        """Counts are never added up across posts, and of two the higher is the safer."""
        return max(map(int, self.values("people")), default=None)

    @property
    def vulnerable(self) -> list[str]:
        return [group for group in VULNERABLE if group in self.values("vulnerable")]

    @cached_property
    def timed(self) -> list[ReportedPost]:
        return sorted((post for post in self.posts if post.time), key=by_time)

    @cached_property
    def waiting_since(self) -> datetime | None:
        """From its first plea. Its house may have been mentioned earlier."""
        return next((by_time(post)[1] for post in self.timed if post.number in self.pleas), None)

    @property
    def version(self) -> int:
        numbers = sorted(post.number for post in self.posts)
        return zlib.crc32(f"{numbers} {self.decisions}".encode()) >> 1  # Within a signed integer.

    def values(self, kind: str) -> list[str]:
        return [fact.value for fact in self.facts if fact.kind == kind]

    def order(self) -> tuple[Any, ...]:
        """Sorts the most urgent open case first. How often it is shared plays no part."""
        return (
            self.is_possible,
            STATUSES.index(self.status),
            self.reported_resolved,
            not self.is_in_danger,
            not self.vulnerable,
            -(self.people or 1),
            # A possible call's score says more than its time.
            datetime.max if self.is_possible else self.waiting_since or datetime.max,
            -self.urgency,
            self.founders[0],
        )
