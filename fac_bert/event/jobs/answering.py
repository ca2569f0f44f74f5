"""Giving texts to a model, and taking their answers back in the same order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from fac_bert.event.answers import Model, answers_of
from fac_bert.event.file.event import Event
from fac_bert.formats.table import Row
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.labelling import Engine
from fac_bert.inference.progress import progress

T = TypeVar("T")
Show = Callable[[list[str], list[Row]], object]  # Takes texts, and their rows with results.


class Answerer:
    def __init__(self, engine: Engine, choice: EngineChoice, model: Model) -> None:
        self._engine, self._choice, self.model = engine, choice, model
        self._kinds = model.columns(probabilities=choice.probabilities)

    def __call__(
        self, blocks: Callable[[], Iterable[tuple[T, list[str]]]]
    ) -> Iterator[tuple[T, list[str], list[Row]]]:
        """Each block has whatever the caller needs back, and its texts."""
        waiting: deque[tuple[T, list[str]]] = deque()  # The engine may read ahead.
        holds = not self._choice.reads_everything_first  # Else a second pass spares the memory.

        def texts() -> Iterator[list[str]]:
            for block in blocks():
                waiting.extend([block] * holds)
                yield block[1]

        again = iter(() if holds else blocks())
        for results in self._engine(texts()):
            own, block = waiting.popleft() if holds else next(again)
            yield own, block, answers_of(results, block, self._kinds)

    def fill(self, event: Event, after: int, last: int) -> Iterator[int]:
        """Answer those of an event's posts that this model hasn't. Yields how many, as it goes."""
        blocks: Iterable[tuple[list[int], list[str]]]
        blocks = event.unanswered(self.model.name, after, last)
        if self._choice.reads_everything_first:  # Another command may answer some meanwhile.
            blocks = list(blocks)
        for numbers, texts, answers in self(lambda: blocks):
            event.keep(numbers, answers, texts)
            yield len(numbers)


@contextmanager
def answering(choice: EngineChoice, model: Model) -> Iterator[Answerer]:
    with choice.open() as engine:
        yield Answerer(engine, choice, model)


def answer_event(event: Event, choice: EngineChoice, model: Model, last: int) -> None:
    """The model is loaded only if it has work."""
    if count := event.count_unanswered(model.name, last):
        with answering(choice, model) as answerer, progress(count) as advance:
            for done in answerer.fill(event, 0, last):
                advance(done)
