"""Adding to a highlight the words that deny it, so that "not flooded" isn't shown as "flooded"."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.processing import SENTENCE_END, EncodedPost, Window

REFUTATION_REACH = 30  # Words between a claim and what refutes it: about two sentences.
RETORT_WORDS = 5  # A sentence this short ("No.", "It hasn't.") speaks of the one beside it.

_ABBREVIATION = re.compile(
    r"\b(?:[a-z]|approx|ave|brgy|dept|dr|ft|gov|govt|hwy|mr|mrs|ms|mt|rd|st|vs)(?<!['\u2019].)\.$",
    re.IGNORECASE,
)


def may_deny(block: Block) -> np.ndarray:
    """Whether each post has the first two words of a denial. Only those need a closer look."""
    phrases = [*(block.config.negations or ()), *(block.config.refutations or ())]
    opens = block.lexicon.opens(block.words.reading, phrases)
    return np.bincount(block.words.post[opens], minlength=len(block.texts)) > 0


def add_denials(
    post: EncodedPost, window: Window, output: dict[str, np.ndarray], config: Any
) -> set[int]:
    """The words that deny the highlight. Those in the window get their vote back, in `output`."""
    words = [window.first_word + word for word in window.word_ids]
    marked, weights = output["highlight"].tolist(), output["attention_before_cut"].tolist()
    denials = denying_words(post, set(compress(words, marked)), config)
    added = [
        at for at, word in enumerate(words) if word in denials and weights[at] and not marked[at]
    ]
    if added:
        output["highlight"][added] = True
        if config.cut_attention:
            kept = output["attention_before_cut"] * output["highlight"]
            output["attention"][:] = kept / kept.sum()
            output["logits"][:] = output["attention"] @ output["votes"]
    return denials


def denying_words(post: EncodedPost, highlight: set[int], config: Any) -> set[int]:
    """The words that must join a highlight, lest it say the opposite of its post."""
    words = post.words
    readings = [word.reading for word in words]
    found: set[int] = set()
    for phrase in _phrases_in(readings, config.refutations):
        if any(abs(phrase[0] - index) <= REFUTATION_REACH for index in highlight):
            found.update(phrase)
    if negations := _phrases_in(readings, config.negations):
        ends = (_ends_sentence(post, index) for index in range(len(words) - 1))
        sentence = list(accumulate(ends, initial=0))
        sizes = Counter(sentence[i] for i, word in enumerate(words) if not word.is_punctuation)
        claims = {sentence[index] for index in highlight}
        for phrase in negations:
            own = sentence[phrase[0]]
            reach = sizes[own] <= RETORT_WORDS
            if not claims.isdisjoint(range(own - reach, own + reach + 1)):
                found.update(phrase)
    return found


def _ends_sentence(post: EncodedPost, index: int) -> bool:
    text, words = post.text, post.words
    if not SENTENCE_END.search(text, words[index].start, words[index + 1].start):
        return False
    return not _ABBREVIATION.search(text, words[max(index - 1, 0)].start, words[index].end)


@lru_cache(maxsize=16)
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[list[str]]]:
    index: dict[str, list[list[str]]] = {}
    for words in filter(None, map(str.split, phrases)):
        index.setdefault(words[0], []).append(words)
    return index


def _phrases_in(readings: list[str], phrases: Sequence[str] | None) -> list[range]:
    index = _by_first_word(tuple(phrases or ()))
    return [
        range(start, start + len(phrase))
        for start, reading in enumerate(readings)
        if reading in index
        for phrase in index[reading]
        if readings[start : start + len(phrase)] == phrase
    ]
