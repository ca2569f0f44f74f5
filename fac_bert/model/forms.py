"""How each word is written. The encoder reads only lower case, and a name shows in its capital."""

from collections.abc import Sequence
from functools import lru_cache

from fac_bert.model.processing import Span

# Lower case says more in a post whose writer does use capitals.
FORMS = ("plain", "lower", "capitalised", "capitals", "lower hashtag", "hashtag")
PLAIN, LOWER, CAPITALISED, CAPITALS, LOWER_HASHTAG, HASHTAG = range(len(FORMS))


def word_forms(text: str, spans: Sequence[Span]) -> list[int]:
    """The index in `FORMS` of each of a post's words."""
    words = [text[start:end] for start, end in spans]
    cases = forms = list(map(_case_of, words))
    if not any(len(word) > 1 for word in filter(str.istitle, words[1:])):
        forms = [PLAIN if form == LOWER else form for form in forms]
    if text.isupper():
        forms = [PLAIN if form == CAPITALS else form for form in forms]
    for at, (word, (start, end)) in (
        enumerate(zip(words, spans, strict=True)) if "#" in text else ()
    ):
        # In a folded text the sign is a word of its own.
        is_tag = (word[0] == "#" and word[1:]) or (text[start - 1 : start] == "#" and cases[at])
        if is_tag and not text[end : end + 1].isalpha():
            forms[at] = LOWER_HASHTAG if word.islower() else HASHTAG
    return forms


@lru_cache(2**15)
def _case_of(word: str) -> int:
    if word.islower():
        return LOWER
    if word.isupper():
        return CAPITALS
    return PLAIN if word == word.lower() else CAPITALISED
