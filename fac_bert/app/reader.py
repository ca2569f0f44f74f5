"""The model at the desk. What has just arrived is read first, and the likeliest calls of that."""

import time
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack

import numpy as np

from fac_bert.app.keeper import Keeper
from fac_bert.event.answers import Model
from fac_bert.event.backlog import Backlog
from fac_bert.event.file.event import Event
from fac_bert.event.file.readers import is_read_by_command
from fac_bert.event.file.unanswered import (
    count_unanswered,
    latest_answered,
    unanswered,
    unanswered_among,
)
from fac_bert.event.jobs.answering import answering
from fac_bert.event.jobs.filling import RECALLED_POSTS
from fac_bert.formats import stream
from fac_bert.inference.engines import EngineChoice

POSTS_AT_ONCE = 16  # A new call waits for as long as these take.
OLDEST_AT_ONCE = 4  # Whatever the guess says, so that in a surge no post waits for ever.
COUNT_REST = 20  # Times as long as counting a command's posts took, before they are counted again.


class Reader:
    """Other threads may call `hurry`."""

    def __init__(self, keeper: Keeper, model: Model) -> None:
        self._keeper, self._open = keeper, ExitStack()
        self._new: deque[tuple[int, str]] = deque()
        self._next_count = 0.0
        self._use(model)

    def close(self) -> None:
        self._open.close()

    def hurry(self, posts: Iterable[tuple[int, str]]) -> None:
        self._new.extend(list(posts))

    @property
    def unread(self) -> int:
        """Roughly: another command may be reading them."""
        return len(self._arrived) + len(self._backlog) + self._beyond

    def read_some(self) -> bool:
        """Whether there was anything to read."""
        if (model := self._keeper.do(lambda event: event.model)) and model.name != self._name:
            self._use(model)
            return True
        try:
            return self._read_some()
        except Exception:
            self._backlog.clear()
            self._looked_at = 0  # Or those that were taken would never be read.
            raise

    def _read_some(self) -> bool:
        self._look()
        taken = self._arrived.take(POSTS_AT_ONCE - OLDEST_AT_ONCE)
        taken += self._arrived.take_oldest(OLDEST_AT_ONCE)
        taken += self._backlog.take(POSTS_AT_ONCE - len(taken))
        if not taken:
            return False
        posts = self._keeper.do(lambda event: unanswered_among(event, self._name, taken))
        [(numbers, texts, answers)] = self._answer(lambda: [posts])
        self._keeper.do(lambda event: event.keep(numbers, answers, texts))
        self._guess.learn(texts, answers)
        return True

    def _use(self, model: Model) -> None:
        choice, opened = EngineChoice(model.source, probabilities=True), ExitStack()
        self._answer = opened.enter_context(answering(choice, model))
        self._open.close()
        self._open, self._name, self._guess = opened, model.name, self._answer.new_guess()
        self._arrived, self._backlog = Backlog(self._guess), Backlog(self._guess)
        self._looked_at = self._beyond = 0  # The last post that it has fetched, and those after.
        self._guess.learn(*self._keeper.do(lambda event: latest_answered(event, RECALLED_POSTS)))

    def _look(self) -> None:
        """A block at a time, so that a large file doesn't hold up what arrives."""

        def arrivals(event: Event) -> tuple[list[tuple[int, str]], int, bool]:
            new = [self._new.popleft() for _ in range(len(self._new))]
            return new, event.count, is_read_by_command(event.path)

        # In the keeper's thread, so that no post is stored meanwhile and taken for a file's.
        new, last, is_others = self._keeper.do(arrivals)
        self._arrived.add([number for number, _ in new], [text for _, text in new])
        if is_others:
            self._leave_to_command(last)
            return
        after = self._looked_at
        numbers, texts = self._keeper.do(
            lambda event: next(unanswered(event, self._name, after, last), ([], []))
        )
        own = np.flatnonzero(~np.isin(numbers, self._arrived.numbers()))
        self._backlog.add([numbers[at] for at in own], [texts[at] for at in own])
        self._looked_at = numbers[-1] if len(numbers) == stream.BLOCK_ROWS else last
        self._beyond = last - self._looked_at

    def _leave_to_command(self, last: int) -> None:
        """It looks at them again when the command has ended, which may be before its time."""
        if self._backlog:
            self._looked_at = int(self._backlog.numbers()[0]) - 1
            self._backlog.clear()
        if (start := time.monotonic()) >= self._next_count:
            after = self._looked_at
            count = self._keeper.do(lambda event: count_unanswered(event, self._name, after, last))
            self._beyond = max(0, count - len(self._arrived))
            self._next_count = start + COUNT_REST * (time.monotonic() - start)
