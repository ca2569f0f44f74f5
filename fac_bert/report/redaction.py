"""Handles, phone numbers, e-mail addresses and links, taken out of a text and its spans."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from processing_fac_bert import Span

MIN_PHONE_DIGITS = 7  # Of a local number. Tolls and sums of money are mostly shorter.
MIN_ANNOUNCED_DIGITS = 5  # After "call" or a plus. Shorter ones are emergency services.

# The patterns run on a plain spelling of the text: ASCII, with "é" for a letter of a script that
# has spaces, and "▣" for one of a script in which an address touches the next word.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "HANGUL")
_AT = r"(?:@|%40|&\#0*64;|\ ?[(\[{]\ ?(?:at|@|arroba)\ ?[)\]}]\ ?)"
_DOT = r"(?:\.|\ ?[(\[{]\ ?(?:dot|\.)\ ?[)\]}]\ ?|\ dot\ )"
_MAILBOX = r"(?<![\w.+'-])[\w.+'-]++"
_ADDRESSES = re.compile(
    rf"""(?P<link>(?:https?:|\bwww\.)[!-~é]+
        | (?<![\w.@-])(?:[\w-]++\.)++(?<!\d\.)[a-z]{{2,12}}/[!-~é]+)
    | (?P<email>{_MAILBOX}{_AT}[\w-]++(?:{_DOT}[\w-]++)+
        | {_MAILBOX}(?:\ ?@\ ?|\ at\ )(?:gmail|yahoo|hotmail|outlook)\b(?:\ ?{_DOT}\ ?com?\b[\w.]*)?
        | {_MAILBOX}\ ?@\ [\w-]++(?:\.[a-z]{{2,}})+
        | (?<![\w.+'-])(?=[a-z\d]++[._][a-z]){_MAILBOX}\ at\ [\w-]++(?:\.[a-z]{{2,}})+
        | {_MAILBOX}\ at\ [\w-]++(?:\ dot\ \w++)+)
    | (?P<handle>(?:@[/.]?|&\#0*64;)(?!\d{{1,4}}(?:[ap]m)?\b(?![.-]?[a-z]|:\ ))
        \w++(?:[.-]\w++)*+(?:@[\w-]++(?:\.[\w-]++)*+)?
        | (?<=\bRT\ )@\ \w++ | @\ [a-z\d]*+_\w*+
        | @▣{{1,15}}\w*+ | (?<![\w/])/?u/[\w-]{{3,}})""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_NOT_A_PHONE = re.compile(
    rf"""(?<![\d+])(?<!\d[./-])(?:
      (?:{_DAY}([./-]){_DAY}\1{_YEAR} | {_YEAR}([./-]){_DAY}\2{_DAY} | {_DAY}/{_DAY}/\d\d)
    | (?<![\d)]\ )(?:{_YEAR}[-/]{_YEAR} | [1-9]\d?[ .]\d{{3}}[ .]000)(?!\ \d)
    | [0-2]?\d:[0-5]\d(?::[0-5]\d)?
    | [1-8]?\d\.\d+[ *NS]*[, ]\ ?-?(?:1[0-7]\d|[1-9]?\d)\.\d+      # coordinates
    )(?![./-]?\d)""",
    re.VERBOSE,
)
_DIGITS = re.compile(
    r"(?<![\d,.])0\d{1,4}(?:,\d{2,4}){2,}(?!\d)"  # No amount starts with a zero.
    r"|(?:\(?\+\ ?\(?|\()?\d(?:[-\ ./()_~]{0,4}\d)++"
)
_ANNOUNCED = re.compile(
    r"(?:call|phone|tel|mob|mobile|cell?|contact|whatsapp|sms|text|ph)\b[ .:#]*(?:[a-z]{2} ){0,2}$",
    re.IGNORECASE,
)


def redact(text: str, spans: Sequence[Span] = ()) -> tuple[str, list[Span]]:
    """The text with placeholders, and spans that mark the same words or their placeholders."""
    found = sorted(_private(text))
    pieces, moved, position, length = [], [], 0, 0
    for start, end, kind in found:
        placeholder = f"[{kind}]"
        pieces += [text[position:start], placeholder]
        length += start - position + len(placeholder)
        moved.append((length - len(placeholder), length))
        position = end
    starts = [start for start, _, _ in found]

    def new_place(character: int) -> Span:
        last = bisect_right(starts, character) - 1
        if last >= 0 and character < found[last][1]:
            return moved[last]
        shift = moved[last][1] - found[last][1] if last >= 0 else 0
        return character + shift, character + shift + 1

    shifted: list[Span] = []
    for start, end in (span for span in spans if span[0] < span[1]):
        start, end = new_place(start)[0], new_place(end - 1)[1]
        if shifted and start < shifted[-1][1]:  # Both touch one placeholder.
            start = shifted.pop()[0]
        shifted.append((start, end))
    return "".join([*pieces, text[position:]]), shifted


def _private(text: str) -> Iterator[tuple[int, int, str]]:
    # Invisible characters are dropped, since they turn up inside copied numbers and addresses.
    places = [n for n, c in enumerate(text) if _plain(c)] if not text.isascii() else None
    plain = "".join(map(_plain, text)).replace("\\n", "  ")
    for start, end, kind in _private_in_plain(plain):
        if places is not None:
            start, end = places[start], places[end] if end < len(places) else len(text)
        yield start, end, kind


def _private_in_plain(plain: str) -> Iterator[tuple[int, int, str]]:
    for match in _ADDRESSES.finditer(plain):
        yield *match.span(), str(match.lastgroup)
    for pattern in (_ADDRESSES, _NOT_A_PHONE):
        plain = pattern.sub(lambda match: "|" * len(match[0]), plain)
    for match in _DIGITS.finditer(plain):
        before = plain[max(0, match.start() - 24) : match.start()]
        is_announced = "+" in match[0] or _ANNOUNCED.search(before)
        needed = MIN_ANNOUNCED_DIGITS if is_announced else MIN_PHONE_DIGITS
        if sum(map(str.isdigit, match[0])) >= needed:
            yield *match.span(), "phone"


@lru_cache(maxsize=10_000)
def _plain(character: str) -> str:
    category, normal = unicodedata.category(character), unicodedata.normalize("NFKC", character)
    name = unicodedata.name(character, "")
    if character.isspace():
        return " "
    if category in ("Cf", "Me") or name.startswith("VARIATION SELECTOR"):
        return ""
    if len(normal) == 1 and normal.isascii():
        return normal
    if character.isdigit():
        return str(unicodedata.digit(character))
    if category == "Pd" or character in "\u2212\u30fc\u00b7\u2022\u30fb":
        return "-"
    if category[0] in "LM":
        return "▣" if name.startswith(_UNSPACED) else "é"
    return "*" if character == "°" else "¶"
