"""A text file that gets more rows. Lines that get no cells stay, and a torn last one is mended."""

import codecs
import csv
import io
import json
import logging
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from fac_bert.errors import FacBertError
from fac_bert.formats import delimited, limits
from fac_bert.formats.cells import as_texts, json_lines
from fac_bert.formats.disk.partial import create_beside
from fac_bert.formats.disk.pinned import PIECE_BYTES, PinnedFile
from fac_bert.formats.formulas import guarded
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.json_files import line_records
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Stream, survey
from fac_bert.formats.table import Preview, Row, RowWriter, Table
from fac_bert.formats.text import BYTE_ORDER_MARK, TextFile
from fac_bert.formats.writers import SEPARATORS, TEXT_SETTINGS, text_rows

logger = logging.getLogger(__name__)

LONGEST_JSON_WORD = len("-Infinity")  # The parser points at the start of one that is cut short.


class GrowingLines:
    """JSONL. What a table does otherwise is in `GrowingTable`."""

    separator: str | None = None
    stream: Stream | None = None

    def __init__(self, path: Path, search: Search) -> None:
        self.path, self._search, self._name = path, search, str(path)
        self._last = ""  # The text of the last row.
        _check_encoding(path)
        with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            try:
                self._is_unfinished = self._find_end(file)
            except csv.Error:  # The reader words its refusal.
                self._is_unfinished = False
        # A tear can be in the middle of a character, so the rest is read as if it ended before.
        tail = self._last.encode(errors="surrogateescape") * self._is_unfinished
        source = PinnedFile(self._name, path, without=len(tail))
        self._whole = TextFile(self._name, source, "utf-8", is_gzipped=False)
        if any(map(str.strip, self._whole.lines())):
            self.stream = replace(self._read(), path=path)

    def slots(self, columns: Sequence[str]) -> list[str | None]:
        """The column for each cell of a row, once the file has these too."""
        return [*columns]

    def is_ready(self, columns: Sequence[str]) -> bool:
        """Whether rows with these columns can simply follow."""
        return self._last.endswith("\n") and not self._is_unfinished

    @contextmanager
    def adding(
        self, temporary: Path, head: Table, preview: Preview, amended: Mapping[int, Row]
    ) -> Iterator[RowWriter]:
        """The new rows wait aside, since any of them may be the one that was torn."""
        with tempfile.TemporaryFile("w+", dir=temporary.parent, **TEXT_SETTINGS) as new:
            with text_rows(new, self.slots(head.columns), self.separator, has_header=True) as write:
                yield write
            new.seek(0)
            with temporary.open("w", **TEXT_SETTINGS) as file:
                self._copy(file, head.columns, amended)
                if self._is_unfinished:
                    self._mend(file, new, head.columns)
                shutil.copyfileobj(new, file)

    def _find_end(self, file: IO[str]) -> bool:
        """Set `_last`, and say whether it is only the start of a row."""
        self._last = last = "".join(deque(file, 1))
        try:
            json.loads(last)
        except json.JSONDecodeError as error:
            is_cut = "Unterminated" in error.msg or len(last) - error.pos <= LONGEST_JSON_WORD
            return is_cut and '{"'.startswith(last[:2] or " ") and not last.endswith("\n")
        except (ValueError, RecursionError):  # The reader words its refusal.
            pass
        return False

    def _read(self) -> Stream:
        return survey(self._name, lambda: line_records(self._whole))

    def _copy(self, file: IO[str], columns: Sequence[str], amended: Mapping[int, Row]) -> None:
        for number, line in enumerate(self._whole.lines(), 1):
            if number in amended:
                file.write(json_lines([json.loads(line) | amended[number]]))
            else:
                file.write(line if line[-1:] in "\n" else f"{line}\n")

    def _mend(self, file: IO[str], new: IO[str], columns: Sequence[str]) -> None:
        """Half an object would make the file unreadable, so it is kept elsewhere if need be."""
        start = _whole_characters(self._last)
        if not any(line.startswith(start) for line in new):
            if not (aside := self.path.with_name(f"{self.path.name}.unfinished.txt")).exists():
                create_beside(aside, self.path)
            with aside.open("a", encoding="utf-8") as kept:
                kept.write(f"{start}\n")
            logger.warning("%s ended in half a row, which is now in %s.", self.path, aside)
        new.seek(0)


@dataclass
class _Tail:
    """A last row that a kill may have torn, or a person typed."""

    cells: list[str]
    cut: str  # What there is of the next cell.
    is_open: bool  # Whether it ends inside quotes.


class GrowingTable(GrowingLines):
    """CSV or TSV, with whatever title, separator and columns people gave it."""

    def slots(self, columns: Sequence[str]) -> list[str | None]:
        return [*self._slots, *(column for column in columns if column not in self._slots)]

    def is_ready(self, columns: Sequence[str]) -> bool:
        with self.path.open("rb") as file:
            has_mark = file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
        return has_mark and self.slots(columns) == self._slots and super().is_ready(columns)

    def _records(self, lines: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """Each record's text as it stands, and its cells."""
        spanned: list[str] = []
        for cells in csv.reader(delimited.remembered(lines, spanned), delimiter=self._separator):
            yield "".join(spanned), cells
            spanned.clear()

    def _find_end(self, file: IO[str]) -> bool:
        csv.field_size_limit(limits.LINE_CHARACTERS)
        top, usual = [*islice(file, 2 * HEADER_SEARCH_LINES)], SEPARATORS[self.path.suffix.lower()]
        self._above, separator = delimited.find_header(self._name, top, usual, self._search)
        self.separator = self._separator = separator
        file.seek(0)
        records = self._records(islice(file, self._above, None))
        self._last, header = next(records)
        if not (ending := deque(records, 2)):
            return False
        self._last = text = ending.pop()[0]
        start = _whole_characters(text)
        [_, *after] = csv.reader([start, "next"], delimiter=separator)
        is_open, is_ended = not after, bool(after) and text.endswith(("\r", "\n"))
        [cells] = csv.reader([start + '"' * is_open], delimiter=separator, strict=True)
        lines = [line for line in io.StringIO(text, newline="") if line.endswith(("\r", "\n"))]
        if is_open and lines and all(line.count(separator) >= len(header) - 1 for line in lines):
            return False  # Whole rows after a stray quote, whose line the reader names.
        if len(cells) > len(header) or not (is_open or start != text or "".join(cells).strip()):
            return False
        cells = cells or [""]
        self._tail = _Tail(cells, "", False) if is_ended else _Tail(cells[:-1], cells[-1], is_open)
        if is_open or start != text or any(header[len(cells) :]):
            return True
        # A tear in the last cell leaves the start of what the row above has there.
        above = ending[0][1][-1:] if ending else None
        is_shorter = not above or (above[0] != cells[-1] and above[0].startswith(cells[-1]))
        return not is_ended and is_shorter

    def _read(self) -> Stream:
        layout = delimited.Layout(self._name, self._whole.lines, self._above, self._separator)
        stream, self._slots = delimited.survey(layout)
        return stream

    def _copy(self, file: IO[str], columns: Sequence[str], amended: Mapping[int, Row]) -> None:
        slots, lines = self.slots(columns), self._whole.lines()
        file.writelines([BYTE_ORDER_MARK, *islice(lines, self._above)])
        added = guarded([str(name) for name in slots[len(self._slots) :]], is_undone=True)
        number = self._above + 1  # Of the line on which a record starts.
        for text, cells in self._records(lines):
            row = text.rstrip("\r\n")
            more = added or [""] * (len(slots) - len(cells) if cells else 0)
            ending = text[len(row) :] if text.endswith("\n") else "\r\n"
            if number in amended:
                file.write(
                    self._line(_with_cells([*cells, *more], slots, amended[number])) + ending
                )
            else:
                file.write(row + (self._line(["", *more]) if more else "") + ending)
            added = []
            number += text.count("\n") + text.count("\r") - text.count("\r\n")

    def _line(self, cells: Sequence[str]) -> str:
        csv.writer(line := io.StringIO(newline=""), delimiter=self._separator).writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def _mend(self, file: IO[str], new: IO[str], columns: Sequence[str]) -> None:
        """The row stays. If its post is among the new ones, that gives the cells that it lacks."""
        tail, slots = self._tail, self.slots(columns)
        done = len(tail.cells)
        # The post is what stands left of the searched column. Its results may differ a little.
        results = [at for at, name in enumerate(slots) if self._search.column.among([name or ""])]
        post = [at for at in range(min(results, default=0) or len(slots)) if slots[at] in columns]
        twin, rest = None, [tail.cut, *[""] * len(slots)]
        for number, (_, cells) in enumerate(self._records(new) if post and post[0] <= done else ()):
            goes_on = [*cells, ""][done].startswith(tail.cut)
            is_alike = all(cells[at] == tail.cells[at] for at in post if at < done)
            if is_alike and (goes_on or done not in post):
                twin = number
                rest = cells[done:] if goes_on or tail.is_open else [tail.cut, *cells[done + 1 :]]
                break
        file.write(self._line([*tail.cells, *rest][: len(slots)]) + "\r\n")
        new.seek(0)
        if twin is None:
            logger.warning("%s ended in an unfinished row, which is kept.", self.path)
        else:
            file.writelines(text for n, (text, _) in enumerate(self._records(new)) if n != twin)


def _with_cells(cells: list[str], slots: list[str | None], new: Row) -> list[str]:
    texts = guarded(as_texts([*new.values()]), is_undone=True)
    by_place = dict(zip(map(slots.index, new), texts, strict=True))
    return [by_place.get(at, cell) for at, cell in enumerate(cells)]


def _check_encoding(path: Path) -> None:
    """Only a last character may be unfinished."""
    decode = codecs.getincrementaldecoder("utf-8")().decode
    try:
        with path.open("rb") as file:
            deque(map(decode, iter(partial(file.read, PIECE_BYTES), b"")), 0)
    except UnicodeError as error:
        raise FacBertError(
            f"{path} is not UTF-8 text, as the rows to be added are. Save it as UTF-8, which in "
            'Excel is "CSV UTF-8".'
        ) from error


def _whole_characters(text: str) -> str:
    """Without the bytes of a last character that is cut in two."""
    data = text.encode(errors="surrogateescape")
    return codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data)
