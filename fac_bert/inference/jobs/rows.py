"""A user's rows with the results' columns added."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.table import Row
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.labelling import Engine
from fac_bert.inference.results import Column, result_columns
from fac_bert.model.results import Result
from fac_bert.store.locating import read_finders, read_labels

Posts = tuple[list[Row], list[str]]  # A block's rows, and the text of each.
Show = Callable[[list[str], list[Row]], object]  # Takes texts, and their rows with results.


def added_columns(engine: EngineChoice, prefix: str) -> dict[str, Column]:
    labels = read_labels(engine.model) if engine.probabilities else []
    return result_columns(prefix, labels, read_finders(engine.model))


def check_free(source: str, columns: Iterable[str], added: dict[str, Column]) -> None:
    if taken := [column for column in columns if column in added]:
        raise FacBertError(
            f"{source} already has the column {listing(taken)}, which the results need. Rename "
            "the result columns with --prefix, as in --prefix model_."
        )


def labelled(engine: Engine, blocks: Iterable[Posts]) -> Iterator[tuple[Posts, list[Result]]]:
    waiting: deque[Posts] = deque()  # The engine may read ahead.

    def texts() -> Iterator[list[str]]:
        for posts in blocks:
            waiting.append(posts)
            yield posts[1]

    return ((waiting.popleft(), results) for results in engine(texts()))


def with_results(
    rows: list[Row], texts: list[str], results: list[Result], added: dict[str, Column]
) -> list[Row]:
    rows = [{**row} for row in rows]
    for name, column in added.items():
        for row, value in zip(rows, map(column.value, results, texts), strict=True):
            row[name] = value
    return rows
