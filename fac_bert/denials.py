"""Words that reverse a claim, for a model's highlights and for the report's folding.

A model's config keeps its own copy of the lists. `NEGATIONS` and `REFUTATIONS` are English.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

_AUXILIARIES = "ai are ca could did do does had has have is must need should was were wo would"
_NOT = ["not", *(f"{verb}{ending}" for verb in _AUXILIARIES.split() for ending in ("n't", "nt"))]


def _listed(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


# These reach as far as their own sentence.
NEGATIONS = _NOT + _listed(
    """no, never, none, nobody, noone, no-one, no one, nothing, nowhere, neither, nor, without,
    zero, cannot, nope, nah, no longer, no reports, no sign, no signs, far from, yet to, unharmed,
    unhurt, undamaged, unaffected, intact, lifted, cancelled, canceled, called off, no point,
    no way, uninjured, unscathed, untouched, spared, naw, noo, nooo"""
)

# These are about a claim, which may well be in another sentence.
REFUTATIONS = [
    f"{negation} {rest}"
    for negation in ("not", "isn't", "isnt", "wasn't", "wasnt", "aren't", "arent", "ain't", "aint")
    for rest in _listed("true, real, accurate, correct, the case")
] + _listed(
    """false, falsely, false alarm, fake, faked, fake news, untrue, hoax, hoaxes, rumour, rumours,
    rumor, rumors, myth, lie, lies, lying, bogus, baseless, unfounded, groundless, fabricated,
    fabrication, invented, made up, made-up, misinformation, disinformation, misinfo, incorrect,
    incorrectly, inaccurate, wrong, wrongly, mistake, mistaken, mistakenly, erroneous, erroneously,
    error, in error, debunk, debunks, debunked, debunking, deny, denies, denied, denying, denial,
    refute, refutes, refuted, dismiss, dismisses, dismissed, reject, rejects, rejected, dispute,
    disputes, disputed, retract, retracts, retracted, retracting, retraction, withdraw, withdraws,
    withdrawn, withdrew, withdrawing, rescinded, disproved, disproven, quashed, rule out, rules out,
    ruled out, contrary, nonsense, rubbish, bs, bullshit, doctored, photoshopped, staged, scam,
    prank, unconfirmed, unverified, unsubstantiated, misleading, misreported, correction, disregard,
    ignore, no truth, no evidence, no basis, no such, never happened, not happen, didn't happen,
    not happened, not believe, don't believe, dont believe, falsehood, falsehoods, fiction, lied,
    myths, fakes, phony, forged, forgery, hearsay, gossip, rumored, rumoured, clickbait, satire,
    propaganda, exaggerated, overblown, premature, garbage, is cap, that's cap, thats cap, all cap,
    ai-generated, ai generated, deepfake, manipulated, miscaptioned, old photo, old video,
    old footage, old pic, out of context, unrelated, contradicts, contradicted, contradicting,
    refuting, dismissing, rejecting, disputing, rebuts, rebutted, disproves, quashes, dispels,
    dispelled, scotches, shoots down, shot down, knocks down, walks back, walked back, take back,
    taking back, take that back, takes back, corrected, correcting, misspoke, misidentified,
    a drill, no such thing, without foundation, without basis, didnt happen"""
)
# Saying that all is well denies a harm too. "Safe" alone is mostly a wish: "stay safe".
REFUTATIONS += [
    f"{verb} {state}"
    for verb in ("is", "are", "it's", "all", "remains", "remain")
    for state in ("fine", "safe", "standing")
] + _listed("still standing, safe and well, safe and sound, alive and well, accounted for")

# For the built-in model. A word that is also a common one of another of its languages is left out.
OTHER_LANGUAGES_NEGATIONS = _listed(
    """nunca, nadie, ningún, ninguna, ninguno, tampoco, falso, falsa, não, nao, ninguém, nenhum,
    nenhuma, pas, jamais, aucun, aucune, faux, fausse, non, nessuno, nessuna, nicht, kein, keine,
    keinen, niemand, falsch, pa gen, pa vre, poko, hindi, wala, walang, huwag, değil, degil, yok,
    asılsız, yalan, tidak, bukan, belum, hoaks, hakuna, hapana, bila, uongo, không, chưa, لا, ليس,
    لم, لن, غير صحيح, نیست, نه, ندارد, نداریم, نہیں, नहीं, छैन, होइन, না, নেই, নয়, ഇല്ല, അല്ല, не,
    ні, немає, неправда, 不, 没, 沒, 无, 無, 未, デマ"""  # noqa: RUF001
)

# Not for a config, which lists whole English words: open endings, and some other languages.
_OTHER_WORDS = re.compile(r"\w+n't|fake\w*|non|não|ne|pas|nicht|keine?|hindi|wala")
_PHRASES = [phrase.split() for phrase in NEGATIONS + REFUTATIONS]
_OPENINGS = {phrase[0] for phrase in _PHRASES}
_IN_ONE_WORD = {"".join(phrase) for phrase in _PHRASES}  # As in #FalseAlarm.


def denying_places(readings: Sequence[str]) -> set[int]:
    """Which of a post's lowercase words deny something. A phrase counts only when it is whole."""
    words = [reading.replace("\u2019", "'") for reading in readings]
    return {
        place
        for start, word in enumerate(words)
        for phrase in _phrases_from(word)
        if words[start : start + len(phrase)] == phrase
        for place in range(start, start + len(phrase))
    }


@lru_cache(maxsize=2**16)
def _phrases_from(word: str) -> list[list[str]]:
    alone = [[word]] if word in _IN_ONE_WORD or _OTHER_WORDS.fullmatch(word) else []
    return alone + [each for each in _PHRASES if each[0] == word] if word in _OPENINGS else alone
