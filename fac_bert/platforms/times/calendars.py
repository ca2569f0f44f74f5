"""Dates in the Persian and the Buddhist calendar, which their years give away."""

from datetime import date, timedelta

# 2009 to 2051. The Islamic calendar's year 1430 was 2009, so a later number could be either's.
PERSIAN_YEARS = range(1388, 1430)
FIRST_NOWRUZ = date(2009, 3, 21)
PERSIAN_LEAP_YEARS = (1, 5, 9, 13, 17, 22, 26, 30)  # Of each 33, which holds until the 2250s.
BUDDHIST_YEARS = range(2552, 2643)
BUDDHIST_LEAD_YEARS = 543


def day_of(year: int, month: int, day: int) -> date:
    """Raises `ValueError` if the year's calendar has no such day."""
    if year in PERSIAN_YEARS:
        return _persian(year, month, day)
    return date(year - BUDDHIST_LEAD_YEARS * (year in BUDDHIST_YEARS), month, day)


def _persian(year: int, month: int, day: int) -> date:
    lengths = _persian_months(year)
    if not (1 <= month <= len(lengths) and 1 <= day <= lengths[month - 1]):
        raise ValueError(f"{year}/{month}/{day} is no day of the Persian calendar")
    earlier = sum(sum(_persian_months(each)) for each in range(PERSIAN_YEARS.start, year))
    return FIRST_NOWRUZ + timedelta(earlier + sum(lengths[: month - 1]) + day - 1)


def _persian_months(year: int) -> list[int]:
    return [31] * 6 + [30] * 5 + [29 + (year % 33 in PERSIAN_LEAP_YEARS)]
