"""Rows to a workbook, with the highlighted words in bold. A new one is an empty one that grows."""

import io
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook

from fac_bert.errors import FacBertError, cause, listing
from fac_bert.formats import limits
from fac_bert.formats.cells import as_text
from fac_bert.formats.disk.pinned import PinnedFile
from fac_bert.formats.disk.scratch import filling_scratch, scratch_folder
from fac_bert.formats.headers import is_id_column
from fac_bert.formats.search import Search
from fac_bert.formats.table import Preview, Row, RowWriter, Table, is_missing
from fac_bert.formats.xlsx import package
from fac_bert.formats.xlsx.package import Cell, Package
from fac_bert.formats.xlsx.reader import read_sheet
from fac_bert.formats.xlsx.workbooks import OWN_SHEET, SheetPlace

logger = logging.getLogger(__name__)

NARROWEST, WIDEST, WIDEST_POST = 8, 42, 70  # In characters.
SHOWN_IN_FULL = 10**11  # From here on Excel shows 1E+11, and later it rounds.
TEXT_FORMAT = 49  # Excel's number for "@".
OTHER_FORMATS = "Write .csv, .jsonl or .parquet."


def check_size(path: Path, rows: int, columns: int = 0) -> None:
    sizes = {"rows": (rows, limits.EXCEL_ROWS - 1), "columns": (columns, limits.EXCEL_COLUMNS)}
    for unit, (size, limit) in sizes.items():
        if size > limit:
            raise FacBertError(
                f"{path} would have {size:,} {unit}, and Excel holds {limit:,}. {OTHER_FORMATS}"
            )


@contextmanager
def new_book(path: Path, temporary: Path, head: Table, preview: Preview) -> Iterator[RowWriter]:
    check_size(path, 0, len(head.columns))
    choices = {name: names for name, names in head.class_names.items() if name in head.columns}
    for block in preview() if choices else ():  # Classes that are given by number get no list.
        for name in [*choices]:
            if any(isinstance(cell, int | float) for cell in block.cells(name)):
                del choices[name]
    place = SheetPlace("xl/worksheets/sheet1.xml", index=0, header=1, columns={})
    empty = Package(ZipFile(_empty_book(head.columns, choices)), place)
    yield from _Sheet(path, empty, place, head).filling(temporary, preview)


class GrowingBook:
    """A workbook that people may have worked in. Only its sheet of results changes."""

    def __init__(self, path: Path, search: Search) -> None:
        self._path, source = path, PinnedFile(str(path), path)
        with source.first_reading():
            self.stream, self._place = read_sheet(str(path), source, search, is_results=True)
            with source.open() as file:
                archive = ZipFile(io.BytesIO(file.read()))  # Windows can't replace an open file.
        self.stream.path = path
        if any(name.startswith("_xmlsignatures/") for name in archive.namelist()):
            raise FacBertError(
                f"{path} is signed, and new rows would break its signature. Add to a copy that "
                "isn't signed."
            )
        try:
            self._package = Package(archive, self._place)
            _Sheet(path, self._package, self._place, self.stream.head)
        except (LookupError, ValueError) as error:
            raise FacBertError(
                f"{path} is a workbook that rows can't be added to ({cause(error)}). Save it again "
                "with Excel or LibreOffice."
            ) from error

    @contextmanager
    def adding(
        self, temporary: Path, head: Table, preview: Preview, amended: Mapping[int, Row]
    ) -> Iterator[RowWriter]:
        sheet = _Sheet(self._path, self._package, self._place, head)
        sheet.amend(amended)
        yield from sheet.filling(temporary, preview)


def _empty_book(columns: list[str], choices: dict[str, list[str]]) -> io.BytesIO:
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet(OWN_SHEET)
        header = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        sheet.write_blank(0, 0, None, header)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, 1, max(len(columns) - 1, 0))
        if any(choices.values()):
            # A list written into the rule itself may have only 255 characters, and no commas.
            lists = book.add_worksheet("choices")
            lists.hide()
            # Under a heading, so that a class named "message" is not taken for a header.
            lists.write_string(0, 0, "choices")
        first = 2
        for column, names in ((column, names) for column, names in choices.items() if names):
            for row, name in enumerate(names, first - 1):
                lists.write_string(row, 0, name)
            source = f"=choices!$A${first}:$A${first + len(names) - 1}"
            rule = {"validate": "list", "source": source, "show_error": False}
            sheet.data_validation(1, columns.index(column), 1, columns.index(column), rule)
            first += len(names)
    return file


def _fits(text: str) -> bool:
    limit = limits.EXCEL_CELL_UNITS
    return len(text) <= limit // 2 or len(text.encode("utf-16-le", "surrogatepass")) <= 2 * limit


def _too_long(place: str, column: str, text: str) -> FacBertError:
    return FacBertError(
        f"{place}: {column:.60} has {len(text):,} characters, and a cell in Excel holds "
        f"{limits.EXCEL_CELL_UNITS:,}, with an emoji as two. {OTHER_FORMATS}"
    )


class _Sheet:
    def __init__(self, path: Path, book: Package, place: SheetPlace, head: Table) -> None:
        self.path, self.book, self.head, self.last_row = path, book, head, book.last_row
        self.added = [column for column in head.columns if column not in place.columns]
        self.places = place.columns | {c: n for n, c in enumerate(self.added, book.last_column + 1)}
        self.ids = set(filter(is_id_column, head.columns))
        self.widths = {  # With room for a filter's arrow, and for each class.
            column: max([len(column) + 2, *map(len, head.class_names.get(column, []))])
            for column in head.columns
        }
        name, size = book.font
        self.bold_run = f'<rPr><b/><sz val="{size}"/><rFont val="{name}"/></rPr>'
        bold = book.style_number("font", f'<font><b/><sz val="{size}"/><name val="{name}"/></font>')

        def style(wrap: int, quote: int = 0, font: str = "0", number: int = 0) -> str:
            return book.style_number(
                "xf",
                f'<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
                f'quotePrefix="{quote}" applyNumberFormat="1" applyFont="1" applyAlignment="1">'
                f'<alignment vertical="top" wrapText="{wrap}"/></xf>',
            )

        self.plain, self.id, self.wrapped = style(0), style(0, number=TEXT_FORMAT), style(1)
        # The quote keeps "=1+1" text when somebody edits the cell.
        self.quoted, self.bold = style(1, quote=1), style(1, quote=1, font=bold)

    def amend(self, amended: Mapping[int, Row]) -> None:
        rows, blank = {}, Cell(self.plain, "n", "")
        for number, row in amended.items():
            rows[number] = {self.places[column]: blank for column in row} | self._cells(number, row)
        if kept := self.book.amend(rows):
            logger.warning("%s: formulas stay in %s, which got no value.", self.path, listing(kept))

    def filling(self, temporary: Path, preview: Preview) -> Iterator[RowWriter]:
        self._check(preview())
        with scratch_folder() as folder:
            file = (folder / "rows.xml").open("w+b")

            def write(rows: Sequence[Row]) -> None:
                check_size(self.path, self.last_row - 1 + len(rows))
                with filling_scratch():
                    file.write("".join(map(self._row, rows)).encode())
                    file.flush()

            try:
                yield write
                widths = {column: self._width(column) for column in self.added}
                self.book.save(temporary, file, self.last_row, widths)
            finally:
                with suppress(OSError):  # It would write again to a disk that is full.
                    file.close()

    def _check(self, blocks: Iterable[Table]) -> None:
        """What won't fit is refused now, and not after the work."""
        rows = self.last_row - 1
        for block in blocks:
            rows += len(block.rows)
            for index, row in enumerate(block.rows):
                for column in self.head.columns:
                    if not _fits(text := as_text(row.get(column))):
                        raise _too_long(f"{block.name}, {block.place(index)}", column, text)
        check_size(self.path, rows, self.book.last_column + len(self.added))

    def _width(self, column: str) -> int:
        widest = WIDEST_POST if column in self.head.highlights else WIDEST
        return min(max(NARROWEST, self.widths[column]), widest) + 2

    def _row(self, row: Row) -> str:
        self.last_row += 1
        return self.book.row(self.last_row, self._cells(self.last_row, row))

    def _cells(self, number: int, row: Row) -> dict[int, Cell]:
        highlights, cells = self.head.highlights, {}
        post = next((column for column in highlights if row.get(column) is not None), None)
        for column in self.head.columns:
            if not is_missing(value := row.get(column)):
                spans = row.get(highlights[column]) if column == post else None
                cells[self.places[column]] = self._cell(number, column, value, spans)
        return cells

    def _cell(self, number: int, column: str, value: Any, spans: Any) -> Cell:
        text = value.isoformat() if isinstance(value, date) else as_text(value)
        if not _fits(text):
            raise _too_long(f"{self.path}, row {number - 1}", column, text)
        self.widths[column] = max(self.widths[column], len(text))
        if isinstance(value, bool):
            return Cell(self.plain, "b", f"<v>{value:d}</v>")
        if column in self.ids and not spans:
            style = self.id
        elif type(value) in (int, float) and abs(value) < SHOWN_IN_FULL and not spans:
            return Cell(self.plain, "n", f"<v>{text}</v>")
        elif isinstance(value, list | dict):  # Wrapped, it would make its row a screen high.
            style = self.plain
        else:
            return self._text(text, spans if isinstance(spans, list) else [])
        return Cell(style, "inlineStr", f"<is>{package.text(text)}</is>")

    def _text(self, text: str, spans: list[list[int]]) -> Cell:
        style = self.quoted if text.lstrip().startswith(("=", "+", "-", "@", "'")) else self.wrapped
        runs, done = [], 0
        for start, end in sorted(spans):
            start = max(start, done)
            if text[start:end]:
                runs += [("", text[done:start]), (self.bold_run, text[start:end])]
                done = end
        runs = [run for run in [*runs, ("", text[done:])] if run[1]]
        xml = "".join(f"<r>{font}{package.text(words)}</r>" for font, words in runs) if done else ""
        style = self.bold if done and len(runs) == 1 else style
        return Cell(style, "inlineStr", f"<is>{xml or package.text(text)}</is>")
