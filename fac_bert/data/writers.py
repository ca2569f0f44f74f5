"""Rows to a file, in the format that its extension names."""

import csv
import errno
import glob
import json
import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
from pyarrow import parquet

from fac_bert.data.limits import EXCEL_ROWS
from fac_bert.data.table import Row, Table
from fac_bert.errors import FacBertError, cause, listing

logger = logging.getLogger(__name__)

EXTENSIONS = (".csv", ".tsv", ".jsonl", ".parquet")
# What a spreadsheet would run: a formula, a function call, or a request to another program.
# "@handle need water" and "-5" can run nothing, and stay as they are.
FORMULA = re.compile(r"\s*(?:=|[-+@](?:.*[\w.]\(|[^|]*\|.*!\S))", re.DOTALL)

_encode_json = json.JSONEncoder(ensure_ascii=False, default=str).encode

RowWriter = Callable[[Sequence[Row]], object]


def is_device(path: Path) -> bool:
    """A device or a pipe is written to, not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that becomes `path` only once it is whole."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        if is_device(path):
            yield path
            return
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())  # Else a power cut could leave the name without the rows.
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error


def remove_partial_files(path: Path) -> None:
    """Those that `replacing` left when it was killed."""
    target = path.resolve()
    for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        if partial.name.removeprefix(f".{target.name}.").removesuffix(".partial").isdecimal():
            partial.unlink()


def unwritable(path: Path, error: OSError) -> FacBertError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return FacBertError(
            f"{path} can't be written: the disk is full. Free some space, or choose another place."
        )
    return FacBertError(f"{path} can't be written ({cause(error)}). Choose another place.")


def check_destination(path: Path, inputs: Iterable[Any]) -> None:
    """Refuse before the work is done what could not be written, or would replace an input."""
    if path.is_dir():
        raise FacBertError(f"{path} is a folder. Give the name of a file.")
    for source in inputs:
        is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)
        if is_file and path.exists() and path.samefile(source):
            raise FacBertError(f"{path} is also an input, which would be lost. Give another name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise unwritable(path, PermissionError("Permission denied"))


def check_output(path: Path, rows: int) -> None:
    """Refuse before the work is done a format that is unknown, or too small for `rows`."""
    if path.suffix.lower() not in EXTENSIONS:
        raise FacBertError(f"{path} names no known format. End it in {listing(EXTENSIONS)}.")
    if path.suffix.lower() == ".xlsx" and rows >= EXCEL_ROWS:
        raise FacBertError(
            f"{path} would have {rows:,} rows, and Excel holds {EXCEL_ROWS - 1:,} below a header. "
            "End the name in .csv, .jsonl or .parquet."
        )


def write_table(table: Table, path: Path) -> None:
    with row_writer(path, table, lambda: [table]) as write:
        write(table.rows)


@contextmanager
def row_writer(
    path: Path, head: Table, preview: Callable[[], Iterable[Table]]
) -> Iterator[RowWriter]:
    """Write rows with the columns of `head`. Parquet finds unknown types in the `preview`."""
    extension = path.suffix.lower()
    with replacing(path) as temporary:
        if extension == ".parquet":
            schema = _schema(head, preview)
            with temporary.open("wb") as binary, parquet.ParquetWriter(binary, schema) as writer:
                yield lambda rows: writer.write_table(_arrow_table(rows, schema))
            return
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if extension == ".jsonl":
                yield lambda rows: file.write(_json_lines(rows))
            else:
                yield from _delimited(head.columns, file, "," if extension == ".csv" else "\t")


def _json_lines(values: Iterable[Any]) -> str:
    text = "\n".join([*map(_encode_json, values), ""])
    # Legal inside JSON, but some readers take these for the end of a line.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _as_texts(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    if kinds == {str}:
        return values
    if kinds == {list}:
        return _json_lines(values).split("\n")[:-1]
    return [
        "" if v is None else _json_lines([v])[:-1] if isinstance(v, list | dict) else str(v)
        for v in values
    ]


def _delimited(columns: list[str], file: TextIO, separator: str) -> Iterator[RowWriter]:
    writer = csv.writer(file, delimiter=separator)
    escaped = 0

    def as_cells(values: list[Any]) -> list[str]:
        nonlocal escaped
        cells = _as_texts(values)
        if not any(map(FORMULA.match, cells)):
            return cells
        formulas = [bool(FORMULA.match(cell)) for cell in cells]
        escaped += sum(formulas)
        return ["'" * formula + cell for formula, cell in zip(formulas, cells, strict=True)]

    def write(rows: Sequence[Row]) -> None:
        cells = [as_cells([row.get(column) for row in rows]) for column in columns]
        writer.writerows(zip(*cells, strict=True))

    writer.writerow(as_cells(columns))
    yield write
    if escaped:
        logger.warning(
            "%d cell(s) that a spreadsheet would run as formulas got a leading apostrophe, which "
            "spans don't count. JSONL and Parquet keep every cell as it is.",
            escaped,
        )


def _schema(head: Table, preview: Callable[[], Iterable[Table]]) -> pa.Schema:
    """A type for each column that holds all of its values, in every block."""
    types = {name: head.arrow_types.get(name, pa.null()) for name in head.columns}
    unknown = [name for name in head.columns if name not in head.arrow_types]
    as_text: set[str] = set()
    # A later block can widen a type to one that an earlier block doesn't fit, so check again.
    for is_check in (False, True) if unknown else ():
        for block in preview():
            for name in set(unknown) - as_text:
                try:
                    values = [row.get(name) for row in block.rows]
                    found = pa.array(values, types[name] if is_check else None).type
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
    try:
        parquet.write_table(pa.table({"": pa.array([], kind)}), pa.BufferOutputStream())
    except pa.ArrowException:
        return False
    return True


def _arrow_table(rows: Sequence[Row], schema: pa.Schema) -> pa.Table:
    columns = []
    for field in schema:
        values = [row.get(field.name) for row in rows]
        if field.type == pa.string():
            pairs = zip(values, _as_texts(values), strict=True)
            values = [None if v is None else text.encode(errors="replace") for v, text in pairs]
        columns.append(pa.array(values, field.type))
    return pa.table(columns, schema=schema)
