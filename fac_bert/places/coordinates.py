"""The positions that are written in a post's text."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from openlocationcode import openlocationcode

from fac_bert.model.processing import Span
from fac_bert.places.degrees import EXACT_DECIMALS, pairs_in
from fac_bert.platforms.positions import Position, position_at

EXACT_METRES = 100
MIN_EXACT_ZOOM = 15  # A wider view shows a whole town, and its middle is no one's house.
MAX_LINK_CHARACTERS = 4000

_FRACTION = re.compile(r"\d(?:[.,\u066b\uff0e]\d| ?[°º˚NSEW%])")  # Most posts have none.
_LINK = re.compile(
    r"(?<![\w./-])(?:https?(?::|%3A)|geo:|(?:[a-z0-9-]{1,30}\.){1,4}[a-z]{2,6}[/?])[^\s<>]+", re.I
)
_AFTER_LINK = ".,;:!?)]\"'…"
_MAP = re.compile(
    r"""^geo: | \b(?: maps\.google\. | google\.[a-z.]{2,6}/maps | maps\.apple[./]
    | (?:openstreetmap|osm)\.org | waze\.com | bing\.com/maps | plus\.codes )""",
    re.I | re.X,
)
_SHORT_LINK = re.compile(
    r"""(?:https?://)?(?:www\.)?(?: maps\.app\.goo\.gl | goo\.gl/maps | g\.co/kgs
    | maps\.apple(?:\.com)?/p | (?:osm|openstreetmap)\.org/go | waze\.com/ul(?=/) | w3w\.co
    | what3words\.com | surl\.amap\.com | j\.map\.baidu\.com | yandex\.[a-z.]{2,6}/maps/- )/\S""",
    re.I | re.X,
)
_NORTH, _EAST = (rf"(?P<{name}>-?\d{{1,3}}\.\d+)" for name in ("north", "east"))
_PAIR = rf"(?:loc:)?[+(]*{_NORTH}[,~][+ ]*{_EAST}"
# What a link points at comes before the middle of its view, which may be streets away.
_IN_LINKS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"!3d{_NORTH}!4d{_EAST}",
        rf"mlat={_NORTH}&(?:[^&]*&){{0,3}}mlon={_EAST}",
        rf"mlon={_EAST}&(?:[^&]*&){{0,3}}mlat={_NORTH}",
        rf"[?&](?:q|query|daddr|destination|coordinate)=(?:[^&@]{{0,80}}@)?{_PAIR}",
        rf"/(?:place|search|dir/[^/]*)/{_PAIR}",
        rf"^geo:{_PAIR}(?:[^?]{{0,40}};u=(?P<metres>\d{{1,9}}))?",
        rf"[?&](?:ll|center|cp|viewpoint)={_PAIR}",
        rf"[?&]lat={_NORTH}&lon={_EAST}",
        rf"/@{_PAIR}(?:,(?P<zoom>\d\d?)[.\d]*z)?",
        rf"map=(?P<zoom>\d\d?)[.\d]*/{_NORTH}/{_EAST}",
    )
]
_QUERY = re.compile(r"(?:[?&](?:q|query)=|/place/|/search/)([^&/]+)")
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
        link = _decoded(text[slice(*span)])
        is_map = _MAP.search(link)
        linked = _linked(link, span) if is_map else None
        # A space may have cut a map's link short, and its numbers are then read as plain text.
        if linked or not is_map:
            found += [*_spelled_out(text, start, span[0]), *filter(None, [linked])]
            start = span[1]
    return [*found, *_spelled_out(text, start, len(text))]


def short_links_in(text: str) -> list[Span]:
    """Links to a map that hide their position. They are shown, and never fetched."""
    return [span for span in _links(text) if _SHORT_LINK.match(text, *span)]


def _links(text: str) -> Iterator[Span]:
    for link in _LINK.finditer(text) if "/" in text or "geo:" in text or "?" in text else ():
        bare = link[0].rstrip(_AFTER_LINK)
        is_open = bare.count("(") > bare.count(")") and link[0].startswith(")", len(bare))
        yield link.start(), link.start() + len(bare) + is_open


def _decoded(link: str) -> str:
    """Twice, since a platform may wrap a link in its own."""
    link = link[:MAX_LINK_CHARACTERS]
    return unquote(unquote(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), link)))


def _linked(link: str, span: Span) -> Written | None:
    for pattern in _IN_LINKS:
        # A place's link may first name the one that was looked at before it.
        for found in reversed([match.groupdict() for match in pattern.finditer(link)]):
            north, east = found["north"], found["east"]
            if position := position_at(float(north), float(east)):
                is_exact = (
                    min(len(each.partition(".")[2]) for each in (north, east)) >= EXACT_DECIMALS
                    and int(found.get("zoom") or MIN_EXACT_ZOOM) >= MIN_EXACT_ZOOM
                    and int(found.get("metres") or 0) <= EXACT_METRES
                )
                return Written(position, span, is_exact)
    query = " ".join(_QUERY.findall(link)).replace("+", " ")
    others = [*_plus_codes(link, 0, len(link)), *_spelled_out(query, 0, len(query))]
    return others[0]._replace(span=span) if others else None


def _spelled_out(text: str, start: int, end: int) -> list[Written]:
    pairs = [Written(*pair) for pair in pairs_in(text, start, end)]
    return sorted([*pairs, *_plus_codes(text, start, end)], key=lambda written: written.span)


def _plus_codes(text: str, start: int, end: int) -> Iterator[Written]:
    """Only full ones. A short code comes again every 100 km."""
    for code in _PLUS_CODE.finditer(text, start, end) if text.find("+", start, end) > 0 else ():
        if openlocationcode.isFull(code[0]):
            cell = openlocationcode.decode(code[0])
            middle = Position(round(cell.latitudeCenter, 8), round(cell.longitudeCenter, 8))
            yield Written(middle, code.span(), is_exact=True)
