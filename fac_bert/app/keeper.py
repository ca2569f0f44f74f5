"""The desk's one connection to its event, in a thread of its own."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from fac_bert.event.file.database import explaining, transaction
from fac_bert.event.file.event import Entry, Event, open_event
from fac_bert.event.intake import Intake
from fac_bert.formats.stream import BLOCK_ROWS
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import TOLD

T = TypeVar("T")
Stored = list[Entry | None]  # None for a post that the event had already.


@contextmanager
def keeping(path: Path) -> Iterator["Keeper"]:
    with ThreadPoolExecutor(1, "keeper") as thread:
        stack = ExitStack()
        event = thread.submit(stack.enter_context, open_event(path, create=True)).result()
        try:
            yield Keeper(event, thread)
        finally:
            thread.submit(stack.close)


class Keeper:
    def __init__(self, event: Event, thread: ThreadPoolExecutor) -> None:
        self._event, self._thread = event, thread
        self._arrived: deque[tuple[Sequence[Post], Future[Stored]]] = deque()

    def do(self, work: Callable[[Event], T]) -> T:
        def explained() -> T:
            with explaining(self._event.path):
                return work(self._event)

        return self._thread.submit(explained).result()

    def store(self, posts: Sequence[Post], stored: Future[Stored]) -> None:
        """`stored` gets its result in this thread, once the posts are on the disk."""
        stored.set_running_or_notify_cancel()  # A sender who hangs up doesn't take them back.
        self._arrived.append((posts, stored))
        self._thread.submit(self._store_arrived)

    def _store_arrived(self) -> None:
        """All that wait share one commit, so the larger a surge, the less each post costs."""
        batch = [self._arrived.popleft() for _ in range(len(self._arrived))]
        if not batch:
            return
        try:
            with explaining(self._event.path), transaction(self._event.database):
                self._event.note_habit(TOLD)
                results = [self._add(posts) for posts, _ in batch]
        except Exception as error:  # Each sender must hear of it, to send again.
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)

    def _add(self, posts: Sequence[Post]) -> Stored:
        intake = Intake(self._event)
        blocks = (posts[at : at + BLOCK_ROWS] for at in range(0, len(posts), BLOCK_ROWS))
        return [entry for block in blocks for entry in intake.add(block, in_order=False)]
