"""One file or dataset to a `Table`."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa
from datasets import ClassLabel, Features
from pyarrow import parquet

from fac_bert.data.delimited import read_delimited
from fac_bert.data.table import ReadOptions, Row, Table
from fac_bert.errors import FacBertError, cause, listing

SEPARATORS = {".csv": ",", ".tsv": "\t"}
EXTENSIONS = (*SEPARATORS, ".jsonl", ".parquet")


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Table:
    """Read `path` by the extension of `name`, which is also what messages call it."""
    name = name or str(path)
    extension = Path(name).suffix.lower()
    if extension not in EXTENSIONS:
        raise FacBertError(f"{name} is not a kind of file that is read. Use {listing(EXTENSIONS)}.")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise FacBertError(f"{name} can't be read ({cause(error)}). Check the path.") from error
    if extension == ".parquet":
        return _read_parquet(name, content)
    text = _decode(name, content, options.encoding or "utf-8")
    if not text.strip():
        raise FacBertError(f"{name} is empty. Give a file that has posts in it.")
    if extension == ".jsonl":
        return _read_jsonl(name, text)
    return read_delimited(name, text, SEPARATORS[extension], options.text_column)


def table_from_rows(name: str, rows: list[Row], lines: list[int] | None = None) -> Table:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table(name, columns, rows, lines=lines or ())


def table_from_arrow(name: str, arrow: pa.Table, features: Features) -> Table:
    return Table(
        name,
        arrow.column_names,
        arrow.to_pylist(),
        arrow_types={field.name: field.type for field in arrow.schema},
        class_names={k: v.names for k, v in features.items() if isinstance(v, ClassLabel)},
    )


def _decode(name: str, content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise FacBertError(
            f"{name} is not {encoding} text. Save it as UTF-8, or name its encoding with "
            "--encoding (Excel writes cp1252 or utf-16)."
        ) from error
    except LookupError as error:
        raise FacBertError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.") from error


def _read_parquet(name: str, content: bytes) -> Table:
    try:
        arrow = parquet.ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise FacBertError(f"{name} is not Parquet ({cause(error)}). Export it again.") from error
    # Only a file that `datasets` wrote can have class names, and others may have types it lacks.
    has_features = b"huggingface" in (arrow.schema.metadata or {})
    features = Features.from_arrow_schema(arrow.schema) if has_features else Features()
    return table_from_arrow(name, arrow, features)


def _read_jsonl(name: str, text: str) -> Table:
    rows: list[Any] = []
    lines = []
    # Not splitlines(), which also breaks at characters that JSON strings may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            rows.append(json.loads(line))
            if not isinstance(rows[-1], dict):
                raise ValueError(f"found a {type(rows[-1]).__name__}")
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else cause(error)
            raise FacBertError(
                f"{name}, line {number}: not a JSON object ({reason}). "
                'Put one object on each line, as in {"text": "..."}.'
            ) from error
        lines.append(number)
    return table_from_rows(name, rows, lines)
