"""Temporary files. They hold posts, so they are private, and the next run clears a killed one's."""

import os
import secrets
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from fac_bert.errors import FacBertError, cause, is_full

PREFIX, NAME_DIGITS = "fac-bert-", 24


class TemporaryFile:
    """The path of a file that lasts as long as this object, and can be opened many times."""

    def __init__(self) -> None:
        stack = ExitStack()
        self.path = stack.enter_context(scratch_folder()) / "copy"
        weakref.finalize(self, stack.close)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It is locked before it is made, so one that isn't locked belongs to a run that is dead."""
    clear_leftovers()
    with ExitStack() as stack:
        try:
            folder = Path(tempfile.gettempdir(), PREFIX + secrets.token_hex(NAME_DIGITS // 2))
            stack.enter_context(_owning(folder))
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise _unusable(error) from error
        yield folder


@contextmanager
def filling_scratch() -> Iterator[None]:
    """Around code that writes only temporary files, so that no other disk or file is blamed."""
    try:
        yield
    except OSError as error:
        if is_full(error):
            raise _unusable(error) from error
        raise


def clear_leftovers() -> None:
    with suppress(OSError):  # Most runs need no temporary folder, and must not fail for want of it.
        for folder in Path(tempfile.gettempdir()).glob(PREFIX + "[0-9a-f]" * NAME_DIGITS):
            with suppress(OSError), _owning(folder):  # Refused for a live run's, or another user's.
                pass


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """Removes the folder afterwards. The system releases the lock however a run ends."""
    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False, mode=0o600, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # Windows can't remove an open file; the lock does it there.
                os.unlink(lock)


def _unusable(error: OSError) -> FacBertError:
    folder = " ".join(filter(None, ["the temporary folder", tempfile.tempdir]))
    problem = "is full" if is_full(error) else "can't be written"
    return FacBertError(
        f"{folder} {problem} ({cause(error)}). Free some space, or name another folder in the "
        "variable TMPDIR."
    )
