"""The rules for text that would drown a post's news: repeated phrases, and words that run on."""

import numpy as np

from fac_bert.model.lexicon import unroll
from fac_bert.model.processing import Span
from fac_bert.model.words import Words

MIN_COPIES = 3  # Of a repeated phrase. Two are ordinary speech: "very very bad", "Bora Bora".
DRONING_WORDS = 16  # A longer repetition is not emphasis, so what is beside it is also read alone.
MAX_PHRASE_WORDS = 16  # Anything longer fills a part of a long post by itself.


def repetitions(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """Whether each word is in a later copy of a repeated phrase, and in a long repetition."""
    keys = words.post.astype(np.int64) << 32 | words.likeness
    is_copy, is_droning = np.zeros((2, len(keys)), bool)
    for size in range(1, min(MAX_PHRASE_WORDS, len(keys) // MIN_COPIES) + 1):
        echoes = size + np.flatnonzero(keys[size:] == keys[:-size])
        starts = np.flatnonzero(np.diff(echoes, prepend=-1) > 1)
        # Whole copies only, since what begins like one more may be the start of the news.
        later_copies = np.diff(starts, append=len(echoes)) // size
        counts = size * later_copies * (later_copies >= MIN_COPIES - 1)
        is_copy[unroll(echoes[starts], counts)[0]] = True
        drones = (counts + size) * (counts > 0) * (counts + size > DRONING_WORDS)
        is_droning[unroll(echoes[starts] - size, drones)[0]] = True
    return is_copy, is_droning


def stretches(is_inside: np.ndarray) -> list[Span]:
    edges = np.flatnonzero(np.diff(is_inside, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def running_on(words: Words, token_words: np.ndarray, posts: int, limit: int) -> np.ndarray:
    """Whether each post has more than `limit` words in a row with no punctuation. 0 is no limit."""
    runs_on = np.zeros(posts, bool)
    if limit:
        is_read = np.bincount(token_words, minlength=len(words.post)) > 0
        breaks = words.is_punctuation | (np.diff(words.post, prepend=-1) > 0)
        # Less the word after each mention or link, since a list of those is no sentence.
        counts = is_read & words.follows_space & ~words.is_punctuation
        following = np.bincount(np.cumsum(breaks) - 1, counts)
        first = ~words.is_punctuation[breaks]
        runs_on[words.post[breaks][first + following > limit]] = True
    return runs_on
