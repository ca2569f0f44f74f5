"""Keeping what carries no meaning from the model, so that it can't change an answer.

A config asks for this with `fold_text`. Every span still counts in the text as it was given.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from fac_bert.model.processing import LEFT_OUT, Word

GAP = "\x00"  # It is in no word and is no white space, so a span doesn't reach across it.
NUMBER = "12"  # What every number but 0 is read as.
HASH = "#"
MEANINGFUL_SYMBOLS = "🆘°№〒"

_DECORATED = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|(?:NEGATIVE \w+|PARENTHESIZED) LATIN \w+ LETTER) (\w)"
)
_LOOKALIKES = str.maketrans("ғǫаеорсхуіѕ", "fqaeopcxyis")
# Strokes and stress marks that belong to no letter, and the vowels of Hebrew and Arabic.
_MARKS = re.compile(
    "[\u0300-\u036f\u0488\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"
)
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_REPEATS = re.compile(r"(.)\1+")
# Only whole layouts, since a house's number or a count may stand right beside one.
PHONE = re.compile(
    r"""(?=[\d(+])(?<!\d)(?<!\d[.,])
    (?!(?:\d{5}-\d{3} | [1-9]\d\d?0-\d{2,3}00)(?!-?\d))                     # a postcode, a range
    (?!(?<=〒)\d | (?<=\b[A-Z]{2}\ )\d{5}-\d{4}(?!\d))(?:                    # TX 77002-1234
    \(?\+\ ?\(?\d(?:[ .()*-]{0,2}\d){7,10}\d*                                # +44 7700 900123
    | (?!\d\d[.-]\d\d[.-]\d{4}(?!\d))\(?0(?:[ .()*-]{0,2}\d){8,9}\d*         # 06 12.., but no date
    | (?:1[.-])?(?:\(\d{3}\)\ ?|\d{3}[ .*-])\d{3}[ .*-]?(?:\d{4}|\d\d[ .-]\d\d)  # 202-555-0166
    | \d{3}([ -])\d{3}\1\d{3}                                                # 612 345 678
    | (?:\(\d{2,3}\)\ ?|1\d\d\ |\d{2,3}-)?(?!(\d\d)\d\d-\2)                # but not 4417-4419
        \d{4,5}[ -]\d{4,6}
    | \d{3}-\d{4,8} | [34]\d(?:[ -]\d\d){3} | \d{7,15}
    )(?![.,]?\d)""",
    re.VERBOSE,
)


class _PlainCharacters(dict[int, str]):
    """For `str.translate`, filled in as characters are met."""

    def __init__(self, *, keeps_symbols: bool) -> None:
        self._keeps_symbols = keeps_symbols

    def __missing__(self, code: int) -> str:
        self[code] = plain = self._plain(chr(code))
        return plain

    def _plain(self, character: str) -> str:
        name, usual = unicodedata.name(character, ""), unicodedata.normalize("NFKC", character)
        if letter := _DECORATED.fullmatch(name):
            return letter[1].lower()
        if character.isdecimal():
            return str(int(character))
        if len(usual) == 1 and "!" <= usual <= "~":
            return usual
        if unicodedata.category(character) == "Pd":
            return "-" if "EM DASH" not in name else character
        is_symbol = unicodedata.category(character) in ("So", "Cn") or character in "‼⁉"
        if is_symbol and not (self._keeps_symbols or character in MEANINGFUL_SYMBOLS):
            return GAP
        return {"\u0671": "\u0627", "\xa0": " ", "\u202f": " "}.get(character, character)


_WITHOUT_SYMBOLS, _WITH_SYMBOLS = (_PlainCharacters(keeps_symbols=each) for each in (False, True))


def folded_text(text: str) -> str:
    """As long as the text, in plain letters and digits, with gaps for emoji and phone numbers.

    A post that has nothing else keeps those, or it would count as empty.
    """
    plain = text if text.isascii() else text.translate(_WITHOUT_SYMBOLS)
    if PHONE.search(plain):  # Links go first: a gap inside one would leave its end to be read.
        for pattern in (LEFT_OUT, PHONE):
            plain = pattern.sub(lambda found: GAP * len(found[0]), plain)
    if GAP in plain and not any(map(str.isalnum, LEFT_OUT.sub("", plain))):
        return text.translate(_WITH_SYMBOLS)
    return plain


def folded_words(text: str, words: Iterable[Word]) -> Iterator[Word]:
    """A hashtag's sign becomes a word, so that the model can tell a tag from the sentence."""
    for start, end, reading, is_punctuation in words:
        if is_punctuation:
            yield Word(start, end, _REPEATS.sub(r"\1", _MARKS.sub("", reading)), True)
            continue
        is_tag = text[start] == HASH
        if is_tag:
            yield Word(start, start + 1, HASH, True)
        yield Word(start + is_tag, end, folded_reading(reading), False)


def folded_reading(reading: str) -> str:
    if not reading.isascii():
        reading = _MARKS.sub("", reading)
        if any(map(str.isascii, filter(str.isalpha, reading))):
            latin = reading.translate(_LOOKALIKES)
            reading = latin if latin.isascii() else reading
    return reading if reading == "0" else _NUMBER.sub(NUMBER, reading)


def follows_no_space(reading: str) -> bool:
    """Whether a token for the space before this word would only lengthen the post."""
    first = reading[:1]
    return not first.isalnum() or unicodedata.east_asian_width(first) == "W"
