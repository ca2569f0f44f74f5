"""An open event, and the threads that keep its board up to date."""

import gc
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from fac_bert.app.board.board import Board
from fac_bert.app.board.overview import overview_of
from fac_bert.app.board.pacing import Paced
from fac_bert.app.board.placing import surveyed
from fac_bert.app.board.screen import FEW_LINES, Screen
from fac_bert.app.folders import private_folder
from fac_bert.app.keeper import Keeper, Stored, keeping
from fac_bert.app.page.render import desk_page
from fac_bert.app.reader import Reader
from fac_bert.app.transcribing import Transcribing
from fac_bert.cases.corrections import meanings_in
from fac_bert.errors import FacBertError, cause
from fac_bert.event.answers import Model
from fac_bert.event.file.event import Decision, Entry, Event
from fac_bert.event.file.readers import desk_lock
from fac_bert.event.jobs.adding import use_model
from fac_bert.event.jobs.transcribing import ENGINES
from fac_bert.inference.engines import EngineChoice
from fac_bert.platforms.parsed import Post
from fac_bert.report.settings import Settings
from fac_bert.store.locating import BUILTIN, ModelSource

logger = logging.getLogger(__name__)

IDLE_SECONDS = 0.2  # Between two looks for what another command has added.
GATHERING_SECONDS = 0.1  # For more posts to come, since each batch costs something of its own.
FEW_UNREAD = 50  # They are read in a moment, and aren't worth telling of.
LOCK_SECONDS = 1  # A report takes the lock for a moment, to see whether there is a desk.
NICENESS, MEDIA_NICENESS = 5, 15  # People go before the model, and it before pictures and speech.
RETRY_SECONDS = 5
CHANGES_AT_ONCE = 400  # Of a file's posts, so that a decision doesn't wait for them all.
OVERVIEW_REST, SURVEY_REST = 4, 10  # Times as long as each took, before it is made again.
LEAST_REST_SECONDS = 0.3
SURVEYED_SHARE = 0.2  # Of a large event's lines. Fewer new ones hardly change where its towns are.


@contextmanager
def open_desk(path: Path, settings: Settings, source: ModelSource | None) -> Iterator["Desk"]:
    """With no `source`, the event keeps its model."""
    model = None if source is None else Model.at(source)
    with ExitStack() as stack:
        keeper = stack.enter_context(keeping(path))
        private_folder(path)
        try:
            stack.enter_context(FileLock(desk_lock(path), LOCK_SECONDS))
        except Timeout:
            raise FacBertError(f"{path} has a desk already. Open that one's link.") from None
        if model is None:
            earlier = keeper.do(lambda event: event.model)
            model = Model.at(earlier.source if earlier else BUILTIN)
        reader = stack.enter_context(closing(Reader(keeper, model)))
        keeper.do(lambda event: use_model(event, EngineChoice(model.source), model))
        yield stack.enter_context(closing(Desk(path, keeper, reader, settings, model)))


def _give_way(niceness: int) -> None:
    if sys.platform == "linux":  # There each thread has a priority.
        os.setpriority(os.PRIO_PROCESS, 0, max(os.getpriority(os.PRIO_PROCESS, 0), niceness))


class Desk:
    def __init__(
        self, path: Path, keeper: Keeper, reader: Reader, settings: Settings, model: Model
    ) -> None:
        self.path, self.keeper, self._reader, self.screen = path, keeper, reader, Screen()
        self.board = Board(settings, model, self.screen)
        self.page = desk_page(overview_of(self.board), "")
        self.is_ready, self.is_closed = threading.Event(), threading.Event()
        self._has_posts, self._has_answers = threading.Event(), threading.Event()
        self._updated = threading.Condition()
        self._last_change = self._last_decision = self._drawn = 0
        self._next_survey = 0.0
        self._troubles: dict[object, str] = {}
        self.screen.tell(isReady=False, overview="", trouble="", unread=0, check=[])
        self._threads = [
            threading.Thread(target=self._repeat, args=own, daemon=True)
            for own in (
                (self._read, self._has_posts),
                (self._follow, self._has_answers),
                (self._draw, self.is_closed),
                *((self._transcribing(kind), self.is_closed) for kind in ENGINES),
            )
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self.is_closed.set()
        for thread in self._threads:  # A recording that is cut off is heard at the next start.
            thread.join(RETRY_SECONDS)

    def add(self, posts: Sequence[Post]) -> Future[Stored]:
        def hurry(stored: Future[Stored]) -> None:
            if not stored.exception():
                self.hurry([(new.number, new.post.text) for new in stored.result() if new])

        stored: Future[Stored] = Future()
        stored.add_done_callback(hurry)
        self.keeper.store(posts, stored)
        return stored

    def hurry(self, posts: Sequence[tuple[int, str]]) -> None:
        """Stored posts that are to be read next, by their numbers and texts."""
        self._reader.hurry(posts)
        self._has_posts.set()

    def record(self, decisions: Sequence[Decision] = ()) -> int:
        """Stores and shows them, with any of another command. Returns how many were new."""

        def store(event: Event) -> tuple[int, list[Decision]]:
            return event.decide(decisions) if decisions else 0, event.decisions(self._last_decision)

        with self.board.lock:
            added, new = self.keeper.do(store)
            if new:
                self._last_decision = new[-1].number
                self.board.note(new)
                self._has_answers.set()
        return added

    def catch_up(self, seconds: float) -> None:
        """Waits until the board has all that was stored before, but no longer than that."""
        with self._updated:
            for _ in range(2):  # One update may have begun already.
                self._has_answers.set()
                self._updated.wait(seconds / 2)

    def _repeat(self, work: Callable[[], bool], wake: threading.Event) -> None:
        """`work` says whether there is more. If it fails, the screens are told."""
        while not self.is_closed.is_set():
            try:
                has_more, trouble = work(), ""
            except Exception as error:
                if self.is_closed.is_set():
                    return
                has_more, trouble = False, cause(error)
                is_foreseen = isinstance(error, FacBertError)
                logger.warning("The desk can't go on: %s.", trouble, exc_info=not is_foreseen)
            self._troubles[work] = trouble
            self.screen.tell(trouble=max(self._troubles.values()))
            if trouble:
                self.is_closed.wait(RETRY_SECONDS)
            elif not has_more and wake.wait(IDLE_SECONDS) and wake is not self.is_closed:
                wake.clear()

    def _read(self) -> bool:
        _give_way(NICENESS)
        if has_read := self._reader.read_some():
            self._has_answers.set()
        unread = self._reader.unread
        self.screen.tell(unread=unread if unread > FEW_UNREAD else 0)
        if has_read and not unread:
            self.is_closed.wait(GATHERING_SECONDS)
        return has_read

    def _transcribing(self, kind: str) -> Callable[[], bool]:
        own = Transcribing(kind, self.keeper, self.hurry)

        def work() -> bool:
            _give_way(MEDIA_NICENESS)
            return own.read_next()

        return work

    def _follow(self) -> bool:
        def look(event: Event) -> tuple[Model | None, bool, bool, tuple[int, list[Entry]]]:
            changed = event.changed(self._last_change, CHANGES_AT_ONCE)
            return event.model, event.learns, event.last_decision > self._last_decision, changed

        model, learns, has_decisions, (last, entries) = self.keeper.do(look)
        if has_decisions:
            self.record()
        if model and model != self.board.model:
            self.board.use(model)
        if not self.is_ready.is_set():
            self._load(learns=learns)
            return True
        if entries or self.board.has_work or learns != self.screen.state["learns"]:
            try:
                self.board.update(entries, learns=learns)
            except Exception:  # A second try would find nothing new, and seem to have mended it.
                self._troubles["update"] = "some posts may not be shown until it is started again"
                raise
        self._last_change = last
        with self._updated:
            self._updated.notify_all()
        return len(entries) == CHANGES_AT_ONCE or self.board.has_work

    def _load(self, *, learns: bool) -> None:
        """A block at a time, between which the gateways' posts are stored."""
        self._last_change, last = self.keeper.do(lambda event: (event.last_change, event.count))
        blocks = self.keeper.do(lambda event: event.entries(last))

        def entries() -> Iterator[Entry]:
            while block := self.keeper.do(lambda _: next(blocks, None)):
                yield from block

        self.board.update(entries(), learns=learns)
        self._redraw(list)
        gc.freeze()  # A full collection of these would halt the desk for seconds.
        self.is_ready.set()
        self.screen.tell(isReady=True)

    def _draw(self) -> bool:
        if not self.is_ready.is_set():
            return False
        board, start, last = self.board, time.monotonic(), self.screen.last_of_lines
        if last != self._drawn:
            self._redraw(Paced)
            self.is_closed.wait(max(LEAST_REST_SECONDS, OVERVIEW_REST * (time.monotonic() - start)))
        is_due = board.unsurveyed > max(0, SURVEYED_SHARE * (len(board.lines) - FEW_LINES))
        if is_due and (start := time.monotonic()) > self._next_survey:
            board.unsurveyed, meanings = 0, meanings_in(board.decisions)
            board.next_survey = surveyed(dict(board.lines), board.settings, meanings, Paced)
            self._next_survey = start + SURVEY_REST * (time.monotonic() - start)
        return False

    def _redraw(self, listed: type[list[Any]]) -> None:
        last = self.screen.last_of_lines
        edition = f"{self.screen.epoch}-{last}"
        self.page, self._drawn = desk_page(overview_of(self.board, listed), edition), last
        self.screen.tell(overview=edition)
