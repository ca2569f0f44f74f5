"""One file to a `Stream` of rows."""

import json
import logging
import posixpath
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from pyarrow import parquet

from fac_bert.errors import FacBertError, cause, listing, reading
from fac_bert.formats.archives import open_archive, zipped_files
from fac_bert.formats.delimited import open_delimited
from fac_bert.formats.disk.pinned import PinnedFile
from fac_bert.formats.disk.scratch import TemporaryFile, filling_scratch
from fac_bert.formats.json_files import open_json, open_jsonl
from fac_bert.formats.kinds import extension_by_start, with_packing
from fac_bert.formats.media.attached import among, in_folder, zipped_media
from fac_bert.formats.plain import open_lines, open_plain
from fac_bert.formats.search import Search
from fac_bert.formats.stream import (
    ARROW_BATCH_ROWS,
    BLOCK_BYTES,
    Record,
    Stream,
    arrow_records,
)
from fac_bert.formats.table import Table
from fac_bert.formats.text import TextFile, empty_file
from fac_bert.formats.unread import refuse_unread_kind, refuse_unread_start

logger = logging.getLogger(__name__)

SEPARATORS = {".csv": ",", ".tsv": "\t"}
TEXT_EXTENSIONS = (*SEPARATORS, ".txt", ".json", ".jsonl", ".ndjson", ".js")
EXTENSIONS = (*TEXT_EXTENSIONS, ".xlsx", ".parquet", ".zip", ".xml")
INPUT_EXTENSIONS = (*EXTENSIONS, *(f"{extension}.gz" for extension in TEXT_EXTENSIONS))
LINES = ".lines"  # For `Search.extension`: a post on each line, whatever the lines look like,
BY_START = ".?"  # and any format, which a file's start tells if its name doesn't.


def open_file(path: Path, search: Search, name: str | None = None) -> Stream:
    """Check `path` by the extension of `name`, which is also what messages call it."""
    name = name or str(path)
    extension = extension_of(name)
    if path.exists() and not path.is_file():
        with reading(name), path.open("rb") as pipe:
            return _open_pipe(pipe, name, extension, search)
    if extension is None and search.extension is None:
        refuse_unread_kind(name)
        raise FacBertError(
            f"{name} is not a kind of file that is read. Use {listing(EXTENSIONS)}, "
            "with .gz after a text file that is gzipped. Or name its kind with --format."
        )
    return _open(path, name, extension, search)


def open_standard_input(search: Search) -> Stream:
    if sys.stdin is None or sys.stdin.isatty():
        raise FacBertError("- means standard input, but nothing is piped in. Give a file.")
    with reading("standard input"):
        return _open_pipe(sys.stdin.buffer, "standard input", None, search)


@contextmanager
def within_memory(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise FacBertError(
            f"{name} needs more memory than there is. Split it, or save it as CSV or JSONL."
        ) from None


def arrow_head(name: str, schema: pa.Schema, class_names: dict[str, list[str]]) -> Table:
    return Table(
        name,
        schema.names,
        [],
        arrow_types={field.name: field.type for field in schema},
        class_names=class_names,
    )


def extension_of(name: str) -> str | None:
    return next((each for each in INPUT_EXTENSIONS if name.lower().endswith(each)), None)


def _open_pipe(pipe: BinaryIO, name: str, extension: str | None, search: Search) -> Stream:
    """A pipe can be read only once, so its copy is read in its place."""
    copy = TemporaryFile()
    with filling_scratch(), copy.path.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return replace(_open(copy.path, name, extension, search), copy=copy)


def _open(path: Path, name: str, extension: str | None, search: Search) -> Stream:
    with reading(name), (source := PinnedFile(name, path)).first_reading():
        return replace(_open_pinned(source, name, extension, search), path=path)


def _open_pinned(source: PinnedFile, name: str, extension: str | None, search: Search) -> Stream:
    with reading(name):
        refuse_unread_start(name, source)
        if search.extension not in (None, BY_START):
            extension = with_packing(str(search.extension), source)
        elif extension is None:
            extension = extension_by_start(name, source, search)
            logger.info("Reading %s as a %s file.", name, extension)
    with within_memory(name):
        if extension == ".parquet":
            stream = _open_parquet(name, source)
        elif extension == ".xlsx":
            from fac_bert.formats.xlsx.reader import read_sheet  # openpyxl is slow to import.

            stream = read_sheet(name, source, search)[0]
        elif extension == ".zip":
            stream = _open_zip(name, source, search)
        else:
            file = TextFile(name, source, search.encoding, extension.endswith(".gz"))
            stream = _open_text(file, extension.removesuffix(".gz"), search)
            stream.attached = in_folder(source.path.parent)
    return stream


def _open_zip(name: str, source: PinnedFile, search: Search) -> Stream:
    archive = open_archive(name, source)
    files = zipped_files(name, archive, source, search, TEXT_EXTENSIONS)
    folder = posixpath.dirname(files[0].name.removeprefix(f"{name}/"))
    attached = among(zipped_media(name, archive, source.size), folder)
    if search.part and all(search.part.strip("/") in file.name for file in files):
        search = replace(search, part=None)
    chosen = search.extension if search.extension not in (BY_START, ".zip") else None
    first, *others = (
        _open_text(file, chosen or Path(file.name).suffix.lower(), search) for file in files
    )
    if others:
        streams = [first, *others]
        first = first.remade(lambda: (each for stream in streams for each in stream.records()))
    return replace(first, head=replace(first.head, name=name), attached=attached)


def _open_text(file: TextFile, extension: str, search: Search) -> Stream:
    if extension in (".json", ".js"):
        return open_json(file, search)
    if not any(line.strip() for line in file.lines()):
        raise empty_file(file.name)
    if extension in SEPARATORS:
        return open_delimited(file.name, file.lines, SEPARATORS[extension], search)
    if extension == ".xml":
        backup: Stream | None = search.open_chat(file.name, file.lines)
        if backup is None:
            raise FacBertError(
                f"{file.name} is XML of a kind that isn't read: only that of SMS Backup & Restore "
                "is. Export the posts as .csv, .xlsx or .json."
            )
        return backup
    if extension == ".txt":
        return open_plain(file, search)
    if extension == LINES:
        return open_lines(file.name, file.lines, search.column.name)
    return open_jsonl(file, search)


def _open_parquet(name: str, source: PinnedFile) -> Stream:
    @contextmanager
    def opened() -> Iterator[parquet.ParquetFile]:
        with reading(name), source.open() as file:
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
    return Stream(arrow_head(name, schema, _class_names(schema)), count, records)


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """`datasets` writes classes as numbers, and notes their names in the file's metadata."""
    try:
        features = json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        return {
            field.name: list(kind["names"])
            for field in schema
            if pa.types.is_integer(field.type) and "names" in (kind := features.get(field.name, {}))
        }
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}
