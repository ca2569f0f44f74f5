"""The model at the desk. What has just arrived is read before any backlog."""

from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack

from fac_bert.app.keeper import Keeper
from fac_bert.event.answers import Model
from fac_bert.event.file.event import Entry, Event
from fac_bert.event.jobs.answering import answering
from fac_bert.inference.engines import EngineChoice

POSTS_AT_ONCE = 48  # A quarter of a second's work, which is how long a new call may wait.


class Reader:
    def __init__(self, keeper: Keeper, model: Model) -> None:
        self._keeper, self._open = keeper, ExitStack()
        self._arrived: deque[tuple[int, str]] = deque()
        self._backlog: deque[tuple[int, str]] = deque()
        self._use(model)

    def close(self) -> None:
        self._open.close()

    def hurry(self, entries: Iterable[Entry | None]) -> None:
        self._arrived += ((entry.number, entry.post.text) for entry in entries if entry)

    def read_some(self) -> bool:
        """Whether there was anything to read."""
        if (model := self._keeper.do(lambda event: event.model)) and model.name != self._name:
            self._use(model)
        if not (self._arrived or self._backlog):
            self._keeper.do(self._fetch)
        # A surge is read from both ends, so that its latest calls don't wait for all the others.
        posts = [self._arrived.pop() for _ in range(min(POSTS_AT_ONCE // 2, len(self._arrived)))]
        for waiting in (self._arrived, self._backlog):
            count = min(POSTS_AT_ONCE - len(posts), len(waiting))
            posts += (waiting.popleft() for _ in range(count))
        if not posts:
            return False
        numbers, texts = zip(*sorted(posts), strict=True)
        try:
            [(_, _, answers)] = self._answer(lambda: [(None, list(texts))])
            self._keeper.do(lambda event: event.keep(numbers, answers))
        except Exception:
            self._looked_at = 0  # Or they would never be read.
            raise
        return True

    def unread(self, event: Event) -> int:
        """Roughly: another command may be reading them too."""
        ahead = len(self._arrived) + len(self._backlog)
        return event.count - self._looked_at + ahead if self._backlog else ahead

    def _use(self, model: Model) -> None:
        choice, opened = EngineChoice(model.source, probabilities=True), ExitStack()
        self._answer = opened.enter_context(answering(choice, model))
        self._open.close()
        self._open, self._name, self._looked_at = opened, model.name, 0
        self._backlog.clear()

    def _fetch(self, event: Event) -> None:
        last = event.count
        numbers, texts = next(event.unanswered(self._name, self._looked_at, last), ([], []))
        self._backlog += zip(numbers, texts, strict=True)
        self._looked_at = numbers[-1] if numbers else last
