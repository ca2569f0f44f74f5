"""How each file gives its times: in which column, and with the day or the month first."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import Column, chosen_names
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.columns import ReadOptions, detail_finder, field
from fac_bert.platforms.times.parsing import DATE_ORDERS, DAY_AND_MONTH, readings

TOLD, IN_DOUBT = "told", "in doubt"


@dataclass
class Dating:
    name: str
    cell_of: Callable[[Row], Any]
    order: str | None = None
    doubtful: str | None = None  # A date that its file doesn't settle.
    is_told: bool = False  # Whether a flag had to say how to read it.

    def written(self, row: Row) -> str | None:
        cell = self.cell_of(row)
        return None if is_missing(cell) else str(cell).strip() or None

    @property
    def habit(self) -> str:
        """What a reader must know of its times, and can't see from a row alone."""
        return TOLD if self.is_told else self.order or (IN_DOUBT if self.doubtful else "")


def need_spelling_out(habits: Iterable[str]) -> bool:
    """Whether times would be misread in one file that joins sources with these habits."""
    return TOLD in (kinds := set(habits) - {""}) or len(kinds) > 1


def datings_of(streams: Sequence[Stream], options: ReadOptions) -> list[Dating]:
    """A file that has none of the columns that were named has its usual one."""
    named: dict[int, Callable[[Row], Any]] = {}
    for name in chosen_names(options.time_column):
        found = {at: path for at, each in enumerate(streams) if (path := _path(each, name))}
        if not found:
            raise Column("time", name, []).missing(streams[0].head.name, streams[0].head.columns)
        named = {at: partial(field, path=path) for at, path in found.items()} | named
    datings = []
    for at, stream in enumerate(streams):
        cell_of = named.get(at) or detail_finder(stream.head.columns, "time")
        datings.append(dating := Dating(stream.head.name, cell_of, is_told=at in named))
        _survey(dating, (row for _, _, row in stream.records()))
    _settle(datings, given_orders(options))
    return datings


def given_orders(options: ReadOptions) -> Sequence[str]:
    given = options.date_order
    orders = [given] if isinstance(given, str) else given or []
    if unknown := [order for order in orders if order not in DATE_ORDERS]:
        raise FacBertError(f"--date-order is {unknown[0]!r}. Give {' or '.join(DATE_ORDERS)}.")
    return orders


def refuse_doubts(datings: Sequence[Dating]) -> None:
    match [dating for dating in datings if dating.doubtful and not dating.order]:
        case [one]:
            raise FacBertError(
                f"{one.name} doesn't show whether the day or the month is first in "
                f"{one.doubtful}. Give --date-order day-first or --date-order month-first."
            )
        case [_, *_] as several:
            raise FacBertError(
                f"{len(several)} files don't show whether the day or the month is first "
                f"({_examples(several)}), and they may differ. Give --date-order day-first or "
                "--date-order month-first once for each of them, in their order."
            )


def _path(stream: Stream, name: str) -> str | None:
    if columns := Column("time", name, []).among(stream.head.columns):
        return columns[0]
    return name if any(field(row, name) is not None for _, _, row in stream.records()) else None


def _survey(dating: Dating, rows: Iterable[Row]) -> None:
    shown = set[str]()
    for written in filter(None, map(dating.written, rows)):
        if match := DAY_AND_MONTH.search(written):
            days = readings(match)
            if len(days) == 1:
                shown.update(days)
            elif len(set(days.values())) > 1:
                dating.doubtful = dating.doubtful or match[0]
    if len(shown) == 1:
        dating.order, dating.doubtful = shown.pop(), None


def _settle(datings: Sequence[Dating], given: Sequence[str]) -> None:
    """One order for each file, one for each that is in doubt, or one for all of those."""
    if len(given) != len(datings):
        count, datings = len(datings), [dating for dating in datings if dating.doubtful]
        if len(given) == 1:
            if len({re.sub(r"[\d ]", "", str(dating.doubtful)) for dating in datings}) > 1:
                raise FacBertError(
                    f"the files spell dates differently ({_examples(datings)}), so one "
                    "--date-order may be wrong for some. Give it once for each, in their order."
                )
            given = [given[0]] * len(datings)
        elif len(given) not in (0, len(datings)):
            raise FacBertError(
                f"--date-order is given {len(given)} times, for {count} file(s). "
                "Give it once, or once for each file."
            )
    for dating, order in zip(datings, given, strict=False):
        if dating.doubtful or dating.order:
            dating.is_told |= order != dating.order
            dating.order = order


def _examples(datings: Iterable[Dating]) -> str:
    return ", ".join(f"{listing([dating.doubtful])} in {dating.name}" for dating in datings)
