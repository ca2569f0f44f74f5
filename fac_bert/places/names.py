"""What the name of a place is made of, and when two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

import regex
from anyascii import anyascii

from fac_bert.vocabulary import listed

# Those that come after a street's name, and those that come before it. All are in plain letters.
PLAIN_STREET_ENDINGS = listed(
    "street, st, road, rd, avenue, ave, lane, ln, drive, dr, boulevard, blvd, ct, sokak, caddesi"
)
STREET_ENDINGS = PLAIN_STREET_ENDINGS | listed(
    """av, court, terrace, crescent, close, way, place, pl, circle, cir, trail, highway, hwy,
    parkway, pkwy, row, mews, alley, square, sq, marg, gali, sokagi, sok, sk, cadde, cad, cd,
    strasse, str, weg"""
)
STREET_OPENINGS = listed(
    """rue, ruelle, riyel, ri, impasse, enpas, route, wout, avenue, chemin, boulevard, allee,
    calle, avenida, carrera, pasaje, callejon, jiron, rua, travessa, viale, jalan, jl, kalye,
    شارع"""
)
DWELLINGS = listed(
    """apt, apartment, apartments, apts, flat, suite, unit, floor, house, block, blk, lot, no, nr,
    piso, casa, appt, daire, kat"""
)
REGION_WORDS = listed(
    """province, provincia, region, county, district, state, department, departement,
    departamento, prefecture, governorate, oblast, valley, coast, sheng, 省, 県, область, области,
    області"""
)
# "The village of Corven" and "downtown Corven" are Corven.
TOWN_WORDS = listed(
    """the, of, de, du, city, town, village, municipality, downtown, central, greater, metro,
    area, near, north, south, east, west, northern, southern, eastern, western, ciudad, canton,
    centro, ville, commune, zone, vil, barangay, brgy, taluk, panchayat"""
)
# Kinds of place, which every town has: "the church hall" names none.
COMMON_NOUNS = listed(
    """airport, beach, bridge, building, camp, center, centre, church, clinic, college, dam, farm,
    gym, hall, harbor, harbour, hill, home, hospital, hotel, house, island, lake, mall, market,
    mosque, mountain, park, river, road, roof, school, shelter, stadium, station, street, temple,
    university, village, town, city, aeropuerto, albergue, casa, escuela, estadio, iglesia, isla,
    mercado, playa, puente, refugio, ecole, eglise, hopital, maison, marche, pont, stade, abrigo,
    escola, igreja, ponte, kay, legliz, lekol, lopital, mache"""
)
_BEFORE_COMMON_NOUNS = listed("the, my, our, local, main, old, el, la, le, l, mi, nuestra, o, a")
_ABBREVIATIONS = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount", "sta": "santa"}

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0655]")
_ODD_LATIN = regex.compile(r"[\p{Latin}--\p{ASCII}]", regex.V1)
_CAPITAL_INSIDE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_PART = re.compile(r"[^,;/|()\n،]+")
_HOUSE_NUMBER = re.compile(r"^(?:no\.? ?)?\d+[a-z]?\b[ -]*| +(?:no\.? ?|#)?\d+[a-z]?$", re.I)
_SOUNDS = re.compile(r"ee|oo|[ywcq]|(?<=[bdgkt])h")
_SAME_SOUND = {"ee": "i", "oo": "u", "y": "i", "w": "v", "c": "k", "q": "k", "h": ""}


@lru_cache(maxsize=2**17)
def plain(word: str) -> str:
    """In lower case, and with plain letters for those of a Latin alphabet: Łódź is lodz."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return _ODD_LATIN.sub(lambda letter: anyascii(letter[0]), bare)


def placed_words(text: str) -> list[tuple[int, int, str]]:
    """Each plain word with its start and end."""
    return [(word.start(), word.end(), plain(word[0])) for word in _WORD.finditer(text)]


def words_of(name: str) -> list[str]:
    return [plain(word) for word in _WORD.findall(_CAPITAL_INSIDE.sub(" ", name))]


def key_of(words: list[str]) -> str:
    """The same for "#PortAuPrince" and "Port-au-Prince", and for "St. Marc" and "Saint-Marc"."""
    if len(words) > 1:
        words = [opening_of(words[0]), *words[1:]]
    return "".join(words)


def opening_of(word: str) -> str:
    """What a key starts with, if its name has more words than this one."""
    return _ABBREVIATIONS.get(word, word)


def sound_of(key: str) -> str:
    """The same for most ways to write a name from another script: Alappuzha and Alapuzha."""
    return re.sub(r"(.)\1+", r"\1", _SOUNDS.sub(lambda found: _SAME_SOUND[found[0]], key))


def parts_of(name: str) -> list[str]:
    """An address with its town after a comma has two."""
    parts = (part.strip(" \t.:-").lstrip("#@") for part in _PART.findall(name))
    return [part for part in parts if _WORD.search(part)]


def is_address(words: list[str]) -> bool:
    """Whether it names a street or a house."""
    return has_street(words) or any(map(has_digit, words)) or "s house" in " ".join(words)


def is_common_noun(words: list[str]) -> bool:
    nouns = set(words) - _BEFORE_COMMON_NOUNS
    return bool(nouns) and nouns <= COMMON_NOUNS


def has_street(words: list[str]) -> bool:
    return not (STREET_OPENINGS.isdisjoint(words[:-1]) and STREET_ENDINGS.isdisjoint(words[1:]))


def has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


def without_number(address: str) -> str:
    """The street of a house, so that its neighbours count with it."""
    street = _HOUSE_NUMBER.sub("", address)
    return street if len(words_of(street)) > 1 else address
