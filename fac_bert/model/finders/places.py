"""The places that a post names. A token's logits: that it is in a name, and in its first word.

With `config.places_by_form` it has such a pair for each of `FORMS`. The answer, `places`, is spans.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import (
    FOUND_LOGIT,
    SPANS,
    Arrays,
    Fields,
    Finder,
    Reported,
    Taught,
    Tokens,
    as_lists,
    by_token,
)
from fac_bert.model.processing import NO_TARGET, EncodedPost, Span, words_in_spans

# How a word is written. Lower case says more in a post whose writer does use capitals.
FORMS = ("plain", "lower", "capitalised", "capitals", "lower hashtag", "hashtag")
PLAIN, LOWER, CAPITALISED, CAPITALS, LOWER_HASHTAG, HASHTAG = range(len(FORMS))

_UP_TO_HASHTAG = re.compile(r".(?:(?!\s#[^\W\d]).)*", re.DOTALL)  # But "Flat #4" is one.
_IN_HASHTAG = re.compile(r"#\w+\Z")
_NAME = re.compile(  # "U.S." keeps its last stop.
    r"([^\W_].*?(?:(?<=\.[A-Za-z])\.)?)(?:['\u2019][sS])?[\s!-/:-@_\u060c\u2026]*\Z", re.DOTALL
)
_NO_NAME = re.compile(r"\d+|[Tt]he|an?|and|at|in|of|on|de|del|el|la")  # Only a part of a name.


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import FormHead, TokenHead

    return FormHead(config, 2, len(FORMS)) if config.places_by_form else TokenHead(config, 2)


def word_forms(text: str, spans: Sequence[Span]) -> list[int]:
    """The index in `FORMS` of each of a post's words."""
    words = [text[start:end] for start, end in spans]
    forms = list(map(_case_of, words))
    if not any(len(word) > 1 for word in filter(str.istitle, words[1:])):
        forms = [PLAIN if form == LOWER else form for form in forms]
    if text.isupper():
        forms = [PLAIN if form == CAPITALS else form for form in forms]
    for at, (word, (_, end)) in enumerate(zip(words, spans, strict=True)) if "#" in text else ():
        if word[0] == "#" and word[1:] and not text[end : end + 1].isalpha():
            forms[at] = LOWER_HASHTAG if word.islower() else HASHTAG
    return forms


@lru_cache(2**15)
def _case_of(word: str) -> int:
    if word.islower():
        return LOWER
    if word.isupper():
        return CAPITALS
    return PLAIN if word == word.lower() else CAPITALISED


def place_names(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans without a "#", a possessive or punctuation at their ends. A hashtag starts anew.

    A part of a hashtag is left out: "#PrayForTeska" is a slogan, and tells nobody's whereabouts.
    """
    names = []
    parts = (part.span() for span in spans for part in _UP_TO_HASHTAG.finditer(text, *span))
    for start, end in parts:
        is_part = _IN_HASHTAG.search(text, max(0, start - 60), start) and text[start].isalnum()
        is_part = is_part or (
            _IN_HASHTAG.search(text, start, end) and text[end : end + 1].isalnum()
        )
        name = _NAME.search(text, start, end)
        if name and not (is_part or _NO_NAME.fullmatch(name[1])):
            names.append(name.span(1))
    return names


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    words, values = by_token(block, batches, logits, logits[0].shape[-1] if logits else 2)
    if values.shape[-1] > 2:
        values = values.reshape(-1, len(FORMS), 2)[np.arange(len(words)), _forms(block)[words]]
    margins = (values - [FOUND_LOGIT, 0]).T
    inside, begins = (np.bincount(words, each, len(block.words.post)) > 0 for each in margins)
    return {"place_spans": list(map(place_names, block.texts, block.spans(inside, begins)))}


def _forms(block: Block) -> np.ndarray:
    spans = list(zip(block.words.start.tolist(), block.words.end.tolist(), strict=True))
    posts = zip(block.texts, pairwise(block.word_bounds), strict=True)
    return np.array([form for text, (a, b) in posts for form in word_forms(text, spans[a:b])], int)


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    post, targets = tokens.post, np.full((len(tokens.words), 2), NO_TARGET)
    if known.places is not None:
        names = [words for span in known.places if (words := words_in_spans(post.words, [span]))]
        inside = tokens.of(set().union(*names))
        targets[:, 0], targets[inside, 1] = inside, tokens.of(map(min, names))[inside]
        targets[tokens.of(_parts_of_hashtags(post)) & ~inside] = NO_TARGET
    targets[~tokens.is_word] = NO_TARGET
    if config.places_by_form:
        forms = np.array(word_forms(post.text, [word[:2] for word in post.words]))[tokens.words]
        is_own = forms[:, None, None] == np.arange(len(FORMS))[:, None]
        targets = np.where(is_own, targets[:, None], NO_TARGET).reshape(len(forms), -1)
    return {"words": targets}


def _parts_of_hashtags(post: EncodedPost) -> set[int]:
    """People don't mark the place in "#TeskaFloods", and the model reads it as two plain words."""
    tags = (words_in_spans(post.words, [tag.span()]) for tag in re.finditer(r"#\w+", post.text))
    return set().union(*(words for words in tags if len(words) > 1))


def _loss(logits: Any, is_word: Any, words: Any) -> Any:
    from fac_bert.model.finders.heads import token_loss

    return token_loss(logits, words, is_word)


PLACE_FINDER = Finder(
    name="places",
    output="place_logits",
    head=_head,
    settings={"places_by_form": True},
    fields=("place_spans",),
    decode=_decode,
    columns={
        "places": Reported(
            [str], lambda result, text: [text[a:b] for a, b in result.place_spans or ()], "; "
        ),
        "place_spans": Reported(SPANS, lambda result, _: as_lists(result.place_spans)),
    },
    answers=("places",),
    taught=Taught(
        "places",
        lambda cell: {"places": cell.spans()},
        "the names as they stand in the post, with ; between them",
    ),
    targets=_targets,
    loss=_loss,
)
