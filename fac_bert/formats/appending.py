"""Adding rows to a file that has some: all at once, or a few at a time as they come."""

import csv
import io
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from fac_bert.errors import FacBertError, listing
from fac_bert.formats import limits, readers
from fac_bert.formats.disk.pinned import version_of
from fac_bert.formats.disk.replacing import is_device, replacing, writing
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import (
    SEPARATORS,
    TEXT_EXTENSIONS,
    TEXT_SETTINGS,
    RowWriter,
    row_writer,
    text_rows,
)

logger = logging.getLogger(__name__)

SPANS = re.compile(r"\[(?:\[\d{1,9}, \d{1,9}\](?:, (?=\[))?)*\]")


class GrowingFile:
    """A file that rows are added to. Whatever it has is kept."""

    def __init__(self, path: Path, search: Search) -> None:
        """Changes nothing on disk, and refuses now whatever would be refused later."""
        self._path, self._search = path, search
        self.earlier: Stream | None = None  # Its whole rows.
        if path.is_file() and path.stat().st_size:
            self._version = version_of(path.stat())
            self.earlier = readers.open_file(path, search)
            if not search.names_column(self.earlier.head.columns):
                raise search.column.missing(str(path), self.earlier.head.columns)

    @contextmanager
    def extending(self, head: Table, preview: Callable[[], Iterable[Table]]) -> Iterator[RowWriter]:
        """`row_writer`, for rows below the earlier ones. It adds all of them, or none."""
        if self.earlier is None:
            with row_writer(self._path, head, preview) as write:
                yield write
            return
        with extending(self._path, head, preview, self.earlier) as write:
            yield write
            if not self._path.exists() or version_of(self._path.stat()) != self._version:
                raise FacBertError(
                    f"{self._path} changed during the run, and is left so. Run again."
                )

    @contextmanager
    def appending(self) -> Iterator[RowWriter]:
        """Each write leaves whole rows in a text file, for others to read at once."""
        with Appender(self._path, lambda: readers.open_file(self._path, self._search)) as appender:
            yield appender.write


@contextmanager
def extending(
    path: Path, head: Table, preview: Callable[[], Iterable[Table]], earlier: Stream
) -> Iterator[RowWriter]:
    """`row_writer`, for rows that go below those of `earlier`, which is what `path` holds now."""
    extension, new_columns = path.suffix.lower(), head.columns
    head = replace(head, columns=list(dict.fromkeys([*earlier.head.columns, *new_columns])))
    if _takes_rows(path, head.columns):  # Then its bytes are copied, which is many times faster.
        with replacing(path) as temporary:
            shutil.copyfile(path, temporary)
            _end_last_line(temporary, extension)
            with (
                temporary.open("a", **TEXT_SETTINGS) as file,
                text_rows(file, extension, head.columns, has_header=True) as write,
            ):
                yield write
        return
    old, new = earlier.head.arrow_types, head.arrow_types
    head.arrow_types = {  # Where the two differ, a type is found that holds the values of both.
        name: kind
        for name, kind in (old | new).items()
        if name not in new_columns or old.get(name, kind) == new.get(name)
    }

    def both() -> Iterator[Table]:
        if extension == ".parquet":  # A workbook's cells have fitted once already.
            yield from earlier.blocks()
        yield from preview()

    with row_writer(path, head, both) as write:
        for block in earlier.blocks():
            write([_with_spans(row, head.highlights.values()) for row in block.rows])
        yield write


class Appender(ExitStack):
    """Each call of `write` leaves whole rows in a text file, for others to read at once."""

    def __init__(self, path: Path, read_back: Callable[[], Stream]) -> None:
        super().__init__()
        self._path, self._extension, self._read_back = path, path.suffix.lower(), read_back
        self._columns: list[str] = []
        self._text = io.StringIO(newline="")
        self._file: BinaryIO | None = None

    def write(self, rows: Sequence[Row]) -> None:
        with writing(self._path):
            columns = list(dict.fromkeys([*self._columns, *(name for row in rows for name in row)]))
            is_wider = self._extension in SEPARATORS and len(columns) > len(self._columns)
            file = self._file
            if file is None or is_wider or self._was_taken(file):
                file = self._open(columns)
            self._encode(rows)
            data = self._text.getvalue().encode(errors=TEXT_SETTINGS["errors"])
            self._text.seek(0)
            self._text.truncate()
            _append_whole(file, data)

    def _was_taken(self, file: BinaryIO) -> bool:
        """Moved, replaced or emptied. Rows would then go where nobody looks, or lack a header."""
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return True
        is_same = os.path.samestat(status, os.fstat(file.fileno()))
        return self._path.is_file() and not (is_same and status.st_size)

    def _open(self, columns: list[str]) -> BinaryIO:
        path = self._path
        if is_device(path) and self._file is not None:
            raise FacBertError(
                f"{path} has its header, and a post has more columns "
                f"({listing(columns[len(self._columns) :])}). Write .jsonl."
            )
        self.close()
        if has_rows := not is_device(path) and path.exists() and path.stat().st_size > 0:
            if self._extension in SEPARATORS:
                columns = self._widen(columns)
            _end_last_line(path, self._extension)
        self._columns, self._file = columns, self.enter_context(path.open("ab", buffering=0))
        rows = text_rows(self._text, self._extension, columns, has_header=has_rows)
        self._encode = self.enter_context(rows)
        return self._file

    def _widen(self, columns: list[str]) -> list[str]:
        """A header can't grow in its place, so the file is written again for a new column."""
        earlier = self._read_back()
        columns = list(dict.fromkeys([*earlier.head.columns, *columns]))
        if not _takes_rows(self._path, columns):
            with extending(self._path, Table("", columns, []), list, earlier):
                pass
        return columns


def drop_torn_row(path: Path, own_column: str) -> None:
    """Cut off what a kill left of a last row, if the first line shows the file to be our own."""
    if (extension := path.suffix.lower()) not in TEXT_EXTENSIONS:
        return
    with writing(path), path.open("r+b") as file:
        first = file.readline(limits.LINE_CHARACTERS)
        if own_column.encode() not in first or not first.endswith(b"\n"):
            return
        start = file.tell()
        file.seek(-1, os.SEEK_END)
        if extension not in SEPARATORS and file.read(1) == b"\n":
            return
        # A quoted cell may hold line breaks, so a row ends only after an even number of quotes.
        quotes, end = 0, file.seek(start)
        for line in file:
            end += len(line)
            quotes += extension in SEPARATORS and line.count(b'"')
            if quotes % 2 == 0 and line.endswith(b"\n"):
                start, quotes = end, 0
        file.seek(start)
        last = file.read(limits.LINE_CHARACTERS)
        if last.strip() and _is_torn(last, first, extension):
            file.truncate(start)
            logger.warning("%s ended in half a row, which is removed.", path)


def _is_torn(last: bytes, header: bytes, extension: str) -> bool:
    """A row that lacks only its line break is whole, as some editors save it."""
    if extension not in SEPARATORS:
        with suppress(ValueError, RecursionError):
            return not json.loads(last)
        return True

    def rows(data: bytes) -> list[list[str]]:
        lines = io.StringIO(data.decode(errors="replace"), newline="")
        return list(csv.reader(lines, delimiter=SEPARATORS[extension]))

    with suppress(csv.Error, ValueError):  # Several rows follow a stray quote, and are no tear.
        [cells], [names] = rows(last), rows(header)
        return last.count(b'"') % 2 == 1 or len(cells) < len(names) or not cells[-1]
    return False


def _takes_rows(path: Path, columns: list[str]) -> bool:
    """Whether rows with these columns can simply follow. Excel may have changed the separator."""
    if (extension := path.suffix.lower()) not in TEXT_EXTENSIONS:
        return False
    with closing(io.StringIO(newline="")) as text, text_rows(text, extension, columns):
        header = text.getvalue().encode(errors=TEXT_SETTINGS["errors"]) or b"{"
    with writing(path), path.open("rb") as file:
        return file.read(len(header)) == header


def _end_last_line(path: Path, extension: str) -> None:
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        if (last := file.read(1)) != b"\n":
            file.write(b"\r\n" if extension in SEPARATORS and last != b"\r" else b"\n")


def _append_whole(file: BinaryIO, data: bytes) -> None:
    """All of it, or none if the disk fills or the run is stopped."""
    size, rest = os.fstat(file.fileno()).st_size, memoryview(data)
    try:
        while rest:
            rest = rest[file.write(rest) :]
    except BaseException:
        with suppress(OSError):  # A pipe can't be taken back.
            file.truncate(size)
        raise


def _with_spans(row: Row, columns: Iterable[str]) -> Row:
    """A workbook holds spans as text, and needs them as lists to show the highlights again."""
    for column in columns:
        if isinstance(spans := row.get(column), str) and SPANS.fullmatch(spans):
            row = row | {column: json.loads(spans)}
    return row
