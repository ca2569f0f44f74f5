"""Bytes as they arrive, from a pipe or from a file that grows."""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from queue import Empty, Queue
from typing import BinaryIO, Protocol

from fac_bert.errors import FacBertError, reading

logger = logging.getLogger(__name__)

CHUNK_BYTES = 2**17  # The most that is taken at once. It is several hundred posts.
READ_BYTES, WAITING_READS = 2**13, 2**9  # So 4 MB of a pipe may wait. Then its writer does.
POLL_SECONDS = 0.05
TAIL_BYTES = 2**12  # What is read twice, to see that a file is still the one that was read.

Work = Callable[[], bool]  # It does a little, and says whether there is more.


class Feed(Protocol):
    name: str
    can_restart: bool
    is_backlog: bool  # Whether the last chunk was there before the feed was opened.

    def chunks(self) -> Iterator[bytes]:
        """Whatever is waiting, as soon as anything is. An empty chunk means a new start."""


@contextmanager
def open_feed(path: Path | None, work: Work = lambda: False) -> Iterator[Feed]:
    """With no `path`, standard input. It calls `work` whenever it would have to wait."""
    if path is None:
        if sys.stdin is None:
            raise FacBertError("- means standard input, but nothing is piped in. Give a file.")
        # Unbuffered, since a buffer would wait to be full, and hold a lock when Python exits.
        pipe = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        yield _Pipe("standard input", lambda: pipe, work)
    elif path.exists() and not (path.is_file() or path.is_dir()):
        yield _Pipe(str(path), lambda: path.open("rb", buffering=0), work)
    else:
        with closing(_GrowingFile(path, work)) as file:
            yield file


class _Pipe:
    """A thread reads it, so that its writer needn't wait while the model loads or works."""

    can_restart = is_backlog = False

    def __init__(self, name: str, opener: Callable[[], BinaryIO], work: Work) -> None:
        self.name, self._work = name, work
        self._waiting = Queue[bytes | OSError](WAITING_READS)
        threading.Thread(target=self._read, args=[opener], daemon=True).start()

    def chunks(self) -> Iterator[bytes]:
        chunk = bytearray()
        while True:
            if not chunk and self._waiting.empty() and self._work():
                continue
            try:  # Without a time limit, Windows would ignore Ctrl+C.
                data = self._waiting.get(block=not chunk, timeout=1)
            except Empty:
                data = None
            if isinstance(data, bytes) and data:
                chunk += data
                if len(chunk) < CHUNK_BYTES:
                    continue
            if chunk:
                yield bytes(chunk)
                chunk.clear()
            if isinstance(data, OSError):
                with reading(self.name):
                    raise data
            if data == b"":
                return

    def _read(self, opener: Callable[[], BinaryIO]) -> None:
        try:
            pipe, data = opener(), None
            while data != b"":
                if (data := pipe.read(READ_BYTES)) is None:  # Its owner has made it non-blocking.
                    time.sleep(POLL_SECONDS)
                else:
                    self._waiting.put(data)
        except OSError as error:
            self._waiting.put(error)


class _GrowingFile:
    """Read from its start, and then by its name, as `tail -F` does."""

    can_restart = is_backlog = True

    def __init__(self, path: Path, work: Work) -> None:
        self.name, self._path, self._work = str(path), path, work
        with reading(self.name):
            # The file that is being read, and those that have had its name since.
            self._files = deque([path.open("rb", buffering=0)])
        self._backlog = _status(self._files[0]).st_size
        self._offset, self._tail = 0, b""

    def chunks(self) -> Iterator[bytes]:
        while True:
            with reading(self.name):
                self._open_successor()
                # After a rotation the writer may keep to the old file, until it writes the new.
                is_finished = any(_status(file).st_size for file in list(self._files)[1:])
                chunk = self._read()
            if chunk is None:
                logger.info("%s was emptied or replaced. Reading it from its start.", self.name)
                self._offset, self._tail, self._backlog = 0, b"", 0
                yield b""
            elif chunk:
                yield chunk
            elif is_finished:  # A successor with the same lines, as an editor saves, is read on.
                self._files.popleft().close()
            elif not self._work():
                time.sleep(POLL_SECONDS)

    def close(self) -> None:
        for file in self._files:
            file.close()

    def _read(self) -> bytes | None:
        """None if what was read last is no longer there."""
        file, tail = self._files[0], self._tail
        self.is_backlog = self._offset < self._backlog
        size = min(CHUNK_BYTES, self._backlog - self._offset) if self.is_backlog else CHUNK_BYTES
        file.seek(self._offset - len(tail))
        data = file.read(len(tail) + size)
        if not data.startswith(tail):
            return None
        self._offset += len(data) - len(tail)
        self._tail = data[-TAIL_BYTES:]
        return data[len(tail) :]

    def _open_successor(self) -> None:
        with suppress(FileNotFoundError, PermissionError):  # A rotation is not one step.
            status = self._path.stat()
            if not any(os.path.samestat(status, _status(file)) for file in self._files):
                self._files.append(self._path.open("rb", buffering=0))


def _status(file: BinaryIO) -> os.stat_result:
    return os.fstat(file.fileno())
