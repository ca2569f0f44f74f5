"""A classified post, as cases and the report see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from fac_bert.model.processing import Span
from fac_bert.platforms.parsed import Post

CALL_URGENCY = 0.5  # Above it, a post is a call for help.
UNREAD_MEDIA = "unread_media"  # The status of an empty post whose file may have words.


@dataclass(slots=True, kw_only=True)
class ReportedPost(Post):
    number: int  # In its event, or among the files' posts.
    turn: int = 0  # In which its event read it.
    file: int  # Which of the report's sources it is from.
    keys: Sequence[str]  # By which a mark finds it again, in a later report.
    plain_key: str = ""  # The one that saved marks may have for it instead.
    status: str
    label: str | None = None
    confidence: float | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)  # If they were asked for.
    spans: Sequence[Span] = ()
    # Only a model that has these heads gives the rest of the answers.
    urgency: float | None = None
    needs: Sequence[str] = ()
    need_spans: Sequence[Span] = ()
    places: Sequence[str] = ()
    place_spans: Sequence[Span] = ()
    urgency_spans: Sequence[Span] = ()
    address_spans: Sequence[Span] = ()
    name_spans: Sequence[Span] = ()
    people: int | None = None
    vulnerable: Sequence[str] = ()
    animals: bool = False
    resolved: bool = False
    detail_spans: Mapping[str, Sequence[Span]] = field(default_factory=dict)  # Of the last four.
    doubted_by: str = ""  # What took it for no call after all: "person" or "learning".
    is_new: bool = False  # Since the time or the results of --since.
    is_repeat: bool = False  # It is new, but those results have its words.
    score: float | None = None  # What a report ranks it by.

    @property
    def is_call(self) -> bool:
        return self.urgency is not None and self.urgency > CALL_URGENCY


def by_time(post: ReportedPost) -> tuple[bool, datetime]:
    """A key that sorts the earliest first, and those with no time last."""
    if not (time := post.time):
        return True, datetime.min
    return False, datetime.combine(time, time.time())  # Without its zone, and quicker than replace.
