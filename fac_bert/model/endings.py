"""Where a post's own words end, before the thanks or the pile of hashtags that closes it.

Those may mean something, so the post is read both with and without them.
"""

from typing import Any

import numpy as np

from fac_bert.model.folding import HASH
from fac_bert.model.lexicon import Lexicon
from fac_bert.model.words import Words

MOST_COURTESIES = 2  # The first may be the post's own last word. Each costs a pass of the encoder.


def earlier_ends(words: Words, lexicon: Lexicon, posts: int, config: Any) -> np.ndarray:
    """The first word of each such closing. A post may have several."""
    ends, is_courtesy = [np.zeros(0, np.int64)], np.zeros(len(words.post), bool)
    is_sign = words.reading == lexicon.reading_of(HASH)
    is_aside = words.is_punctuation | (_is_in_hashtag(words, is_sign) & bool(config.hashtag_pile))
    if config.courtesies:
        known = [lexicon.reading_of(word) for each in config.courtesies for word in each.split()]
        is_last = words.is_after_all(~np.isin(words.reading, known) & ~is_aside, posts)
        openings = np.flatnonzero(is_last & lexicon.opens(words.reading, config.courtesies))
        ends.append(openings[_is_among_first(words.post[openings], MOST_COURTESIES)])
        is_courtesy = _is_from_first(words, openings, posts)
    if config.hashtag_pile:
        signs = np.flatnonzero(is_sign & words.is_after_all(~(is_aside | is_courtesy), posts))
        _, first, count = np.unique(words.post[signs], return_index=True, return_counts=True)
        ends.append(signs[first[count >= config.hashtag_pile]])
    return np.concatenate(ends)


def _is_from_first(words: Words, chosen: np.ndarray, posts: int) -> np.ndarray:
    """Whether each word is its post's first chosen one, or comes after it."""
    first = np.full(posts, len(words.post))
    first[words.post[chosen[::-1]]] = chosen[::-1]
    return np.asarray(np.arange(len(words.post)) >= first[words.post])


def _is_among_first(posts: np.ndarray, count: int) -> np.ndarray:
    return np.asarray(np.arange(len(posts)) - np.searchsorted(posts, posts) < count)


def _is_in_hashtag(words: Words, is_sign: np.ndarray) -> np.ndarray:
    is_attached = (words.start == np.roll(words.end, 1)) & (words.post == np.roll(words.post, 1))
    begins = ~is_attached | words.is_punctuation
    return np.asarray(is_sign[np.maximum.accumulate(np.arange(len(begins)) * begins)])
