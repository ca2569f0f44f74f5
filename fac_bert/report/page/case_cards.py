"""What the page shows of a case, above its posts."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from fac_bert.cases.case import Case
from fac_bert.cases.entities import spans_as_typed
from fac_bert.cases.facts import Fact
from fac_bert.cases.parts import parts_come
from fac_bert.model.processing import Span
from fac_bert.platforms.positions import Position

EVIDENCE = {
    "house": "the same house",
    "position": "the same position",
    "phone": "the same phone number",
    "sender": "one sender going on",
    "decision": "a person's decision",
}
DOUBTS = {
    "words": "the same words",
    "address": "a similar address",
    "position": "a position close by",
    "phone": "the same phone number",
    "sender": "the same sender",
    "house": "the same house on the map",
}
EXACTNESS = {
    "position": "An exact position",
    "house": "At the house, on the street map",
    "street": "The street only, not the house",
    "town": "The town only, not the house",
    "none": "Not on the map",
}
POSSIBLE = {  # By who doubts it.
    "": "The model takes it for no call, but it has the parts of one",
    "person": "A person said that it is no call",
    "learning": "Moved here by the team's other answers. The marked words count most against it",
}
MAX_FACTS = 12  # Of one kind. The posts have the rest.


# The page's `data.js` takes these two apart by position.
class ShownFact(NamedTuple):
    kind: str
    value: str
    wording: int  # Which of the card's it is in.
    spans: Sequence[Span]
    by: str


class CaseCard(NamedTuple):
    ids: Sequence[str]
    is_possible: int
    doubted_by: str
    reason: str  # For its place in the order.
    facts: list[ShownFact]
    evidence: str
    town: str
    position: Position | None
    precision: str
    spot: str  # What is at that position.
    people: int | None
    is_rescued: int


def case_card(case: Case, wordings: Mapping[str, int], now: datetime | None) -> CaseCard:
    """`wordings` has the index of each of its texts, and `now` is the time of the last post."""
    by_kind: dict[str, list[ShownFact]] = {}
    for fact in case.facts:
        by_kind.setdefault(fact.kind, []).append(_shown(fact, wordings))
    return CaseCard(
        case.ids,
        int(case.is_possible),
        case.doubted_by,
        " · ".join([_reason(case, now), *parts_come(case.messages)]),
        [fact for own in by_kind.values() for fact in own[:MAX_FACTS]],
        ", ".join(EVIDENCE[kind] for kind in case.evidence),
        case.town.name if case.town else "",
        case.spot.position,
        case.spot.precision,
        case.spot.name,
        case.people,
        int(case.reported_resolved),
    )


def _shown(fact: Fact, wordings: Mapping[str, int]) -> ShownFact:
    text = fact.post.text
    spans = spans_as_typed(text, fact.spans) if text in wordings else []
    return ShownFact(fact.kind, fact.value, wordings.get(text, 0), spans, fact.by)


def _reason(case: Case, now: datetime | None) -> str:
    if case.is_possible:
        return POSSIBLE[case.doubted_by]
    people, since = case.people, case.waiting_since
    parts = [
        "Life in danger" if case.is_in_danger else "No danger to life stated",
        ", ".join(case.vulnerable),
        f"{people:,} {'person' if people == 1 else 'people'}" if people else "",
        _waited(now - since) if since and now and not case.reported_resolved else "",
    ]
    return " · ".join(filter(None, parts))


def _waited(time: timedelta) -> str:
    minutes = max(0, time // timedelta(minutes=1))
    if minutes < 120:
        return f"waiting {minutes} min"
    return f"waiting {minutes // 60} h" if minutes < 72 * 60 else f"waiting {time.days:,} days"
