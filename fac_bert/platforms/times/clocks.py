"""A time of day with the words around it, such as "3:20 de la tarde", in any language."""

import re
from functools import cache

PLAIN_WORDS = {"", "à", "às", "um", "uhr", "kl", "klo", "h", "г", "ч", "гч", "น", "godz"}  # noqa: RUF001
HALVES = {"am": set(range(12)), "pm": set(range(12, 24))}
OLDER_HALVES = {"vorm": "am", "nachm": "pm"}  # Which phones still write, and Babel has dropped.
LANGUAGES = (  # Those in which a phone may show a clock of 12 hours.
    "am ar bn de el en es fa fil fr gu hi id it ja ko ml mr ms my ne pt ru si so sq sw ta te th tr "
    "uk ur vi zh zh_Hant"
)


def read_clock(digits: str, around: str) -> str | None:
    """As HH:MM:SS, or None if the words leave open which half of the day it is."""
    hour, minute, second = (*map(int, re.findall(r"\d+", digits)), 0)[:3]
    words = _letters(around)
    if 0 < hour <= 12 and words not in PLAIN_WORDS:
        hours = HALVES.get(OLDER_HALVES.get(words, words)) or _day_periods().get(words, set())
        # Phones differ on when an evening ends, so the nearer of the two readings counts.
        early, late = (
            min((abs((hour % 12 + half - each + 12) % 24 - 12) for each in hours), default=0)
            for half in (0, 12)
        )
        if early == late:
            return None
        hour = hour % 12 + 12 * (late < early)
    return f"{hour:02}:{minute:02}:{second:02}" if hour < 24 and max(minute, second) < 60 else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


@cache
def _day_periods() -> dict[str, set[int]]:
    """The hours of each word for a part of the day, such as "de la tarde"."""
    from babel import Locale

    periods: dict[str, set[int]] = {}
    for locale in map(Locale.parse, LANGUAGES.split()):
        hours = dict(HALVES)
        for period, (rule, *_) in locale.day_period_rules.get(None, {}).items():
            start = rule.get("from", rule.get("at", 0)) // 3600
            length = (rule.get("before", 0) // 3600 - start) % 24 if "before" in rule else 1
            hours.setdefault(period, {(start + n) % 24 for n in range(length)})
        for width in ("abbreviated", "wide"):
            for period, name in locale.day_periods["format"][width].items():
                periods.setdefault(_letters(name), set()).update(hours.get(period, ()))
    return periods
