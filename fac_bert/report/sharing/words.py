"""A text as words, with what their spelling says of them."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from itertools import starmap

import regex

from fac_bert.places.names import has_digit, plain


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(map(plain, text.split()))


# In these scripts a name touches the words around it, so each character counts as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_GAP_AND_WORD = regex.compile(
    rf"""((?:(?<=\w{{3}})['\u2019](?!\p{{Lu}}\p{{Ll}})\p{{L}}{{1,8}}\b)?+  # an ending, as in Ana's
        (?:@[A-Za-z_]\w*+ | [^\p{{L}}\p{{N}}] | (?:https?://|www\.)[!-~]++)*+)  # which go anyway
    ({_LETTER}[{_LETTER}\p{{M}}]*+ | .\p{{M}}*+ | \Z)""",
    regex.VERBOSE | regex.V1,
)
_FROM_THAI_ON = re.compile("[\u0e00-\u17ff\u3000-\ud7af]")
_RUN_TOGETHER = regex.compile(r"\p{Ll}\p{Lu}|\p{L}\d|\d\p{L}")
# Endings that are written with no apostrophe: English, Turkish, Finnish, Slavic and Indonesian.
_ENDINGS = vocabulary(
    """s a e i u ya ye yi yu na ne ni nu in un nin nun da de ta te nda nde dan den tan ten ndan
    nden la le yla yle lar ler lari leri larin lerin daki deki taki teki ndaki ndeki gil
    n lle lla ssa sta em om ovi owi nya"""
)
_CYRILLIC_VOWELS = "\u0430\u044f\u0438\u043e"  # Which an ending may replace.
_ARABIC_PREFIXES = tuple("وبلف")
MAX_ENDING_CHARACTERS = 5
MIN_STEM_CHARACTERS = 3


class Shape(IntEnum):
    LOWER = auto()
    TITLE = auto()
    UPPER = auto()
    CASELESS = auto()
    NUMBER = auto()


@dataclass(frozen=True, slots=True)
class Word:
    gap: str  # What stands between it and the word before.
    written: str
    length: int  # Of both.
    key: str
    shape: Shape
    is_capitalised: bool
    may_hold_words: bool  # A hashtag may, and so may "SaveAna" and "ana77".


def has_unspaced(text: str) -> bool:
    """A quick test, which a few other scripts pass too."""
    return not text.isascii() and bool(_FROM_THAI_ON.search(text))


def words_in(text: str) -> list[Word]:
    words = list(starmap(word_of, _GAP_AND_WORD.findall(text)))
    while words and not words[-1].written:
        words.pop()
    return words


@lru_cache(maxsize=2**17)
def word_of(gap: str, written: str) -> Word:
    if has_digit(written):
        shape = Shape.NUMBER
    elif written[:1].isupper():
        shape = Shape.UPPER if written.isupper() else Shape.TITLE
    else:
        shape = Shape.LOWER if written[:1].islower() else Shape.CASELESS
    is_capitalised = shape in (Shape.TITLE, Shape.UPPER)
    is_tag = gap.endswith(("#", "_")) or bool(_RUN_TOGETHER.search(written))
    return Word(gap, written, len(gap + written), plain(written), shape, is_capitalised, is_tag)


@lru_cache(maxsize=2**17)
def stems_of(key: str) -> tuple[str, ...]:
    """What the word may be without an ending, or without a prefix such as Arabic's "and"."""
    cuts = range(max(len(key) - MAX_ENDING_CHARACTERS, MIN_STEM_CHARACTERS), len(key))
    if key.isascii():
        return tuple(key[:cut] for cut in cuts if key[cut:] in _ENDINGS)
    stems = [key[:cut] for cut in cuts if len(key) - cut < cut]
    if "\u0400" <= key[0] <= "\u04ff":
        stems += [stem + vowel for stem in stems for vowel in _CYRILLIC_VOWELS]
    if key.startswith(_ARABIC_PREFIXES) and len(key) > MIN_STEM_CHARACTERS:
        stems.append(key[1:])
    return tuple(stems)
