"""CSV and TSV as people save them. Every cell stays text, and a doubtful row is reported."""

import csv
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

from fac_bert.errors import LISTED_ITEMS, FacBertError, cause, listing
from fac_bert.formats import limits
from fac_bert.formats.formulas import is_guarded, unguarded
from fac_bert.formats.headers import (
    HEADER_SEARCH_LINES,
    distinct_names,
    is_header,
    is_id_column,
    warn_of_rounding,
)
from fac_bert.formats.headless import ADVICE, first_rows, is_number, without_header
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Lines, Table

logger = logging.getLogger(__name__)

SEPARATORS = ",;\t|"
SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?\1*\s*', re.IGNORECASE)  # Excel's own hint.
ID = re.compile(r"[\w'.:/+-]*\d[\w'.:/+-]*")
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
ROWS_CHECKED_FOR_ROUNDING = 100  # Excel rounds a whole column, so its start tells.


@dataclass(frozen=True)
class Layout:
    name: str
    lines: Lines
    above: int  # Lines before the header.
    separator: str
    quoted: bool = True
    names: tuple[str, ...] = ()  # Of the columns, if the file has no header.


def open_delimited(name: str, lines: Lines, usual_separator: str, search: Search) -> Stream:
    csv.field_size_limit(limits.LINE_CHARACTERS)  # The module's own would stop at one huge cell.
    top = list(islice(lines(), 2 * HEADER_SEARCH_LINES))
    layout = _find_layout(name, lines, top, usual_separator, search)
    try:
        return survey(layout)[0]
    except FacBertError:
        # Many programs write tab-separated files with no quoting, where a quote is just a quote.
        if layout.separator == "\t" or len(layout.names) == 1:
            with suppress(FacBertError):
                return survey(replace(layout, quoted=False))[0]
        raise


def _find_layout(name: str, lines: Lines, top: list[str], usual: str, search: Search) -> Layout:
    # A column's number may also be a cell of some row, which would then pass for the header.
    if is_number(search.column.chosen) and (layout := _headless(name, lines, top, usual, search)):
        return layout
    try:
        above, separator = find_header(name, top, usual, search)
    except FacBertError as error:
        if layout := _headless(name, lines, top, usual, search):
            return layout
        raise FacBertError(f"{error} {ADVICE}") from error
    if not all(_is_blank(line) or SEPARATOR_LINE.fullmatch(line) for line in top[:above]):
        logger.info("%s: the header is on line %d; what is above it is a title.", name, above + 1)
    return Layout(name, lines, above, separator)


def _headless(name: str, lines: Lines, top: list[str], usual: str, search: Search) -> Layout | None:
    hint = SEPARATOR_LINE.fullmatch(top[0]) if top else None
    above, separators = (1, hint[1]) if hint else (0, usual + SEPARATORS)
    separator, rows = first_rows(top[above:], separators)
    if not (found := without_header(rows, search.column)):
        return None
    found.warn(name)
    return Layout(name, lines, above, separator, names=tuple(found.names))


def _is_blank(line: str) -> bool:
    return not line.strip(SEPARATORS + " \r\n")


def find_header(
    name: str, lines: list[str], usual_separator: str, search: Search
) -> tuple[int, str]:
    """How many lines are above the header, and its separator."""
    hint = SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    separators = [hint[1]] if hint else [usual_separator, *SEPARATORS]
    widest: list[str] = []
    after_gap = False
    for index in range(bool(hint), min(len(lines), HEADER_SEARCH_LINES)):
        following = lines[index : index + HEADER_SEARCH_LINES]  # A name may hold a line break.
        readings = {each: _first_records(following, each) for each in separators}
        for separator, (cells, below) in sorted(readings.items(), key=lambda r: -len(r[1][0])):
            if is_header(cells, below, search, widest_above=len(widest), after_gap=after_gap):
                return index, separator
        after_gap = _is_blank(lines[index])
        widest = max(widest, *(cells for cells, _ in readings.values()), key=len)
    raise search.column.missing(name, [cell for cell in widest if cell])


def _first_records(lines: list[str], separator: str) -> tuple[list[str], list[str]]:
    """The first, and the next that isn't empty."""
    cells: list[str] = []
    below: list[str] = []
    with suppress(csv.Error):  # A cell past the limit is no column's name.
        records = csv.reader(lines, delimiter=separator)
        cells = next(records, [])
        below = next(filter(any, records), [])
    while cells and not cells[-1].strip():
        cells.pop()
    return cells, below


def remembered(lines: Iterable[str], spanned: list[str]) -> Iterator[str]:
    for line in lines:
        spanned.append(line)
        yield line


def _records(
    layout: Layout, on_doubt: Callable[[str], object] | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and cells. `on_doubt` is given lines that may be rows."""
    spanned: list[str] = []
    separator, first = layout.separator, layout.above + 1
    lines = remembered(islice(layout.lines(), layout.above, None), spanned)
    quote = '"' if layout.quoted else None
    doubt: tuple[str, str] | None = None  # The lines, and the first cell of their record.
    if layout.names:
        yield layout.above, [*layout.names]
    try:
        for cells in csv.reader(lines, delimiter=separator, quotechar=quote, strict=True):
            if doubt and on_doubt:
                if not (cells and _is_next_id(doubt[1], cells[0])):  # Else no row is missing.
                    on_doubt(doubt[0])
                doubt = None
            last = first + len(spanned) - 1
            if last > first and all(line.count(separator) >= len(cells) - 1 for line in spanned):
                if len(cells) > 1 and _are_surely_rows(spanned, separator):
                    raise csv.Error(f"it swallows the rows down to line {last}")
                if _may_be_rows(spanned, cells, separator):
                    doubt = f"{first}-{last}", cells[0]
            yield first, cells
            first = last + 1
            spanned.clear()
        if doubt and on_doubt:
            on_doubt(doubt[0])
    except csv.Error as error:
        if "field limit" in str(error):
            raise FacBertError(
                f"{layout.name}, line {first}: more than the {limits.LINE_CHARACTERS:,} characters "
                "that a cell may have. Shorten it, or close its quote."
            ) from error
        raise FacBertError(
            f"{layout.name}, line {first}: a stray quote ({cause(error)}). "
            "Put the cell in quotes, and double the quotes inside it."
        ) from error


def _may_be_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Whether a record's later lines look like rows, and not like the rest of a post."""
    if len(next(csv.reader(lines[-1:], delimiter=separator))) < len(cells):
        return False  # Its separators are inside other quoted cells.
    if len(cells) == 1 or not ID.fullmatch(cells[0]):
        return True
    # Rows start with an id here, so a line that starts with words is none.
    starts = (line.partition(separator)[0].strip(' "') for line in lines[1:])
    return any(not start or ID.fullmatch(start) for start in starts)


def _is_next_id(first: str, second: str) -> bool:
    are_numbers = all(id_.isdecimal() and len(id_) < 30 for id_ in (first, second))
    return are_numbers and int(second) == int(first) + 1


def _are_surely_rows(lines: list[str], separator: str) -> bool:
    """Whether a record's lines are really rows that lie between two stray quotes."""
    if separator == "\t":
        return True
    # Other separators are common in text, so the lines must also start with ids: long or in order.
    ids = [line.split(separator)[0].strip("'") for line in lines]
    if not all(id_.isdecimal() and len(id_) < 30 for id_ in ids):
        return False
    return min(map(len, ids)) > 5 or all(_is_next_id(*pair) for pair in pairwise(ids))


def survey(layout: Layout) -> tuple[Stream, list[str | None]]:
    """Read the file through, so that a fault near its end is reported before any work is done.

    Also returns the column of each of the header's cells, or None if it has no name and no cells.
    """
    doubtful: list[str] = []

    def note_doubt(place: str) -> None:
        if len(doubtful) <= LISTED_ITEMS:
            doubtful.append(place)

    records = _records(layout, note_doubt)
    name, header = layout.name, next(records)[1]
    unused = {index for index, column in enumerate(header) if not column.strip()}
    named = max(set(range(len(header))) - unused) + 1
    count = empty = 0
    for line, cells in records:
        if not _size(cells, header):
            empty += 1
            continue
        count += 1
        if len(cells) != len(header) and (len(cells) < named or _size(cells[len(header) :], [])):
            raise FacBertError(
                f"{name}, line {line}: {len(cells)} cell(s) where the header has {len(header)}. "
                "Give every row all its cells, and quote those with a separator or a line break."
            )
        if unused:
            unused -= {index for index, cell in enumerate(cells) if cell}
    used = [index for index in range(len(header)) if index not in unused]
    columns = [header[index] for index in used]
    if is_guarded(columns):
        columns = list(map(unguarded, columns))
    columns = distinct_names(name, columns)
    rows = partial(_rows, layout, used, columns)
    warn_of_rounding(name, _rounded_ids(columns, rows()))
    if doubtful:
        logger.warning(
            "%s: quotes join lines %s into one row each. If they are separate posts, double the "
            "stray quotes.",
            name,
            listing(doubtful[:LISTED_ITEMS]) + " and others" * (len(doubtful) > LISTED_ITEMS),
        )
    if empty:
        logger.info("%s: skipped %d empty row(s).", name, empty)
    slots = list(map(dict(zip(used, columns, strict=True)).get, range(len(header))))
    return Stream(Table(name, columns, []), count, rows), slots


def _rounded_ids(columns: list[str], records: Iterable[Record]) -> list[str]:
    ids, rounded = list(filter(is_id_column, columns)), set[str]()
    for _, _, row in islice(records, ROWS_CHECKED_FOR_ROUNDING if ids else 0):
        rounded.update(column for column in ids if ROUNDED_ID.fullmatch(row[column]))
    return sorted(rounded)


def _size(cells: list[str], header: list[str]) -> int:
    """0 for an empty row. In a file of one column, a quoted empty cell is a post."""
    return len("".join(cells).strip()) + (len(cells) == len(header) == 1)


def _rows(layout: Layout, used: list[int], columns: list[str]) -> Iterator[Record]:
    records = _records(layout)
    header, has_guards = next(records)[1], is_guarded(columns)
    for line, cells in records:
        if size := _size(cells, header):
            if not len(cells) == len(header) == len(used):
                cells = [cells[index] if index < len(cells) else "" for index in used]
            if has_guards:
                cells = list(map(unguarded, cells))
            yield line, size, dict(zip(columns, cells, strict=True))
