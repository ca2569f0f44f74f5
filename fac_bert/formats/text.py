"""A file's bytes as text, unpacked first if it is gzipped or in a zip."""

import codecs
import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, TextIOWrapper
from typing import Any

from fac_bert.errors import FacBertError, reading
from fac_bert.formats import limits
from fac_bert.formats.disk.pinned import PinnedFile

BYTE_ORDER_MARK = "\ufeff"


def empty_file(name: str) -> FacBertError:
    return FacBertError(f"{name} is empty. Give a file that has posts in it.")


@dataclass(frozen=True)
class TextFile:
    name: str
    source: PinnedFile
    encoding: str
    is_gzipped: bool
    unzip: Callable[[], Any] | None = None  # Opens it, if `source` is a zip that holds it.

    def lines(self) -> Iterator[str]:
        limit = limits.LINE_CHARACTERS
        with self._text() as file:
            for number, line in enumerate(iter(partial(file.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    raise FacBertError(
                        f"{self.name}, line {number}: more than the {limit:,} characters that a "
                        "line may have. Shorten it, or put each post on a line of its own."
                    )
                yield line if number > 1 else line.removeprefix(BYTE_ORDER_MARK)

    def read(self, characters: int = -1) -> str:
        with self._text() as file:
            return file.read(characters).removeprefix(BYTE_ORDER_MARK)

    def is_larger_than(self, size: int) -> bool:
        """In unpacked bytes, which are counted and not kept."""
        with self._binary() as file:
            file.seek(size)
            return bool(file.read(1))

    @contextmanager
    def _binary(self) -> Iterator[BufferedReader]:
        unpack: Any = gzip.open if self.is_gzipped else nullcontext
        try:
            with (
                reading(self.name),
                (self.unzip or self.source.open)() as packed,
                unpack(packed) as file,
            ):
                yield file
        except (EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError) as error:
            raise FacBertError(f"{self.name} is cut short or damaged. Copy it again.") from error

    @contextmanager
    def _text(self) -> Iterator[TextIOWrapper]:
        try:
            with self._binary() as file:
                yield TextIOWrapper(file, codec_of(file.peek(4), self.encoding), newline="")
        except UnicodeError as error:
            raise FacBertError(
                f"{self.name} is not {self.encoding} text. Save it as UTF-8, or name its encoding "
                "with --encoding (Excel writes cp1252 or utf-16)."
            ) from error
        except LookupError as error:
            raise unknown_encoding(self.encoding) from error


def unknown_encoding(encoding: str) -> FacBertError:
    return FacBertError(f"--encoding {encoding} is unknown. Try cp1252 or utf-16.")


def codec_of(start: bytes, encoding: str) -> str:
    """`bytes.decode` reads these two without a byte order mark, but `open` must be told how."""
    codec = codecs.lookup(encoding).name
    if codec not in ("utf-16", "utf-32"):
        return codec
    is_big_endian = start.startswith(BYTE_ORDER_MARK.encode(f"{codec}-be"))
    return f"{codec}-be" if is_big_endian else f"{codec}-le"
