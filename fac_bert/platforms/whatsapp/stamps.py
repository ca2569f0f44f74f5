"""The date and time that open each message, spelled as the phone's language has them."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from fac_bert.platforms.times.clocks import read_clock
from fac_bert.platforms.times.parsing import read_day

MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # Of direction.
NO_MARKS = dict.fromkeys(map(ord, MARKS))
PLAIN_SIGNS = str.maketrans("\xa0\u202f\u2013", "  -")
LONGEST = 100  # Characters of a stamp.

_GAP = f"[{MARKS}]*"
_PART = rf"{_GAP}[./-] ?{_GAP}\d{{1,4}}"
_DATE = rf"(?P<date>\d{{1,4}}{_PART}(?:{_PART})?)"
_CLOCK = (
    r"(?P<before>[^\d\]:-]{0,16}?)(?P<clock>\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d)?)"
    r"(?P<after>[^\d\]:-]{0,24}?)"
)
# iOS closes a bracket, and once wrote a colon. Android writes a dash.
_END = r"(?P<end>(?(open)\] |(?: -|:) ))"
_OPEN = rf"[\ufeff{MARKS}]{{0,4}}(?P<open>\[)?{_GAP}"
STAMPS = (
    re.compile(rf"{_OPEN}{_DATE}(?=\D){_CLOCK}{_END}"),
    re.compile(rf"{_OPEN}{_CLOCK}{_DATE}{_END}"),
)

ERA = re.compile(r"\b(?:AP|BE)\b|\u0647\u200d?\. ?\u0634")  # Persian or Buddhist.
FIRST_YEAR = 2009  # Of WhatsApp. An earlier one is a number from another place in the date.


class Stamp(NamedTuple):
    date: str
    time: str
    numbers: tuple[int, ...]  # Of the date, as they are written.
    clock: str | None  # On 24 hours, unless it has words that aren't known.
    style: tuple[object, ...]  # What every stamp of one export shares.
    length: int


def read_stamp(line: str) -> Stamp | None:
    start = line[:LONGEST].translate(PLAIN_SIGNS)
    for index, pattern in enumerate(STAMPS):
        if match := pattern.match(start):
            day = match["date"].translate(NO_MARKS)
            numbers = tuple(map(int, re.findall(r"\d+", day)))
            if len(numbers) == 2 and not match["open"]:  # Only a copied message lacks its year.
                continue
            time = "".join(match.group("before", "clock", "after")).translate(NO_MARKS)
            has_comma = "," in match["before"]
            style = (index, match["end"], re.sub(r"\d", "", day), has_comma)
            clock = read_clock(match["clock"], ERA.sub("", match["before"] + match["after"]))
            return Stamp(day, time.strip(" ,.،"), numbers, clock, style, match.end())
    return None


def date_orders(stamps: Iterable[Stamp]) -> list[str]:
    """The orders that the dates may have. A chat runs forward in time, which often tells."""
    last = dict.fromkeys(("dmy", "mdy", "ymd"), date.min)
    backward, previous = set[str](), None
    for stamp in stamps:
        if stamp.numbers == previous:
            continue
        previous = stamp.numbers
        for order in list(last):
            # No language has the month first between dots.
            if (day := _day(stamp, order)) is None or (order == "mdy" and "." in stamp.date):
                del last[order]
                continue
            if day < last[order]:
                backward.add(order)
            last[order] = day
    orders = [order for order in last if order != "ymd"] or list(last)
    return [order for order in orders if order not in backward] or orders


def time_of(stamp: Stamp, orders: list[str]) -> str:
    """In ISO 8601, or as it is written if the chat doesn't show what that means."""
    days = {_day(stamp, order) for order in orders}
    if len(days) == 1 and stamp.clock:
        return f"{days.pop()}T{stamp.clock}"
    return f"{stamp.date} {stamp.clock or stamp.time}"


def moment(stamp: Stamp | None, orders: list[str]) -> str | None:
    """What sorts as its time does, if that is known."""
    day = stamp and orders and stamp.clock and _day(stamp, orders[0])
    return f"{day} {stamp.clock}" if stamp and day else None


def seconds_of(stamp: Stamp, orders: list[str]) -> int | None:
    """From any start. A day that can't be read is still near itself, and far from the others."""
    if stamp.clock is None:
        return None
    day = _day(stamp, orders[0]) if orders else None
    days = day.toordinal() if day else 2 * int("".join(f"{each:04}" for each in stamp.numbers))
    hour, minute, second = map(int, stamp.clock.split(":"))
    return ((days * 24 + hour) * 60 + minute) * 60 + second


def _day(stamp: Stamp, order: str) -> date | None:
    return _day_of(stamp.numbers, order)


@lru_cache(64)  # A day has many messages.
def _day_of(numbers: tuple[int, ...], order: str) -> date | None:
    day = read_day(numbers, order)
    return day if day and day.year >= FIRST_YEAR else None
