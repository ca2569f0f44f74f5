"""Posts to words, tokens and windows, a block of posts at a time, as flat arrays.

Training and every kind of prediction go through this file.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from fac_bert.model.endings import earlier_ends
from fac_bert.model.folding import NUMBER, folded_text
from fac_bert.model.forms import word_forms
from fac_bert.model.lexicon import Lexicon, running_total, unroll
from fac_bert.model.processing import NO_WORD, EncodedPost, Span, Window, Word, window_ranges
from fac_bert.model.repetition import repetitions, running_on, stretches
from fac_bert.model.words import Words, split

INPUTS = ("input_ids", "attention_mask", "word_ids")  # Of every back end.


@dataclass
class Windows:
    """Every pass of the encoder, ordered by post. Each is a range of the block's tokens."""

    post: np.ndarray
    start: np.ndarray
    length: np.ndarray
    known_words: np.ndarray
    is_whole: np.ndarray  # Whether it holds all of a post that is best read whole.


class BlockEncoder:
    """Turns posts into a `Block`. It remembers the words that it has met, so keep it."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer, self.config = tokenizer, config
        self._idle: defaultdict[tuple[bool, bool], list[Lexicon]] = defaultdict(list)

    def __call__(self, texts: Sequence[str]) -> "Block":
        limit = self.config.max_characters
        read = [text if len(text) <= limit else "" for text in texts]
        with self._lexicon() as lexicon:
            words = split(list(map(folded_text, read)) if self.config.fold_text else read, lexicon)
            return Block(self, lexicon, texts, words)

    def from_words(self, passages: Sequence[tuple[str, Sequence[Word]]]) -> "Block":
        """Only these words of each text, as if the others had not been written."""
        given = [word for _, words in passages for word in words]
        follows_space = [
            before is not None and not text[before.end : word.start].strip()
            for text, words in passages
            for before, word in pairwise([None, *words])
            if word is not None
        ]
        with self._lexicon() as lexicon:
            readings = lexicon.look_up_readings(word.reading for word in given)
            is_number = [self.config.fold_text and NUMBER in word.reading for word in given]
            words = Words(
                post=np.repeat(np.arange(len(passages)), [len(words) for _, words in passages]),
                start=np.array([word.start for word in given], np.int64),
                end=np.array([word.end for word in given], np.int64),
                reading=readings,
                is_punctuation=np.array([word.is_punctuation for word in given], bool),
                follows_space=np.array(follows_space, bool),
                likeness=np.where(
                    is_number, len(lexicon.readings) + np.arange(len(given)), readings
                ),
            )
            return Block(self, lexicon, [text for text, _ in passages], words)

    @contextmanager
    def _lexicon(self) -> Iterator[Lexicon]:
        """Lent to one thread at a time, and dropped if it is full or an error left it half made."""
        kind = normalize, fold = self.config.normalize_text, self.config.fold_text
        try:
            lexicon = self._idle[kind].pop()
        except IndexError:
            lexicon = Lexicon(self.tokenizer, normalize=normalize, fold=fold)
        yield lexicon
        if not lexicon.is_full:
            self._idle[kind].append(lexicon)


class Block:
    def __init__(
        self, encoder: BlockEncoder, lexicon: Lexicon, texts: Sequence[str], words: Words
    ) -> None:
        self.config, self.lexicon, self.texts, self.words = encoder.config, lexicon, texts, words
        tokenizer = encoder.tokenizer
        self._edges, self._padding = (
            (tokenizer.cls_token_id, tokenizer.sep_token_id),
            tokenizer.pad_token_id,
        )
        self.word_bounds = self.bounds(words.post)

        readings = lexicon.readings
        counts = readings["tokens"][words.reading]
        is_droning = np.zeros(len(counts), bool)
        if self.config.skip_repetition:
            is_copy, is_droning = repetitions(words)
            counts[is_copy] = 0
        rows, self.token_words = unroll(readings["first_token"][words.reading], counts)
        self.tokens = lexicon.tokens["id"][rows]
        token_bounds = np.searchsorted(self.token_words, self.word_bounds)
        self.windows = self._windows(token_bounds, is_droning)

        status = np.full(len(texts), "empty", object)
        status[words.post[~words.is_punctuation]] = "unreadable"
        status[self.windows.post] = "ok"
        status[np.fromiter(map(len, texts), np.int64) > self.config.max_characters] = "too_long"
        self.statuses: list[str] = status.tolist()

    def bounds(self, posts: np.ndarray) -> list[int]:
        """Where each post's items start in a list that is ordered by post, and where it ends."""
        return np.searchsorted(posts, np.arange(len(self.texts) + 1)).tolist()

    def batches(self, batch_tokens: int, *, pads: bool = True) -> Iterator[np.ndarray]:
        """The windows of each batch, longest first. No batch has more tokens, padding included."""
        order = np.argsort(-self.windows.length, kind="stable")
        while len(order):
            rows = max(1, batch_tokens // (self.windows.length[order[0]] + 2))
            if not pads:
                rows = (self.windows.length[order[:rows]] == self.windows.length[order[0]]).sum()
            yield order[:rows]
            order = order[rows:]

    def inputs(self, batch: np.ndarray) -> dict[str, np.ndarray]:
        start, length = self.windows.start[batch, None], self.windows.length[batch, None]
        columns = np.arange(length.max() + 2)
        is_inside = (columns > 0) & (columns <= length)
        positions = np.where(is_inside, start + columns - 1, 0)
        input_ids = np.where(is_inside, self.tokens[positions], self._padding)
        input_ids[:, 0] = self._edges[0]
        np.put_along_axis(input_ids, length + 1, self._edges[1], 1)
        word_ids = self.token_words[positions] - self.token_words[start]
        return {
            "input_ids": input_ids,
            "attention_mask": (columns <= length + 1).astype(np.int64),
            "word_ids": np.where(is_inside, word_ids, NO_WORD),
        }

    def posts(self) -> list[EncodedPost]:
        """Each post in plain lists, for code that takes them one by one."""
        windows = list(map(self.window, range(len(self.windows.post))))
        posts = []
        for number, (first, last) in enumerate(pairwise(self.bounds(self.windows.post))):
            text, status = self.texts[number], self.statuses[number]
            words = () if status in ("empty", "too_long") else self.words_of(number)
            posts.append(EncodedPost(text, status, words, windows[first:last]))
        return posts

    def spans(self, marked: np.ndarray, begins: Any = False) -> list[tuple[Span, ...]]:
        """Each post's runs of marked words. They bridge white space, but no word that `begins`."""
        words = self.words
        continues = marked & np.roll(marked, 1) & words.follows_space & ~np.asarray(begins)
        opens, closes = marked & ~continues, marked & ~np.roll(continues, -1)
        spans = tuple(zip(words.start[opens].tolist(), words.end[closes].tolist(), strict=True))
        return [spans[a:b] for a, b in pairwise(self.bounds(words.post[opens]))]

    @cached_property
    def forms(self) -> np.ndarray:
        """How each word is written, as an index in `FORMS`."""
        spans = list(zip(self.words.start.tolist(), self.words.end.tolist(), strict=True))
        posts = zip(self.texts, pairwise(self.word_bounds), strict=True)
        return np.array([f for text, (a, b) in posts for f in word_forms(text, spans[a:b])], int)

    def words_of(self, post: int) -> list[Word]:
        own, words = slice(*self.word_bounds[post : post + 2]), self.words
        readings = map(self.lexicon.spellings.__getitem__, words.reading[own].tolist())
        starts, ends = words.start[own].tolist(), words.end[own].tolist()
        return list(map(Word, starts, ends, readings, words.is_punctuation[own].tolist()))

    def window(self, number: int) -> Window:
        windows = self.windows
        own = slice(windows.start[number], windows.start[number] + windows.length[number])
        owners = self.token_words[own]
        return Window(
            [self._edges[0], *self.tokens[own].tolist(), self._edges[1]],
            [NO_WORD, *(owners - owners[0]).tolist(), NO_WORD],
            int(owners[0]) - self.word_bounds[windows.post[number]],
            int(windows.known_words[number]),
        )

    def _windows(self, token_bounds: np.ndarray, is_droning: np.ndarray) -> Windows:
        size = self.config.window_tokens - len(self._edges)
        limit = self.config.run_on_words
        runs_on = running_on(self.words, self.token_words, len(self.texts), limit)
        drones = np.bincount(self.words.post[is_droning], minlength=len(self.texts)) > 0
        is_long = (np.diff(token_bounds) > size) | runs_on | drones
        short = np.flatnonzero(~is_long)
        parts = [np.stack([short, token_bounds[short], token_bounds[short + 1]], 1)]
        for number in np.flatnonzero(is_long).tolist():
            first, last = token_bounds[number : number + 2]
            owners = (self.token_words[first:last] - self.word_bounds[number]).tolist()
            text, words = self.texts[number], self.words_of(number)
            ranges = window_ranges(text, words, owners, size, runs_on=runs_on[number])
            if drones[number]:
                beside = stretches(~is_droning[self.token_words[first:last]])
                ranges = sorted({*ranges, *((a, b) for a, b in beside if b - a <= size)})
            parts.append(np.insert(first + np.array(ranges), 0, number, axis=1))
        post, start, end = np.concatenate([*parts, self._before_closings(token_bounds, size)]).T

        is_silent = np.isin(self.tokens, list(self.lexicon.silent_tokens))
        readable = running_total(~is_silent & ~self.words.is_punctuation[self.token_words])
        kept = np.flatnonzero(readable[end] > readable[start])
        kept = kept[np.argsort(post[kept], kind="stable")]
        post, start, end = post[kept], start[kept], end[kept]
        is_whole = (end - start == np.diff(token_bounds)[post]) & ~drones[post]
        return Windows(post, start, end - start, self._known_words(start, end), is_whole)

    def _before_closings(self, token_bounds: np.ndarray, size: int) -> np.ndarray:
        """Rows of a post, a start and an end: all that it says before its thanks or hashtags."""
        closings = earlier_ends(self.words, self.lexicon, len(self.texts), self.config)
        posts = self.words.post[closings]
        starts, ends = token_bounds[posts], np.searchsorted(self.token_words, closings)
        return np.stack([posts, starts, ends], 1)[ends - starts <= size]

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
        return np.asarray(known * (known >= unknown))  # Not the few among many that are unknown.
