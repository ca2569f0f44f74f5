"""Gathered posts as the report sees them, with what its reader must know of them."""

import logging
import os
from collections import Counter
from typing import NamedTuple

from fac_bert.cases.posts import ReportedPost
from fac_bert.errors import listing
from fac_bert.event.answers import NAME_COLUMN, Model
from fac_bert.event.jobs.files import unit_of
from fac_bert.event.jobs.gathering import Gathered
from fac_bert.event.marks import numbered
from fac_bert.report.reading.answers import reported

logger = logging.getLogger(__name__)

Files = dict[str, list[ReportedPost]]  # By their names.


class Source(NamedTuple):
    name: str  # Without its folder.
    unit: str


def source_of(name: str) -> Source:
    return Source(os.path.basename(name), unit_of(name))


class Results(NamedTuple):
    posts: list[ReportedPost]
    labels: list[str]
    languages: list[str]  # That the models know, if the results or --model say.
    sources: list[Source]
    answers: set[str]  # The result columns that any post has.
    notes: list[str]  # What the page's reader must know. None names a file or quotes a post.


def results_of(gathered: Gathered) -> Results:
    posts, seen, answers = [], Counter[str](), set[str]()
    files: Files = {}
    numbers: dict[str, int] = {}
    names: dict[str | None, None] = {}
    for entry in gathered.entries():
        file = numbers.setdefault(entry.post.source, len(numbers))
        posts.append(post := reported(entry, file, numbered(entry.keys.split(), seen)))
        files.setdefault(post.source, []).append(post)
        names[entry.answer.get(NAME_COLUMN)] = None
        answers.update(entry.answer)
    models = [gathered.model] if gathered.model else list(map(Model.named, filter(None, names)))
    # A class that no post was given is still one that --urgent may name.
    labels = {label: None for post in posts for label in post.probabilities}
    labels |= {label: None for model in models for label in model.labels}
    labels |= {post.label: None for post in posts if post.label is not None}
    _tell_of_times(files)
    notes = [
        _note_of_unread(gathered),
        _note_of_highlights(files),
        _note_of_zones(files),
        _note_of_overlap(gathered.repeats),
    ]
    return Results(
        posts,
        list(labels),
        list({language: None for model in models for language in model.languages}),
        list(map(source_of, files)),
        answers,
        list(filter(None, notes)),
    )


def _tell_of_times(files: Files) -> None:
    if timeless := [
        name for name in files if not any(p.when or p.written_time for p in files[name])
    ]:
        logger.info(
            "%s: no times were found. Name their column with --time-column when a file is read.",
            listing(map(os.path.basename, timeless)),
        )
    for name, posts in files.items():
        if unread := [post for post in posts if post.written_time and not post.when]:
            logger.warning(
                "%s: %d time(s) can't be read (first: row %d, %s). Those posts are counted, but "
                "aren't in the timeline. --time-column names another column.",
                *(
                    name,
                    len(unread),
                    unread[0].row,
                    listing([unread[0].written_time]),
                ),
            )


def _note_of_unread(gathered: Gathered) -> str | None:
    if not gathered.left:
        return None
    note = (
        f"{gathered.left:,} of the event's {gathered.last:,} posts are still to be read, and may "
        "hold more calls. Make the report again later."
    )
    logger.warning(note)
    return note


def _note_of_overlap(count: int) -> str | None:
    if not count:
        return None
    note = f"{count:,} row(s) repeat a post that an earlier row has. Each post is counted once."
    logger.info(note)
    return note


def _note_of_highlights(files: Files) -> str | None:
    count = 0
    for name, posts in files.items():
        if lost := [post for post in posts if post.status == "ok" and not post.spans]:
            logger.warning(
                "%s: %d post(s) are shown without highlights, which don't fit their text (first: "
                "row %d). Was the text edited, or is it another column (--text-column)?",
                *(name, len(lost), lost[0].row),
            )
            count += len(lost)
    if not count:
        return None
    return (
        f"The highlights of {count:,} post(s) don't fit their text, "
        "so their labels may belong to another text."
    )


def _note_of_zones(files: Files) -> str | None:
    names: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for name, posts in files.items():
        for has_zone in {post.time.tzinfo is not None for post in posts if post.time}:
            names[has_zone][os.path.basename(name)] = None
    if not all(names.values()):
        return None
    logger.warning(
        "Times in %s state their zone and are shown in UTC, but times in %s state none and are "
        "shown as written, so they may be hours apart. Add the offset to those, as in +08:00.",
        *(listing(names[True]), listing(names[False])),
    )
    return (
        "Some times are in UTC and others state no time zone, so the order of posts "
        "and the timeline's peaks may be wrong by hours."
    )
