"""The model at the desk. What has just arrived is read first, and the likeliest calls of that."""

import heapq
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack

from fac_bert.app.hunch import Hunch
from fac_bert.app.keeper import Keeper
from fac_bert.cases.posts import CALL_URGENCY
from fac_bert.event.answers import Model
from fac_bert.event.file.event import Event
from fac_bert.event.jobs.answering import answering
from fac_bert.formats.stream import BLOCK_ROWS
from fac_bert.inference.engines import EngineChoice

POSTS_AT_ONCE = 16  # A new call waits for as long as these take.
OLDEST_AT_ONCE = 4  # Whatever the hunch says, so that in a surge no post waits for ever.


class Waiting:
    def __init__(self) -> None:
        self.texts: dict[int, str] = {}  # By number, the oldest first.
        self._likeliest: list[tuple[float, int]] = []

    def add(self, posts: Iterable[tuple[int, str]], hunch: Hunch) -> None:
        for number, text in posts:
            self.texts[number] = text
            heapq.heappush(self._likeliest, (-hunch(text), number))

    def take(self, count: int) -> dict[int, str]:
        taken: dict[int, str] = {}
        while self.texts and len(taken) < count:
            is_oldest = len(taken) >= POSTS_AT_ONCE - OLDEST_AT_ONCE
            number = next(iter(self.texts)) if is_oldest else heapq.heappop(self._likeliest)[1]
            if number in self.texts:
                taken[number] = self.texts.pop(number)
        if not self.texts:
            self._likeliest.clear()
        return taken


class Reader:
    """Other threads may call `hurry` and `recall`."""

    def __init__(self, keeper: Keeper, model: Model) -> None:
        self._keeper, self._open, self._hunch = keeper, ExitStack(), Hunch()
        self._new: deque[tuple[int, str]] = deque()
        self._recalled: list[tuple[str, bool]] = []
        self._arrived = Waiting()
        self._use(model)

    def close(self) -> None:
        self._open.close()

    def hurry(self, posts: Iterable[tuple[int, str]]) -> None:
        self._new.extend(list(posts))

    def recall(self, answered: Iterable[tuple[str, bool]]) -> None:
        """Earlier posts, and whether each is a call."""
        self._recalled = list(answered)

    @property
    def unread(self) -> int:
        """Roughly: another command may be reading them too."""
        return len(self._arrived.texts) + len(self._backlog.texts) + self._beyond

    def read_some(self) -> bool:
        """Whether there was anything to read."""
        if (model := self._keeper.do(self._look)) and model.name != self._name:
            self._use(model)
            return True
        if self._recalled:
            self._hunch.learn(self._recalled)
            self._recalled = []
        posts = self._arrived.take(POSTS_AT_ONCE)
        posts |= self._backlog.take(POSTS_AT_ONCE - len(posts))
        if not posts:
            return False
        try:
            [(_, texts, answers)] = self._answer(lambda: [(None, list(posts.values()))])
            self._keeper.do(lambda event: event.keep(list(posts), answers, texts))
        except Exception:
            self._looked_at = 0  # Or they would never be read.
            raise
        are_calls = ((answer.get("urgency") or 0) > CALL_URGENCY for answer in answers)
        self._hunch.learn(zip(texts, are_calls, strict=True))
        return True

    def _use(self, model: Model) -> None:
        choice, opened = EngineChoice(model.source, probabilities=True), ExitStack()
        self._answer = opened.enter_context(answering(choice, model))
        self._open.close()
        self._open, self._name, self._backlog = opened, model.name, Waiting()
        self._looked_at = self._beyond = 0  # The last post that it has fetched, and those after.

    def _look(self, event: Event) -> Model | None:
        """In the keeper's thread, so that no post is stored meanwhile and then read twice."""
        self._arrived.add([self._new.popleft() for _ in range(len(self._new))], self._hunch)
        if not self._backlog.texts:
            last = event.count
            numbers, texts = next(event.unanswered(self._name, self._looked_at, last), ([], []))
            found = zip(numbers, texts, strict=True)
            self._backlog.add((p for p in found if p[0] not in self._arrived.texts), self._hunch)
            self._looked_at = numbers[-1] if len(numbers) == BLOCK_ROWS else last
            self._beyond = last - self._looked_at
        return event.model
