"""A feed's bytes as lines. Half a line waits for its rest, and a bad one spoils no other."""

import codecs
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.disk.feeds import CHUNK_BYTES, Feed
from fac_bert.formats.disk.pinned import GZIP_SIGNATURE
from fac_bert.formats.kinds import PARQUET_SIGNATURE, ZIP_SIGNATURE
from fac_bert.formats.text import BYTE_ORDER_MARK, codec_of, unknown_encoding

UNDECODED = "\udcff"  # No encoding gives it, so it can mark the bytes that aren't text.
MARKING = "fac-bert-mark"
FOLLOWED = "--follow reads JSONL, or text with a post on each line"

codecs.register_error(MARKING, lambda error: (UNDECODED, error.end))


class Line(NamedTuple):
    number: int
    text: str
    fault: str = ""


def arriving_lines(feed: Feed, encoding: str) -> Iterator[list[Line]]:
    """The lines that are waiting, without the blank ones. An empty list means a new start."""
    splitter = _Splitter(feed.name, encoding)
    for chunk in feed.chunks():
        if lines := splitter.lines(chunk):
            yield lines
        if not chunk:
            splitter = _Splitter(feed.name, encoding)
            yield []
    if lines := splitter.lines(b""):
        yield lines


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise unknown_encoding(encoding) from error


class _Splitter:
    def __init__(self, name: str, encoding: str) -> None:
        self._name, self._encoding = name, encoding
        self._decoder: codecs.IncrementalDecoder | None = None
        self._number = 1
        self._parts: list[str] = []  # Of the line that hasn't ended yet,
        self._size = 0  # whose characters are counted even when they are too many to keep.

    def lines(self, chunk: bytes) -> list[Line]:
        """An empty chunk is the end, also of the last line."""
        *ended, rest = self._decode(chunk).split("\n")
        lines = []
        for text in ended:
            self._add(text)
            lines.append(self._take())
            self._number += 1
        self._add(rest)
        if not chunk or self._is_whole_object():
            lines.append(self._take())
        return [line for line in lines if line.fault or line.text.strip()]

    def _decode(self, chunk: bytes) -> str:
        if self._decoder is None:
            if chunk.startswith((GZIP_SIGNATURE, PARQUET_SIGNATURE + b"\x15", ZIP_SIGNATURE)):
                raise FacBertError(f"{self._name} is packed, and {FOLLOWED}. Use --update.")
            self._decoder = codecs.getincrementaldecoder(codec_of(chunk, self._encoding))(MARKING)
        return self._decoder.decode(chunk, final=not chunk)

    def _add(self, text: str) -> None:
        if not self._size:  # A file that is emptied under its writer gets zeros up to its place.
            text = text.lstrip("\0" + BYTE_ORDER_MARK)
        self._size += len(text)
        if self._size > limits.LINE_CHARACTERS:
            self._parts.clear()
        elif text:
            self._parts.append(text)

    def _take(self) -> Line:
        text, size = "".join(self._parts), self._size
        self._parts, self._size = [], 0
        if size > limits.LINE_CHARACTERS:
            fault = f"more than the {limits.LINE_CHARACTERS:,} characters that a line may have"
            return Line(self._number, "", fault)
        if UNDECODED in text:
            fault = f"not {self._encoding} text. Name its encoding with --encoding"
            return Line(self._number, "", fault)
        return Line(self._number, text.rstrip("\r"))

    def _is_whole_object(self) -> bool:
        """It can have no rest, and some programs write its line break only with the next one."""
        if self._parts and self._parts[-1].endswith("}") and self._size < CHUNK_BYTES:
            with suppress(ValueError, RecursionError):
                return bool(json.loads("".join(self._parts)))
        return False
