"""The one parser of dates and times."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any, Literal, NamedTuple

from dateutil import parser

from fac_bert.platforms.times.calendars import day_of
from fac_bert.platforms.times.clocks import read_clock

DAY_FIRST, MONTH_FIRST = DATE_ORDERS = "day-first", "month-first"
YEARS = range(1980, 2100)  # Anything else is a zero, an id or a typo.
EXCEL_EPOCH = datetime(1899, 12, 30)
MAX_EXCEL_DAYS = 100_000
MAX_CHARACTERS = 80
# Abbreviations such as IST and CST name several zones, so those times stay as they are written.
ZONE_HOURS = {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7, "CET": 1, "CEST": 2}
MONTH_LANGUAGES = ("es", "fr", "it", "pt", "de")  # Besides English.

DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4})([./-])(\d\d?)\2(\d\d?)(?!\d)[,،]?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?")
_CLOCK_AND_WORDS = re.compile(r"(\D*?)(\d\d?[:.]\d\d(?:[:.]\d\d)?)(\D*)")
_ZONE = re.compile(r"[A-Z]{3}|Z\b")
_ZONE_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)")  # dateutil would invert the sign.

Precision = Literal["day", "minutes", "seconds"]


class Time(NamedTuple):
    at: datetime  # In UTC if it has a zone, and otherwise as it is written.
    precision: Precision

    def __str__(self) -> str:
        """In ISO 8601, and no more exact than it was given."""
        if self.precision == "day":
            return self.at.date().isoformat()
        return self.at.isoformat(timespec="minutes" if self.precision == "minutes" else "auto")

    @property
    def seconds(self) -> float:
        """Since a start that all times share, for the gap between two of one source."""
        return (self.at.replace(tzinfo=None) - datetime.min).total_seconds()

    @property
    def end(self) -> datetime:
        """The last second that it may mean."""
        seconds = {"day": 24 * 3600, "minutes": 60, "seconds": 1}[self.precision]
        return self.at + timedelta(seconds=seconds - 1)


def read_time(text: str, order: str | None = None, year: int = 1) -> Time | None:
    """None for what can't be read, or could be read in two ways.

    `order` settles whether the day or the month is first. `year` is for a text that has none.
    """
    if len(text) > MAX_CHARACTERS:
        return None
    try:
        at, precision = _parse(text, order, year)
        if at.tzinfo is not None:
            at = at.astimezone(UTC)
    except (ValueError, ArithmeticError, OSError):
        return None
    return Time(at, precision) if at.year in YEARS else None


def utc_time(cell: Any) -> Any:
    """In ISO 8601, from a platform whose times are in UTC. A spelling such as 03/04 is kept."""
    text = str(cell).strip()
    if DAY_AND_MONTH.search(text):
        return f"{text} UTC" if _CLOCK.search(text) and not _ZONE.search(text) else cell
    if (time := read_time(text)) is None:
        return cell
    exact = time.at.replace(tzinfo=UTC).isoformat(timespec="seconds")
    return str(time) if time.precision == "day" else exact


def read_day(numbers: Sequence[int], order: str) -> date | None:
    """`order` is as in "dmy"."""
    with suppress(ValueError):
        parts = dict(zip(order, numbers, strict=True))
        year = parts["y"] if parts["y"] >= 100 else YEARS.start + (parts["y"] - YEARS.start) % 100
        day = day_of(year, parts["m"], parts["d"])
        return day if day.year in YEARS else None
    return None


def readings(match: re.Match[str]) -> dict[str, date]:
    """What a match of `DAY_AND_MONTH` means, in each order in which it means anything."""
    numbers = list(map(int, match.group(1, 3, 4)))
    days = {DAY_FIRST: read_day(numbers, "dmy"), MONTH_FIRST: read_day(numbers, "mdy")}
    return {order: day for order, day in days.items() if day}


def _parse(text: str, order: str | None, year: int) -> tuple[datetime, Precision]:
    if _NUMBER.fullmatch(text) and not _COMPACT.fullmatch(text):
        number = float(text.replace(",", "."))
        if number < MAX_EXCEL_DAYS:
            at = EXCEL_EPOCH + timedelta(seconds=round(number * 24 * 3600))
            return at, "day" if number.is_integer() else "seconds"
        # Seconds, milliseconds or microseconds since 1970.
        scale = 1 if number < 1e11 else 1e3 if number < 1e14 else 1e6
        return datetime.fromtimestamp(number / scale, UTC), "seconds"
    text = _in_our_calendar(text)
    clock = _CLOCK.search(text)
    try:
        at = datetime.fromisoformat(text)
    except ValueError:
        at = _parser().parse(
            _ZONE_BEFORE_OFFSET.sub("", _in_one_order(text, order)),
            default=datetime(year, 1, 1),  # Not today: a time without its date is unreadable.
            tzinfos=_zone_seconds,
        )
    if at.second or (clock and clock[1]):
        return at, "seconds"
    return at, "minutes" if clock or at.hour or at.minute or at.tzinfo else "day"


def _in_our_calendar(text: str) -> str:
    if not (match := _YEAR_FIRST.match(text)) or int(match[1]) in YEARS:
        return text
    rest = text[match.end() :]
    if not _ZONE.search(rest) and (clock := _CLOCK_AND_WORDS.fullmatch(rest)):
        rest = f" {read_clock(clock[2], clock[1] + clock[3]) or rest}"
        rest = rest.removesuffix(":00") if len(re.findall(r"\d+", clock[2])) == 2 else rest
    return f"{day_of(*map(int, match.group(1, 3, 4)))}{rest}"


def _in_one_order(text: str, order: str | None) -> str:
    """With a date of numbers in ISO 8601, and the clock beside it on 24 hours."""
    if not (match := DAY_AND_MONTH.search(text)):
        return text
    days = readings(match)
    (day,) = {days[order]} if order in days else set(days.values())
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    if not _ZONE.search(rest) and (clock := _CLOCK_AND_WORDS.fullmatch(rest)):
        rest = read_clock(clock[2], clock[1] + clock[3]) or rest
    return f"{day} {rest}"


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    return ZONE_HOURS[name] * 3600 if offset is None and name in ZONE_HOURS else offset


@cache
def _parser() -> parser.parser:
    from babel.dates import get_month_names

    months = [list(english) for english in parser.parserinfo.MONTHS]
    for code in MONTH_LANGUAGES:
        for names in (get_month_names(locale=code), get_month_names("abbreviated", locale=code)):
            for number, name in names.items():
                months[number - 1].append(name.rstrip("."))
    months[2] += ["mär", "mrz"]  # As German spreadsheets shorten "März".
    tuples: list[Any] = list(map(tuple, months))

    class Words(parser.parserinfo):
        JUMP = [*parser.parserinfo.JUMP, "de", "à", "um", "uhr", "·"]  # noqa: RUF012
        MONTHS = tuples

    return parser.parser(Words())
