"""A classified post, as every part of the report sees it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from fac_bert.model.processing import Span

CALL_URGENCY = 0.5  # Above it, a post is a call for help.


class Position(NamedTuple):
    latitude: float
    longitude: float


class Post(NamedTuple):
    text: str
    status: str
    source: int  # Which of the files,
    row: int  # and where in it, as a spreadsheet or an editor counts.
    time: datetime | None = None
    id: str | None = None
    author: str | None = None
    link: str | None = None  # Always http or https.
    position: Position | None = None  # The row's own coordinates.
    label: str | None = None
    confidence: float | None = None
    probabilities: Mapping[str, float] = {}  # Empty without `classify --probabilities`.
    spans: Sequence[Span] = ()
    # Only a model that has these heads gives the next five.
    urgency: float | None = None
    needs: Sequence[str] = ()
    need_spans: Sequence[Span] = ()
    places: Sequence[str] = ()
    place_spans: Sequence[Span] = ()
    is_new: bool = False  # Since the time or the results of --since.

    @property
    def is_call(self) -> bool:
        return self.urgency is not None and self.urgency > CALL_URGENCY


def merged(spans: Sequence[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start < apart[-1][1]:
            start, last = apart.pop()
            end = max(end, last)
        apart.append((start, end))
    return apart
