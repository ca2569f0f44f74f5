"""The value of a number that a finder has marked. The model itself reads all numbers alike."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from fac_bert.model.folding import folded_reading

_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
ENGLISH_NUMBERS = {word: value for value, word in enumerate(_ENGLISH.split(), 1)}
MULTIPLIERS = (10, 100, 1000, 10_000, 100_000, 1_000_000)
MAX_DIGITS = 9

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}")  # India groups them in twos.
_PARTS = re.compile(r"[^\s/-]+")


def number_key(word: str) -> str:
    """How a word stands in `config.number_words`."""
    return folded_reading(unicodedata.normalize("NFKC", word).lower()).replace("\u0131", "i")


def value_of(written: str, number_words: Mapping[str, int]) -> int | None:
    """Of a range, its higher end."""
    if in_digits := _DIGITS.findall(written):
        whole = (
            re.sub(r"\D", "", n) for n in in_digits if n.isdecimal() or _THOUSANDS.fullmatch(n)
        )
        value = max((int(each) for each in whole if len(each) <= MAX_DIGITS), default=None)
        after = _word_values(written.rpartition(in_digits[-1])[2], number_words)
        scale = next((each for each in after if each in MULTIPLIERS), 1)
        return value and value * scale
    total = last = 0
    for value in _word_values(written, number_words):
        if value in MULTIPLIERS and 0 < last < value:
            last *= value
        elif 0 < last < 10 and value < 10:
            last = max(last, value)
        else:
            total, last = total + last, value
    return total + last or None


def _word_values(written: str, number_words: Mapping[str, int]) -> Iterator[int]:
    key = number_key(written).strip()
    for part in [key] if key in number_words else _PARTS.findall(key):
        if part in number_words:
            yield number_words[part]
        elif unicodedata.east_asian_width(part[0]) == "W":  # Each character is a word.
            yield from (number_words[each] for each in part if each in number_words)
