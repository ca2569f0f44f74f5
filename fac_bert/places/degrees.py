"""Two numbers that are a latitude and a longitude, and not prices, times or a phone number.

A wrong position sends a crew astray, so the less the words around the numbers say, the more digits
they need.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from fac_bert.model.processing import Span
from fac_bert.places.names import plain
from fac_bert.platforms.map_links import EXACT_DECIMALS
from fac_bert.platforms.positions import Position, position_at
from fac_bert.vocabulary import listed

MAX_GAP_CHARACTERS = 24  # Between the two numbers, and around them for their labels.

LATITUDES = listed(
    """lat, lati, latitude, lattitude, latitud, latitudine, breite, breitengrad, enlem, lintang,
    широта, العرض, अक्षांश, 纬度, 緯度, 위도, 北纬, 北緯"""
)
LONGITUDES = listed(
    """lon, long, lng, longi, longitude, longtitude, longitud, longitudine, lange, langengrad,
    boylam, bujur, долгота, довгота, الطول, देशांतर, 经度, 経度, 經度, 경도, 东经, 東経"""
)
ANNOUNCEMENTS = listed(
    """gps, coordinates, coordinate, coords, coord, coordenadas, coordonnees, koordinat,
    koordinatlar, koordinatlari, koordinaten, координаты, координати, احداثيات, 坐标, 座標,
    latlong, latlng, latlon, location, position, ubicacion, localizacao, konum, lokasi"""
)
_LABELS = dict.fromkeys(map(plain, LATITUDES), 0) | dict.fromkeys(map(plain, LONGITUDES), 1)
# Each hemisphere's axis and sign.
HEMISPHERES = {
    **dict.fromkeys(listed("n, north, norte, nord, k, kuzey, lu"), (0, 1)),
    **dict.fromkeys(listed("s, south, sur, sul, sud, ls"), (0, -1)),
    **dict.fromkeys(listed("e, east, este, leste, est, ost, l, d, dogu, bt"), (1, 1)),
    **dict.fromkeys(listed("w, west, oeste, ouest, ovest, o, bb"), (1, -1)),
}
_JOINING = listed("and, y, e, et, ve, und, dan, خط")
_UNITS = listed(
    """usd, eur, gbp, inr, brl, tl, rs, btc, eth, dollars, euros, km, kg, m, mm, cm, mhz, khz, hz,
    price, prices, rate, rates, version, versions, v, tel, phone, magnitude, doi, arxiv"""
)

_POINT = r"[.,\u066b\uff0e]"
_MINUTE, _SECOND = r"['\u2032\u2019\u2018\u00b4`]", r"[\"\u2033\u201d\u201c]"
_ANGLE = re.compile(
    rf"""(?=[-+\u2212\u2013\d]) (?P<sign>(?<!\w)[-+\u2212\u2013])? (?<!\d)(?<!\d[.:/])
    (?P<degrees>\d{{1,3}})
    (?: (?:\ ?[°º˚]\ ?|(?P<spaced>\ )(?=[\d .,]{{4,12}}[NSEW]\b))
        (?P<minutes>[0-5]?\d(?:{_POINT}\d{{1,8}})?) (?![\d°º˚]) (?:\ ?{_MINUTE})?
        (?:\ ?(?P<seconds>[0-5]?\d(?:{_POINT}\d{{1,8}})?) (?![\d°º˚])
           (?:\ ?(?:{_SECOND}|{_MINUTE}{{2}}))?)?
      | (?P<point>{_POINT})(?P<decimals>\d{{1,20}}) (?:\ ?[°º˚])?
    ) (?!\d|[.:]\d)""",
    re.X,
)
_GAP = regex.compile(r"[\p{L}\p{M}\s,;/|&:=.()\[\]\"'\u060c\uff0c\uff1a\u3001\u200e\u200f-]*")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_LAST_WORDS = regex.compile(r"(?r)(?:[\p{L}\p{M}]+[^\p{L}\p{N}]{0,5}){1,2}\Z")
_NEXT_WORD = regex.compile(r" ?\(?([\p{L}\p{M}]+)(?![\p{L}\p{M}]|['\u2019/]\p{L})")
_MONEY_BEFORE = regex.compile(r"(?r)(?:\p{Sc} ?|[A-Za-z]|\d-)\Z")
_MONEY_AFTER = regex.compile(r" ?[\p{Sc}%]|-\d")
_MONTH_AND_YEAR = re.compile(r"(?:0?\d|1[0-2])\.(?:19|20)\d\d")


class _Reading(NamedTuple):
    """What the words around two numbers say of them."""

    is_swapped: bool = False
    signs: tuple[int, int] = (1, 1)
    is_labelled: bool = False
    is_announced: bool = False


def pairs_in(text: str, start: int, end: int) -> Iterator[tuple[Position, Span, bool]]:
    """Each position with its span, and whether it is exact."""
    first = None
    for second in _ANGLE.finditer(text, start, end):
        is_near = first is not None and second.start() - first.end() <= MAX_GAP_CHARACTERS
        if first and is_near and (pair := _pair(text, first, second)):
            yield pair
            first = None
        else:
            first = second


def _pair(text: str, a: re.Match[str], b: re.Match[str]) -> tuple[Position, Span, bool] | None:
    gap = text[a.end() : b.start()]
    if not _GAP.fullmatch(gap):
        return None
    opening = _LAST_WORDS.search(text, max(0, a.start() - 2 * MAX_GAP_CHARACTERS), a.start())
    before = list(_LETTERS.finditer(text, *opening.span())) if opening else []
    after = _NEXT_WORD.match(text, b.end(), b.end() + MAX_GAP_CHARACTERS)
    around = [word[0] for word in before], _LETTERS.findall(gap), after[1] if after else ""
    reading = _reading(*around)
    if reading is None or not (reading.is_labelled or _needs_no_label(text, a, b, reading, after)):
        return None
    # A keyboard puts a space after the minus too.
    is_parted = bool(re.fullmatch(r" ?, ?- ", gap))
    values = [_value(a, reading.signs[0] < 0), _value(b, reading.signs[1] < 0 or is_parted)]
    # Chinese maps, among others, give the longitude first.
    is_swapped = reading.is_swapped or (abs(values[0]) > 90 and not reading.is_labelled)
    position = position_at(*(values[::-1] if is_swapped else values))
    if position is None:
        return None
    words = [*around[0][-1:], *around[1], around[2]]
    if "O" in words and _is_in_german_lands(position):
        position = Position(position.latitude, abs(position.longitude))  # Ost, and not oeste.
    start, end = a.start(), b.end()
    if reading.is_labelled:
        start = min([start, *(word.start() for word in before[-1:] if _is_label(word[0]))])
        end = after.end() if after and _is_label(after[1]) and start == a.start() else end
        end = after.end() if after and after[1] in ("N", "S", "E", "W") else end
    return position, (start, end), min(_decimals(a), _decimals(b)) >= EXACT_DECIMALS


def _reading(before: list[str], between: list[str], after: str) -> _Reading | None:
    """None if other words part the numbers."""
    earlier, middle = list(map(plain, before)), list(map(plain, between))
    if not all(word in _LABELS or word in HEMISPHERES or word in _JOINING for word in middle):
        return None
    sides = [HEMISPHERES[word] for word in middle if word in HEMISPHERES]
    # In "it's 18.5", the letter is no hemisphere.
    is_word = bool(before) and (len(before[-1]) > 1 or before[-1].isupper())
    opening = HEMISPHERES.get(earlier[-1]) if is_word else None
    closing = HEMISPHERES.get(plain(after))
    for one, other in ((opening, sides[-1]), (sides[0], closing)) if sides else ():
        if one and other and one[0] != other[0]:
            return _Reading(one[0] == 1, (one[1], other[1]), is_labelled=True)
    signs = (-1 if between[:1] == ["S"] else 1, -1 if after == "W" else 1)
    labels = [_LABELS[word] for word in earlier if word in _LABELS]
    if inner := [_LABELS[word] for word in middle if word in _LABELS]:
        if 1 - inner[-1] in labels or _LABELS.get(plain(after)) != 1 - inner[0]:
            return _Reading(inner[-1] == 0, signs, is_labelled=bool(labels))
        return _Reading(inner[0] == 1, signs, is_labelled=True)
    if len(set(labels)) == 2:
        return _Reading(labels[0] == 1, signs, is_labelled=True)
    if not _UNITS.isdisjoint([*earlier[-1:], plain(after)]):
        return None
    return _Reading(signs=signs, is_announced=not ANNOUNCEMENTS.isdisjoint(earlier))


def _needs_no_label(
    text: str, a: re.Match[str], b: re.Match[str], reading: _Reading, after: object
) -> bool:
    if a["minutes"] or b["minutes"]:
        return all(each["minutes"] and not each["spaced"] for each in (a, b))
    gap = text[a.end() : b.start()]
    is_money = _MONEY_BEFORE.search(text, max(0, a.start() - 2), a.start())
    if is_money or _MONEY_AFTER.match(text, b.end()) or gap in ("", "-", ".", ":"):
        return False
    fewest, most = sorted([_decimals(a), _decimals(b)])
    if reading.is_announced and fewest >= 2:
        return True
    is_small = max(int(a["degrees"]), int(b["degrees"])) < 2  # As rates are. It is open sea.
    is_dialled = any(
        each["degrees"].startswith("0") and len(each["degrees"]) > 1 for each in (a, b)
    )
    if is_small or is_dialled or all(_MONTH_AND_YEAR.fullmatch(each[0]) for each in (a, b)):
        return False
    if fewest < EXACT_DECIMALS:
        return most > EXACT_DECIMALS + 1 and gap.strip() == ","  # A zero at the end was dropped.
    if most > EXACT_DECIMALS:
        return True
    # Three digits may be thousands: "12.500, 13.750 homeless".
    is_round = a["decimals"].endswith("0") or b["decimals"].endswith("0")
    is_plain = a["point"] == b["point"] == "." and gap.strip() == "," and not (is_round or after)
    return bool(a["sign"] or b["sign"]) or (is_plain and int(b["degrees"]) >= 10)


def _value(angle: re.Match[str], is_negative: bool) -> float:
    minutes, seconds = (
        float(re.sub(_POINT, ".", angle[part] or "0")) for part in ("minutes", "seconds")
    )
    value = float(f"{angle['degrees']}.{angle['decimals'] or 0}") + minutes / 60 + seconds / 3600
    return round(-value if is_negative or angle["sign"] not in (None, "+") else value, 8)


def _decimals(angle: re.Match[str]) -> int:
    """How many it has, or is as exact as. A minute is 1.9 km, and a second 31 m."""
    if angle["decimals"]:
        return len(angle["decimals"])
    return 4 if angle["seconds"] else 1 + len("".join(re.split(_POINT, angle["minutes"])[1:]))


def _is_label(word: str) -> bool:
    return plain(word) in _LABELS or (plain(word) in HEMISPHERES and not word.islower())


def _is_in_german_lands(position: Position) -> bool:
    return 45.5 < position.latitude < 55.5 and 5.5 < abs(position.longitude) < 17.5
