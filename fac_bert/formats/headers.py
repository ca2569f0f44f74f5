"""What CSV files and workbooks share: a header under a title, and ids that Excel has rounded."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from fac_bert.errors import listing
from fac_bert.formats.search import Search, plain_name

logger = logging.getLogger(__name__)

HEADER_SEARCH_LINES = 30  # Room for a title and a few notes.


def is_header(
    cells: Sequence[str],
    below: Sequence[str],
    search: Search,
    *,
    widest_above: int,
    after_gap: bool,
) -> bool:
    """Whether `cells` name the column, and can't be a row with the word "text" in it."""
    is_set_off = after_gap and not any(cell.strip().isdecimal() for cell in cells)
    if not (search.column.chosen or is_set_off or len(cells) > widest_above):
        return False
    if search.names_column(cells):
        return True
    is_title = len(cells) < min(2, len(below))
    first_row = dict.fromkeys(cells, "") | dict(zip(cells, below, strict=False))
    return bool(cells) and not is_title and search.is_first_row(first_row)


def distinct_names(name: str, columns: Sequence[str]) -> list[str]:
    """A form may ask one question in several places. Each repeat gets a number."""
    taken, times = set(columns), Counter[str]()
    names, repeats = [], []
    for column in columns:
        times[column] += 1
        new = column
        if times[column] > 1:
            while (new := f"{column} ({times[column]})".lstrip()) in taken:
                times[column] += 1
            repeats.append(new)
        taken.add(new)
        names.append(new)
    if repeats:
        logger.warning("%s: columns that repeat a name are now called %s.", name, listing(repeats))
    return names


def is_id_column(column: str) -> bool:
    return bool(re.search(r"(?:^|[_.]|tweet|post|user)id(?:_str)?$", plain_name(column)))


def warn_of_rounding(name: str, columns: Iterable[str]) -> None:
    if names := listing(columns):
        logger.warning(
            "%s: long numbers in %s may have lost digits, since Excel keeps only 15. For exact "
            "ids, use the original export, or import that column into Excel as text.",
            *(name, names),
        )
