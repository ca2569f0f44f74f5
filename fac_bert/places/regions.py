"""Countries and their provinces, which are too wide for a dot."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import pycountry
from babel import Locale

from fac_bert.errors import FacBertError, listing
from fac_bert.places.names import REGION_WORDS, key_of, words_of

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
CODED_COUNTRIES = ("US", "CA", "AU")  # Where people write a state as its code: TX.
_ASIDE = re.compile(r"\s*[(\[,].*")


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
    names = [
        *(pair for language in LANGUAGES for pair in Locale(language).territories.items()),
        *((code, name) for code, names in OTHER_NAMES.items() for name in names),
    ]
    return {key_of(words_of(_ASIDE.sub("", name))): code for code, name in reversed(names)}


@cache
def provinces() -> dict[str, dict[str, str]]:
    """For each key of a name, the countries that have a province of that name, with its code."""
    found: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for province in pycountry.subdivisions:
        country, _, code = province.code.partition("-")
        words = words_of(_ASIDE.sub("", province.name))
        found[key_of([word for word in words if word not in REGION_WORDS])][country] = code
        if country in CODED_COUNTRIES:
            found[code.lower()][country] = code
    return dict(found)
