"""What CSV files and workbooks share: a header under a title, and ids that Excel has rounded."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import Column, plain_name

logger = logging.getLogger(__name__)

HEADER_SEARCH_LINES = 30  # Room for a title and a few notes.


def is_header(cells: Sequence[str], column: Column, *, widest_above: int, after_gap: bool) -> bool:
    """Whether `cells` name the column, and can't be a row with the word "text" in it."""
    is_set_off = after_gap and not any(cell.strip().isdecimal() for cell in cells)
    could_be_header = column.chosen or is_set_off or len(cells) > widest_above
    return bool(could_be_header and column.among(cells))


def check_distinct(name: str, columns: Iterable[str]) -> None:
    repeated, times = Counter(columns).most_common(1)[0]
    if times > 1:
        raise FacBertError(f"{name} has {times} columns named {repeated!r}. Rename all but one.")


def is_id_column(column: str) -> bool:
    return bool(re.search(r"(?:^|[_.]|tweet|post|user)id(?:_str)?$", plain_name(column)))


def warn_of_rounding(name: str, columns: Iterable[str]) -> None:
    if names := listing(columns):
        logger.warning(
            "%s: long numbers in %s may have lost digits, since Excel keeps only 15. For exact "
            "ids, use the original export, or import that column into Excel as text.",
            *(name, names),
        )
