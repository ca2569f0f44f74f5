"""`--since`: which posts are new, after a time or against earlier results."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats.readers import INPUT_EXTENSIONS
from fac_bert.platforms.columns import details
from fac_bert.report.posts import Post
from fac_bert.report.reading.results import Reading, identity, read_tables, results_of
from fac_bert.report.reading.times import date_spelling, read_times
from fac_bert.report.timeline import minute_of, spelled

logger = logging.getLogger(__name__)


class Since(NamedTuple):
    name: str  # What follows the word "since" on the page.
    posts: list[Post]  # All of them, with `is_new` set.
    earlier_texts: frozenset[str] = frozenset()  # A new export may have dropped these.


def read_earlier(since: str | os.PathLike[str] | datetime, reading: Reading) -> str | list[Post]:
    """The time as it was written, or the posts of the earlier results."""
    name = since.isoformat() if isinstance(since, datetime) else os.fspath(since)
    if os.path.exists(name) or name.lower().endswith(INPUT_EXTENSIONS):
        return _earlier_posts(name, reading)
    return name


def compare(posts: Sequence[Post], earlier: str | list[Post], reading: Reading) -> Since:
    if isinstance(earlier, str):
        return _since_time(posts, earlier, reading)
    return _since_results(posts, earlier)


def _since_time(posts: Sequence[Post], text: str, reading: Reading) -> Since:
    order = reading.date_orders[0] if reading.date_orders else None
    (start,) = read_times([text], date_spelling([text]).order or order, "--since")
    if start is None:
        raise FacBertError(
            f"--since is {text!r}, which is neither a file nor a time with its date. "
            'Give earlier results, or a time like "2031-03-14 18:00".'
        )
    times = [post.time for post in posts if post.time]
    if not times:
        raise FacBertError(
            "--since is a time, but no post has one. "
            "Name their column with --time-column, or give --since the earlier results."
        )
    has_zones = any(time.tzinfo for time in times)
    if start.tzinfo and not has_zones:
        raise FacBertError(
            f"--since is {text!r}, which has a time zone, but the posts' times have none. "
            "Give it as the posts' times are written, without a zone."
        )
    if timeless := len(posts) - len(times):
        logger.warning(
            "%d post(s) have no time. They count as new, so as not to be missed.", timeless
        )
    clock = start.replace(tzinfo=None)
    marked = [p._replace(is_new=not p.time or p.time.replace(tzinfo=None) >= clock) for p in posts]
    return Since(spelled(minute_of(start)) + " UTC" * has_zones, marked)


def _earlier_posts(name: str, reading: Reading) -> list[Post]:
    if not os.path.exists(name):
        raise FacBertError(f"--since is {name}, which was not found. Give results, or a time.")
    tables = read_tables(name, reading)
    # The flags are about today's files, so they hold for this one only as far as they fit it.
    columns = [column for column in reading.time_columns if column in tables[0].columns]
    order = date_spelling(details(tables[0], "time", next(iter(columns), None))).order
    orders = [order] if order else reading.date_orders[:1]
    return results_of(tables, replace(reading, time_columns=columns, date_orders=orders)).posts


def _since_results(posts: Sequence[Post], earlier: Sequence[Post]) -> Since:
    # Posts are told apart only by what both sides have.
    lacking: dict[str, Any] = {
        field: None
        for field in ("id", "time", "author")
        if not all(any(getattr(post, field) for post in side) for side in (posts, earlier))
    }
    left = Counter(identity(post._replace(**lacking)) for post in earlier)
    marked = []
    for post in posts:
        key = identity(post._replace(**lacking))
        marked.append(post._replace(is_new=left[key] <= 0))
        left[key] -= 1
    return Since("the earlier results", marked, frozenset(post.text for post in earlier))
