"""Rows to a file, in the format that its extension names."""

import csv
import logging
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

import pyarrow as pa
from pyarrow import parquet

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.cells import as_texts, json_lines
from fac_bert.formats.disk.replacing import check_closed, is_device, replacing, writing
from fac_bert.formats.formulas import guarded, is_guarded
from fac_bert.formats.table import Preview, Row, RowWriter, Table
from fac_bert.formats.text import BYTE_ORDER_MARK

logger = logging.getLogger(__name__)

SEPARATORS = {".csv": ",", ".tsv": "\t"}
TEXT_EXTENSIONS = (*SEPARATORS, ".jsonl")
EXTENSIONS = (*TEXT_EXTENSIONS, ".parquet", ".xlsx")
TEXT_SETTINGS: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
STANDARD_INPUT = ("-", "standard input")  # As it is given, and as its table is named.


def check_destination(path: Path, inputs: Iterable[Any]) -> None:
    """Refuse before the work is done what could not be written, or would replace an input."""
    if path.is_dir():
        raise FacBertError(f"{path} is a folder. Give the name of a file.")
    if is_input(path, inputs):
        raise FacBertError(f"{path} is also an input, which would be lost. Give another name.")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise PermissionError("Permission denied")
    if not is_device(path):
        check_closed(path)


def is_input(output: Path | TextIO, inputs: Iterable[Any]) -> bool:
    """Whether it is the file behind one of `inputs`, under whatever name or redirection."""
    names = [each for each in inputs if isinstance(each, str | os.PathLike)]
    files = [sys.stdin if name in STANDARD_INPUT else name for name in names]
    written = _identity(output)
    return written is not None and written in map(_identity, files)


def _identity(file: Any) -> tuple[int, int] | None:
    """Of a regular file, by its path or as an open file."""
    with suppress(AttributeError, OSError, ValueError):
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def check_output(path: Path, rows: int) -> None:
    """Refuse before the work is done a format that is unknown, or too small for `rows`."""
    if path.suffix.lower() not in EXTENSIONS:
        raise FacBertError(f"{path} names no known format. End it in {listing(EXTENSIONS)}.")
    if path.suffix.lower() == ".xlsx":
        from fac_bert.formats.xlsx.writer import check_size

        check_size(path, rows)


def write_table(table: Table, path: Path) -> None:
    with row_writer(path, table, lambda: [table]) as write:
        write(table.rows)


@contextmanager
def row_writer(path: Path, head: Table, preview: Preview) -> Iterator[RowWriter]:
    """Write rows with the columns of `head`.

    In the `preview`, Parquet finds unknown types, and XLSX the cells that are too long for it.
    """
    with replacing(path) as temporary, new_file(path, temporary, head, preview) as write:
        yield write


@contextmanager
def new_file(path: Path, temporary: Path, head: Table, preview: Preview) -> Iterator[RowWriter]:
    """Fill `temporary` with what is to be `path`."""
    if (extension := path.suffix.lower()) == ".xlsx":
        from fac_bert.formats.xlsx.writer import new_book

        with new_book(path, temporary, head, preview) as write:
            yield write
    elif extension == ".parquet":
        schema = _schema(head, preview)
        with temporary.open("wb") as binary, parquet.ParquetWriter(binary, schema) as writer:
            yield lambda rows: writer.write_table(_arrow_table(rows, schema))
    else:
        with (
            temporary.open("w", **TEXT_SETTINGS) as file,
            text_rows(file, head.columns, SEPARATORS.get(extension)) as write,
        ):
            yield write


@contextmanager
def text_rows(
    file: IO[str], slots: Sequence[str | None], separator: str | None, *, has_header: bool = False
) -> Iterator[RowWriter]:
    """A table whose cells have the columns in `slots`, or without a separator JSONL."""
    if separator is None:
        yield lambda rows: file.write(json_lines(rows))
        return
    writer = csv.writer(file, delimiter=separator)
    is_undone, escaped = is_guarded(filter(None, slots)), 0

    def as_cells(values: list[Any]) -> list[str]:
        nonlocal escaped
        safe = guarded(cells := as_texts(values), is_undone=is_undone)
        if safe is not cells:
            escaped += sum(map(str.__ne__, safe, cells))
        return safe

    def write(rows: Sequence[Mapping[Any, Any]]) -> None:
        cells = [as_cells([row.get(column) for row in rows]) for column in slots]
        writer.writerows(zip(*cells, strict=True))

    if not has_header:
        file.write(BYTE_ORDER_MARK)  # Without it, Excel takes the file for the system's encoding.
        writer.writerow(as_cells([*slots]))
    yield write
    if escaped:
        logger.warning(
            "%d cell(s) got a leading apostrophe before =, +, - or @, at their start or after a "
            "separator, so that a spreadsheet shows them as text. Spans don't count it. XLSX, "
            "JSONL and Parquet keep every cell as it is.",
            escaped,
        )


def _schema(head: Table, preview: Preview) -> pa.Schema:
    """A type for each column that holds all of its values, in every block."""
    types = {name: head.arrow_types.get(name, pa.null()) for name in head.columns}
    unknown = [name for name in head.columns if name not in head.arrow_types]
    as_text: set[str] = set()
    # A later block can widen a type to one that an earlier block doesn't fit, so check again.
    for is_check in (False, True) if unknown else ():
        for block in preview():
            for name in set(unknown) - as_text:
                try:
                    found = pa.array(block.cells(name), types[name] if is_check else None).type
                    pair = [pa.schema([(name, kind)]) for kind in (types[name], found)]
                    types[name] = pa.unify_schemas(pair, promote_options="permissive")[0].type
                except (pa.ArrowException, OverflowError, UnicodeError):
                    as_text.add(name)
    for name, kind in types.items():
        if name in as_text or not _fits_parquet(kind):
            logger.warning(
                "Parquet has no type for the values of %r, so they are written as text.", name
            )
            types[name] = pa.string()
    return pa.schema(types)


def _fits_parquet(kind: pa.DataType) -> bool:
    """It is read back too, since lists can be written that are too deep to be opened."""
    try:
        parquet.write_table(pa.table({"": pa.array([], kind)}), written := pa.BufferOutputStream())
        parquet.ParquetFile(written.getvalue()).read(use_threads=False)
    except (pa.ArrowException, OSError):
        return False
    return True


def _arrow_table(rows: Sequence[Row], schema: pa.Schema) -> pa.Table:
    columns = []
    for field in schema:
        values = [row.get(field.name) for row in rows]
        if field.type == pa.string():
            pairs = zip(values, as_texts(values), strict=True)
            values = [None if v is None else text.encode(errors="replace") for v, text in pairs]
        columns.append(pa.array(values, field.type))
    return pa.table(columns, schema=schema)
