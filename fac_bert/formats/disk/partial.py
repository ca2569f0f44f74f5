"""The hidden file or folder in which an output is built."""

import glob
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def building(target: Path) -> Iterator[Path]:
    """The name of a file or folder beside `target`, of which nothing is left afterwards."""
    remove_partial_files(target)
    path = target.with_name(f".{target.name}.{os.getpid()}-{secrets.token_hex(3)}.partial")
    try:
        yield path
    finally:
        remove(path)


def remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()


def create_beside(path: Path, target: Path) -> None:
    """An empty file. It is private if `target` exists, whose permissions may be strict."""
    path.unlink(missing_ok=True)
    path.touch(0o600 if target.exists() else 0o666, exist_ok=False)


def keep_permissions(target: Path, successor: Path) -> None:
    if not target.exists():
        return
    status = target.stat()
    if hasattr(os, "chown"):
        for owner in (-1, status.st_uid):  # Only root may give a file away.
            with suppress(OSError):
                os.chown(successor, owner, status.st_gid)
    with suppress(OSError):  # Some file systems have no permissions.
        shutil.copystat(target, successor)  # With its list of who else may read it.
        os.utime(successor)
        if successor.stat().st_gid != status.st_gid:
            successor.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_IRWXG)


def remove_partial_files(path: Path, *, is_sole_writer: bool = False) -> None:
    """Those that runs left when they were killed."""
    target = path.resolve()
    for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        process = partial.name.removeprefix(f".{target.name}.").removesuffix(".partial")
        process = process.partition("-")[0]
        if process.isdecimal() and (is_sole_writer or _has_ended(int(process), partial)):
            remove(partial)


def _has_ended(process: int, partial: Path) -> bool:
    if os.name != "posix":  # There, a live run's file is open, and so can't be removed.
        return partial.is_file()
    try:
        os.kill(process, 0)  # Signal 0 only asks.
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False
