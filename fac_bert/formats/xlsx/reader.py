"""The sheet of a workbook that has the posts, as a `Stream`."""

import datetime
import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, pairwise
from typing import Any, TextIO

from openpyxl.utils import get_column_letter

from fac_bert.errors import FacBertError, listing
from fac_bert.formats import limits
from fac_bert.formats.disk.pinned import PinnedFile
from fac_bert.formats.disk.scratch import TemporaryFile, filling_scratch
from fac_bert.formats.headers import (
    HEADER_SEARCH_LINES,
    distinct_names,
    is_header,
    is_id_column,
    warn_of_rounding,
)
from fac_bert.formats.headless import ADVICE, Headless, is_number, without_header
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Table
from fac_bert.formats.text import empty_file
from fac_bert.formats.xlsx.workbooks import (
    OWN_SHEET,
    Formula,
    SheetPlace,
    SheetRow,
    open_workbook,
    sheet_place,
    sheet_rows,
)

logger = logging.getLogger(__name__)

ROUNDED_FROM = 10**15  # Excel keeps 15 digits.


@dataclass
class _Top:
    """A sheet's header, or its widest row where none names a text column."""

    names: dict[int, str] = field(default_factory=dict)
    number: int | None = None
    has_title: bool = False
    headless: Headless | None = None  # If its first row is a post.


def read_sheet(
    name: str, source: PinnedFile, search: Search, *, is_results: bool = False
) -> tuple[Stream, SheetPlace]:
    with open_workbook(name, source) as book:
        tops = {sheet.title: _find_header(sheet, search) for sheet in book.worksheets}
        title = (is_results and _sheet_of_results(tops)) or _choose_sheet(name, book, tops, search)
        top = tops[title]
        if top.headless:
            top.headless.warn(name)
        if top.has_title:
            logger.info("%s: the header is row %d; what is above it is a title.", name, top.number)
        # Parsing a sheet is far slower than reading a copy of its rows.
        copy = TemporaryFile()
        with filling_scratch(), copy.path.open("w", encoding="ascii") as file:
            count, columns = _copy_rows(name, book[title], top, search, file)
        columns = dict(zip(columns, distinct_names(name, [*columns.values()]), strict=True))
        numbers = {column: int(at) for at, column in columns.items()}
        place = sheet_place(book[title], top.number or 0, numbers)

    def records() -> Iterator[Record]:
        with copy.path.open(encoding="ascii") as file:
            for line in file:
                number, cells = json.loads(line)
                yield number, len(line), {each: cells.get(at) for at, each in columns.items()}

    return Stream(Table(name, list(columns.values()), []), count, records), place


def _find_header(sheet: Any, search: Search) -> _Top:
    widest: dict[int, str] = {}
    previous = 0
    rows = [*islice(sheet_rows(sheet), HEADER_SEARCH_LINES)]
    # A column's number may also be a cell of some row, which would then pass for the header.
    if is_number(search.column.chosen) and (top := _without_header(rows, search)):
        return top
    for (number, cells), (_, next_cells) in pairwise([*rows, (0, {})]):
        names = {at: str(_value(cell)) for at, cell in cells.items() if str(cell).strip()}
        texts, after_gap = list(names.values()), number > previous + 1
        below = [str(next_cells.get(at, "")) for at in {**names, **next_cells}]
        if is_header(texts, below, search, widest_above=len(widest), after_gap=after_gap):
            return _Top(names, number, has_title=bool(widest))
        widest, previous = max(widest, names, key=len), number if names else previous
    return _without_header(rows, search) or _Top(widest)


def _without_header(rows: list[SheetRow], search: Search) -> _Top | None:
    used = {at for _, cells in rows for at in cells}
    # A number counts from column A, and otherwise an empty margin is no column.
    first = 1 if search.column.chosen else min(used, default=1)
    places = range(first, max(used, default=0) + 1)
    texts = ([str(_value(cells.get(at, ""))) for at in places] for _, cells in rows)
    filled = [row for row in texts if "".join(row).strip()]
    if not (found := without_header(filled, search.column)):
        return None
    named = zip(places, found.names, strict=True)
    names = {at: f"column {at}" if name.startswith("column ") else name for at, name in named}
    kept = {at: name for at, name in names.items() if at in used or at == places[found.text]}
    return _Top(kept, headless=found._replace(text=places[found.text] - 1))


def _sheet_of_results(tops: dict[str, _Top]) -> str | None:
    """People's summaries and extracts have the column too, but another name or fewer columns."""
    found = [title for title, top in tops.items() if top.number]
    return max(found, key=lambda title: (title == OWN_SHEET, len(tops[title].names)), default=None)


def _choose_sheet(name: str, book: Any, tops: dict[str, _Top], search: Search) -> str:
    filled = [title for title, top in tops.items() if top.names]
    if not filled:
        raise empty_file(name)
    visible = [title for title in filled if book[title].sheet_state == "visible"]
    with_posts = [title for title in filled if tops[title].number]
    with_posts = with_posts or [title for title in filled if tops[title].headless]
    likely = [title for title in with_posts if title in visible] or with_posts or filled[:1]
    # A sheet that names its text comes before a raw export that is kept beside it.
    likely = [
        each for each in likely if search.names_column([*tops[each].names.values()])
    ] or likely
    title = search.choose_part(name, "sheet", filled if search.part else likely)
    if not (tops[title].number or tops[title].headless):
        place = f"{name}, sheet {title!r}," if len(filled) > 1 else name
        missing = search.column.missing(place, list(tops[title].names.values()))
        raise FacBertError(f"{missing} {ADVICE}")
    others = [each for each in filled if each != title and each in visible + with_posts]
    if others and not search.part:
        logger.warning(
            "%s: reading the sheet %r, and not %s. --split chooses another.",
            *(name, title, listing(others)),
        )
    return title


def _copy_rows(
    name: str, sheet: Any, top: _Top, search: Search, file: TextIO
) -> tuple[int, dict[str, str]]:
    """Write the rows as JSON. Returns their count, and the name of each column's number."""
    names, texts = top.names, search.column.among([*top.names.values()])
    as_text = {at for at, column in names.items() if column in texts or is_id_column(column)}
    used, rounded, count, size, last = set(names), set(), 0, 0, top.number or 0
    for number, cells in sheet_rows(sheet):
        is_blank = len(names) > 1 and not any(str(cell).strip() for cell in cells.values())
        if number <= (top.number or 0) or is_blank:
            continue
        for at, cell in cells.items():
            if isinstance(cell, Formula) and names.get(at) in texts:
                cell = cell.text
            value = _value(cell)
            if type(value) in (int, float) and abs(value) >= ROUNDED_FROM:
                rounded.add(at)
                value = format(Decimal(str(value)).to_integral_value(), "f")
            cells[at] = str(value) if at in as_text else value
        used.update(cells)
        count, last = count + 1, number
        # One long text can be shared by every cell, which the unpacked size doesn't show.
        size += sum(len(cell) for cell in cells.values() if isinstance(cell, str))
        if size > limits.WORKBOOK_BYTES:
            raise FacBertError(
                f"{name} has more than the {limits.WORKBOOK_BYTES:,} characters that a sheet may "
                "have. Save it as CSV."
            )
        file.write(json.dumps([number, cells]) + "\n")
    if empty := max(last - (top.number or 0) - count, 0):
        logger.info("%s: skipped %d empty row(s).", name, empty)
    columns = {at: names.get(at) or f"column {get_column_letter(at)}" for at in sorted(used)}
    warn_of_rounding(name, [columns[at] for at in sorted(rounded)])
    return count, {str(at): column for at, column in columns.items()}


def _value(cell: Any) -> Any:
    if isinstance(cell, Formula):
        cell = cell.text if cell.result is None else cell.result
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < ROUNDED_FROM:
        return int(cell)
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
