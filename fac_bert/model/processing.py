"""The rules for splitting a text into words, and a long post into windows.

Training and every kind of prediction follow this file.
A span is half-open, in code points of the text as it was given.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Span = tuple[int, int]

NO_WORD = -1  # The word id of special tokens and padding.
NO_TARGET = -100.0  # In training: on those, on unknown tokens, and where nobody gave an answer.
MIN_SENTENCE_TOKENS = 5  # Anything shorter ("Ok.", "St.") is read with the next sentence.
RUN_ON_TOKENS = 16  # Text that goes on without a full stop is read in parts as long as a sentence.

# `re` knows no Unicode categories, so the patterns run on the text's *shape*: a string of the same
# length, in which ASCII stands for itself and any other character is one of these, or é, É or ¶.
MARK, JOINER, EMOJI, FLAG, IDEOGRAPH = "\x01", "\x02", "☺", "⚑", "▣"

_MARKS = re.compile(
    "[\u00ad\u0e33\u0eb3\u200c\u2060\uff9e\uff9f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
)
_EMOJI = re.compile("[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_FLAG_LETTERS = re.compile("[\U0001f1e6-\U0001f1ff]")
_INVISIBLE = re.compile("[\u00ad\u2060\u20e3\ufe0e\ufe0f]")

# A shape has no line break, so one can part the posts of a block.
LEFT_OUT = re.compile(
    r"""(?=[hwpr@\\])(?:                                                      # only for speed
    (?:https?:|\bwww\.|\bpic\.twitter\.com/)[!-\[\]-~…]* | \bht{1,2}p?s?…     # links, cut or not
    | \bRT:?(?=\ *@) | ^RT\b(?!\.?\ *\d)                                      # but not "Rt 9"
    | (?<![\w\x01])@(?!\d+(?:[ap]m)?\b)\w+(?:@[\w-]+(?:\.[\w-]+)+)?:?         # but not "@5pm"
    | \\(?-i:[nr])                                                            # escaped line breaks
    )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_TAIL = f"[{MARK}{JOINER}]*"
_ENTITY = r"&(?:amp;)*(?:amp|lt|gt|quot|apos|nbsp|\#\d{1,7}|\#x[0-9a-fA-F]{1,6});"
_LETTERS = rf"\w[\w{MARK}{JOINER}]*"
_WORD = re.compile(
    rf"""(?:(?P<entity>{_ENTITY})
    | (?P<letters>(?:[A-Za-z]\.){{2,}}
        | \#?(?!_){_LETTERS}(?:(?:['-]|(?<=\d)[.,:](?=\d)){_LETTERS})*
        | {IDEOGRAPH})
    | (?P<emoji>{FLAG}{{1,2}} | {EMOJI})
    | (?:(?!{_ENTITY}|\#[^\W_])(?:_|[^\w {MARK}{JOINER}{EMOJI}{FLAG}{IDEOGRAPH}]){_TAIL})+
    ){_TAIL}(?:(?<={JOINER})[{EMOJI}¶]{_TAIL})*""",
    re.VERBOSE,
)
_HASHTAG_BREAK = re.compile(
    r"(?<=[a-zé\d])(?=[A-ZÉ])|(?<=[A-ZÉ])(?=[A-ZÉ][a-zé])|(?<=[^\W\d])(?=\d)|(?<=_)(?=[^\W_])"
)
SENTENCE_END = re.compile(r"[.!?…।؟][\"')”]*\s|[\n\r。！？]|\\n")  # noqa: RUF001


class Word(NamedTuple):
    start: int
    end: int
    reading: str  # What the tokenizer is given.
    is_punctuation: bool


class Window(NamedTuple):
    """One pass of the encoder. `word_ids` count from the post's word `first_word`."""

    input_ids: list[int]
    word_ids: list[int]
    first_word: int
    known_words: int  # Distinct, and neither numbers nor punctuation.


class EncodedPost(NamedTuple):
    text: str
    status: str
    words: Sequence[Word] = ()
    windows: Sequence[Window] = ()


@lru_cache(maxsize=10_000)
def shape_of(character: str) -> str:
    category = unicodedata.category(character)
    plain = unicodedata.normalize("NFKC", character)
    if character == "\u200d":
        return JOINER
    if category[0] == "M" or _MARKS.match(character):
        return MARK
    if len(plain) == 1 and "!" <= plain <= "~":
        return plain
    if _FLAG_LETTERS.match(character):
        return FLAG
    if category in ("So", "Cn") and _EMOJI.match(character):
        return EMOJI
    if category[0] in "CZ" and category != "Cn":
        return " "
    if unicodedata.name(character, "").startswith("CJK") and category == "Lo":
        return IDEOGRAPH
    if category == "Nd":
        return "0"
    if category[0] in "LN":
        return "É" if character.isupper() else "é"
    return {"\u2019": "'", "…": "…"}.get(character, "¶")


def _name_emoji(emoji: str) -> str:
    if _FLAG_LETTERS.match(emoji):
        return "flag"
    # Skin tones and joiners are not "So". An emoji newer than Python's tables stays as it is.
    names = (unicodedata.name(part) for part in emoji if unicodedata.category(part) == "So")
    return " ".join(names) or emoji


def _plain(word: str) -> str:
    if word.isascii():
        return word
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", word)).replace("\u2019", "'")


def split_words(text: str, *, normalize: bool = False) -> list[Word]:
    """Lowercase words, emoji and runs of punctuation, without mentions, links and retweet marks."""
    shape = LEFT_OUT.sub(lambda match: " " * len(match[0]), "".join(map(shape_of, text)))
    return find_words(text, shape, normalize=normalize)


def find_words(text: str, shape: str, *, normalize: bool) -> list[Word]:
    """The words of a text, given its shape. None reaches across a space in the shape."""
    words = []
    for match in _WORD.finditer(shape):
        start, end = match.span()
        written = text[start:end]
        if match["entity"]:
            reading = html.unescape(written.replace("&amp;", "&")).lower()
            words.append(Word(start, end, reading, not reading.isalnum()))
        elif normalize and match["emoji"]:
            words.append(Word(start, end, _name_emoji(written).lower(), False))
        elif normalize and match["letters"] and shape[start] == "#":
            breaks = [start + found.start() for found in _HASHTAG_BREAK.finditer(match[0])]
            for left, right in pairwise([start, *breaks, end]):
                words.append(Word(left, right, _plain(text[left:right]).strip("#_").lower(), False))
        else:
            reading = (_plain(written) if normalize else written).lower()
            words.append(Word(start, end, reading, not (match["letters"] or match["emoji"])))
    return words


def words_in_spans(words: Sequence[Word], spans: Iterable[Sequence[int]]) -> set[int]:
    """The indices of the words that any span touches."""
    marked = {position for start, end in spans for position in range(start, end)}
    return {i for i, word in enumerate(words) if not marked.isdisjoint(range(word.start, word.end))}


def merged(spans: Sequence[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start < apart[-1][1]:
            start, last = apart.pop()
            end = max(end, last)
        apart.append((start, end))
    return apart


def marked_html(text: str, spans: Iterable[Sequence[int]]) -> str:
    """The text as escaped HTML, with `<mark>` around each of the ordered spans."""
    parts, position = [], 0
    for start, end in spans:
        parts += [html.escape(text[position:start]), f"<mark>{html.escape(text[start:end])}</mark>"]
        position = end
    return "".join([*parts, html.escape(text[position:])])


def pad(rows: Sequence[Sequence[Any]], value: float) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([[*row, *[value] * (width - len(row))] for row in rows])


def pad_windows(
    input_ids: Sequence[Sequence[int]], word_ids: Sequence[Sequence[int]], pad_token_id: int
) -> dict[str, np.ndarray]:
    """The model's inputs for a batch of windows."""
    return {
        "input_ids": pad(input_ids, pad_token_id),
        "attention_mask": pad([[1] * len(row) for row in input_ids], 0),
        "word_ids": pad(word_ids, NO_WORD),
    }


def _save_bertweet_vocabulary(tokenizer: Any, *args: Any, **kwargs: Any) -> tuple[str, str]:
    vocabulary, merges = type(tokenizer).save_vocabulary(tokenizer, *args, **kwargs)
    pairs = sorted(tokenizer.bpe_ranks, key=tokenizer.bpe_ranks.get)
    Path(merges).write_text("".join(f"{a} {b} 1\n" for a, b in pairs), encoding="utf-8")
    return vocabulary, merges


def _save_by_former_name(tokenizer: Any, *args: Any, **kwargs: Any) -> Any:
    """`transformers` 4 knows the class only by that name, which 5 reads too."""
    files = type(tokenizer).save_pretrained(tokenizer, *args, **kwargs)
    for path in (Path(file) for file in files if file.endswith("tokenizer_config.json")):
        settings = path.read_bytes()
        path.write_bytes(settings.replace(b'"TokenizersBackend"', b'"PreTrainedTokenizerFast"'))
    return files


def prepare_tokenizer(tokenizer: Any) -> Any:
    """Refuse a tokenizer that can't serve, and make one that can safe to save."""
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise ValueError("its tokenizer lacks a start, end or padding token, so isn't BERT-like.")
    tokenizer.padding_side = "right"
    if type(tokenizer).__name__ == "TokenizersBackend":
        tokenizer.save_pretrained = partial(_save_by_former_name, tokenizer)
    if type(tokenizer).__name__ == "BertweetTokenizer":
        # It writes merges with no count, and takes each line's last column for one when reading.
        if any(len(merge) != 2 for merge in tokenizer.bpe_ranks):
            raise ValueError(
                "its bpe.codes was damaged by BertweetTokenizer.save_pretrained. "
                "Copy the encoder's original bpe.codes over it."
            )
        tokenizer.save_vocabulary = partial(_save_bertweet_vocabulary, tokenizer)
        tokenizer.normalization = False  # It would split words in ways that lose their offsets.
    return tokenizer


def window_ranges(
    text: str, words: Sequence[Word], owners: list[int], size: int, *, runs_on: bool = False
) -> list[Span]:
    """For a long post: the token ranges of overlapping windows of `size`, and of each sentence.

    Among small talk one urgent sentence is outvoted, so it must also be read alone.
    `owners` holds each token's word. If the post `runs_on`, a sentence may be several.
    """
    ranges = set(_overlapping(owners, size))
    for start, end in _sentences(text, words, owners):
        part = size if end - start <= size and not runs_on else min(size, RUN_ON_TOKENS)
        ranges.update((start + a, start + b) for a, b in _overlapping(owners[start:end], part))
    return sorted(ranges)


def _overlapping(owners: list[int], size: int) -> Iterator[Span]:
    """Ranges of up to `size` tokens that overlap by half, cut between words where that can be."""

    def word_start(position: int, lowest: int) -> int:
        starts = (at for at in range(position, lowest, -1) if owners[at] != owners[at - 1])
        return next(starts, position)

    start = 0
    while start + size < len(owners):
        yield start, word_start(start + size, start + size // 2)
        start = word_start(start + size // 2, start)
    yield start, len(owners)


def _sentences(text: str, words: Sequence[Word], owners: list[int]) -> Iterator[Span]:
    start = 0
    for position, (before, after) in enumerate(pairwise(owners), 1):
        if before == after or position - start < MIN_SENTENCE_TOKENS:
            continue
        if SENTENCE_END.search(text, words[before].start, words[after].start):
            yield start, position
            start = position
    yield start, len(owners)
