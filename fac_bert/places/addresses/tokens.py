"""An address cut into words and numbers, each with what it may do there."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

import regex

from fac_bert.places.addresses.vocabulary import (
    NO_MEANING,
    Meaning,
    Role,
    Roles,
    glued_kind,
    is_phrase,
    meaning_of,
    phrase_openings,
    spelled,
)
from fac_bert.vocabulary import listed

MAX_CHARACTERS = 400  # No address is longer, and the work on a span stays bounded.
MAX_PHRASE_WORDS = 4
MAX_ABBREVIATION_LETTERS = 4  # After a longer word, a full stop ends a sentence.
MAX_DIGITS = 6  # Of a postcode. More are a phone's.

_SIGNS = str.maketrans("ª°’‘`´–—−\u200c", "oo''''--- ")  # noqa: RUF001
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_ELISION = re.compile(r"\b([ld])'", re.I)
_CASE_ENDING = re.compile(r"' ?(?:n?[dt][ae](?:n|ki)?|[ny]?[ae]|n?[ıiuü]n)\b", re.I)  # noqa: RUF001
_THOUSANDS = re.compile(r"(?<![\d.])(\d{1,2})\.(\d{3})(?![\d.])")
_TOKEN = regex.compile(
    r"([^\p{L}\d#&@]*+)(?:(\d++[.:]\d++)|(\d++(?:[/-]\d++)*+)|(\p{L}[\p{L}\p{M}]*+|[#&@]))"
)
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")
_ORDINAL_ENDINGS = listed(
    "st, nd, rd, th, er, ere, eme, em, o, ro, do, to, ra, da, ta, nci, inci, uncu, и, я"
)
_NUMBER_ENDINGS = listed("bis, ter")


class Gap(Enum):
    """What stands before a token."""

    NONE = auto()
    HYPHEN = auto()
    SPACE = auto()
    DOT = auto()
    SLASH = auto()
    BREAK = auto()


class Shape(Enum):
    WORD = auto()
    NUMBER = auto()  # 12, 12a, 3/15
    ORDINAL = auto()  # 46th, and Forty-Sixth, are "46"
    CODE = auto()  # B2, C-204
    NOISE = auto()  # A time, a decimal, a phone


@dataclass(slots=True)
class Token:
    text: str
    shape: Shape
    gap: Gap
    roles: Roles
    is_taken: bool = False  # By a part of the address that has been read.

    @property
    def is_parted(self) -> bool:
        return self.gap is Gap.BREAK or self.gap is Gap.SLASH

    @property
    def is_letter(self) -> bool:
        return self.shape is Shape.WORD and len(self.text) == 1 and self.text.isalpha()


def normal(text: str) -> str:
    """With ASCII's digits and signs for those of any script."""
    text = text[:MAX_CHARACTERS]
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS))
    return _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)


def tokens_of(text: str) -> list[Token]:
    text = normal(text)
    if "'" in text:
        text = _CASE_ENDING.sub("", _ELISION.sub(r"\1 ", text)).replace("'", "")
    tokens = _with_roles(_with_phrases(_cut(_THOUSANDS.sub(r"\1\2", text))))
    return _with_whole_numbers(tokens)


def _cut(text: str) -> list[Token]:
    tokens = []
    for between, decimal, number, word in _TOKEN.findall(text):
        if word:
            tokens.append(Token(spelled(word), Shape.WORD, _gap(between), {}))
        elif decimal or (number.isdecimal() and len(number) > MAX_DIGITS):
            tokens.append(Token(decimal or number, Shape.NOISE, _gap(between), {}))
        else:
            is_postcode = len(number) >= MAX_DIGITS - 1 and number[:5].isdecimal()
            number = number if is_postcode else _LEADING_ZEROS.sub("", number)
            tokens.append(Token(number, Shape.NUMBER, _gap(between), {}))
    return tokens


@lru_cache(maxsize=2**10)
def _gap(between: str) -> Gap:
    signs = between.replace(" ", "").strip(':=*_"')
    if not signs:
        return Gap.SPACE if between else Gap.NONE
    if between == "-":
        return Gap.HYPHEN
    return {".": Gap.DOT, "/": Gap.SLASH}.get(signs, Gap.BREAK)


def _with_phrases(tokens: list[Token]) -> list[Token]:
    openings = phrase_openings()
    for at, token in enumerate(tokens):
        if token.text in openings:
            for end in range(min(at + MAX_PHRASE_WORDS, len(tokens)), at + 1, -1):
                phrase = " ".join(one.text for one in tokens[at:end])
                if is_phrase(phrase) and all(t.gap is not Gap.BREAK for t in tokens[at + 1 : end]):
                    token.text = phrase
                    del tokens[at + 1 : end]
                    break
    return tokens


def _with_roles(tokens: list[Token]) -> list[Token]:
    """Also takes "Hauptstraße" apart, so that it is read as "Haupt Straße" is."""
    meant: list[tuple[Token, Meaning]] = []
    for at, token in enumerate(tokens):
        meaning = meaning_of(token.text) if token.shape is Shape.WORD else NO_MEANING
        if meaning is NO_MEANING and token.shape is Shape.WORD and (cut := glued_kind(token.text)):
            name, ending = cut
            if Role.GLUED in ending.roles or _is_numbered(tokens[at + 1 : at + 3]):
                meant.append((Token(name, Shape.WORD, token.gap, {}), NO_MEANING))
                token = Token(token.text.removeprefix(name), Shape.WORD, Gap.NONE, {})
                meaning = ending._replace(
                    roles={Role.STREET_ENDING: next(iter(ending.roles.values()))}
                )
        meant.append((token, meaning))
    languages = set[str]().union(*(meaning.languages for _, meaning in meant))
    is_sentence_end = False
    for token, meaning in meant:
        token.roles = meaning.roles
        for language, roles in meaning.by_language.items():
            if language in languages:
                token.roles = roles
        if is_sentence_end and token.gap is Gap.DOT:
            token.gap = Gap.BREAK
        is_long = len(token.text) > MAX_ABBREVIATION_LETTERS
        is_sentence_end = is_long and token.shape is Shape.WORD and not token.roles
    return [token for token, _ in meant]


def _is_numbered(following: list[Token]) -> bool:
    if following and Role.NUMBER in meaning_of(following[0].text).roles:
        following = following[1:]
    return bool(following) and following[0].shape is Shape.NUMBER


def _with_whole_numbers(tokens: list[Token]) -> list[Token]:
    whole: list[Token] = []
    for at, token in enumerate(tokens):
        following = tokens[at + 1 : at + 5]
        if Role.ORDINAL in token.roles or (Role.CARDINAL in token.roles and _is_day(following)):
            token.text = token.roles.get(Role.ORDINAL) or token.roles[Role.CARDINAL]
            token.shape, token.roles = Shape.ORDINAL, {}
            _add_tens(token, whole)
        if not (whole and _absorbs(whole[-1], token, following)):
            whole.append(token)
    return whole


def _is_day(following: list[Token]) -> bool:
    """ "Sete de Setembro" is a date, but the "dos" of "Rua dos Andradas" is no number."""
    return len(following) > 1 and following[0].text == "de" and Role.MONTH in following[1].roles


def _add_tens(units: Token, before: list[Token]) -> None:
    """Takes them off `before`: "forty" of "forty-sixth", and "vinte e" of "vinte e quatro"."""
    count = 2 if before and before[-1].text in ("e", "y") else 1
    if len(before) >= count and len(units.text) == 1:
        tens = before[-count].roles.get(Role.CARDINAL, "")
        if len(tens) == 2 and tens.endswith("0"):
            units.text, units.gap = tens[0] + units.text, before[-count].gap
            del before[-count:]


def _is_romance_street(following: list[Token]) -> bool:
    """ "3a Calle" is the third street, where "3a rue Hugo" is a house."""
    return any(one.text in ("calle", "avenida", "privada", "travessa") for one in following[:1])


def _absorbs(last: Token, token: Token, following: list[Token]) -> bool:
    """Whether `token` has been made a part of `last`."""
    is_attached = token.gap is Gap.NONE or token.gap is Gap.HYPHEN
    if last.shape is Shape.NUMBER and token.shape is Shape.WORD:
        is_french = token.text == "e" and any(Role.FLOOR in one.roles for one in following[:1])
        is_feminine = token.text == "a" and len(last.text) == 1 and _is_romance_street(following)
        is_ending = token.text in _ORDINAL_ENDINGS or is_french or is_feminine
        if (is_attached and is_ending) or Role.ORDINAL_SIGN in token.roles:
            last.shape = Shape.ORDINAL
            return True
        is_own_letter = token.is_letter and (is_attached or token.gap is Gap.SLASH)
        if is_own_letter or token.text in _NUMBER_ENDINGS:
            last.text += token.text
            return True
    elif last.is_letter and token.shape is Shape.NUMBER and is_attached:
        labels = (Role.NUMBER, Role.FLAT, Role.FLOOR, Role.BLOCK, Role.NUMBERED_STREET)
        if last.roles.keys().isdisjoint(labels):
            last.text, last.shape, last.roles = last.text + token.text, Shape.CODE, {}
            return True
    return False
