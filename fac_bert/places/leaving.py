"""What the words around a town say: that people are there, or have left it.

A town is dropped only if someone plainly has left. "We can't leave Corven" and "the storm left
Corven without water" both say where help is needed.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from fac_bert.places.names import plain, words_of
from fac_bert.vocabulary import listed

WINDOW_CHARACTERS, NEAR_WORDS = 48, 4
FIRST_UNSPACED = "\u3040"  # Kana, and after them the ideographs.


class Cue(Enum):
    NONE = auto()
    AT = auto()  # "in Corven", "to Corven"
    NOW = auto()  # "now in Corven"
    FROM = auto()  # They have left, if they are now elsewhere.
    LEFT = auto()  # The same, if the post names anywhere else at all.
    GONE = auto()  # "We fled Corven": the sender has left, wherever to.


def _words(text: str) -> frozenset[str]:
    return frozenset(map(plain, listed(text)))


_AT = _words(
    """in, at, near, to, for, into, reached, en, a, au, em, no, na, para, nan, sa, di, ke, nach,
    bei, в, у, до, في, الى, در, به, katika, hadi, ở, tại, đến"""  # noqa: RUF001
)
_AT_AFTER = _words("में, میں, मा")
_NOW = _words(
    """now, currently, ahora, agora, maintenant, actuellement, kounye, jetzt, ora, adesso, şimdi,
    sekarang, ngayon, sasa, сейчас, теперь, зараз, тепер, الآن, अब, अहिले"""
)
_FROM = _words(
    """from, of, out, de, desde, del, do, da, du, d, depuis, aus, von, dari, mula, galing, sa, nan,
    kutoka, из, з, із, من, از, khỏi, từ"""
)
# The form of the verb says that the sender has left.
_WE_LEFT = _words(
    """huimos, salimos, dejamos, abandonamos, escapamos, vinimos, venimos, fugimos, saímos,
    deixamos, viemos, saí, salí, huí, tumekimbia, tulikimbia, tumetoka, tumeondoka, نزحنا,
    هربنا, غادرنا, تركنا, خرجنا"""
)
_LEFT = _words(
    """fled, left, escaped, evacuated, moved, came, relocated, displaced, fleeing, leaving,
    escaping, huyeron, salieron, dejaron, evacuados, desplazados, fugiram, saíram, deixaram, fui,
    quitté, partis, évacués, venus, kite, sove, soti, sot, kouri, geflohen, geflüchtet, fuggiti,
    scappati, lasciato, mengungsi, meninggalkan, lumikas, umalis, виїхали, втекли, евакуювалися,
    покинули, уехали, выехали, бежали, نزحوا, هربوا, rời"""
)
_SENDERS = _words(
    "we, i, nous, j, on, je, nou, mwen, m, wir, ich, siamo, abbiamo, kami, ми, мы, tôi"
)
_PEOPLE = _SENDERS | _words(
    """they, he, she, who, family, families, people, parents, mother, father, mum, mom, dad, sister,
    brother, children, kids, residents, have, has, had, already, just, and, after"""
)
# Leaving that is denied, wished for or still to come.
_NOT_YET = _words(
    """not, never, t, cannot, cant, havent, hasnt, no, be, being, get, need, needs, want, if, until,
    unless, nunca, não, ser, si, se, pas, jamais, être, pa, poko, ka, vle, bezwen, pou, nicht, non,
    belum, tidak, bisa, ingin, hindi, не, لم, ما, không"""
)
_LEFT_AFTER = _words(
    """kaçtık, ayrıldık, çıktık, geldik, taşındık, gittik, kaçıp, ayrılıp, kaçtılar, ayrıldılar,
    kaçarak, भागकर, निकलकर, छोड़कर, छोडेर, भागेर, geflohen, geflüchtet, verlassen, 떠나, 떠나서"""  # noqa: RUF001
)
_FROM_AFTER = _words("से, बाट")
_TELLING_BEFORE = _AT | _FROM | _LEFT | _WE_LEFT
_TELLING_AFTER = _AT_AFTER | _FROM_AFTER | _LEFT_AFTER
_TURKISH_FROM = re.compile(r"[dt][ae]n$", re.I)
_UNSPACED_BEFORE = re.compile("(?<![不没法能想要])(?:离开了?|逃离了?|撤离了?|逃出了?)$")
_UNSPACED_AFTER = re.compile(
    "から(?:避難し(?:まし|て[^くほ]|た[^い])|逃げ(?:て[^くほ]|まし|た[^い]))|を離れ[てま]"
)
_UNSPACED_FROM = re.compile("[撤转逃搬][离移出到了至]")
_IMPERSONAL_AFTER = _words("without, under, underwater, flooded, devastated, cut, with, in")


def cue_of(text: str, start: int, end: int, *, has_ending: bool) -> Cue:
    before = text[max(0, start - WINDOW_CHARACTERS) : start].rstrip("#")
    after = text[end : end + WINDOW_CHARACTERS]
    if text[start] >= FIRST_UNSPACED and (cue := _unspaced(before, after)):
        return cue
    earlier, later = before.rsplit(None, NEAR_WORDS), after.split(None, 1)
    last = _plain_word(earlier[-1]) if earlier else ""
    following = _plain_word(later[0]) if later else ""
    if not (has_ending or last in _TELLING_BEFORE or following in _TELLING_AFTER):
        return Cue.NONE
    is_from = last in _FROM or following in _FROM_AFTER
    is_from |= has_ending and bool(_TURKISH_FROM.search(text, end - 3, end))
    if is_from or has_ending or following in _LEFT_AFTER:
        coming = words_of(re.split(r"[.!?,;\n]", after)[0])[:3]
        if (is_from and not _LEFT_AFTER.isdisjoint(coming)) or coming[:2] == ["terk", "ettik"]:
            return Cue.GONE if any(w.endswith("ik") for w in coming) else Cue.LEFT
        if following in _LEFT_AFTER and not has_ending:
            return Cue.LEFT
    if is_from or last in _LEFT or last in _WE_LEFT:
        if cue := _leaving(words_of(re.split(r"[.!?,;\n]", before)[-1]), following):
            return cue
        if is_from and last not in _AT:
            return Cue.FROM
    if last in _AT or following in _AT_AFTER or has_ending:
        return Cue.AT if _NOW.isdisjoint(map(_plain_word, earlier)) else Cue.NOW
    return Cue.NONE


def _leaving(words: list[str], following: str) -> Cue | None:
    while words and words[-1] in _FROM:
        words = words[:-1]
    if not words or not _NOT_YET.isdisjoint(earlier := words[-1 - NEAR_WORDS : -1]):
        return None
    verb = words[-1]
    if verb in _WE_LEFT:
        return Cue.GONE
    is_by_storm = following in _IMPERSONAL_AFTER or _PEOPLE.isdisjoint(earlier[-1:])
    if verb not in _LEFT or (verb in ("left", "leaving", "dejaron", "deixaram") and is_by_storm):
        return None
    is_done = not verb.endswith("ing")
    return Cue.GONE if is_done and not _SENDERS.isdisjoint(earlier[-3:]) else Cue.LEFT


def _unspaced(before: str, after: str) -> Cue | None:
    after = after.lstrip("市区县町村")
    is_from = before.endswith(("从", "從")) and _UNSPACED_FROM.match(after)
    if is_from or _UNSPACED_BEFORE.search(before[-4:]) or _UNSPACED_AFTER.match(after):
        return Cue.LEFT
    return Cue.AT if before.endswith(("在", "到")) or after.startswith(("に", "で")) else None


@lru_cache(maxsize=2**16)
def _plain_word(word: str) -> str:
    """Any other punctuation stays on it, since that parts it from the town."""
    return plain(word.strip("'\u2019"))
