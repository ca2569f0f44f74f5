"""One file to a `Stream` of rows, or to a whole `Table`."""

import codecs
import gzip
import json
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from fac_bert.data.delimited import open_delimited
from fac_bert.data.stream import ARROW_BATCH_ROWS, BLOCK_BYTES, Record, Stream, arrow_records
from fac_bert.data.table import Lines, ReadOptions, Row, Table
from fac_bert.errors import FacBertError, cause, listing

SEPARATORS = {".csv": ",", ".tsv": "\t"}
EXTENSIONS = (*SEPARATORS, ".jsonl", ".parquet")
INPUT_EXTENSIONS = (*EXTENSIONS, ".csv.gz", ".tsv.gz", ".jsonl.gz")


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Table:
    return open_file(path, options, name).whole()


def open_file(path: Path, options: ReadOptions, name: str | None = None) -> Stream:
    """Check `path` by the extension of `name`, which is also what messages call it."""
    name = name or str(path)
    if not name.lower().endswith(INPUT_EXTENSIONS):
        kinds = listing(INPUT_EXTENSIONS)
        raise FacBertError(f"{name} is not a kind of file that is read. Use {kinds}.")
    extension = "." + name.lower().removesuffix(".gz").rpartition(".")[2]
    if not path.is_file():
        return _open_pipe(path, options, name)
    if extension == ".parquet":
        return replace(_open_parquet(name, path), path=path)
    # Only a line feed ends a line of JSON, whose strings may hold other line breaks.
    newline = "\n" if extension == ".jsonl" else ""
    lines = partial(_lines, name, path, options.encoding or "utf-8", newline)
    if not any(line.strip() for line in lines()):
        raise FacBertError(f"{name} is empty. Give a file that has posts in it.")
    if extension == ".jsonl":
        return replace(_open_jsonl(name, lines), path=path)
    stream = open_delimited(name, lines, SEPARATORS[extension], options.text_column)
    return replace(stream, path=path)


def table_from_rows(name: str, rows: list[Row]) -> Table:
    return Table(name, list(dict.fromkeys(column for row in rows for column in row)), rows)


def arrow_head(name: str, schema: pa.Schema, features: dict[str, Any]) -> Table:
    return Table(
        name,
        schema.names,
        [],
        arrow_types={field.name: field.type for field in schema},
        class_names={key: kind.names for key, kind in features.items() if hasattr(kind, "names")},
    )


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacBertError(f"{name} can't be read ({cause(error)}). Check the path.") from error


def _open_pipe(path: Path, options: ReadOptions, name: str) -> Stream:
    """A pipe can be read only once, so its copy is read in its place."""
    with _reading(name), path.open("rb") as pipe, tempfile.NamedTemporaryFile(delete=False) as file:
        copy = Path(file.name)
        weakref.finalize(file, copy.unlink)
        shutil.copyfileobj(pipe, file)
    stream = open_file(copy, options, name)
    weakref.finalize(stream, file.close)  # Keeps the copy for as long as the stream.
    return stream


def _lines(name: str, path: Path, encoding: str, newline: str) -> Iterator[str]:
    opener: Any = gzip.open if name.lower().endswith(".gz") else open
    try:
        with _reading(name), opener(path, "rb") as binary:
            file = TextIOWrapper(binary, _codec(binary.peek(4), encoding), newline=newline)
            yield file.readline().removeprefix("\ufeff")
            yield from file
    except (EOFError, zlib.error) as error:
        raise FacBertError(f"{name} is cut short or damaged. Copy it again.") from error
    except UnicodeError as error:
        raise FacBertError(
            f"{name} is not {encoding} text. Save it as UTF-8, or name its encoding with "
            "--encoding (Excel writes cp1252 or utf-16)."
        ) from error
    except LookupError as error:
        raise FacBertError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.") from error


def _codec(start: bytes, encoding: str) -> str:
    """`bytes.decode` reads these two without a byte order mark, but `open` must be told how."""
    codec = codecs.lookup(encoding).name
    if codec not in ("utf-16", "utf-32"):
        return codec
    is_big_endian = start.startswith("\ufeff".encode(f"{codec}-be"))
    return f"{codec}-be" if is_big_endian else f"{codec}-le"


def _open_parquet(name: str, path: Path) -> Stream:
    @contextmanager
    def opened() -> Iterator[parquet.ParquetFile]:
        with _reading(name), path.open("rb") as file:
            try:
                yield parquet.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                message = f"{name} is not Parquet ({cause(error)}). Export it again."
                raise FacBertError(message) from error

    def records() -> Iterator[Record]:
        with opened() as file:
            yield from arrow_records(file.iter_batches(ARROW_BATCH_ROWS, use_threads=False))

    with opened() as file:
        # Read through, so that damage near the end is reported before any work is done.
        count = sum(map(len, file.iter_batches(ARROW_BATCH_ROWS, use_threads=False)))
        schema = file.schema_arrow
    features = {}
    # Only a file that `datasets` wrote can have class names, and others may have types it lacks.
    if b"huggingface" in (schema.metadata or {}):
        from datasets import Features

        features = Features.from_arrow_schema(schema)
    return Stream(arrow_head(name, schema, features), count, records)


def _open_jsonl(name: str, lines: Lines) -> Stream:
    records = partial(_jsonl_records, name, lines)
    columns: Row = {}
    nested: dict[str, tuple[int, int, Row]] = {}
    count = 0
    for line, _, row in records():
        columns |= row
        for column, cell in row.items():
            if type(cell) in (list, dict) and column not in nested:
                nested[column] = count, line, {column: type(cell)()}
        count += 1
    head = Table(name, list(columns), [])
    nested_rows = [replace(head, rows=[r], lines=[n], first_row=i) for i, n, r in nested.values()]
    return Stream(head, count, records, nested_rows=nested_rows)


def _jsonl_records(name: str, lines: Lines) -> Iterator[Record]:
    for number, line in enumerate(lines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError(f"found a {type(row).__name__}")
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else cause(error)
            raise FacBertError(
                f"{name}, line {number}: not a JSON object ({reason}). "
                'Put one object on each line, as in {"text": "..."}.'
            ) from error
        yield number, len(line), row
