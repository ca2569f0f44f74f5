"""The model's outputs to what is reported: probabilities, and a highlight with its denials.

Every back end shares this file, which needs no torch and is copied into every saved model.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, compress
from typing import Any

import numpy as np

try:
    from .processing_fac_bert import SENTENCE_END, EncodedPost, Window
except ImportError:
    from processing_fac_bert import SENTENCE_END, EncodedPost, Window

REFUTATION_REACH = 30  # Words between a claim and what refutes it: about two sentences.
RETORT_WORDS = 5  # A sentence this short ("No.", "It hasn't.") speaks of the one beside it.

_ABBREVIATION = re.compile(
    r"\b(?:[a-z]|approx|ave|brgy|dept|dr|ft|gov|govt|hwy|mr|mrs|ms|mt|rd|st|vs)(?<!['\u2019].)\.$",
    re.IGNORECASE,
)


def softmax(logits: np.ndarray, temperature: float = 1.0) -> np.ndarray:
    odds = np.exp((logits.astype(np.float64) - logits.max(-1, keepdims=True)) / temperature)
    return odds / odds.sum(-1, keepdims=True)


def reported_probabilities(logits: np.ndarray, known_words: Any, config: Any) -> np.ndarray:
    # Attention sums to 1 however little there is to read, so a lone token would look certain.
    trust = np.minimum(1.0, (known_words + 1) / (config.full_confidence_words + 1))
    return trust * softmax(logits, config.temperature) + (1 - trust) / logits.shape[-1]


def doubt(logits: np.ndarray, config: Any) -> np.ndarray:
    """Of a long post's windows, the one with the least decides."""
    plain = softmax(logits)  # What only changes confidence must not choose a window.
    irrelevant = config.label2id.get(config.irrelevant_label)
    return -plain.max(-1) if irrelevant is None else plain[..., irrelevant]


def add_denials(
    post: EncodedPost, window: Window, output: dict[str, np.ndarray], config: Any
) -> set[int]:
    """Add the words that deny the highlight to it. Those in the window get their vote back."""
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
            output["attention"] = kept / kept.sum()
            output["logits"] = output["attention"] @ output["votes"]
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
