"""The positions that are written in a post's text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fac_bert.model.processing import Span
from fac_bert.places.degrees import pairs_in
from fac_bert.platforms.map_links import MAP, SHORT_LINK, decoded, pointed_at
from fac_bert.platforms.positions import Position

_FRACTION = re.compile(r"\d(?:[.,\u066b\uff0e]\d| ?[°º˚NSEW%])")  # Most posts have none.
_LINK = re.compile(
    r"(?<![\w./-])(?:https?(?::|%3A)|geo:|(?:[a-z0-9-]{1,30}\.){1,4}[a-z]{2,6}[/?])[^\s<>]+", re.I
)
_AFTER_LINK = ".,;:!?)]\"'…"
_QUERY = re.compile(r"(?:[?&](?:q|query)=|/place/|/search/)([^&/]+)")
_PLUS_DIGITS = "23456789CFGHJMPQRVWX"
_PLUS_CODE = re.compile(
    r"(?<![a-z0-9])(?=\d*[a-z])[2-9CFGHJMPQRVWX]{8}\+[2-9CFGHJMPQRVWX]{2,5}(?![a-z0-9])", re.I
)


class Written(NamedTuple):
    position: Position
    span: Span
    is_exact: bool  # False if it has too few digits to tell a house.


def positions_in(text: str) -> list[Written]:
    """In the order in which they are written."""
    if not ("+" in text or "%2" in text or _FRACTION.search(text)):
        return []
    found, start = [], 0
    for span in _links(text):
        link = decoded(text[slice(*span)])
        is_map = MAP.search(link)
        linked = _linked(link, span) if is_map else None
        # A space may have cut a map's link short, and its numbers are then read as plain text.
        if linked or not is_map:
            found += [*_spelled_out(text, start, span[0]), *filter(None, [linked])]
            start = span[1]
    return [*found, *_spelled_out(text, start, len(text))]


def short_links_in(text: str) -> list[Span]:
    """Links to a map that hide their position. They are shown, and never fetched."""
    return [span for span in _links(text) if SHORT_LINK.match(text, *span)]


def _links(text: str) -> Iterator[Span]:
    for link in _LINK.finditer(text) if "/" in text or "geo:" in text or "?" in text else ():
        bare = link[0].rstrip(_AFTER_LINK)
        is_open = bare.count("(") > bare.count(")") and link[0].startswith(")", len(bare))
        yield link.start(), link.start() + len(bare) + is_open


def _linked(link: str, span: Span) -> Written | None:
    if pointed := pointed_at(link):
        return Written(pointed.position, span, pointed.is_exact)
    query = " ".join(_QUERY.findall(link)).replace("+", " ")
    others = [*_plus_codes(link, 0, len(link)), *_spelled_out(query, 0, len(query))]
    return others[0]._replace(span=span) if others else None


def _spelled_out(text: str, start: int, end: int) -> list[Written]:
    pairs = [Written(*pair) for pair in pairs_in(text, start, end)]
    return sorted([*pairs, *_plus_codes(text, start, end)], key=lambda written: written.span)


def _plus_codes(text: str, start: int, end: int) -> Iterator[Written]:
    """Only full ones. A short code comes again every 100 km."""
    for code in _PLUS_CODE.finditer(text, start, end) if text.find("+", start, end) > 0 else ():
        if middle := _middle_of_plus_code(code[0]):
            yield Written(middle, code.span(), is_exact=True)


def _middle_of_plus_code(code: str) -> Position | None:
    """By the Open Location Code specification, whose own library has no wheel."""
    digits = [_PLUS_DIGITS.index(letter) for letter in code.upper() if letter != "+"]
    # Five pairs each part a cell 20 by 20, and any further digit parts it 5 by 4.
    steps = [
        (row, column, 20, 20) for row, column in zip(digits[:10:2], digits[1:10:2], strict=True)
    ]
    steps += [(*divmod(digit, 4), 5, 4) for digit in digits[10:]]
    south, west, height, width = -90.0, -180.0, 400.0, 400.0
    for row, column, rows, columns in steps:
        height, width = height / rows, width / columns
        south, west = south + row * height, west + column * width
    if south >= 90 or west >= 180:
        return None
    return Position(round(south + height / 2, 8), round(west + width / 2, 8))
