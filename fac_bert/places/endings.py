"""The name inside a word, in languages that join "in" or "from" to it: Elbistanda, 郑州市."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fac_bert.places.names import plain
from fac_bert.vocabulary import listed

MIN_STEM_LETTERS = 4  # In Latin letters. Shorter ones are some village's name by chance.
MAX_ENDING_LETTERS = 8
ANYWHERE: tuple[str, ...] = ()


class Stem(NamedTuple):
    letters: str
    countries: tuple[str, ...] = ANYWHERE  # Whose towns take that ending.


# The endings, what the name itself may end in instead, and where. Other scripts tell the language.
_RULES = [
    (
        """da, de, ta, te, dan, den, tan, ten, nda, nde, ndan, nden, daki, deki, taki, teki, ndaki,
        ndeki, dayiz, deyiz, tayiz, teyiz, ndayiz, dayim, deyim, tayim, teyim, dalar, deler, ya, ye,
        a, e, na, ne, yi, nin, nun, in, un""",
        "",
        ("TR", "CY", "AZ"),
    ),
    ("ssa, sta, lla, lta, lle, n, in, on, un, an", "", ("FI",)),
    ("ngissa, ngista", "nki", ("FI",)),
    ("eella, eelta, eelle", "e", ("FI",)),
    ("ban, ben, on, en, n, bol, rol, nal, nel, ra, re", "", ("HU",)),
    ("ie, iu, u, y, ach", ", a, o, e", ("PL",)),
    ("u, i, e, ci, ch", ", a, o, e", ("HR", "RS", "BA", "SI", "CZ", "SK")),
    ("il, yil, ile, yile, ilum", "", ("IN",)),
    ("ma, bata, ko", "", ("NP",)),
    ("е, і, у, и, а, ом, ой", ", а, я, о, ь", ANYWHERE),  # noqa: RUF001
    ("ові, ова, ову", "ів", ANYWHERE),
    ("єві, єва, єву", "їв", ANYWHERE),
    ("मा, को, बाट, का, की, में, त, मध्ये", "", ANYWHERE),
    ("তে, য়, ে, ের, র", "", ANYWHERE),
    ("യിൽ, യില്, യിലെ, യിലേക്ക്, ിൽ, ില്, ിലെ", ", ്", ANYWHERE),
    ("രിൽ, രില്, രിലെ, രിലേക്ക്", "ർ, ര്", ANYWHERE),
    ("ത്ത്, ത്തെ, ത്തിൽ", "ം", ANYWHERE),  # noqa: RUF001
    ("யில், ில், யிலுள்ள, க்கு", ", ்", ANYWHERE),
    ("లో, ದಲ್ಲಿ, ಯಲ್ಲಿ, ನಲ್ಲಿ", "", ANYWHERE),
    ("에서, 에, 의, 으로, 로, 시, 군, 구, 시에서, 시에, 군에서, 군에", ", 시", ANYWHERE),
]
_ENDINGS: defaultdict[str, list[Stem]] = defaultdict(list)
for _endings, _originals, _countries in _RULES:
    for _ending in listed(_endings):
        _ENDINGS[plain(_ending)] += [Stem(plain(o), _countries) for o in sorted(listed(_originals))]
# Arabic and Hebrew put them in front.
_PREFIXES = ("وب", "ب", "و", "ل", "ב", "ל", "מ")


def stems_of(word: str) -> Iterator[Stem]:
    """Of a plain word, the likeliest first."""
    head, mark, tail = word.partition("'")
    if mark:
        yield Stem(tail if len(head) <= 2 < len(tail) and head in "dlk" else head)  # d'Antakya
        return
    shortest = MIN_STEM_LETTERS if word.isascii() else 3
    for cut in range(len(word) - 1, max(shortest, len(word) - MAX_ENDING_LETTERS) - 1, -1):
        for original, countries in _ENDINGS.get(word[cut:], ()):
            yield Stem(word[:cut] + original, countries)
    if word.startswith(_PREFIXES):
        yield from (Stem(word[len(p) :]) for p in _PREFIXES if word.startswith(p) and word[3:])
