"""Rows to a workbook, one at a time, with the highlighted words in bold."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from fac_bert.errors import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.cells import as_text
from fac_bert.formats.disk.scratch import filling_scratch, scratch_folder
from fac_bert.formats.headers import is_id_column
from fac_bert.formats.table import Row, Table, is_missing

NARROWEST, WIDEST, WIDEST_POST = 8, 42, 70  # In characters.
SHOWN_IN_FULL = 10**11  # From here on Excel shows 1E+11, and later it rounds.
OTHER_FORMATS = "Write .csv, .jsonl or .parquet."
# XlsxWriter escapes text with bold words twice, and misses escapes that overlap. So text is
# escaped here, with a character that Unicode keeps for internal use in place of each underscore.
UNDERSCORE = "\ufdd0"
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufdd0\ufffe\uffff]|_(?=x|\\Z)")


class _Worksheet(Worksheet):
    def __init__(self) -> None:
        super().__init__()
        self.xls_strmax = len("_x0000_") * limits.EXCEL_CELL_UNITS  # Escapes don't count.

    @staticmethod
    def _escape_control_characters(data: object) -> str:
        return str(data).replace(UNDERSCORE, "_")


def _escaped(text: str) -> str:
    return NEEDS_ESCAPE.sub(lambda match: f"{UNDERSCORE}x{ord(match[0]):04X}{UNDERSCORE}", text)


def check_size(path: Path, rows: int, columns: int = 0) -> None:
    sizes = {"rows": (rows, limits.EXCEL_ROWS - 1), "columns": (columns, limits.EXCEL_COLUMNS)}
    for unit, (size, limit) in sizes.items():
        if size > limit:
            raise FacBertError(
                f"{path} would have {size:,} {unit}, and Excel holds {limit:,}. {OTHER_FORMATS}"
            )


def xlsx_writer(
    path: Path, temporary: Path, head: Table, preview: Callable[[], Iterable[Table]]
) -> Iterator[Callable[[Sequence[Row]], None]]:
    check_size(path, 0, len(head.columns))
    for block in preview():  # A cell that won't fit is refused now, and not after the work.
        for index, row in enumerate(block.rows):
            for column in head.columns:
                if not _fits(text := as_text(row.get(column))):
                    raise _too_long(f"{block.name}, {block.place(index)}", column, text)
    with scratch_folder() as folder:
        # Built there and then copied, so that it is known which of the two disks is full.
        built = folder / "book.xlsx"
        book = Workbook(built, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})

        def write(rows: Sequence[Row]) -> None:
            with filling_scratch():
                sheet.write(rows)

        try:
            with filling_scratch():
                sheet = _Sheet(path, book, head)
            yield write
            with filling_scratch():
                sheet.finish()
                _close(book)
        finally:
            for each in book.worksheets():
                with suppress(OSError):  # It would write again to a disk that is full.
                    each.row_data_fh.close()
        with built.open("rb") as source, temporary.open("wb") as file:
            shutil.copyfileobj(source, file)


def _close(book: Any) -> None:
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError, which says whether the disk is full.


def _fits(text: str) -> bool:
    limit = limits.EXCEL_CELL_UNITS
    return len(text) <= limit // 2 or len(text.encode("utf-16-le", "surrogatepass")) <= 2 * limit


def _too_long(place: str, column: str, text: str) -> FacBertError:
    return FacBertError(
        f"{place}: {column:.60} has {len(text):,} characters, and a cell in Excel holds "
        f"{limits.EXCEL_CELL_UNITS:,}, with an emoji as two. {OTHER_FORMATS}"
    )


class _Sheet:
    def __init__(self, path: Path, book: Any, head: Table) -> None:
        self.path, self.book, self.head = path, book, head
        self.sheet = book.add_worksheet("posts", _Worksheet)
        self.count = 0
        self.ids = set(filter(is_id_column, head.columns))
        self.with_numbers: set[str] = set()
        self.widths = {column: len(column) + 2 for column in head.columns}  # And a filter's arrow.
        top, wrapped = {"valign": "top"}, {"valign": "top", "text_wrap": True}
        self.plain, self.wrapped = book.add_format(top), book.add_format(wrapped)
        self.id = book.add_format(top | {"num_format": "@"})
        # The quote keeps "=1+1" text when somebody edits the cell.
        self.quoted = book.add_format(wrapped | {"quote_prefix": True})
        self.bold = book.add_format(wrapped | {"quote_prefix": True, "bold": True})
        header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        for at, column in enumerate(head.columns):
            self.sheet.write_string(0, at, _escaped(column), header)

    def write(self, rows: Sequence[Row]) -> None:
        check_size(self.path, self.count + len(rows))
        highlights = self.head.highlights
        for row in rows:
            self.count += 1
            post = next((column for column in highlights if row.get(column) is not None), None)
            for at, column in enumerate(self.head.columns):
                if not is_missing(value := row.get(column)):
                    spans = row.get(highlights[column]) if column == post else None
                    self._write_cell(at, column, value, spans)

    def _write_cell(self, at: int, column: str, value: Any, spans: Any) -> None:
        text = value.isoformat() if isinstance(value, date) else as_text(value)
        if not _fits(text):
            raise _too_long(f"{self.path}, row {self.count}", column, text)
        self.widths[column] = max(self.widths[column], len(text))
        if isinstance(value, int | float):
            self.with_numbers.add(column)
        is_number = type(value) in (int, float) and abs(value) < SHOWN_IN_FULL
        if isinstance(value, bool):
            self.sheet.write_boolean(self.count, at, value, self.plain)
        elif column in self.ids and not spans:
            self.sheet.write_string(self.count, at, _escaped(text), self.id)
        elif is_number and not spans:
            self.sheet.write_number(self.count, at, value, self.plain)
        elif isinstance(value, list | dict):  # Wrapped, it would make its row a screen high.
            self.sheet.write_string(self.count, at, _escaped(text), self.plain)
        else:
            self._write_text(at, text, spans if isinstance(spans, list) else [])

    def _write_text(self, at: int, text: str, spans: list[list[int]]) -> None:
        style = self.quoted if text.lstrip().startswith(("=", "+", "-", "@", "'")) else self.wrapped
        runs: list[Any] = []
        done = 0
        for start, end in sorted(spans):
            start = max(start, done)
            if words := text[start:end]:
                runs += [_escaped(text[done:start])] * (start > done) + [self.bold, _escaped(words)]
                done = end
        runs += [_escaped(text[done:])] * (done < len(text))
        if len(runs) > 2:
            self.sheet.write_rich_string(self.count, at, *runs, style)
        else:  # One run, which rich text doesn't allow.
            self.sheet.write_string(self.count, at, _escaped(text), self.bold if done else style)

    def finish(self) -> None:
        columns, last = self.head.columns, max(self.count, 1)
        choices = {
            column: names
            for column, names in self.head.class_names.items()
            if names and column in columns and column not in self.with_numbers
        }
        for at, column in enumerate(columns):
            widest = WIDEST_POST if column in self.head.highlights else WIDEST
            width = max(NARROWEST, self.widths[column], *map(len, choices.get(column, [])))
            self.sheet.set_column(at, at, min(width, widest) + 2)
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, last, len(columns) - 1)
        if not choices:
            return
        # A list written into the rule itself may have only 255 characters, and no commas.
        lists = self.book.add_worksheet("choices", _Worksheet)
        lists.hide()
        first = 2  # Under a heading, so that a class named "message" is not taken for a header.
        lists.write_string(0, 0, "choices")
        for column, names in choices.items():
            for row, name in enumerate(names, first - 1):
                lists.write_string(row, 0, _escaped(name))
            source = f"=choices!$A${first}:$A${first + len(names) - 1}"
            rule = {"validate": "list", "source": source, "show_error": False}
            self.sheet.data_validation(1, columns.index(column), last, columns.index(column), rule)
            first += len(names)
