"""The position that a link to a map points at. Nothing is fetched."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from fac_bert.platforms.positions import Position, position_at
from fac_bert.platforms.posts import joined

EXACT_DECIMALS = 3  # The third is 111 m.
EXACT_METRES = 100
MIN_EXACT_ZOOM = 15  # A wider view shows a whole town, and its middle is no one's house.
MAX_LINK_CHARACTERS = 4000

MAP = re.compile(
    r"""^geo: | \b(?: maps\.google\. | google\.[a-z.]{2,6}/maps | maps\.apple[./]
    | (?:openstreetmap|osm)\.org | waze\.com | bing\.com/maps | plus\.codes )""",
    re.I | re.X,
)
SHORT_LINK = re.compile(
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


class Pointed(NamedTuple):
    position: Position
    is_exact: bool  # False if it has too few digits to tell a house.


def with_map_links(text: str, links: Iterable[object]) -> tuple[str, Position | None]:
    """A post's text and position, given the links behind its words.

    A short link, a wide view or one of several places is no position of the post. It is added to
    the text, and then counts like a link that was typed.
    """
    maps = {
        link: pointed_at(decoded(link))
        for link in links
        if isinstance(link, str) and (SHORT_LINK.match(link) or MAP.search(decoded(link)))
    }
    exact = {link: at.position for link, at in maps.items() if at and at.is_exact}
    position = next(iter(exact.values())) if len({*exact.values()}) == 1 else None
    others = [link for link in maps if not (position and link in exact) and link not in text]
    return joined(text, *others), position


def decoded(link: str) -> str:
    """Twice, since a platform may wrap a link in its own."""
    link = link[:MAX_LINK_CHARACTERS]
    return unquote(unquote(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), link)))


def pointed_at(link: str) -> Pointed | None:
    """Of a map's link that is `decoded`."""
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
                return Pointed(position, is_exact)
    return None
