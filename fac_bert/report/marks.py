"""Which posts of a report a mark is on."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.status import holding_marks
from fac_bert.event.file.event import Decision, Event
from fac_bert.event.marks import all_keys, digest, numbered, read_marks, seed_of
from fac_bert.formats.media.kinds import kind_of
from fac_bert.report.lines import Line
from fac_bert.report.sharing.redaction import redact
from fac_bert.report.timeline import minute_of

logger = logging.getLogger(__name__)


def complete_keys(lines: Sequence[Line], *, is_redacted: bool, is_event: bool) -> None:
    """Gives each post its plain key, which is made of nothing but the post.

    A redacted page's keys are made of what it shows, or a guess at a phone number could be
    checked against them. They also differ from a full page's, whose notes aren't for its readers.
    """
    seed = _redacted_seed if is_redacted else seed_of
    seeds = [list(map(seed, line.posts)) for line in lines]
    sharers = defaultdict(list)
    for index in sorted(range(len(lines)), key=lambda index: lines[index].checksum):
        for each in set(seeds[index]):
            sharers[each].append(index)
    # Two pleas may differ only in what was redacted, and one's mark mustn't land on the other.
    ranks = {
        (each, index): f"{rank} of {len(own)}"
        for each, own in sharers.items()
        if len(own) > 1
        for rank, index in enumerate(own)
    }
    for index, line in enumerate(lines):
        keys = (digest(each + ranks.get((each, index), "")) for each in seeds[index])
        for post, key in zip(line.posts, numbered(keys, Counter()), strict=True):
            post.plain_key = key
            if is_redacted:
                post.keys = [_redacted_key(post, key, is_event=is_event)]


def take_marks(event: Event | None, paths: Sequence[Path], posts: Sequence[ReportedPost]) -> None:
    """Adds those of the files to the event."""
    if not (event and paths):
        return
    numbers = numbers_by_key(posts) | all_keys(event)
    for path, marks in [(path, read_marks(path, numbers, event.decisions())) for path in paths]:
        added = event.decide(mark for mark in marks if mark.posts)
        logger.info("Added %d mark(s) of %s to %s.", added, path, event.path)
        if others := sum(not mark.posts for mark in marks):
            logger.warning("%d mark(s) of %s are on no post of this event.", others, path)


def numbers_by_key(posts: Iterable[ReportedPost]) -> dict[str, int]:
    return {key: post.number for post in posts for key in (post.plain_key, *post.keys)}


def anonymous_marks(marks: Sequence[Decision]) -> list[Decision]:
    """For a shared page: the one that holds on each post, with no name and no note."""
    posts = defaultdict(list)
    for post, at in holding_marks(marks).items():
        posts[at].append(post)
    return [
        marks[at]._replace(value={"state": marks[at].value["state"], "note": ""}, posts=own, by="")
        for at, own in sorted(posts.items())
    ]


def _redacted_seed(post: ReportedPost) -> str:
    return f"redacted\0{post.text}\0{post.time and minute_of(post.time)}"


def _redacted_key(post: ReportedPost, plain_key: str, *, is_event: bool) -> str:
    """With no time of day, its place is all that tells a post from a stranger's."""
    if is_event:
        return digest(f"{_redacted_seed(post)} {post.number}")
    if post.when and post.when.precision != "day":
        return plain_key
    return digest(f"{plain_key} {_shown_name(post.source)} {post.row}")


@lru_cache(16)
def _shown_name(source: str) -> str:
    return kind_of(source) or redact(os.path.basename(source))[0]
