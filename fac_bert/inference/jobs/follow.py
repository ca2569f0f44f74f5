"""Answering posts as they arrive. A batch is whatever came while the last one was classified."""

import logging
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import compress
from pathlib import Path

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.appending import Appender
from fac_bert.formats.arriving import arriving_lines
from fac_bert.formats.disk.feeds import Feed, open_feed
from fac_bert.formats.search import chosen_column
from fac_bert.formats.writers import TEXT_EXTENSIONS, check_destination
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.jobs.earlier import EarlierResults, has_rows, read_back
from fac_bert.inference.jobs.journal import sole_writer
from fac_bert.inference.jobs.known import KnownPosts, marks_of
from fac_bert.inference.jobs.rows import (
    Posts,
    Show,
    added_columns,
    check_free,
    labelled,
    with_results,
)
from fac_bert.inference.results import as_written
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from fac_bert.platforms.live import LiveReader, Post

logger = logging.getLogger(__name__)

BATCH_POSTS = 512  # Of a backlog. More would be no faster, and its first answers would be later.
RECENT_POSTS = 200_000  # Remembered, in 8 MB, for a file that is written again from its start.
WARM_UP = "The first batch is slow, so it is no user's."


def follow_posts(
    source: str,
    choice: EngineChoice,
    options: ReadOptions,
    prefix: str,
    out: Path | Show,
    *,
    update: bool,
) -> None:
    """Until a pipe ends, or the run is stopped. Earlier results in `out` are always kept."""
    added = as_written(added_columns(choice, prefix), out)
    name = "standard input" if source == "-" else source
    reader = LiveReader(name, options, partial(check_free, added=added))
    with ExitStack() as stack:
        earlier = None
        if isinstance(out, Path):
            _check_output(out, source)
            stack.enter_context(sole_writer(out))
            appender = stack.enter_context(Appender(out, partial(read_back, out, prefix)))
        feed = stack.enter_context(open_feed(None if source == "-" else Path(source)))
        if isinstance(out, Path) and has_rows(out):
            chosen = chosen_column(options.text_column)
            earlier = EarlierResults(out, prefix, [chosen] if chosen else [])
        engine = stack.enter_context(choice.open(reads_ahead=False))
        list(engine([[WARM_UP]]))
        if earlier:
            earlier.check_run(choice.model, engine, added)
            logger.info("Adding to the %s rows of %s.", f"{earlier.stream.count:,}", out)
        logger.info("Following %s. Ctrl+C stops.", name)
        sieve = _Sieve(feed, earlier.known if earlier else None, update=update)
        answered = 0
        try:
            for posts, results in labelled(engine, _batches(feed, reader, sieve)):
                rows = with_results(*posts, results, added)
                answered += len(rows)  # First, since a reader may stop the run on seeing them.
                if isinstance(out, Path):
                    appender.write(rows)
                else:
                    out(posts[1], rows)
        finally:
            counts = {"answered": answered, "known already": sieve.skipped}
            told = listing(f"{count:,} {kind}" for kind, count in counts.items() if count)
            bad = f" Skipped {reader.bad_lines:,} bad line(s)." * bool(reader.bad_lines)
            if told or bad:
                logger.info("Posts: %s.%s", told or "none", bad)
    if reader.bad_lines and not reader.posts:
        raise FacBertError(f"no line of {name} could be read as a post. The warnings say why.")


def _check_output(out: Path, source: str) -> None:
    if out.suffix.lower() not in TEXT_EXTENSIONS:
        raise FacBertError(
            f"--follow adds each row as it comes, which {out} can't take. End it in "
            f"{listing(TEXT_EXTENSIONS)}."
        )
    check_destination(out, [source])


def _batches(feed: Feed, reader: LiveReader, sieve: "_Sieve") -> Iterator[Posts]:
    for lines in arriving_lines(feed, reader.encoding):
        if not lines:
            sieve.start_again()
        posts = sieve.unanswered(reader.read(lines)) if lines else []
        for start in range(0, len(posts), BATCH_POSTS):
            batch = posts[start : start + BATCH_POSTS]
            yield [row for row, _ in batch], [text for _, text in batch]


class _Sieve:
    """Holds back posts that an earlier run answered, or this one before its file was rewritten."""

    def __init__(self, feed: Feed, known: KnownPosts | None, *, update: bool) -> None:
        self._feed, self._known, self._update = feed, known, update
        self._recent = deque[int](maxlen=RECENT_POSTS * feed.can_restart)
        self._expected_again = Counter[int]()
        self.skipped = 0

    def start_again(self) -> None:
        self._expected_again = Counter(self._recent)
        if self._known:
            self._known.start_source()

    def unanswered(self, posts: list[Post]) -> list[Post]:
        if not (self._known or self._feed.can_restart):
            return posts
        table = table_from_rows(self._feed.name, [row for row, _ in posts])
        marks = marks_of(table, [text for _, text in posts])
        are_new = self._known.are_new(marks, remember=False) if self._known else [True] * len(marks)
        for index, identity in enumerate(post.identity for post in marks):
            if identity is None:  # Bare words that arrive now may be a second person's plea.
                are_new[index] |= not (self._update or self._feed.is_backlog)
            elif are_new[index] and self._expected_again[identity]:
                self._expected_again[identity] -= 1
                are_new[index] = False
            elif are_new[index]:
                self._recent.append(identity)
        self.skipped += are_new.count(False)
        return list(compress(posts, are_new))
