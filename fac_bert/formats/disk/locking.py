"""One run at a time writes an output."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.partial import remove_partial_files
from fac_bert.formats.disk.replacing import is_device, unwritable


@contextmanager
def sole_writer(out: Path) -> Iterator[None]:
    """The system releases the lock however the run ends, so none is ever stale."""
    if is_device(out):
        yield
        return
    target = out.resolve()
    path = target.with_name(f".{target.name}.lock")
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise FacBertError(
            f"another run is writing {out}. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        raise unwritable(out, error) from error
    try:
        remove_partial_files(out, is_sole_writer=True)
        yield
    finally:
        with suppress(OSError):  # Windows can't remove an open file; `release` does it there.
            path.unlink()
        lock.release()
