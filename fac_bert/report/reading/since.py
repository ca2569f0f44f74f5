"""`--since`: which posts are new since a time, the last report or earlier results.

Each way sets the posts' `is_new`, and returns what follows the word "since" on the page.
"""

import logging
from collections.abc import Container, Sequence
from datetime import time

from fac_bert.cases.posts import ReportedPost
from fac_bert.errors import FacBertError
from fac_bert.event.file.reports import Reported
from fac_bert.event.jobs.earlier import Comparison
from fac_bert.event.sameness import words_of
from fac_bert.platforms.times.parsing import DAY_FIRST, Time, read_time
from fac_bert.report.timeline import minute_of, spelled

logger = logging.getLogger(__name__)

LAST = "last"
ANY_YEAR = 2000


def since_last_report(posts: Sequence[ReportedPost], report: Reported) -> str:
    for post in posts:
        has_words = post.media is not None and post.media.has_words
        post.is_new = report.lacked(post.number, has_words=has_words)
    return "the last report" if report.last else "the event began"


def as_reported(posts: Sequence[ReportedPost], last: int) -> Reported:
    """What the next report needs to know of one that has these, of an event's `last` posts."""
    absent = set(range(1, last + 1)).difference(post.number for post in posts)
    return Reported(last, absent, [p.number for p in posts if p.media and p.media.has_words])


def since_results(posts: Sequence[ReportedPost], words: Container[int], found: Comparison) -> str:
    """A post is new too if its position or its file's words are, since only they may bring help."""
    changed = {*map(id, [*found.amendments.placed.values(), *found.amendments.reworded.values()])}
    for post, is_new in zip(posts, found.are_new, strict=True):
        # A pin or a picture has no words to repeat, and the same words elsewhere are another call.
        may_repeat = is_new and bool(post.text.strip()) and not post.position
        post.is_new = is_new or id(post) in changed
        post.is_repeat = may_repeat and words_of(post.text) in words
    return "the earlier results"


def start_of(text: str, order: str | None, year: int = ANY_YEAR) -> Time:
    """A time that lacks its year has `year`, but it must name its month."""
    has_month = sum(map(str.isalpha, text)) > len("am")
    if start := read_time(text, order) or (has_month and read_time(text, order, year)):
        return start
    if read_time(text, DAY_FIRST):
        raise FacBertError(
            f"--since doesn't show whether the day or the month is first in {text}. Write it as "
            'in "2031-03-14 18:00", or give --date-order.'
        )
    raise FacBertError(
        f"--since is {text!r}, which is neither a file nor a time with its date. "
        'Give earlier results, or a time like "2031-03-14 18:00".'
    )


def since_time(posts: Sequence[ReportedPost], text: str, order: str | None) -> str:
    """A post is new if it may be: one that has only a date is of any time on that day."""
    times = [post.time for post in posts if post.time]
    if not times:
        raise FacBertError(
            "--since is a time, but no post has one. "
            "Name their column with --time-column, or give --since the earlier results."
        )
    latest = sorted(each.replace(tzinfo=None) for each in times)[len(times) * 9 // 10]
    starts = [start_of(text, order, latest.year + step).at for step in (0, -1, 1)]
    start = min(starts, key=lambda at: abs(at.replace(tzinfo=None) - latest))
    has_zones = any(each.tzinfo for each in times)
    if start.tzinfo and not has_zones:
        raise FacBertError(
            f"--since is {text!r}, which has a time zone, but the posts' times have none. "
            "Give it as the posts' times are written, without a zone."
        )
    if timeless := len(posts) - len(times):
        logger.warning(
            "%d post(s) have no time. They count as new, so as not to be missed.", timeless
        )
    # A workbook gives a date as its midnight.
    with_clocks = {post.file for post in posts if post.time and post.time.time() != time()}
    for post in posts:
        when = post.when and (post.when if post.file in with_clocks else Time(post.when.at, "day"))
        post.is_new = not when or when.end.replace(tzinfo=None) >= start.replace(tzinfo=None)
    return spelled(minute_of(start)) + " UTC" * has_zones
