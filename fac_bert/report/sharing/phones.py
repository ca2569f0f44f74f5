"""All that may be a phone number, in a plain spelling. People disguise them to pass filters."""

import re
from functools import lru_cache

from fac_bert.model.processing import Span
from fac_bert.report.sharing.spelling import BLANK, spelled_plainly

MIN_PHONE_DIGITS = 7  # Of a local number. Tolls and sums of money are mostly shorter.
MIN_ANNOUNCED_DIGITS = 5  # After "call" or a plus. Shorter ones are emergency services.
ANNOUNCING_CHARACTERS = 50
MIN_SPELLED_DIGITS = 2  # Fewer are a count beside a number: "one 250000".

DIGIT_WORDS = frozenset(
    spelled_plainly(
        """zero oh one two three four five six seven eight nine double triple
        cero uno dos tres cuatro cinco seis siete ocho nueve um dois três quatro meia sete oito nove
        zéro un deux trois quatre cinq sept huit neuf due tre quattro cinque sei sette otto
        null eins zwei zwo drei vier fünf sechs sieben acht neun
        s\u0131f\u0131r sifir bir iki üç uc dört dort beş bes alt\u0131 alti yedi sekiz dokuz
        nol kosong satu dua tiga empat lima enam tujuh delapan sembilan"""
    ).split()
)
_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_NOT_A_PHONE = re.compile(
    rf"""(?=\d)(?<![\d+])(?<!\d[./-])(?:
      (?:{_DAY}([./-]){_DAY}\1{_YEAR} | {_YEAR}([./-]){_DAY}\2{_DAY} | {_DAY}/{_DAY}/\d\d)
    | (?<![\d)]\ )(?:{_YEAR}[-/]{_YEAR} | [1-9]\d?[ .]\d{{3}}[ .]000)(?!\ \d)
    | (?<!\d:)[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?!:\d)
    | [1-8]?\d\.\d+[ *NS]*[, ]\ ?-?(?:1[0-7]\d|[1-9]?\d)\.\d+      # coordinates
    )(?![./-]?\d)""",
    re.VERBOSE,
)
_DIGITS = re.compile(
    r"""(?=[\d(+])(?:
      (?<![\d,.])(?:0\d{1,4}(?:,\d{2,4}){2,} | (?:\d{2,4},){1,3}\d{4})(?!,?\d)  # as no amount is
    | (?:\(?\+\ ?\(?|\()?\d(?:(?:[-\ ./()_~*|\\=¶\[\]]{0,4}|[xX:;\#'+])\d)++)""",
    re.VERBOSE,
)
_WITH_LETTERS = re.compile(r"(?<![a-zé])(?:[\dOolI]{2,}+|O(?=\W\d))(?![a-zé])")
_LETTERS_AS_DIGITS = str.maketrans("OolI", "0011")
_SPELLED = re.compile(
    r"(?<![a-zé\d])(?:(?:{}|\d++)(?![a-zé])[ ,.-]{{0,3}}){{3,}}+".format("|".join(DIGIT_WORDS))
)
_LETTERS = re.compile("[a-zé]+")
_SOME_DIGITS = re.compile(r"\d(?:[^\d]{0,6}\d){2}")
_ANNOUNCED = re.compile(
    r"""\b(?:call|ring|dial|reach|(?:tele)?phone|tel|mob|mobile|cell?|contact|whatsapp|viber|sms|text
        |ph|number|n.m.ro|nimewo|llam|appel|rele|ligue|t.l.fon|hubungi|tawag|numara|ileti.im)
    (?:[a-zé]{0,4}\b[ .:\#]*(?:[a-zé'.]++[ ,:]+){0,4})$""",
    re.VERBOSE | re.IGNORECASE,
)


def phones_in(plain: str) -> list[Span]:
    found = _spelled_out(plain.lower())
    if _SOME_DIGITS.search(plain):
        plain = _NOT_A_PHONE.sub(lambda match: BLANK * len(match[0]), plain)
        plain = _WITH_LETTERS.sub(_as_digits, plain)
        found += [match.span() for match in _DIGITS.finditer(plain) if _is_phone(match)]
    return found


def _as_digits(match: re.Match[str]) -> str:
    """The letters of "O77OO", but not those of "lol" or of the "LOO" in "FLOOD"."""
    text, (start, end) = match.string, match.span()
    is_alone = not (text[max(0, start - 1) : start].isalpha() or text[end : end + 1].isalpha())
    is_number = any(map(str.isdigit, match[0])) or (is_alone and not match[0].strip("Oo"))
    return match[0].translate(_LETTERS_AS_DIGITS) if is_number else match[0]


def _is_phone(match: re.Match[str]) -> bool:
    digits = sum(map(str.isdigit, match[0]))
    if not MIN_ANNOUNCED_DIGITS <= digits < MIN_PHONE_DIGITS:
        return digits >= MIN_PHONE_DIGITS
    before = match.string[max(0, match.start() - ANNOUNCING_CHARACTERS) : match.start()]
    return match[0].lstrip("(").startswith("+") or bool(_ANNOUNCED.search(before))


def _spelled_out(lowered: str) -> list[Span]:
    if sum(map(_count_of_digit_words, lowered.split())) < MIN_SPELLED_DIGITS:
        return []
    found = []
    for match in _SPELLED.finditer(lowered):
        spelled, digits = _count_of_digit_words(match[0]), sum(map(str.isdigit, match[0]))
        if spelled >= MIN_SPELLED_DIGITS and spelled + digits >= MIN_PHONE_DIGITS:
            found.append((match.start(), match.start() + len(match[0].rstrip(" ,.-"))))
    return found


@lru_cache(maxsize=2**17)
def _count_of_digit_words(lowered: str) -> int:
    return sum(map(DIGIT_WORDS.__contains__, _LETTERS.findall(lowered)))
