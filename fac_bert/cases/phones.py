"""The phone numbers in a post, and whether each is a private one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import phonenumbers
from phonenumbers import Leniency, PhoneNumber, PhoneNumberMatcher, PhoneNumberType

from fac_bert.model.folding import PHONE
from fac_bert.model.processing import LEFT_OUT, SENTENCE_END, Span
from fac_bert.places.names import plain
from fac_bert.vocabulary import listed

KEY_DIGITS = 10  # From its end, so that a number is the same with any prefix.
MAX_CHARACTERS = 2000  # Of a post. The library's search is slow.
CONTEXT_WORDS = 4  # On each side of a number, where it is said whose it is.
PUBLIC_TYPES = (
    PhoneNumberType.TOLL_FREE,
    PhoneNumberType.SHARED_COST,
    PhoneNumberType.PREMIUM_RATE,
    PhoneNumberType.UAN,
)
PUBLIC_WORDS = listed(
    """hotline, hotlines, helpline, helplines, line, lines, switchboard, dispatch, control, guard,
    uscg, police, sheriff, brigade, fema, navy, army, cross, crescent, collector, ndrf, ndrrmc, eoc,
    linea, policia, bomberos, bombeiros, defesa, proteccion, linha, ligne, pompiers, hatti, afad,
    akut, ahbap, kizilay, basarnas, bpbd, posko, feuerwehr, polizei, notruf, гаряча, горячая,
    الساخن, الطوارئ, हेल्पलाइन"""
)
_PUBLIC_WITHOUT_SPACES = re.compile("热线|熱線|消防|救援队|指挥部|対策本部|ホットライン")
_ENOUGH_DIGITS = re.compile(r"\d(?:[ .()*-]{0,2}\d){6}")
_ONLY_A_NUMBER = re.compile(r"(?:[a-z]+:)?[\d +().-]{7,24}")  # As in "whatsapp:+1555…".
_CLAUSE_END = re.compile(f"{SENTENCE_END.pattern}|[,;]")
_DIGIT = re.compile(r"(?![0-9])\d")


class Phone(NamedTuple):
    key: str
    written: str
    span: Span | None  # None for the sender's own.
    is_public: bool


def phones_in(
    text: str, country: str | None, taken: Sequence[Span], addresses: Sequence[Span]
) -> list[Phone]:
    """`country` is the event's. What is `taken`, such as a position, is no phone number."""
    if not _ENOUGH_DIGITS.search(text):
        return []
    bare = LEFT_OUT.sub(lambda link: "|" * len(link[0]), text[:MAX_CHARACTERS])
    bare = _DIGIT.sub(lambda digit: str(int(digit[0])), bare)
    phones, used, around = [], list(taken), bare
    for start, end in addresses:  # "County Line Road" names no hotline.
        around = around[:start] + "," * (end - start) + around[end:]
    for start, end in _candidates(bare, country):
        if not any(a < end and start < b for a, b in used):
            used.append((start, end))
            key, number = _parsed(bare[start:end], country)
            is_free = number is not None and phonenumbers.number_type(number) in PUBLIC_TYPES
            is_public = is_free or _is_called_public(around, start, end)
            phones.append(Phone(key, text[start:end], (start, end), is_public))
    return phones


@lru_cache(maxsize=2**16)
def senders_phone(sender: str | None, country: str | None) -> Phone | None:
    """A sender is known by a name as often as by a number."""
    if not (sender and _ONLY_A_NUMBER.fullmatch(sender) and _ENOUGH_DIGITS.search(sender)):
        return None
    written = sender.rpartition(":")[2].strip()
    return Phone(_parsed(written, country)[0], written, None, is_public=False)


def _candidates(text: str, country: str | None) -> Iterator[Span]:
    """The usual layouts of any country, and then those that only the event's own has."""
    yield from (found.span() for found in PHONE.finditer(text))
    if _ENOUGH_DIGITS.search(rest := PHONE.sub(lambda found: "|" * len(found[0]), text)):
        yield from ((m.start, m.end) for m in PhoneNumberMatcher(rest, country, Leniency.VALID))


def _parsed(written: str, country: str | None) -> tuple[str, PhoneNumber | None]:
    """Its key too."""
    try:
        number = phonenumbers.parse(written.replace("*", "-"), country)
    except phonenumbers.NumberParseException:
        return re.sub(r"\D", "", written).lstrip("0")[-KEY_DIGITS:], None
    return str(number.national_number)[-KEY_DIGITS:], number


def _is_called_public(text: str, start: int, end: int) -> bool:
    before = _CLAUSE_END.split(text[max(0, start - 60) : start].rstrip(" .:"))[-1]
    after = _CLAUSE_END.split(text[end : end + 60])[0]
    words = [
        *re.findall(r"[^\s\d!-@]+", before)[-CONTEXT_WORDS:],
        *re.findall(r"[^\s\d!-@]+", after)[:CONTEXT_WORDS],
    ]
    is_listed = not PUBLIC_WORDS.isdisjoint(map(plain, words))
    return is_listed or bool(_PUBLIC_WITHOUT_SPACES.search(before[-12:]))
