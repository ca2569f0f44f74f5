"""The places that a post names. `config.places_by_form` says whether its head tells forms apart."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import FOUND_LOGIT, Arrays, Fields, Finder, Tokens
from fac_bert.model.finders.mentions import (
    by_form,
    mention_column,
    mention_columns,
    mention_loss,
    mention_targets,
    trimmed,
    word_logits,
)
from fac_bert.model.forms import FORMS
from fac_bert.model.processing import NO_TARGET, EncodedPost, Span, words_in_spans

_UP_TO_HASHTAG = re.compile(r".(?:(?!\s#[^\W\d]).)*", re.DOTALL)  # But "Flat #4" is one.
_IN_HASHTAG = re.compile(r"#\w+\Z")
_NO_NAME = re.compile(r"\d+|[Tt]he|an?|and|at|in|of|on|de|del|el|la")  # Only a part of a name.


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import FormHead, TokenHead

    return FormHead(config, 2, len(FORMS)) if config.places_by_form else TokenHead(config, 2)


def place_names(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans without a "#", a possessive or punctuation at their ends. A hashtag starts anew.

    A part of a hashtag is left out: "#PrayForTeska" is a slogan, and tells nobody's whereabouts.
    """

    def is_part(start: int, end: int) -> bool:
        follows = _IN_HASHTAG.search(text, max(0, start - 60), start) and text[start].isalnum()
        precedes = _IN_HASHTAG.search(text, max(0, start - 1), end)
        return bool(follows or (precedes and text[end : end + 1].isalnum()))

    parts = (part.span() for span in spans for part in _UP_TO_HASHTAG.finditer(text, *span))
    names = trimmed(text, (part for part in parts if not is_part(*part)))
    return [name for name in names if not _NO_NAME.fullmatch(text, *name)]


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    inside, begins = word_logits(block, batches, logits)
    is_inside = inside + block.config.place_lean > FOUND_LOGIT
    is_first = begins > block.config.place_split_logit
    if block.config.fold_text:
        is_first &= ~_must_go_on(block, is_first | ~np.roll(is_inside, 1))
    spans = block.spans(is_inside, is_first)
    return {"place_spans": list(map(place_names, block.texts, spans))}


def _must_go_on(block: Block, opens: np.ndarray) -> np.ndarray:
    """The words that are attached to the one before: in a hashtag, or to a lone ideograph."""
    words = block.words
    is_attached = (words.start == np.roll(words.end, 1)) & ~words.is_punctuation
    is_single = words.end - words.start == 1
    return is_attached & np.where(is_single, np.roll(opens & is_single, 1), True)


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    targets = mention_targets(known.places, tokens)
    targets[tokens.of(_parts_of_hashtags(tokens.post)) & (targets[:, 0] == 0)] = NO_TARGET
    return {"words": by_form(targets, tokens) if config.places_by_form else targets}


def _parts_of_hashtags(post: EncodedPost) -> set[int]:
    """People don't mark the place in "#TeskaFloods", and the model reads it as two plain words."""
    tags = (tag.span() for tag in re.finditer(r"(?<=#)\w+", post.text))
    parts = (words_in_spans(post.words, [tag]) for tag in tags)
    return set().union(*(words for words in parts if len(words) > 1))


PLACE_FINDER = Finder(
    name="places",
    output="place_logits",
    head=_head,
    settings={"places_by_form": True},
    fields=("place_spans",),
    decode=_decode,
    columns=mention_columns("places", "place_spans"),
    answers=("places",),
    taught=(mention_column("places"),),
    targets=_targets,
    loss=mention_loss,
)
