"""The times of several files, each of which may name and spell them in its own way."""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.table import Table, is_missing
from fac_bert.platforms.columns import details, time_cells
from fac_bert.report.reading.times import date_spelling, read_times

logger = logging.getLogger(__name__)


def times_of(
    tables: Sequence[Table], columns: Sequence[str], orders: Sequence[str]
) -> list[list[datetime | None]]:
    """Each file's times. `columns` and `orders` are what the two flags were given."""
    cells = _cells(tables, columns)
    times = [
        read_times(own, order, table.name)
        for table, own, order in zip(tables, cells, _orders(tables, cells, orders), strict=True)
    ]
    for table, own, read in zip(tables, cells, times, strict=True):
        _warn_of_unread(table, own, read)
    return times


def _cells(tables: Sequence[Table], columns: Sequence[str]) -> list[list[Any]]:
    """A file that has none of the named columns has its usual one."""
    chosen: dict[int, list[Any]] = {}
    for column in columns:
        refusals = []
        for number, table in enumerate(tables):
            try:
                chosen.setdefault(number, details(table, "time", column))
            except FacBertError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0]
    return [chosen.get(number) or time_cells(table, None) for number, table in enumerate(tables)]


def _orders(
    tables: Sequence[Table], cells: Sequence[list[Any]], given: Sequence[str]
) -> Sequence[str | None]:
    if len(given) == len(tables):
        return given
    if not given:
        return [None] * len(tables)
    if len(given) > 1:
        raise FacBertError(
            f"--date-order is given {len(given)} times, for {len(tables)} file(s). "
            "Give it once, or once for each file."
        )
    spellings = list(map(date_spelling, cells))
    in_doubt = {
        spelling.separator: f"{spelling.doubtful} in {table.name}"
        for table, spelling in zip(tables, spellings, strict=True)
        if spelling.doubtful and not spelling.order
    }
    if len(in_doubt) > 1:
        raise FacBertError(
            f"the files spell dates differently ({listing(in_doubt.values())}), so one "
            "--date-order may be wrong for some. Give it once for each file, in their order."
        )
    return [spelling.order or given[0] for spelling in spellings]


def _warn_of_unread(table: Table, cells: Sequence[Any], times: Sequence[datetime | None]) -> None:
    unread = [n for n, cell in enumerate(cells) if not (times[n] or is_missing(cell) or cell == "")]
    if unread:
        logger.warning(
            "%s: %d time(s) can't be read (first: %s, %s). Those posts are counted, but aren't in "
            "the timeline. --time-column names another column.",
            *(table.name, len(unread), table.place(unread[0]), listing([cells[unread[0]]])),
        )
