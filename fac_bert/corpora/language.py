"""Which language a post is in, as ISO 639 codes. The identifier is py3langid's, and offline."""

import html
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import regex

from fac_bert.errors import FacBertError, listing
from fac_bert.model.processing import LEFT_OUT
from fac_bert.vocabulary import listed

MIN_ODDS = 2.0  # Against each known language. Names and hashtags make English look foreign.
MIN_WORDS = 2  # Of Latin letters. One word is as likely to be a name.
MIN_OTHER_SCRIPT = 0.3  # Of the letters. Less is decoration, or one name in its own script.
MIN_CORPUS_SHARE = 0.05
SAMPLED_POSTS = 2000  # Tells a share of 5% to within about 1%.
MAX_CHARACTERS = 1000  # More changes no verdict, and takes longer.
NO_LANGUAGE, UNKNOWN_LANGUAGE = "zxx", "und"
MIN_NAMING_PROBABILITY = 0.1  # Below it, the post is flagged but its language is anyone's guess.
# So many of these words make a post English, and save asking the identifier, which is slow.
MIN_ENGLISH_WORDS, MIN_ENGLISH_SHARE = 3, 0.15
ONLY_ENGLISH = listed(
    """the, and, with, that, this, from, you, your, our, they, their, its, into, about, been, what,
    how, who, now, out, up, please"""
)
ENGLISH = ONLY_ENGLISH | listed(
    "of, to, for, are, will, have, has, was, were, is, be, it, at, on, in, by, as, we, not, all, my"
)

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'\u2019]*")
# One letter may be part of a smiley, unless it is a word in itself.
_OTHER_SCRIPT = regex.compile(r"\p{Han}|[^\p{Latin}\p{Common}\p{Inherited}]{2}")


def foreign_languages(texts: Sequence[str], known: Sequence[str]) -> list[str | None]:
    """Each post's likeliest language, or None if it may well be in a known one."""
    samples = list(map(_sample, texts))
    verdicts = {sample: _foreign(*sample, known) for sample in set(samples)}
    return [verdicts[sample] for sample in samples]


def main_languages(texts: Sequence[str]) -> list[str]:
    """The languages that make up a real share of a corpus, most frequent first."""
    sampled = texts[:: max(1, len(texts) // SAMPLED_POSTS)]
    samples = [sample for sample, _ in map(_sample, sampled) if sample]
    counts = Counter(_identifier().classify(sample)[0] for sample in samples)
    del counts[NO_LANGUAGE]
    if not counts:
        return []
    # Short posts are often mistaken, so the commonest language gets the benefit of the doubt.
    commonest = counts.most_common(1)[0][0]
    counts = Counter(found or commonest for found in foreign_languages(samples, [commonest]))
    del counts[UNKNOWN_LANGUAGE]
    return [code for code, n in counts.most_common() if n >= MIN_CORPUS_SHARE * len(samples)]


def language_codes(chosen: str | Sequence[str]) -> list[str]:
    """`--languages` as the identifier names them: "EN, pt-BR" is ["en", "pt"]."""
    names = chosen.replace(",", " ").split() if isinstance(chosen, str) else chosen
    codes = [name.lower().replace("_", "-").partition("-")[0] for name in names]
    unknown = [code for code in codes if code not in _identifier().labels]
    if unknown or not codes:
        raise FacBertError(
            f"--languages has {listing(map(repr, unknown)) or 'nothing'}, which is no language "
            "that can be identified. Give ISO 639 codes, as in en,es,tl."
        )
    return list(dict.fromkeys(codes))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _sample(text: str) -> tuple[str, bool]:
    """The words that tell the language, and whether they are in another script than Latin."""
    plain = unicodedata.normalize("NFKC", html.unescape(text[:MAX_CHARACTERS]))
    words = _WORD.findall(LEFT_OUT.sub(" ", plain).lower())
    sample = " ".join(words)
    if not sample.isascii():
        others = [word for word in words if _OTHER_SCRIPT.search(word)]
        if others and sum(map(len, others)) >= MIN_OTHER_SCRIPT * sum(map(len, words)):
            return " ".join(others), True
    return (sample if len(words) >= MIN_WORDS else ""), False


def _is_plainly_english(words: Sequence[str]) -> bool:
    found = ENGLISH.intersection(words)
    is_enough = len(found) >= max(MIN_ENGLISH_WORDS, MIN_ENGLISH_SHARE * len(words))
    return is_enough and not ONLY_ENGLISH.isdisjoint(found)


def _foreign(sample: str, is_other_script: bool, known: Sequence[str]) -> str | None:
    if not sample or ("en" in known and _is_plainly_english(sample.split())):
        return None
    best, _ = _identifier().classify(sample)
    if best in known:
        return None
    if best == NO_LANGUAGE and not is_other_script:
        return None
    probability = dict(_identifier().rank(sample))
    likeliest_known = max((probability.get(code, 0.0) for code in known), default=0.0)
    is_unknown_script = is_other_script and likeliest_known <= probability["en"]
    if probability[best] < MIN_ODDS * likeliest_known and not is_unknown_script:
        return None
    is_named = best != NO_LANGUAGE and probability[best] >= MIN_NAMING_PROBABILITY
    return best if is_named else UNKNOWN_LANGUAGE
