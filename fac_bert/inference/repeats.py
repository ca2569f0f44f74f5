"""Computing a repeated text once. In a crisis most posts are copies of recent ones."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator

from fac_bert.inference.labelling import Engine
from fac_bert.model.results import Result

CACHE_BYTES = 2**25  # About 45,000 tweets.
ENTRY_BYTES = 500  # What a result takes, beside its text.

Cell = list[Result]  # Empty while its text is still with the engine.


class WithoutRepeats:
    """An engine that passes on only the texts that it hasn't met lately."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cells: OrderedDict[str, Cell] = OrderedDict()
        self._bytes = 0

    def __call__(self, blocks: Iterable[list[str]]) -> Iterator[list[Result]]:
        waiting: deque[tuple[list[Cell], list[Cell]]] = deque()

        def new_texts() -> Iterator[list[str]]:
            for texts in blocks:
                cells, new = self._look_up(texts)
                waiting.append((cells, list(new.values())))
                yield list(new)

        try:
            for results in self._engine(new_texts()):
                cells, new_cells = waiting.popleft()
                for cell, result in zip(new_cells, results, strict=True):
                    cell.append(result)
                yield [cell[0] for cell in cells]
        finally:
            if waiting:  # Their cells will never be filled.
                self._cells, self._bytes = OrderedDict(), 0

    def _look_up(self, texts: list[str]) -> tuple[list[Cell], dict[str, Cell]]:
        known, cells = self._cells, []
        new: dict[str, Cell] = {}
        for text in texts:
            if text in known:
                known.move_to_end(text)
            else:
                known[text] = new[text] = []
            cells.append(known[text])
        self._bytes += sum(map(_bytes_of, new))
        while self._bytes > CACHE_BYTES:
            self._bytes -= _bytes_of(known.popitem(last=False)[0])
        return cells, new


def _bytes_of(text: str) -> int:
    return ENTRY_BYTES + 2 * len(text)
