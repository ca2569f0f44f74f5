"""Giving texts to a model, and taking their answers back in the same order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from fac_bert.event.answers import Model, answers_of
from fac_bert.event.file.event import Event
from fac_bert.event.file.unanswered import Texts, unanswered
from fac_bert.formats.table import Row
from fac_bert.inference.engines import EngineChoice, LocalEngine
from fac_bert.inference.guess import Guess
from fac_bert.inference.labelling import Engine, in_blocks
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

    def new_guess(self) -> Guess:
        if not isinstance(self._engine, LocalEngine):
            raise TypeError("a guess needs the model's tokenizer, which only Ray's workers have")
        return Guess(self._choice.model, self._engine.encode)

    def fill(self, event: Event, after: int, last: int) -> Iterator[int]:
        """Answers those of these posts that this model hasn't, in order. Yields how many."""
        blocks: Iterable[Texts] = unanswered(event, self.model.name, after, last)
        if self._choice.reads_everything_first:  # Another command may answer some meanwhile.
            blocks = list(blocks)
        for numbers, texts, answers in self(lambda: blocks):
            event.keep(numbers, answers, texts)
            yield len(numbers)


@contextmanager
def answering(choice: EngineChoice, model: Model) -> Iterator[Answerer]:
    with choice.open() as engine:
        yield Answerer(engine, choice, model)


def answer_texts(texts: list[str], choice: EngineChoice, model: Model) -> Iterator[Row]:
    """The model is loaded only if there are any."""
    if not texts:
        return
    with answering(choice, model) as answerer, progress(len(texts)) as advance:
        for _, _, answers in answerer(lambda: ((None, block) for block in in_blocks(texts))):
            yield from answers
            advance(len(answers))
