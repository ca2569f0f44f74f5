"""Giving an event's posts their answers, the likeliest calls first."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from fac_bert.event.answers import Model
from fac_bert.event.backlog import Backlog
from fac_bert.event.file.event import Event
from fac_bert.event.file.readers import Claim
from fac_bert.event.file.unanswered import (
    Texts,
    count_unanswered,
    latest_answered,
    unanswered,
    unanswered_among,
)
from fac_bert.event.jobs.answering import Answerer, answering
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.guess import Guess
from fac_bert.inference.progress import progress
from fac_bert.store.naming import same_answers

# Texts in a step. The first are soon stored, and later ones fill the model's batches better.
LEAST_STEP, MOST_STEP, STEP_SHARE = 64, 1024, 1 / 4
RECALLED_POSTS = 2000  # The latest that have an answer, from which the guess learns at the start.


@contextmanager
def filling(event: Event, choice: EngineChoice, model: Model) -> Iterator["Filler"]:
    """Meanwhile a report or a desk leaves the event's posts to this command."""
    with ExitStack() as stack:
        yield Filler(event, choice, model, stack)


def answer_event(event: Event, choice: EngineChoice, model: Model) -> None:
    with filling(event, choice, model) as filler:
        filler.finish()


def is_current(event: Event, model: Model) -> bool:
    """Not once another command has given the event another model, whose answers must stay."""
    return (own := event.model) is None or same_answers(own.name, model.name)


class Filler:
    """The model is loaded only if it has work."""

    def __init__(self, event: Event, choice: EngineChoice, model: Model, stack: ExitStack) -> None:
        self._event, self._choice, self._model, self._stack = event, choice, model, stack
        self._claim = Claim(event.path)
        stack.callback(self._claim.close)
        stack.callback(self._stop)
        self._claim.take()
        self._backlog: Backlog | None = None
        self._steps: Generator[int, None, None] | None = None
        self._looked_at = self._texts = self._read = 0
        self._running: list[Sequence[int]] = []  # The posts of each step that isn't stored yet.

    @cached_property
    def answerer(self) -> Answerer:
        return self._stack.enter_context(answering(self._choice, self._model))

    @property
    def left(self) -> int:
        """Of the posts that it has looked at."""
        return len(self._backlog or ()) + sum(map(len, self._running))

    def glance(self) -> None:
        """A small step, for between two blocks that are stored. The model runs meanwhile."""
        if not self._choice.reads_everything_first and is_current(self._event, self._model):
            self._look()
            self._step(LEAST_STEP)

    def go_on(self) -> bool:
        """A step for when no posts are coming in. Returns whether any are left."""
        if self.left:
            self._step(int(min(max(LEAST_STEP, STEP_SHARE * self._read), MOST_STEP)))
        if not self.left:
            self._claim.close()
        return bool(self.left)

    def finish(self) -> None:
        """Posts that others add meanwhile take their place in the order, but aren't waited for."""
        last = self._event.count
        if self._choice.reads_everything_first:
            self._finish_in_order(last)
            return
        self._look()
        with progress(self.left) as advance:
            while self._has_left(last) and is_current(self._event, self._model):
                before = self.left
                self.go_on()
                advance(before - self.left)
                self._look()

    def _stop(self) -> None:
        if self._steps:
            self._steps.close()

    def _finish_in_order(self, last: int) -> None:
        """Ray takes all posts before it answers any, and only its workers have the tokenizer."""
        if count := count_unanswered(self._event, self._model.name, 0, last):
            with progress(count) as advance:
                for done in self.answerer.fill(self._event, 0, last):
                    advance(done)

    def _has_left(self, last: int) -> bool:
        is_running = any(min(numbers) <= last for numbers in self._running)
        return is_running or bool(self._backlog and self._backlog.numbers()[0] <= last)

    @cached_property
    def _guess(self) -> Guess:
        guess = self.answerer.new_guess()
        guess.learn(*latest_answered(self._event, RECALLED_POSTS))
        return guess

    def _look(self) -> None:
        self._claim.take()
        last = self._event.count
        for numbers, texts in unanswered(self._event, self._model.name, self._looked_at, last):
            if self._backlog is None:
                self._backlog = Backlog(self._guess)
            self._backlog.add(numbers, texts)
        self._looked_at = last

    def _step(self, texts: int) -> None:
        """It starts one step, and stores the one before it."""
        self._texts = texts
        if self._backlog and not self._running:
            self._steps = self._run(self._backlog)
        if self._steps:
            self._read += next(self._steps, 0)

    def _run(self, backlog: Backlog) -> Generator[int, None, None]:
        def blocks() -> Iterator[Texts]:
            while numbers := backlog.take(self._texts):
                self._running.append(numbers)
                # Another command may have answered some by now.
                yield unanswered_among(self._event, self._model.name, numbers)

        for numbers, texts, answers in self.answerer(blocks):
            self._event.keep(numbers, answers, texts)
            self._guess.learn(texts, answers)
            del self._running[0]
            yield len(set(texts))
