"""The lists that a report's lines are read in."""

import random
from collections import defaultdict
from collections.abc import Sequence

from fac_bert.report.lines import Line

READ_FIRST_LINES = 100  # About a quarter of an hour's reading. Cases come on top of it.
MIN_URGENCY = 0.05  # So that a small or quiet file doesn't fill "Read first" with chatter.
UNSURE_LINES = 50  # A threshold alone would call half of a real stream unsure.
MAX_UNSURE_CONFIDENCE = 0.7
SHARED_WORDS = 10  # Two cases that say the same in so many were copied from one another.
SAMPLED_LINES = 5  # Of each class.


def queues_of(
    lines: Sequence[Line], labels: Sequence[str], *, has_calls: bool, has_since: bool
) -> dict[str, list[int]]:
    """Each queue's indices among the ranked lines."""
    classes = defaultdict(list)
    for index, line in enumerate(lines):
        classes[line.lead.label].append(index)
    doubts = sorted(
        (line.lead.confidence, index)
        for index, line in enumerate(lines)
        if line.lead.confidence is not None and not line.language
    )
    generator = random.Random(0)
    queues = {"first": _read_first(lines, has_since)}
    if has_calls:
        queues["calls"] = [index for index, line in enumerate(lines) if line.is_call]
        queues["possible"] = _possible(lines)
    if has_since:
        queues["new"] = [index for index, line in enumerate(lines) if line.is_new]
    return queues | {
        "unsure": [index for sure, index in doubts[:UNSURE_LINES] if sure < MAX_UNSURE_CONFIDENCE],
        "outside": [index for index, line in enumerate(lines) if line.is_outside],
        "foreign": [index for index, line in enumerate(lines) if line.language],
        "unread": _unread(lines),
        "sample": [
            index
            for label in labels
            for index in generator.sample(classes[label], min(SAMPLED_LINES, len(classes[label])))
        ],
    }


def _unread(lines: Sequence[Line]) -> list[int]:
    """Those with words, or with a file that may have some, come before bare links."""
    found = [
        index
        for index, line in enumerate(lines)
        if line.lead.label is None or any(p.media and not p.media.is_read for p in line.posts)
    ]
    return sorted(found, key=lambda index: lines[index].lead.status == "empty")


def _possible(lines: Sequence[Line]) -> list[int]:
    orders = {
        n: line.case.order() for n, line in enumerate(lines) if line.case and not line.is_call
    }
    return sorted(orders, key=orders.__getitem__)


def _read_first(lines: Sequence[Line], has_since: bool) -> list[int]:
    among = [
        n for n, line in enumerate(lines) if not has_since or line.is_new or line.is_asked_again
    ]
    # Whoever copied a plea is a case of their own, to which the first one points.
    once: dict[str | int, int] = {}
    for index in among:
        once.setdefault(_copied_words(lines[index]) or index, index)
    return [
        index
        for rank, index in enumerate(once.values())
        if lines[index].is_call
        or (rank < READ_FIRST_LINES and (lines[index].urgency or 0) >= MIN_URGENCY)
    ]


def _copied_words(line: Line) -> str | None:
    """Not of a sender with a number or a position of their own, who may have used a template."""
    case, lead = line.case, line.lead
    if not case or len(case.copies) > 1 or lead.position or lead.contact:
        return None
    is_copy = len(lead.text.split()) >= SHARED_WORDS and all(
        fact.spans for fact in case.facts if fact.kind == "phone"
    )
    # Once redacted, two households' pleas may look the same.
    return f"{line.checksum} {lead.text}" if is_copy else None
