"""CSV and TSV as people save them. Every cell stays text, and a doubtful row is reported."""

import csv
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise

from fac_bert.data.stream import Record, Stream
from fac_bert.data.table import Lines, Table, matching_columns, missing_column
from fac_bert.errors import LISTED_ITEMS, FacBertError, cause, listing

logger = logging.getLogger(__name__)

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30  # Room for a title and a few notes.
MAX_CELL_CHARACTERS = 2**31 - 1  # The csv module's own limit would stop at one huge cell.


@dataclass(frozen=True)
class _Layout:
    name: str
    lines: Lines
    above: int  # Lines before the header.
    separator: str
    quoted: bool


def open_delimited(
    name: str, lines: Lines, usual_separator: str, text_column: str | None
) -> Stream:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    top = list(islice(lines(), 2 * HEADER_SEARCH_LINES))
    above, separator = _find_header(name, top, usual_separator, text_column)
    if not all(map(_is_blank, top[:above])):
        logger.info("%s: the header is on line %d; what is above it is a title.", name, above + 1)
    try:
        return _survey(_Layout(name, lines, above, separator, quoted=True))
    except FacBertError:
        # Many programs write tab-separated files with no quoting, where a quote is just a quote.
        if separator == "\t":
            with suppress(FacBertError):
                return _survey(_Layout(name, lines, above, separator, quoted=False))
        raise


def _is_blank(line: str) -> bool:
    return not line.strip(SEPARATORS + " \r\n")


def _find_header(
    name: str, lines: list[str], usual_separator: str, text_column: str | None
) -> tuple[int, str]:
    """The first line that names a text column, and can't be a row with the word "text" in it."""
    widest: list[str] = []
    stands_apart = False
    for index, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        following = lines[index : index + HEADER_SEARCH_LINES]  # A name may hold a line break.
        readings = {each: _first_record(following, each) for each in (usual_separator, *SEPARATORS)}
        for separator, cells in sorted(readings.items(), key=lambda item: -len(item[1])):
            is_set_off = stands_apart and not any(cell.strip().isdecimal() for cell in cells)
            could_be_header = text_column or is_set_off or len(cells) > len(widest)
            if could_be_header and matching_columns(cells, "text", text_column):
                return index, separator
        stands_apart = _is_blank(line)
        widest = max(widest, *readings.values(), key=len)
    raise missing_column(name, [cell for cell in widest if cell], "text", text_column)


def _first_record(lines: list[str], separator: str) -> list[str]:
    cells = next(csv.reader(lines, delimiter=separator), [])
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _records(
    layout: _Layout, on_doubt: Callable[[str], object] | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and cells. `on_doubt` is given lines that may be rows."""
    spanned: list[str] = []

    def remembered(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            spanned.append(line)
            yield line

    separator, first = layout.separator, layout.above + 1
    lines = remembered(islice(layout.lines(), layout.above, None))
    quote = '"' if layout.quoted else None
    try:
        for cells in csv.reader(lines, delimiter=separator, quotechar=quote, strict=True):
            last = first + len(spanned) - 1
            if last > first and all(line.count(separator) >= len(cells) - 1 for line in spanned):
                if len(cells) > 1 and _are_surely_rows(spanned, separator):
                    raise csv.Error(f"it swallows the rows down to line {last}")
                if on_doubt:
                    on_doubt(f"{first}-{last}")
            yield first, cells
            first = last + 1
            spanned.clear()
    except csv.Error as error:
        raise FacBertError(
            f"{layout.name}, line {first}: a stray quote ({cause(error)}). "
            "Put the cell in quotes, and double the quotes inside it."
        ) from error


def _are_surely_rows(lines: list[str], separator: str) -> bool:
    """Whether a record's lines are really rows that lie between two stray quotes."""
    if separator == "\t":
        return True
    # Other separators are common in text, so the lines must also start with ids: long or in order.
    ids = [line.split(separator)[0].strip("'") for line in lines]
    if not all(id_.isdecimal() and len(id_) < 30 for id_ in ids):
        return False
    return min(map(len, ids)) > 5 or all(int(b) == int(a) + 1 for a, b in pairwise(ids))


def _survey(layout: _Layout) -> Stream:
    """Read the file through, so that a fault near its end is reported before any work is done."""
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
    repeated, times = Counter(columns).most_common(1)[0]
    if times > 1:
        raise FacBertError(f"{name} has {times} columns named {repeated!r}. Rename all but one.")
    if doubtful:
        logger.warning(
            "%s: quotes join lines %s into one row each. If they are separate posts, double the "
            "stray quotes.",
            name,
            listing(doubtful[:LISTED_ITEMS]) + " and others" * (len(doubtful) > LISTED_ITEMS),
        )
    if empty:
        logger.info("%s: skipped %d empty row(s).", name, empty)
    return Stream(Table(name, columns, []), count, partial(_rows, layout, used))


def _size(cells: list[str], header: list[str]) -> int:
    """0 for an empty row. In a file of one column, a quoted empty cell is a post."""
    return len("".join(cells).strip()) + (len(cells) == len(header) == 1)


def _rows(layout: _Layout, used: list[int]) -> Iterator[Record]:
    records = _records(layout)
    header = next(records)[1]
    columns = [header[index] for index in used]
    for line, cells in records:
        if size := _size(cells, header):
            if not len(cells) == len(header) == len(used):
                cells = [cells[index] if index < len(cells) else "" for index in used]
            yield line, size, dict(zip(columns, cells, strict=True))
