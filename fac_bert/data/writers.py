"""A `Table` to a file, in the format that its extension names."""

import csv
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
from pyarrow import parquet

from fac_bert.data.table import Table
from fac_bert.errors import FacBertError, cause, listing

logger = logging.getLogger(__name__)

EXTENSIONS = (".csv", ".tsv", ".jsonl", ".parquet")
# What a spreadsheet would run: a formula, a function call, or a request to another program.
# "@handle need water" and "-5" can run nothing, and stay as they are.
FORMULA = re.compile(r"\s*(?:=|[-+@](?:.*[\w.]\(|[^|]*\|.*!\S))", re.DOTALL)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that becomes `path` only once it is whole."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, not replaced.
        yield path
        return
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield temporary
        temporary.replace(target)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        temporary.unlink(missing_ok=True)


def unwritable(path: Path, error: OSError) -> FacBertError:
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


def check_extension(path: Path) -> None:
    if path.suffix.lower() not in EXTENSIONS:
        raise FacBertError(f"{path} names no known format. End it in {listing(EXTENSIONS)}.")


def write_table(table: Table, path: Path) -> None:
    extension = path.suffix.lower()
    with replacing(path) as temporary:
        if extension == ".parquet":
            columns = {name: _arrow_column(table, name) for name in table.columns}
            parquet.write_table(pa.table(columns), temporary)
            return
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if extension == ".jsonl":
                file.writelines(f"{_json(row)}\n" for row in table.rows)
            else:
                _write_delimited(table, file, "," if extension == ".csv" else "\t")


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    # Legal inside JSON, but some readers take these for the end of a line.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return _json(value) if isinstance(value, list | dict) else str(value)


def _write_delimited(table: Table, file: TextIO, separator: str) -> None:
    writer = csv.writer(file, delimiter=separator)
    escaped = 0
    for row in ({column: column for column in table.columns}, *table.rows):
        cells = [_as_text(row.get(column)) for column in table.columns]
        formulas = [bool(FORMULA.match(cell)) for cell in cells]
        escaped += sum(formulas)
        writer.writerow("'" * formula + cell for formula, cell in zip(formulas, cells, strict=True))
    if escaped:
        logger.warning(
            "%d cell(s) that a spreadsheet would run as formulas got a leading apostrophe, which "
            "spans don't count. JSONL and Parquet keep every cell as it is.",
            escaped,
        )


def _arrow_column(table: Table, name: str) -> pa.Array:
    values = [row.get(name) for row in table.rows]
    try:
        column = pa.array(values, type=table.arrow_types.get(name))
        parquet.write_table(pa.table({name: column[:0]}), pa.BufferOutputStream())
    except (pa.ArrowException, OverflowError, UnicodeError):
        logger.warning(
            "Parquet has no type for the values of %r, so they are written as text.", name
        )
        texts = (None if v is None else _as_text(v).encode(errors="replace") for v in values)
        return pa.array(texts, type=pa.string())
    return column
