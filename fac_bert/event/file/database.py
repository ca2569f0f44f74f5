"""Opening an event's file, and saying what is wrong with it.

It has a rollback journal and no write-ahead log, so that all that was stored is in the one file,
also after a kill, and it can be read from a stick or a shared drive.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from fac_bert.errors import FacBertError, cause
from fac_bert.event.file.schema import APPLICATION_ID, MIGRATIONS
from fac_bert.formats.disk.replacing import writing

EXTENSIONS = (".sqlite", ".sqlite3", ".db")
WAIT_SECONDS = 120  # For another command, which holds the file for one block of posts at a time.
OWNER_ONLY = 0o600


class DamagedEventError(FacBertError):
    """The file isn't an event that can be read."""


def is_event(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in EXTENSIONS


@contextmanager
def connected(path: Path | None, *, create: bool) -> Iterator[sqlite3.Connection]:
    """With no `path`, a private one that SQLite removes however the run ends."""
    if path and create:
        with writing(path), suppress(FileExistsError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.resolve().touch(OWNER_ONLY, exist_ok=False)
    if path and not path.is_file():
        problem = "is not a file" if path.exists() else "was not found"
        raise FacBertError(f"{path} {problem}. `fac-bert classify POSTS --out` makes an event.")
    name = path.absolute() if path else ""
    with (
        explaining(path),
        closing(sqlite3.connect(name, WAIT_SECONDS, isolation_level=None)) as database,
    ):
        _prepare(database, path, create=create)
        yield database


@contextmanager
def explaining(path: Path | None) -> Iterator[None]:
    """Turns SQLite's errors into those that a user can act on."""
    try:
        yield
    except sqlite3.Error as error:
        if (ours := _explained(error, path)) is None:
            raise
        raise ours from error


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """It takes the lock at once, so that what it reads is still true when it writes.

    One inside another is a part of that.
    """
    if database.in_transaction:
        yield
        return
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def damaged(path: Path | None, reason: str) -> DamagedEventError:
    return DamagedEventError(
        f"{path} is damaged ({reason}), and is left as it is. Use a copy of it, or add the "
        "exports to a new event."
    )


def _prepare(database: sqlite3.Connection, path: Path | None, *, create: bool) -> None:
    # A stranger's file must not run our functions through its views and triggers.
    database.execute("PRAGMA trusted_schema = OFF")
    # Then the file itself changes only in the moment of a commit.
    database.execute(f"PRAGMA cache_spill = {'OFF' if path else 'ON'}")
    version = _version(database, path, may_be_empty=create)
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise damaged(path, verdict.splitlines()[-1])
    if version == len(MIGRATIONS):
        return
    with transaction(database):
        version = _version(database, path, may_be_empty=create)  # Another command may be first.
        if path and not version:
            with suppress(OSError):  # A stick may have no permissions.
                path.chmod(OWNER_ONLY)
        for migration in MIGRATIONS[version:]:
            for statement in migration:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(database: sqlite3.Connection, path: Path | None, *, may_be_empty: bool) -> int:
    application, version, tables = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    is_empty = not (application or version or tables or (path and path.stat().st_size))
    if application != APPLICATION_ID and not (is_empty and may_be_empty):
        raise _no_event(path)
    if version > len(MIGRATIONS):
        raise FacBertError(
            f"{path} is an event of version {version}, and this release reads up to "
            f"{len(MIGRATIONS)}. Upgrade fac-bert."
        )
    return version


def _no_event(path: Path | None) -> DamagedEventError:
    return DamagedEventError(
        f"{path} is not a fac-bert event, and is left as it is. Give an event, or a new name."
    )


def _explained(error: sqlite3.Error, path: Path | None) -> FacBertError | None:
    name, reason = path or "a temporary file", cause(error)
    elsewhere = "use another disk" if path else "name another folder in the variable TMPDIR"
    match getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _no_event(path)
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR if path:
            return damaged(path, reason)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR as code:
            problem = "is full" if code == sqlite3.SQLITE_FULL else "is full, or has failed"
            return FacBertError(
                f"{name} can't be written: the disk {problem}. What it held is safe. Free some "
                f"space or {elsewhere}, and repeat the command."
            )
        case sqlite3.SQLITE_BUSY:
            return FacBertError(
                f"another program has held {name} for {WAIT_SECONDS} seconds. Close it there, "
                "and repeat the command."
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return FacBertError(f"{name} can't be written ({reason}). Copy it, or {elsewhere}.")
    return None
