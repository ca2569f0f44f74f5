"""CSV and TSV as people save them. Every cell stays text, and a doubtful row is reported."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from fac_bert.data.table import Table, matching_columns, missing_column
from fac_bert.errors import FacBertError, cause, listing

logger = logging.getLogger(__name__)

SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 30  # Room for a title and a few notes.
MAX_CELL_CHARACTERS = 2**31 - 1  # The csv module's own limit would stop at one huge cell.


def read_delimited(name: str, text: str, usual_separator: str, text_column: str | None) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = io.StringIO(text, newline="").readlines()
    above, separator = _find_header(name, lines, usual_separator, text_column)
    if not all(map(_is_blank, lines[:above])):
        logger.info("%s: the header is on line %d; what is above it is a title.", name, above + 1)
    try:
        return _parse(name, lines, above, separator, quoted=True)
    except FacBertError:
        # Many programs write tab-separated files with no quoting, where a quote is just a quote.
        if separator == "\t":
            with suppress(FacBertError):
                return _parse(name, lines, above, separator, quoted=False)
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
    name: str, lines: list[str], above: int, separator: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and cells."""
    quote = '"' if quoted else None
    reader = csv.reader(lines[above:], delimiter=separator, quotechar=quote, strict=True)
    first, doubtful = above + 1, []
    try:
        for cells in reader:
            last = above + reader.line_num
            spanned = lines[first - 1 : last]
            if last > first and all(line.count(separator) >= len(cells) - 1 for line in spanned):
                if len(cells) > 1 and _are_surely_rows(spanned, separator):
                    raise csv.Error(f"it swallows the rows down to line {last}")
                doubtful.append(f"{first}-{last}")
            yield first, cells
            first = last + 1
    except csv.Error as error:
        raise FacBertError(
            f"{name}, line {first}: a stray quote ({cause(error)}). "
            "Put the cell in quotes, and double the quotes inside it."
        ) from error
    if doubtful:
        logger.warning(
            "%s: quotes join lines %s into one row each. If they are separate posts, double the "
            "stray quotes.",
            *(name, listing(doubtful)),
        )


def _are_surely_rows(lines: list[str], separator: str) -> bool:
    """Whether a record's lines are really rows that lie between two stray quotes."""
    if separator == "\t":
        return True
    # Other separators are common in text, so the lines must also start with ids: long or in order.
    ids = [line.split(separator)[0].strip("'") for line in lines]
    if not all(id_.isdecimal() and len(id_) < 30 for id_ in ids):
        return False
    return min(map(len, ids)) > 5 or all(int(b) == int(a) + 1 for a, b in pairwise(ids))


def _parse(name: str, lines: list[str], above: int, separator: str, *, quoted: bool) -> Table:
    (_, header), *records = _records(name, lines, above, separator, quoted)
    # In a file of one column, a quoted empty cell is a post. In any other it is an empty row.
    kept = [
        (line, cells)
        for line, cells in records
        if "".join(cells).strip() or len(cells) == len(header) == 1
    ]
    named = max(index for index, column in enumerate(header) if column.strip()) + 1
    for line, cells in kept:
        if len(cells) < named or "".join(cells[len(header) :]).strip():
            raise FacBertError(
                f"{name}, line {line}: {len(cells)} cell(s) where the header has {len(header)}. "
                "Give every row all its cells, and quote those with a separator or a line break."
            )
        cells.extend([""] * (len(header) - len(cells)))
    used = [
        index
        for index, column in enumerate(header)
        if column.strip() or any(cells[index] for _, cells in kept)
    ]
    columns = [header[index] for index in used]
    repeated, count = Counter(columns).most_common(1)[0]
    if count > 1:
        raise FacBertError(f"{name} has {count} columns named {repeated!r}. Rename all but one.")
    if len(kept) < len(records):
        logger.info("%s: skipped %d empty row(s).", name, len(records) - len(kept))
    rows = [{header[index]: cells[index] for index in used} for _, cells in kept]
    return Table(name, columns, rows, lines=[line for line, _ in kept])
