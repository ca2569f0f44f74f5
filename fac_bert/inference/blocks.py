"""A block of posts as flat arrays: what `PostEncoder` gives post by post, many times faster."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from fac_bert.inference.lexicon import Lexicon, firsts, unroll
from processing_fac_bert import (
    LEFT_OUT,
    NO_WORD,
    EncodedPost,
    PostEncoder,
    Window,
    Word,
    shape_of,
    trusted_count,
)

INPUTS = ("input_ids", "attention_mask", "word_ids")  # Of every back end.
SPACE, LINE_BREAK = ord(" "), ord("\n")


@dataclass
class Words:
    """Every word of the block, in order."""

    post: np.ndarray
    start: np.ndarray  # In its post.
    end: np.ndarray
    reading: np.ndarray  # A row of the lexicon.
    is_punctuation: np.ndarray
    follows_space: np.ndarray  # Whether only white space parts it from its post's previous word.


@dataclass
class Windows:
    """Every pass of the encoder, ordered by post. Each is a range of the block's tokens."""

    post: np.ndarray
    start: np.ndarray
    length: np.ndarray
    known_words: np.ndarray


class Block:
    def __init__(self, texts: list[str], lexicon: Lexicon, characters: "Characters") -> None:
        self.texts, self.lexicon = texts, lexicon
        limit = lexicon.encoder.config.max_characters
        is_too_long = np.fromiter(map(len, texts), np.int64, len(texts)) > limit
        if is_too_long.any():
            texts = ["" if len(text) > limit else text for text in texts]
        self.words = words = _split(texts, lexicon, characters)
        posts = np.arange(len(texts) + 1)
        self.word_bounds: list[int] = np.searchsorted(words.post, posts).tolist()

        readings = lexicon.readings
        rows, self.token_words = unroll(
            readings["first_token"][words.reading], readings["tokens"][words.reading]
        )
        self.tokens = lexicon.tokens["id"][rows]
        self.windows = self._windows(np.searchsorted(self.token_words, self.word_bounds))

        status = np.full(len(texts), "empty", object)
        status[words.post[~words.is_punctuation]] = "unreadable"
        status[self.windows.post] = "ok"
        status[is_too_long] = "too_long"
        self.statuses: list[str] = status.tolist()

    def batches(self, batch_tokens: int) -> Iterator[np.ndarray]:
        """The windows of each batch, longest first. No batch has more tokens, padding included."""
        order = np.argsort(-self.windows.length, kind="stable")
        while len(order):
            rows = max(1, batch_tokens // (self.windows.length[order[0]] + 2))
            yield order[:rows]
            order = order[rows:]

    def inputs(self, batch: np.ndarray) -> dict[str, np.ndarray]:
        tokenizer = self.lexicon.encoder.tokenizer
        start, length = self.windows.start[batch, None], self.windows.length[batch, None]
        columns = np.arange(length.max() + 2)
        is_inside = (columns > 0) & (columns <= length)
        positions = np.where(is_inside, start + columns - 1, 0)
        input_ids = np.where(is_inside, self.tokens[positions], tokenizer.pad_token_id)
        input_ids[:, 0] = tokenizer.cls_token_id
        np.put_along_axis(input_ids, length + 1, tokenizer.sep_token_id, 1)
        word_ids = self.token_words[positions] - self.token_words[start]
        return {
            "input_ids": input_ids,
            "attention_mask": (columns <= length + 1).astype(np.int64),
            "word_ids": np.where(is_inside, word_ids, NO_WORD),
        }

    def post(self, number: int) -> EncodedPost:
        """One post as the reference code takes it, without its windows."""
        own, words = slice(*self.word_bounds[number : number + 2]), self.words
        readings = map(self.lexicon.spellings.__getitem__, words.reading[own].tolist())
        starts, ends = words.start[own].tolist(), words.end[own].tolist()
        found = map(Word, starts, ends, readings, words.is_punctuation[own].tolist())
        return EncodedPost(self.texts[number], "ok", list(found))

    def window(self, number: int) -> Window:
        """One window as the reference code takes it."""
        windows, tokenizer = self.windows, self.lexicon.encoder.tokenizer
        own = slice(windows.start[number], windows.start[number] + windows.length[number])
        owners = self.token_words[own]
        return Window(
            [tokenizer.cls_token_id, *self.tokens[own].tolist(), tokenizer.sep_token_id],
            [NO_WORD, *(owners - owners[0]).tolist(), NO_WORD],
            int(owners[0]) - self.word_bounds[windows.post[number]],
            int(windows.known_words[number]),
        )

    def _windows(self, token_bounds: np.ndarray) -> Windows:
        encoder = self.lexicon.encoder
        is_long = np.diff(token_bounds) > encoder.config.window_tokens - 2
        short = np.flatnonzero(~is_long)
        parts = [np.stack([short, token_bounds[short], token_bounds[short + 1]], 1)]
        for number in np.flatnonzero(is_long).tolist():
            first, last = token_bounds[number : number + 2]
            owners = (self.token_words[first:last] - self.word_bounds[number]).tolist()
            ranges = encoder.window_ranges(self.texts[number], self.post(number).words, owners)
            parts.append(np.insert(first + np.array(ranges), 0, number, axis=1))
        post, start, end = np.concatenate(parts).T

        is_silent = np.isin(self.tokens, encoder.tokenizer.all_special_ids)
        readable = _running_total(~is_silent & ~self.words.is_punctuation[self.token_words])
        kept = np.flatnonzero(readable[end] > readable[start])
        kept = kept[np.argsort(post[kept], kind="stable")]
        post, start, end = post[kept], start[kept], end[kept]
        return Windows(post, start, end - start, self._known_words(start, end))

    def _known_words(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        first_word = self.token_words[start]
        words, windows = unroll(first_word, self.token_words[end - 1] + 1 - first_word)
        pairs = np.sort(windows << 32 | self.words.reading[words])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        verdicts = self.lexicon.readings["known"][pairs & 0xFFFFFFFF]
        known, unknown = (
            np.bincount(pairs[verdicts == verdict] >> 32, minlength=len(start))
            for verdict in (1, -1)
        )
        return np.asarray(trusted_count(known, unknown))


class Characters:
    """The shape of every code point, and whether it is white space, filled in as they are met."""

    def __init__(self) -> None:
        self._shapes = np.zeros(sys.maxunicode + 1, np.uint16)
        self._is_space = np.zeros(sys.maxunicode + 1, bool)

    def describe(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        shapes = self._shapes.take(codes)
        if not shapes.all():
            for code in np.unique(codes[shapes == 0]).tolist():
                self._shapes[code] = ord(shape_of(chr(code)))
                self._is_space[code] = chr(code).isspace()
            shapes = self._shapes.take(codes)
        return shapes, self._is_space.take(codes)


class BlockEncoder:
    def __init__(self, tokenizer: Any, config: Any) -> None:
        self._lexicon = Lexicon(PostEncoder(tokenizer, config))
        self._characters = Characters()

    def __call__(self, texts: list[str]) -> Block:
        if self._lexicon.is_full:  # A block that is still at work keeps the old one.
            self._lexicon = Lexicon(self._lexicon.encoder)
        return Block(texts, self._lexicon, self._characters)


def _running_total(values: np.ndarray) -> np.ndarray:
    """The sum of the values before each index, and of all."""
    totals = np.zeros(len(values) + 1, np.int32)
    np.cumsum(values, out=totals[1:])
    return totals


def _split(texts: list[str], lexicon: Lexicon, characters: Characters) -> Words:
    codes = np.frombuffer("\n".join(["", *texts, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    post_starts = 1 + firsts(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    shapes, is_space = characters.describe(codes)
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

    ink = _running_total(~is_space)
    follows_space = np.zeros(len(post), bool)
    follows_space[1:] = (post[1:] == post[:-1]) & (ink[start[1:]] == ink[end[:-1]])
    return Words(
        post,
        start - post_starts[post],
        end - post_starts[post],
        lexicon.words["reading"][rows],
        lexicon.words["is_punctuation"][rows] > 0,
        follows_space,
    )
