"""Adding rows to a file that has some, all at once or as they come, and amending those it has."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, Protocol

from fac_bert.errors import FacBertError, listing, reading
from fac_bert.formats import readers
from fac_bert.formats.disk.pinned import version_of
from fac_bert.formats.disk.replacing import check_closed, is_device, replacing, writing
from fac_bert.formats.growing_text import GrowingLines, GrowingTable
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Preview, Row, RowWriter, Table
from fac_bert.formats.writers import (
    SEPARATORS,
    TEXT_SETTINGS,
    check_output,
    new_file,
    text_rows,
)

BLANK_BYTES = 1024  # A larger file is not searched for being blank.


class Contents(Protocol):
    """What a file has, and how its format takes more."""

    @property
    def stream(self) -> Stream | None: ...

    def adding(
        self, temporary: Path, head: Table, preview: Preview, amended: Mapping[int, Row]
    ) -> AbstractContextManager[RowWriter]:
        """Make `temporary` a copy of the file, with the rows that are written below its own."""


class GrowingFile:
    """A file that rows are added to. Whatever people did to it is kept."""

    def __init__(self, path: Path, search: Search) -> None:
        """Changes nothing on disk, and refuses now whatever would be refused later."""
        check_output(path, 0)
        self._path, self._search = path, search
        with reading(str(path)):
            self._version = _version(path)
            self._contents = _contents(path, search)
        # Its whole rows. Read them before any are added.
        self.earlier: Stream | None = self._contents.stream if self._contents else None
        if self.earlier and not search.names_column(self.earlier.head.columns):
            raise search.column.missing(str(path), self.earlier.head.columns)

    @contextmanager
    def extending(
        self, head: Table, preview: Preview, amended: Mapping[int, Row] | None = None
    ) -> Iterator[RowWriter]:
        """`row_writer`, for rows below the earlier ones. It makes all of its changes, or none.

        `amended` has cells to set in earlier rows, each by its number in `earlier.records`.
        """
        path, contents, amended = self._path, self._contents, amended or {}
        columns = [*head.columns, *(column for cells in amended.values() for column in cells)]
        head = replace(head, columns=list(dict.fromkeys(columns)))
        self._check_unchanged()
        with replacing(path) as temporary:
            with (
                contents.adding(temporary, head, preview, amended)
                if contents
                else new_file(path, temporary, head, preview)
            ) as write:
                yield write
                self._check_unchanged()
            self._check_unchanged()  # Copying a large file takes time too.

    def amend(self, amended: Mapping[int, Row], head: Table | None = None) -> None:
        """`extending` by no rows. `head` has the types and highlights of the cells' columns."""
        if amended:
            with self.extending(replace(head or Table("", [], []), columns=[]), list, amended):
                pass

    @contextmanager
    def appending(self) -> Iterator[RowWriter]:
        """Each write leaves whole rows in a text file, for others to read at once."""
        with _Appender(self) as appender:
            yield appender.write

    def _check_unchanged(self) -> None:
        if _version(self._path) != self._version:
            raise FacBertError(f"{self._path} changed during the run, and is left so. Run again.")


def _version(path: Path) -> tuple[int, ...] | None:
    return version_of(path.stat()) if path.is_file() else None


def _contents(path: Path, search: Search) -> Contents | None:
    if not path.is_file():
        return None
    check_closed(path)
    if path.stat().st_size < BLANK_BYTES and not path.read_text("utf-8-sig", "replace").strip():
        return None
    if (extension := path.suffix.lower()) == ".xlsx":
        from fac_bert.formats.xlsx.writer import GrowingBook  # openpyxl is slow to import.

        return GrowingBook(path, search)
    if extension == ".parquet":
        return _GrowingParquet(path, search)
    return (GrowingTable if extension in SEPARATORS else GrowingLines)(path, search)


class _GrowingParquet:
    """Nobody edits one by hand, so it is written anew."""

    def __init__(self, path: Path, search: Search) -> None:
        self._path, self.stream = path, readers.open_file(path, search)

    @contextmanager
    def adding(
        self, temporary: Path, head: Table, preview: Preview, amended: Mapping[int, Row]
    ) -> Iterator[RowWriter]:
        def records() -> Iterator[Record]:
            for number, size, row in self.stream.records():
                yield number, size, row | amended.get(number, {})

        earlier = replace(self.stream, records=records)
        old, new = earlier.head.arrow_types, head.arrow_types
        types = {  # Where the two differ, a type is found that holds the values of both.
            name: kind
            for name, kind in (old | new).items()
            if name not in head.columns or old.get(name, kind) == new.get(name)
        }
        columns = list(dict.fromkeys([*earlier.head.columns, *head.columns]))

        def both() -> Iterator[Table]:
            yield from earlier.blocks()
            yield from preview()

        head = replace(head, columns=columns, arrow_types=types)
        with new_file(self._path, temporary, head, both) as write:
            for block in earlier.blocks():
                write(block.rows)
            yield write


class _Appender(ExitStack):
    def __init__(self, growing: GrowingFile) -> None:
        super().__init__()
        self._growing, self._path = growing, growing._path
        self._version = growing._version  # As this run last saw or left the file.
        self._slots: Sequence[str | None] = []
        self._text = io.StringIO(newline="")
        self._file: BinaryIO | None = None

    def write(self, rows: Sequence[Row]) -> None:
        if not rows:
            return
        with writing(self._path):
            columns, file = list(dict.fromkeys(name for row in rows for name in row)), self._file
            is_table = self._path.suffix.lower() in SEPARATORS
            added = [name for name in columns if is_table and name not in self._slots]
            if file is not None and added and is_device(self._path):
                raise FacBertError(
                    f"{self._path} has its header, and a post has more columns "
                    f"({listing(added)}). Write .jsonl."
                )
            # If somebody saved, moved or emptied it, rows would not fit, or go where nobody looks.
            if file is None or added or _version(self._path) != self._version:
                file = self._open(rows, columns)
            else:
                self._encode(rows)
            data = self._text.getvalue().encode(errors=TEXT_SETTINGS["errors"])
            self._text.seek(0)
            self._text.truncate()
            try:
                _append_whole(file, data)
            finally:
                self._version = _version(self._path)

    def _open(self, rows: Sequence[Row], columns: list[str]) -> BinaryIO:
        """Start with `rows`. The file is written again only if they can't simply follow."""
        self.close()
        path, growing = self._path, self._growing
        if _version(path) != growing._version:
            growing = GrowingFile(path, growing._search)
        self._slots, separator = columns, SEPARATORS.get(path.suffix.lower())
        if isinstance(earlier := growing._contents, GrowingLines):
            self._slots, separator = earlier.slots(columns), earlier.separator
            if not earlier.is_ready(columns):
                with growing.extending(Table("", columns, []), list) as write:
                    write(rows)
                rows = []
        self._file = self.enter_context(path.open("ab", buffering=0))
        if not (earlier or is_device(path)):
            self._file.truncate(0)  # It may have blank lines.
        encoding = text_rows(self._text, self._slots, separator, has_header=bool(earlier))
        self._encode = self.enter_context(encoding)
        self._encode(rows)
        return self._file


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
