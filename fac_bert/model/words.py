"""Splitting many posts into words at once."""

import sys
from dataclasses import dataclass
from itertools import chain

import numpy as np

from fac_bert.model.lexicon import Lexicon, firsts, running_total, unroll
from fac_bert.model.processing import LEFT_OUT, shape_of

SPACE, LINE_BREAK = ord(" "), ord("\n")

# For every code point, filled in as it is met.
_SHAPES = np.zeros(sys.maxunicode + 1, np.uint16)
_IS_SPACE = np.zeros(sys.maxunicode + 1, bool)


@dataclass
class Words:
    """Every word of the block, in order."""

    post: np.ndarray
    start: np.ndarray  # In its post.
    end: np.ndarray
    reading: np.ndarray  # A row of the lexicon.
    is_punctuation: np.ndarray
    follows_space: np.ndarray  # Whether only white space parts it from its post's previous word.
    likeness: np.ndarray  # The same for copies of a word. Two numbers may share a reading alone.

    def is_after_all(self, marked: np.ndarray, posts: int) -> np.ndarray:
        """Whether each word comes after its post's last marked one. With none, it doesn't."""
        places, last = np.arange(len(marked)), np.full(posts, len(marked))
        last[self.post[marked]] = places[marked]
        return np.asarray(places > last[self.post])


def _describe(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shape of each code point, and whether it is white space."""
    shapes = _SHAPES.take(codes)
    if not shapes.all():
        for code in np.unique(codes[shapes == 0]).tolist():
            _IS_SPACE[code] = chr(code).isspace()  # First, since another thread may be reading.
            _SHAPES[code] = ord(shape_of(chr(code)))
        shapes = _SHAPES.take(codes)
    return shapes, _IS_SPACE.take(codes)


def split(texts: list[str], lexicon: Lexicon) -> Words:
    codes = np.frombuffer("\n".join(["", *texts, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    post_starts = 1 + firsts(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    shapes, is_space = _describe(codes)
    is_gap = shapes == SPACE
    shapes[post_starts - 1] = LINE_BREAK
    matches = LEFT_OUT.finditer(shapes.astype("<u2").tobytes().decode("utf-16-le"))
    left_out = np.fromiter(chain.from_iterable(match.span() for match in matches), np.int64)
    is_gap[unroll(left_out[::2], left_out[1::2] - left_out[::2])[0]] = True

    spaced = np.where(is_gap, SPACE, codes).astype("<u4").tobytes().decode("utf-32-le")
    chunks = lexicon.look_up(spaced.split())
    chunk_starts = np.flatnonzero(is_gap[:-1] & ~is_gap[1:]) + 1
    rows, owners = unroll(lexicon.chunks["first_word"][chunks], lexicon.chunks["words"][chunks])
    start, end = (chunk_starts[owners] + lexicon.words[edge][rows] for edge in ("start", "end"))
    post = np.searchsorted(post_starts, start, side="right") - 1

    ink = running_total(~is_space)
    follows_space = np.zeros(len(post), bool)
    follows_space[1:] = (post[1:] == post[:-1]) & (ink[start[1:]] == ink[end[:-1]])
    return Words(
        post,
        start - post_starts[post],
        end - post_starts[post],
        readings := lexicon.words["reading"][rows],
        lexicon.words["is_punctuation"][rows] > 0,
        follows_space,
        np.where(lexicon.words["is_folded_number"][rows], len(lexicon.readings) + rows, readings),
    )
