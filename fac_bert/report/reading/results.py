"""What `classify` wrote, read back from one or more files of any format."""

import logging
import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from fac_bert.corpora.sources import Sources, open_streams
from fac_bert.errors import listing
from fac_bert.formats.search import Chosen
from fac_bert.formats.table import Table
from fac_bert.platforms.columns import ReadOptions, details
from fac_bert.report.posts import Post
from fac_bert.report.reading.clocks import times_of
from fac_bert.report.reading.columns import ResultColumns
from fac_bert.report.reading.positions import read_positions

logger = logging.getLogger(__name__)

MIN_UNIQUE_ID_CHARACTERS = 7  # A shorter id may be a row's number, which any other file has too.
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\\x00-\x1f][^\s\x00-\x1f]*", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The flags that say how to read results."""

    text_column: Chosen = None
    encoding: str | None = None
    prefix: str | None = None
    time_columns: Sequence[str] = ()
    date_orders: Sequence[str] = ()


class Source(NamedTuple):
    name: str  # Without its folder.
    unit: str  # What a post's `row` counts: "row" or "file line".


class Results(NamedTuple):
    posts: list[Post]
    labels: list[str]
    sources: list[Source]
    answers: set[str]  # The result columns that any file has.
    notes: list[str]  # What the page's reader must know. None names a file or quotes a post.


def read_tables(sources: Sources, reading: Reading) -> list[Table]:
    options = ReadOptions(text_column=reading.text_column, encoding=reading.encoding)
    return [stream.whole() for stream in open_streams(sources, options, usual_split="test")]


def results_of(tables: Sequence[Table], reading: Reading) -> Results:
    columns = [ResultColumns(table, reading.prefix) for table in tables]
    times = times_of(tables, reading.time_columns, reading.date_orders)
    files = [
        _posts(source, own, reading.text_column, times[source])
        for source, own in enumerate(columns)
    ]
    posts = _once_each(files)
    labels = [label for own in columns for label in own.labels]
    labels += [post.label for post in posts if post.label is not None]
    notes = [
        _note_of_highlights(tables, files),
        _note_of_zones(tables, files),
        _note_of_overlap(sum(map(len, files)) - len(posts)),
    ]
    return Results(
        posts,
        list(dict.fromkeys(labels)),
        [Source(os.path.basename(table.name), _unit(table)) for table in tables],
        {name for own in columns for name in own.added},
        list(filter(None, notes)),
    )


def identity(post: Post) -> tuple[Hashable, ...]:
    """What tells the same post in two files. Two people may well write the same words."""
    if post.id and len(post.id) >= MIN_UNIQUE_ID_CHARACTERS:
        return post.id, post.text
    return post.text, post.time, post.author


def _posts(
    source: int, columns: ResultColumns, text_column: Chosen, times: Sequence[datetime | None]
) -> list[Post]:
    table = columns.table
    texts, rows, positions = columns.texts(text_column), _rows(table), read_positions(table)
    ids, authors, links = (list(map(_text, details(table, r))) for r in ("id", "author", "link"))
    return [
        Post(
            text,
            source=source,
            row=rows[n],
            time=times[n],
            id=ids[n],
            author=authors[n],
            link=links[n] if _WEB_ADDRESS.fullmatch(links[n] or "") else None,
            position=positions[n],
            **columns.answers(n, text),
        )
        for n, text in enumerate(texts)
    ]


def _text(cell: Any) -> str | None:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return None if cell is None else str(cell).strip() or None


def _kind(table: Table) -> str:
    return os.path.splitext(table.name.lower().removesuffix(".gz"))[1]


def _unit(table: Table) -> str:
    return "file line" if _kind(table) in (".jsonl", ".ndjson") else "row"


def _rows(table: Table) -> Sequence[int]:
    """Where a reader who opens the file finds each post."""
    if _kind(table) in (".csv", ".tsv"):
        # A cell with a line break is still one row of the sheet.
        return range(table.lines[0], table.lines[0] + len(table.rows))
    return table.lines or range(1, len(table.rows) + 1)


def _once_each(files: Sequence[list[Post]]) -> list[Post]:
    """Exports overlap. A post with neither an id nor a time can't be known again, so it stays."""
    kept: list[Post] = []
    earlier: Counter[Hashable] = Counter()
    for posts in files:
        own: Counter[Hashable] = Counter()
        for post in posts:
            key = post.id, identity(post)
            # With no id, two like rows of one file may be two messages of the same minute.
            own[key] = 1 if post.id else own[key] + 1
            if own[key] > earlier[key] or not (post.id or post.time):
                earlier[key] = own[key]
                kept.append(post)
    return kept


def _note_of_overlap(count: int) -> str | None:
    if not count:
        return None
    note = f"{count:,} row(s) repeat a post that an earlier row has. Each post is counted once."
    logger.info(note)
    return note


def _note_of_highlights(tables: Sequence[Table], files: Sequence[list[Post]]) -> str | None:
    count = 0
    for table, posts in zip(tables, files, strict=True):
        if lost := [n for n, post in enumerate(posts) if post.status == "ok" and not post.spans]:
            logger.warning(
                "%s: %d post(s) are shown without highlights, which don't fit their text (first: "
                "%s). Was the text edited, or is it another column (--text-column)?",
                *(table.name, len(lost), table.place(lost[0])),
            )
            count += len(lost)
    if not count:
        return None
    return (
        f"The highlights of {count:,} post(s) don't fit their text, "
        "so their labels may belong to another text."
    )


def _note_of_zones(tables: Sequence[Table], files: Sequence[list[Post]]) -> str | None:
    names: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for table, posts in zip(tables, files, strict=True):
        for has_zone in {post.time.tzinfo is not None for post in posts if post.time}:
            names[has_zone][os.path.basename(table.name)] = None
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
