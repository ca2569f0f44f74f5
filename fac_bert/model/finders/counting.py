"""The value of a number that a finder has marked. The model itself reads all numbers alike."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from fac_bert.model.folding import folded_reading

_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
ENGLISH_NUMBERS = {word: value for value, word in enumerate(_ENGLISH.split(), 1)}
MULTIPLIERS = (10, 100, 1000, 10_000, 100_000, 1_000_000)
MAX_DIGITS = 9

_DIGITS = re.compile(r"(\d+(?:[.,]\d+)*)")
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}")  # India groups them in twos.
_PARTS = re.compile(r"[^\s/-]+")


def number_key(word: str) -> str:
    """How a word stands in `config.number_words`."""
    return folded_reading(unicodedata.normalize("NFKC", word).lower()).replace("\u0131", "i")


def value_of(written: str, number_words: Mapping[str, int]) -> int | None:
    """Of a range, its higher end."""
    ends, parts = list[int](), list[int]()
    for value, is_word in _values(written, number_words):
        if is_word and value in MULTIPLIERS and parts and 0 < parts[-1] < value:
            smaller = sum(part for part in parts if part < value)
            parts = [*(part for part in parts if part >= value), smaller * value]
        elif parts and value < _last_place(parts[-1]) and (is_word or parts[-1] >= 1000):
            parts.append(value)
        else:
            ends, parts = [*ends, sum(parts)], [value]
    return max([*ends, sum(parts)]) if parts else None


def _last_place(value: int) -> int:
    """What may be added to it is smaller: 10 for twenty, and 100 for three hundred."""
    return int(10 ** (len(str(value)) - len(str(value).rstrip("0"))))


def _values(written: str, number_words: Mapping[str, int]) -> Iterator[tuple[int, bool]]:
    for at, piece in enumerate(_DIGITS.split(written)):
        if at % 2 == 0:
            yield from ((value, True) for value in _word_values(piece, number_words))
        elif len(piece) <= MAX_DIGITS and (piece.isdecimal() or _THOUSANDS.fullmatch(piece)):
            yield int(re.sub(r"\D", "", piece)), False


def _word_values(written: str, number_words: Mapping[str, int]) -> Iterator[int]:
    key = number_key(written).strip()
    for part in [key] if key in number_words else _PARTS.findall(key):
        if part in number_words:
            yield number_words[part]
        elif unicodedata.east_asian_width(part[0]) == "W":  # Each character is a word.
            yield from (number_words[each] for each in part if each in number_words)
