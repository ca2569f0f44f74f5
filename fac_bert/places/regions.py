"""Countries and their provinces, which are too wide for a dot."""

import gettext
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import pycountry
from babel import Locale

from fac_bert.errors import FacBertError, listing
from fac_bert.places.names import REGION_WORDS, key_of, opening_of, words_of

LANGUAGES = ("en", "es", "fr", "pt", "ar", "tr", "id", "hi", "fil", "de", "it", "ru", "el")
OTHER_NAMES = {
    "US": ("USA", "US", "America", "EEUU"),
    "GB": ("UK", "Britain", "Great Britain"),
    "AE": ("UAE",),
    "HT": ("Ayiti",),
    "MM": ("Burma",),
    "NZ": ("NZ",),
    "PH": ("PH", "PHL"),
    "TR": ("Turkey",),
}
CODED_COUNTRIES = ("US", "CA", "AU", "BR")  # Where people write a state as its code: TX.
OWN_SCRIPTS = {"CN": "zh_CN", "JP": "ja", "RU": "ru", "UA": "uk"}
_ASIDE = re.compile(r"\s*[(\[,].*")


class Province(NamedTuple):
    country: str
    code: str | None  # GeoNames'. None if only ISO lists it, so that its towns aren't known.


def country_codes(chosen: str | Sequence[str]) -> list[str]:
    """`--country` as two-letter codes: "ht, DOM" is ["HT", "DO"]."""
    names = chosen.replace(",", " ").split() if isinstance(chosen, str) else chosen
    threes = {country.alpha_3: country.alpha_2 for country in pycountry.countries}
    codes = [threes.get(name.upper(), name.upper()) for name in names]
    unknown = [code for code in codes if code not in (*threes.values(), "XK")]  # Kosovo's.
    if unknown or not codes:
        raise FacBertError(
            f"--country has {listing(map(repr, unknown)) or 'nothing'}, which is no country's "
            "code. Give ISO 3166 codes, as in HT or MZ,ZW."
        )
    return codes


def country_name(code: str) -> str:
    return str(Locale("en").territories.get(code, code))


@cache
def countries() -> dict[str, str]:
    """The code for each key of a name. Continents have a code of digits."""
    names = _country_names()
    return {key_of(words_of(_ASIDE.sub("", name))): code for code, name in reversed(names)}


@cache
def provinces() -> dict[str, frozenset[Province]]:
    """The provinces for each key of a name, or of a code such as TX."""
    found: defaultdict[str, set[Province]] = defaultdict(set)
    codes = {}
    for province, name in province_names().items():
        found[province_key(name)].add(province)
        codes[province.country, province_key(name)] = province.code
    translators = {
        country: gettext.translation("iso3166-2", pycountry.LOCALES_DIR, [language], fallback=True)
        for country, language in OWN_SCRIPTS.items()
    }
    for listed in pycountry.subdivisions:
        country, _, abbreviation = listed.code.partition("-")
        key = province_key(listed.name)
        keys = [key, abbreviation.lower()] if country in CODED_COUNTRIES else [key]
        if country in translators:
            keys.append(province_key(translators[country].gettext(listed.name).rstrip("省県府市")))
        for each in keys:
            found[each].add(Province(country, codes.get((country, key))))
    return {key: frozenset(own) for key, own in found.items() if key}


@cache
def province_names() -> dict[Province, str]:
    """GeoNames' own. See `provinces.md`."""
    packed = files("fac_bert.places").joinpath("provinces.json.gz").read_bytes()
    listed = json.loads(gzip.decompress(packed))
    return {Province(*each["code"].split(".", 1)): each["name"] for each in listed}


def province_key(name: str) -> str:
    """The same for "Manabí" and "provincia de Manabí"."""
    words = words_of(_ASIDE.sub("", name))
    if not REGION_WORDS.isdisjoint(words):
        words = [word for word in words if word not in REGION_WORDS]
        words = words[1:] if words and words[0] in ("of", "de", "the") else words
    return key_of(words)


def is_wide(key: str) -> bool:
    return key in countries() or key in provinces()


@cache
def lies_in(key: str, country: str, province: str) -> bool:
    """Whether a town there may be in the country or province of that key."""
    possible = (Province(country, province), Province(country, None))
    return countries().get(key) == country or any(p in provinces().get(key, ()) for p in possible)


@cache
def openings() -> frozenset[str]:
    """The first words of the names that have several."""
    listed = (each.name for each in pycountry.subdivisions)
    names = [*province_names().values(), *listed, *(name for _, name in _country_names())]
    return frozenset(opening_of(words[0]) for words in map(words_of, names) if len(words) > 1)


def _country_names() -> list[tuple[str, str]]:
    return [
        *(pair for language in LANGUAGES for pair in Locale(language).territories.items()),
        *((code, name) for code, names in OTHER_NAMES.items() for name in names),
    ]
