"""Amounts with a word for hundred or thousand, put into digits: "5 bin 120" is 5,120."""

import re
from fractions import Fraction

from fac_bert.places.names import plain
from fac_bert.report.tolls import words
from fac_bert.report.tolls.numerals import LAKH, LANGUAGES, Numerals

_START, _END = r"(?<![\w.,:/$€£])", r"(?!\w|[.,:/]\d)"
_DECIMAL = r"\d{1,3}[.,]\d\d?"
_SHORT = re.compile(rf"{_START}({_DECIMAL}|\d{{1,3}}) ?(?:k|rb){_END}")
_VAGUE = re.compile(rf"(?<!\w){words.any_of(words.VAGUE)} $")
_PER = re.compile(r"\b(?:per|por|pour) $")  # "per cent" is no hundred.
_COUNTED = re.compile(rf"$| ?[^\w ]| {words.any_of(words.FILLERS | set(words.STATES))}(?!\w)")


def _valued(text: str, step: int) -> dict[str, int]:
    """The first entry is worth one step, the next two, and so on. A slash parts spellings."""
    return {
        plain(word).replace("_", " "): step * place
        for place, entry in enumerate(text.split(), 1)
        for word in entry.split("/")
        if word != "-"
    }


def _joining(joins: str) -> str:
    return rf"[ -]?(?:{words.any_of(joins.split())}[ -]?)?" if joins.strip() else "[ -]?"


class _Language:
    """Each language is read apart, since one's numeral is another's word: on, once, due."""

    def __init__(self, numerals: Numerals) -> None:
        ones, tens, multiples, hundreds, joins, inner_joins = numerals
        self._numerals = _valued(ones, 1) | _valued(tens, 10) | _valued(hundreds, 100)
        self._multiples = {plain(w): n for n, text in multiples.items() for w in text.split()}
        self._joins = f"{joins} {inner_joins}".split()
        numeral = words.any_of(self._numerals)
        hundred = words.any_of(w for w, n in self._multiples.items() if n == 100)
        large = words.any_of(w for w, n in self._multiples.items() if n > 100)
        join, after_large = _joining(f"{joins} {inner_joins}"), _joining(joins)
        rest = rf"(?:\d{{1,3}}(?!\d)|{numeral}(?:{join}{numeral}){{0,2}})"
        hundreds = rf"(?:(?:\d\d?|{numeral})[ -]?)?{hundred}(?:{join}{rest})?"
        small = f"(?:{hundreds}|{rest})"
        group = rf"(?:(?:{_DECIMAL}|{small})[ -]?)?{large}"
        lower = f"(?:{after_large}{small} ?{large})?" if max(multiples) >= LAKH else ""
        self._amount = re.compile(
            rf"{_START}(?:{group}{lower}(?:{after_large}{small}(?! ?{large}))?|{hundreds}){_END}"
        )
        self._piece = re.compile(
            rf"{_DECIMAL}|\d+|{words.any_of([*self._numerals, *self._multiples, *self._joins])}"
        )

    def in_digits(self, said: str) -> str:
        if not any(multiple in said for multiple in self._multiples):
            return said
        return self._amount.sub(self._digits, said)

    def _digits(self, match: re.Match[str]) -> str:
        said = match.string
        pieces = [piece for piece in self._piece.findall(match[0]) if piece not in self._joins]
        if _VAGUE.search(said, max(0, match.start() - 20), match.start()):
            return "|"
        is_bare = len(pieces) == 1 and not _COUNTED.match(said, match.end())  # "kills bin Laden"
        if is_bare or _PER.search(said, max(0, match.start() - 5), match.start()):
            return match[0]
        total = count = Fraction(0)
        for piece in pieces:
            if (multiple := self._multiples.get(piece)) is None:
                count += self._numerals.get(piece) or _fraction(piece)
            elif multiple == 100:
                count = (count or 1) * Fraction(multiple)
            else:
                total, count = total + (count or 1) * multiple, Fraction(0)
        return _written(total + count)


def _fraction(digits: str) -> Fraction:
    return Fraction(digits.replace(",", "."))


def _written(amount: Fraction) -> str:
    """With its comma, 2,015 isn't taken for a year."""
    return f"{round(amount):,}"


_LANGUAGES = [_Language(numerals) for numerals in LANGUAGES]


def in_digits(said: str) -> str:
    """`said` is in plain letters."""
    said = _SHORT.sub(lambda match: _written(_fraction(match[1]) * 1000), said)
    for language in _LANGUAGES:
        said = language.in_digits(said)
    return said
