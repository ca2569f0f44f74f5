"""What the last report of an event had, so that the next can tell what is new."""

import logging
import sqlite3
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from fac_bert.errors import cause
from fac_bert.event.file.database import transaction
from fac_bert.event.file.event import Event, spelled

logger = logging.getLogger(__name__)

SETTINGS = ("last report", "last whole report")


class Reported(NamedTuple):
    """It had all posts up to the last, but for what was still to be read."""

    last: int
    without_answer: Collection[int]  # These it didn't show.
    with_words: Collection[int]  # These had the words of their picture or recording.

    def lacked(self, number: int, *, has_words: bool) -> bool:
        """Whether there is more of that post now. `has_words` is of its picture or recording."""
        is_unseen = number > self.last or number in self.without_answer
        return is_unseen or (has_words and number not in self.with_words)


def last_report(event: Event, *, is_whole: bool) -> Reported:
    """A redacted one is not for a whole one's readers."""
    query = "SELECT ifnull(max(last_post), 0) FROM reports WHERE is_whole >= ?"
    (last,) = event.database.execute(query, [is_whole]).fetchone()
    return Reported(last, *map(frozenset, event.setting(SETTINGS[is_whole], [[], []])))


def note_report(event: Event, reported: Reported, *, is_whole: bool) -> None:
    last, *posts = reported
    try:
        with transaction(event.database):
            for name in SETTINGS[: 1 + is_whole]:
                event.set(name, list(map(sorted, posts)))
            now = spelled(datetime.now(UTC))
            event.database.execute("INSERT INTO reports VALUES (?, ?, ?)", [now, last, is_whole])
    except sqlite3.OperationalError as error:  # An event on a locked stick can still be read.
        logger.warning(
            "%s can't be written (%s), so --since last won't count this report.",
            *(event.path, cause(error)),
        )
