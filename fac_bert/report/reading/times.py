"""A column of times, however an export or a spreadsheet spells them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from babel.dates import get_month_names
from dateutil import parser

from fac_bert.errors import FacBertError
from fac_bert.formats.table import is_missing

DATE_ORDERS = ("day-first", "month-first")
YEARS = range(1980, 2100)  # Anything else is a zero, an id or a typo.
EXCEL_EPOCH = datetime(1899, 12, 30)
MAX_EXCEL_DAYS = 100_000
MAX_CHARACTERS = 80
# Abbreviations such as IST and CST name several zones, so those times stay as they are written.
ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7, "CET": 1, "CEST": 2}
MONTH_LANGUAGES = ("es", "fr", "it", "pt", "de")  # Besides English.

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_EITHER_ORDER = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)")  # dateutil would invert the sign.


def _month_names() -> list[Any]:
    months = [list(english) for english in parser.parserinfo.MONTHS]
    for code in MONTH_LANGUAGES:
        for names in (get_month_names(locale=code), get_month_names("abbreviated", locale=code)):
            for number, name in names.items():
                months[number - 1].append(name.rstrip("."))
    months[2] += ["mär", "mrz"]  # As German spreadsheets shorten "März".
    return list(map(tuple, months))


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "à", "um", "uhr", "·"]  # noqa: RUF012
    MONTHS = _month_names()


_PARSER = parser.parser(_Words())


class DateSpelling(NamedTuple):
    order: str | None  # If the dates themselves settle it.
    doubtful: str | None  # A date that could be read either way,
    separator: str | None  # and what is between its numbers.


def read_times(cells: Sequence[Any], date_order: str | None, source: str) -> list[datetime | None]:
    """None for what can't be read. A time with a zone is in UTC, and any other as it is written."""
    if date_order not in (None, *DATE_ORDERS):
        raise FacBertError(f"--date-order is {date_order!r}. Give {' or '.join(DATE_ORDERS)}.")
    if date_order is None:
        date_order, doubtful, _ = date_spelling(cells)
        if doubtful and not date_order:
            raise FacBertError(
                f"{source} doesn't show whether the day or the month is first in {doubtful}. "
                "Give --date-order day-first or --date-order month-first."
            )
    texts = list(map(_text, cells))
    times = {text: _read(text, date_order == "day-first") for text in set(texts)}
    return [times[text] for text in texts]


def date_spelling(cells: Sequence[Any]) -> DateSpelling:
    examples: dict[str, re.Match[str]] = {}
    for match in filter(None, map(_EITHER_ORDER.search, map(_text, cells))):
        first, second = int(match[1]), int(match[3])
        if first != second and 0 < min(first, second) <= 12 and max(first, second) <= 31:
            order = "day-first" if first > 12 else "month-first" if second > 12 else "either"
            examples.setdefault(order, match)
    settled = [order for order in DATE_ORDERS if order in examples]
    if either := examples.get("either"):
        return DateSpelling(settled[0] if len(settled) == 1 else None, either[0], either[2])
    return DateSpelling(next(iter(settled), None), None, None)


def _text(cell: Any) -> str:
    text = "" if is_missing(cell) else str(cell).strip()
    return text if len(text) <= MAX_CHARACTERS else ""


def _read(text: str, day_first: bool) -> datetime | None:
    try:
        time = _parse(text, day_first)
        if time.tzinfo is not None:
            time = time.astimezone(UTC)
    except (ValueError, ArithmeticError, OSError):
        return None
    return time if time.year in YEARS else None


def _parse(text: str, day_first: bool) -> datetime:
    if _NUMBER.fullmatch(text) and not _COMPACT.fullmatch(text):
        number = float(text.replace(",", "."))
        if number < MAX_EXCEL_DAYS:
            return EXCEL_EPOCH + timedelta(seconds=round(number * 24 * 3600))
        # Seconds, milliseconds or microseconds since 1970.
        scale = 1 if number < 1e11 else 1e3 if number < 1e14 else 1e6
        return datetime.fromtimestamp(number / scale, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return _PARSER.parse(
        _ZONE_BEFORE_OFFSET.sub("", text),
        default=datetime.min,  # Not today: a time without its year is unreadable.
        dayfirst=day_first and bool(_EITHER_ORDER.search(text)),
        tzinfos=_zone_seconds,
    )


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    return ZONE_HOURS[name] * 3600 if offset is None and name in ZONE_HOURS else offset
