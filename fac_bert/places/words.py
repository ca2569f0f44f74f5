"""The words of a name, with those that are joined taken apart: #HoustonFlood, 郑州市金水区."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import regex

from fac_bert.places import regions
from fac_bert.places.endings import MIN_STEM_LETTERS, stems_of
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.names import key_of, plain
from fac_bert.vocabulary import listed

MAX_WORD_LETTERS, MAX_IDEOGRAPHS = 60, 6
DIVISIONS = "市区區县縣镇鎮乡町村省県府都郡"  # Each ends the name before it.
EVENT_WORDS = listed(
    """flood, floods, flooding, quake, earthquake, fire, fires, storm, rescue, help, sos, relief,
    deprem, depremi, yardim, acil, afad, merkez, sismo, terremoto, seisme, enchente, banjir,
    gempa"""
)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*(?:['\u2019\u00b4`]\p{L}+)?")
_APOSTROPHE = str.maketrans("\u2019\u00b4`", "'''", "\u200c\u200d")
_CAPITAL_INSIDE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_IDEOGRAPH = regex.compile(r"\p{Han}")

Word = tuple[int, int, str]  # Its start, its end and its plain letters.


class Lexicon:
    """The names of a gazetteer's towns, and of countries and provinces."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self.key = cache(self._key)
        self.may_open = cache(self._may_open)
        self._pieces = cache(self._pieces_of)

    def words(self, text: str) -> list[Word]:
        return [
            (word.start() + start, word.start() + end, letters)
            for word in _WORD.finditer(text)
            for start, end, letters in self._pieces(word[0])
        ]

    def _key(self, *words: str) -> str | None:
        """Of the place that these plain words name, with or without an ending."""
        *others, last = words
        others = [word.replace("'", "") for word in others]
        if self._is_known(key := key_of([*others, last.replace("'", "")])):
            return key
        for stem, countries in stems_of(last):
            key = key_of([*others, stem])
            if self._is_known(key) and not (countries and self._lands(key).isdisjoint(countries)):
                return key
        return None

    def _may_open(self, word: str) -> bool:
        word = word.partition("'")[0]
        return self.gazetteer.has_opening(word) or key_of([word, ""]) in regions.openings()

    def _is_known(self, key: str) -> bool:
        return len(key) > 1 and (regions.is_wide(key) or bool(self.gazetteer.named(key)))

    def _lands(self, key: str) -> set[str]:
        towns = (match.town for match in self.gazetteer.named(key))
        lands = {each.country for each in [*towns, *regions.provinces().get(key, ())]}
        return lands | {regions.countries().get(key, "")}

    def _pieces_of(self, word: str) -> Sequence[Word]:
        letters = _letters(word)
        if _IDEOGRAPH.search(word):
            cuts = list(self._cuts_of_ideographs(word))
        elif len(word) > MAX_WORD_LETTERS or word.isdecimal() or self.key(letters):
            cuts = []
        else:
            cuts = [found.start() for found in _CAPITAL_INSIDE.finditer(word)]
            cuts = cuts or self._cut_of_joined(letters) * (len(letters) == len(word))
        edges = sorted({0, *cuts, len(word)})
        return [(a, b, _letters(word[a:b]) if cuts else letters) for a, b in pairwise(edges)]

    def _cuts_of_ideographs(self, word: str) -> Iterator[int]:
        """Any two of them are some village, so a name is looked for only where one may start."""
        at, may_start = 0, True
        while at < len(word):
            ends = range(min(len(word), at + MAX_IDEOGRAPHS), at + 1, -1) if may_start else ()
            if end := next((e for e in ends if self._is_known(plain(word[at:e]))), 0):
                yield from (at, at := end)
                if word[at : at + 1] in tuple("路街"):  # A street that is named after it.
                    yield at + 1
                continue
            if (is_division := word[at] in DIVISIONS) and may_start:
                yield from (at, at + 1)
            at, may_start = at + 1, is_division or word[at] in "在于於"

    def _cut_of_joined(self, letters: str) -> list[int]:
        """A town is joined only to its province, or to a word for what has happened."""
        provinces = regions.provinces()
        for cut in range(3, len(letters) - 1):
            head, tail = letters[:cut], letters[cut:]
            for name, other in ((head, tail), (tail, head)):
                if len(name) < MIN_STEM_LETTERS:
                    continue
                if other in EVENT_WORDS and self._is_known(name):
                    return [cut]
                if (
                    other in provinces
                    and (len(other) > 2 or other is tail)
                    and any(
                        (match.town.country, match.town.province) in provinces[other]
                        for match in self.gazetteer.named(name)
                    )
                ):
                    return [cut]
        return []


def _letters(word: str) -> str:
    return plain(word if word.isalpha() else word.translate(_APOSTROPHE))
