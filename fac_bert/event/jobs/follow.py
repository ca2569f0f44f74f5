"""Answering posts as they arrive. A batch is whatever came while the last one was classified."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fac_bert.errors import FacBertError, listing
from fac_bert.event.answers import NAME_COLUMN, Layout, Model
from fac_bert.event.file.database import is_event
from fac_bert.event.file.event import Entry, Event, open_event
from fac_bert.event.intake import Intake
from fac_bert.event.jobs.adding import use_model
from fac_bert.event.jobs.answering import Answerer, Show, answer_texts, answering
from fac_bert.event.jobs.earlier import EarlierResults, results_search
from fac_bert.event.jobs.filling import Filler, filling
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.arriving import arriving_lines
from fac_bert.formats.disk.feeds import Feed, open_feed
from fac_bert.formats.disk.locking import sole_writer
from fac_bert.formats.table import Row
from fac_bert.formats.writers import TEXT_EXTENSIONS, check_destination
from fac_bert.inference.engines import EngineChoice
from fac_bert.model.finders.known import GIVING_WAY
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.live import LiveReader
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import TOLD

logger = logging.getLogger(__name__)

BATCH_POSTS = 512  # Of a backlog. More would be no faster, and its first answers would be later.
OUR_ENDINGS = (NAME_COLUMN, *GIVING_WAY)
WARM_UP = "The first batch is slow, so it is no user's."


@dataclass
class Follower:
    """Runs until a pipe ends, or it is stopped. What `out` has is always kept."""

    source: str
    choice: EngineChoice
    options: ReadOptions
    prefix: str
    out: Path | Show
    update: bool

    def __post_init__(self) -> None:
        self._model, self._stack = Model.at(self.choice.model), ExitStack()
        self._kinds = self._model.columns(probabilities=self.choice.probabilities)
        self._taken = set[str]()  # See `EarlierResults.taken`.
        self._held = dict[str, str]()
        self._filler: Filler | None = None  # If `out` is an event.

    def run(self) -> None:
        path = None if self.source == "-" else Path(self.source)
        name, out = str(path or "standard input"), self.out
        is_to_event = isinstance(out, Path) and is_event(out)
        check = (lambda *_: None) if is_to_event else self._layout().check_free
        reader = LiveReader(name, self.options, check)
        with self._stack as stack:
            feed = stack.enter_context(open_feed(path, self._go_on))
            own_file = out if isinstance(out, Path) and is_to_event else None
            event = stack.enter_context(open_event(own_file, create=True))
            if is_to_event:
                answer = self._into_event(event)
            else:
                show = self._into_results(out, event) if isinstance(out, Path) else out
                answerer = stack.enter_context(answering(self.choice, self._model))
                answer = partial(self._show, _warmed_up(answerer), show)
            logger.info("Following %s. Ctrl+C stops.", name)
            new = 0
            try:
                for entries in self._new(feed, reader, event):
                    new += len(entries)  # First: a reader may stop the run on seeing them.
                    answer(entries)
                if self._filler:
                    self._filler.finish()
            finally:
                _tell(reader, new, self._filler.left if self._filler else 0)
        if reader.bad_lines and not reader.posts:
            raise FacBertError(f"no line of {name} could be read as a post. The warnings say why.")

    def _new(self, feed: Feed, reader: LiveReader, event: Event) -> Iterator[list[Entry]]:
        intake = Intake(event, name := os.path.basename(feed.name))
        is_kept = isinstance(self.out, Path)
        for lines in arriving_lines(feed, reader.encoding):
            if not lines:
                intake = Intake(event, name, is_new_file=True)
            elif not (posts := reader.read(lines)):
                continue
            elif is_kept or feed.can_restart:
                # Results don't show what stood beside a post in its file.
                intake.words_suffice = self.update or (feed.is_backlog and not event.path)
                yield list(filter(None, intake.add(posts, in_order=feed.can_restart)))
                self._amend(list(intake.newly_placed.values()))  # Their rows are written by now.
                intake.newly_placed.clear()
                intake.with_media.clear()
            else:  # The program at the other end may wait for an answer to all that it sends.
                yield [Entry(0, post, "", {}) for post in posts]

    def _into_event(self, event: Event) -> Callable[[list[Entry]], object]:
        """A backlog is stored as fast as it comes, and so is read in the order of the whole."""
        choice = use_model(event, self.choice, self._model)
        self._filler = filler = self._stack.enter_context(filling(event, choice, self._model))
        _warmed_up(filler.answerer)
        if self.options.date_order or self.options.time_column:
            event.note_habit(TOLD)
        filler.glance()
        return lambda _: filler.glance()

    def _go_on(self) -> bool:
        return bool(self._filler and self._filler.go_on())

    def _into_results(self, out: Path, event: Event) -> Show:
        if out.suffix.lower() not in TEXT_EXTENSIONS:
            raise FacBertError(
                f"--follow adds each row as it comes, which {out} can't take. End it in "
                f"{listing(TEXT_EXTENSIONS)}, or in .sqlite for an event."
            )
        check_destination(out, [self.source])
        self._stack.enter_context(sole_writer(out))
        growing = GrowingFile(out, results_search(self.prefix))
        if stream := growing.earlier:
            earlier = EarlierResults(stream, event, self.prefix, self.options)
            earlier.check_run(self._model, self._layout())
            self._taken, self._held = earlier.taken, earlier.held
            logger.info("Adding to the %s rows of %s.", f"{stream.count:,}", out)
        write = self._stack.enter_context(growing.appending())
        return lambda _, rows: write(rows)

    def _amend(self, posts: list[Post]) -> None:
        """Their rows are looked for anew, since people may have sorted the file during the run."""
        if not (posts and isinstance(self.out, Path)):
            return
        if stream := (growing := GrowingFile(self.out, results_search(self.prefix))).earlier:
            with open_event(None) as event:
                earlier = EarlierResults(stream, event, self.prefix, self.options)
                found = earlier.compare(posts).amendments
            answers = answer_texts(found.texts(), self.choice, self._model)
            earlier.answer_anew(found, answers, self._layout())
            growing.amend(found.cells)
            found.tell(self.out)

    def _show(self, answerer: Answerer, show: Show, entries: list[Entry]) -> None:
        for start in range(0, len(entries), BATCH_POSTS):
            posts = [entry.post for entry in entries[start : start + BATCH_POSTS]]
            self._show_batch(answerer, show, [p.fields for p in posts], [p.text for p in posts])

    def _show_batch(
        self, answerer: Answerer, show: Show, rows: list[Row], texts: list[str]
    ) -> None:
        self._taken.update(name for row in rows for name in row if name.endswith(OUR_ENDINGS))
        ((*_, answers),) = answerer(lambda: [(None, texts)])
        self._held = (layout := self._layout()).held
        show(texts, layout.rows(rows, answers))

    def _layout(self) -> Layout:
        return Layout(self._kinds, self._taken, self.prefix, self.out, self._held)


def _warmed_up(answerer: Answerer) -> Answerer:
    list(answerer(lambda: [(None, [WARM_UP])]))
    return answerer


def _tell(reader: LiveReader, new: int, left: int) -> None:
    known = reader.posts - new
    counts = {"answered": max(0, new - left), "still to be read": left, "known already": known}
    told = listing(f"{count:,} {kind}" for kind, count in counts.items() if count)
    bad = f" Skipped {reader.bad_lines:,} bad line(s)." * bool(reader.bad_lines)
    if told or bad:
        logger.info("Posts: %s.%s", told or "none", bad)
