"""A file that is read several times, and must be the same each time.

An input is read once to check it and again for the work, and may be exported anew in between. So
each piece of it is compared with what it was when it was first read. That needs no copy.
"""

import io
import logging
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from fac_bert.errors import FacBertError

logger = logging.getLogger(__name__)

PIECE_BYTES = 2**16
LINE_ENDS = (b"\n", b"\r")
GZIP_SIGNATURE = b"\x1f\x8b"  # A gzipped file grows by whole archives, which start with it.


class PinnedFile:
    """Lines that are added to the file later are not a part of it."""

    def __init__(self, name: str, path: Path, *, without: int = 0) -> None:
        """`without` is how many bytes at its end are to be left out."""
        self.name, self.path = name, path
        status = path.stat()
        self.size, self._version = status.st_size - without, version_of(status)
        self._checksums: dict[int, int] = {}
        self._has_grown = without > 0

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Reader(self, self.path.open("rb")), PIECE_BYTES)

    @contextmanager
    def first_reading(self) -> Iterator[None]:
        """It has nothing to be compared with, so it is checked afterwards, also if it fails."""
        try:
            yield
        except FacBertError:
            self._check()
            raise
        self._check()

    def piece(self, file: BinaryIO, number: int) -> bytes:
        start = number * PIECE_BYTES
        size = min(PIECE_BYTES, self.size - start)
        file.seek(start)
        data = file.read(size)
        checksum = zlib.crc32(data)
        if len(data) < size or self._checksums.setdefault(number, checksum) != checksum:
            raise self._changed()
        if start + size == self.size and (added := file.read(len(GZIP_SIGNATURE))):
            self._note_growth(data, added)
        return data

    def _note_growth(self, end: bytes, added: bytes) -> None:
        is_between_lines = end.rstrip(b"\0").endswith(LINE_ENDS) or added.startswith(LINE_ENDS)
        if not is_between_lines and added != GZIP_SIGNATURE:
            raise FacBertError(
                f"{self.name} is still being written. Run again when it is whole, or use "
                "`classify --follow` for a file that keeps growing."
            )
        if not self._has_grown:
            logger.warning("%s has grown since it was opened. The new lines are left.", self.name)
        self._has_grown = True

    def _check(self) -> None:
        try:
            if version_of(self.path.stat()) != self._version:
                with self.path.open("rb") as file:
                    for number in sorted(self._checksums):
                        self.piece(file, number)
        except FileNotFoundError:
            raise self._changed() from None

    def _changed(self) -> FacBertError:
        return FacBertError(
            f"{self.name} changed while it was read, and the two versions would be mixed. Run "
            "again, on a copy if the file is replaced often."
        )


def version_of(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class _Reader(io.RawIOBase):
    def __init__(self, pinned: PinnedFile, file: BinaryIO) -> None:
        self._pinned, self._file = pinned, file
        self._position, self._number, self._piece = 0, -1, b""

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._pinned.size:
            return 0
        number, start = divmod(self._position, PIECE_BYTES)
        if number != self._number:
            self._piece, self._number = self._pinned.piece(self._file, number), number
        data = self._piece[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._pinned.size}
        self._position = self._file.seek(origins[whence] + offset)  # It refuses a negative one.
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._file.close()
        super().close()
