"""The columns that flags ask for and a file lacks: a dotted path, or several texts joined."""

import logging
import shlex
from collections.abc import Callable, Iterator, Sequence

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.paths import root_of
from fac_bert.formats.search import JOINED_COLUMN, chosen_names, plain_name
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import WRAPPERS, ReadOptions, field, matching_columns
from fac_bert.platforms.posts import joined

logger = logging.getLogger(__name__)

TITLE_NAMES = ("title", "headline", "subject")


def with_chosen_columns(stream: Stream, options: ReadOptions) -> Stream:
    """Results copy these columns, so spans always count in a text that they hold."""
    head, texts = stream.head, chosen_names(options.text_column)
    chosen = [*texts, *filter(None, (options.label_column, options.rationale_column))]
    paths = [name for name in chosen if _is_path(name, head.columns)]
    if paths:
        stream = _with_cells(stream, lambda row: _dug(row, paths))
    if len(texts) < 2:
        return stream
    parts = [stream.head.require("text", name) for name in texts]
    for part in parts:
        stream.check_texts(part)
    return _with_cells(stream, lambda row: {JOINED_COLUMN: joined(*map(row.get, parts))})


def with_chosen_cells(row: Row, options: ReadOptions) -> Row:
    """The same for a row on its own, which may lack some of the parts of its text."""
    texts = chosen_names(options.text_column)
    row = row | _dug(row, [name for name in texts if _is_path(name, list(row))])
    parts = [found for name in texts for found in matching_columns(list(row), "text", name)]
    if len(texts) < 2 or not parts:
        return row
    try:
        return row | {JOINED_COLUMN: joined(*map(row.get, parts))}
    except TypeError as error:
        raise FacBertError(f"--text-column names {error}. Name a part of it, as in a.b.") from error


def check_unchosen(stream: Stream) -> None:
    """Name the flags for a text that is nested, or that has a title in another column."""
    name, columns, example = stream.head.name, stream.head.columns, stream.example
    texts = matching_columns(columns, "text")
    if all(isinstance(example.get(each), dict) for each in texts):
        if paths := list(_nested_texts(example)):
            raise FacBertError(
                f"{name} has no text column, but has text inside others ({listing(paths)}). "
                f"Name one, as in --text-column {shlex.quote(listing(paths[:1]))}."
            )
    elif title := next((each for each in columns if plain_name(each) in TITLE_NAMES), None):
        logger.info(
            "%s: reading %r without %r. To read both, give each with --text-column.",
            *(name, texts[0], title),
        )


def _nested_texts(value: Row) -> Iterator[str]:
    for key, cell in value.items():
        if isinstance(cell, dict):
            own = [n for n in matching_columns(list(cell), "text") if isinstance(cell[n], str)]
            yield from (f"{key}.{path}" for path in (*own, *_nested_texts(cell)))


def _is_path(name: str, columns: Sequence[str]) -> bool:
    return bool(root_of(name, {*columns, *WRAPPERS})) and not matching_columns(
        columns, "text", name
    )


def _dug(row: Row, paths: Sequence[str]) -> Row:
    """A path that leads nowhere in any row gets no column, and is then reported as missing."""
    return {path: cell for path in paths if (cell := field(row, path)) is not None}


def _with_cells(stream: Stream, cells: Callable[[Row], Row]) -> Stream:
    def records() -> Iterator[Record]:
        return ((line, size, row | cells(row)) for line, size, row in stream.records())

    return stream.remade(records)
