"""A file's bytes as text, unpacked first if it is gzipped or in a zip."""

import codecs
import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any

from fac_bert.errors import FacBertError, cause
from fac_bert.formats import limits

BYTE_ORDER_MARK = "\ufeff"


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacBertError(f"{name} can't be read ({cause(error)}). Check the path.") from error


def empty_file(name: str) -> FacBertError:
    return FacBertError(f"{name} is empty. Give a file that has posts in it.")


@dataclass(frozen=True)
class TextFile:
    name: str
    path: Path
    encoding: str
    is_gzipped: bool
    unzip: Callable[[], Any] | None = None  # Opens it, if `path` is a zip that holds it.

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
        opener: Any = gzip.open if self.is_gzipped else open
        try:
            with reading(self.name), (self.unzip or partial(opener, self.path, "rb"))() as file:
                yield file
        except (EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError) as error:
            raise FacBertError(f"{self.name} is cut short or damaged. Copy it again.") from error

    @contextmanager
    def _text(self) -> Iterator[TextIOWrapper]:
        try:
            with self._binary() as file:
                yield TextIOWrapper(file, _codec(file.peek(4), self.encoding), newline="")
        except UnicodeError as error:
            raise FacBertError(
                f"{self.name} is not {self.encoding} text. Save it as UTF-8, or name its encoding "
                "with --encoding (Excel writes cp1252 or utf-16)."
            ) from error
        except LookupError as error:
            message = f"--encoding {self.encoding} is unknown. Try cp1252 or utf-16."
            raise FacBertError(message) from error


def _codec(start: bytes, encoding: str) -> str:
    """`bytes.decode` reads these two without a byte order mark, but `open` must be told how."""
    codec = codecs.lookup(encoding).name
    if codec not in ("utf-16", "utf-32"):
        return codec
    is_big_endian = start.startswith(BYTE_ORDER_MARK.encode(f"{codec}-be"))
    return f"{codec}-be" if is_big_endian else f"{codec}-le"
