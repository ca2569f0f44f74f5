"""Who is reading an event's posts, so that others needn't.

Each holds a lock, which the system releases however it ends. So a stopped run never seems to go on.
"""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout


class Claim:
    """A command's sign that it is reading. Where it can't give one, it reads all the same."""

    def __init__(self, event: Path | None) -> None:
        self._lock = FileLock(_command_lock(event), blocking=False) if event else None

    def take(self) -> None:
        if self._lock and not self._lock.is_locked:
            with suppress(OSError, NotImplementedError):  # A `Timeout` too.
                self._lock.acquire()

    def close(self) -> None:
        if self._lock and self._lock.is_locked:
            with suppress(OSError):  # Windows can't remove an open file; `release` does it there.
                Path(self._lock.lock_file).unlink()
            self._lock.release()


def desk_folder(event: Path) -> Path:
    event = event.resolve()
    return event.with_name(f"{event.name}.desk")


def desk_lock(event: Path) -> Path:
    """A desk holds it for as long as it runs."""
    return desk_folder(event) / "lock"


def is_read_by_command(event: Path | None) -> bool:
    return event is not None and _is_held(_command_lock(event))


def is_being_read(event: Path | None) -> bool:
    return event is not None and (is_read_by_command(event) or _is_held(desk_lock(event)))


def _command_lock(event: Path) -> Path:
    event = event.resolve()
    return event.with_name(f".{event.name}.reading")


def _is_held(path: Path) -> bool:
    with suppress(OSError, NotImplementedError):  # As on a locked stick, where nobody reads.
        try:
            if path.exists():
                with FileLock(path, blocking=False):
                    pass
        except Timeout:
            return True
    return False
