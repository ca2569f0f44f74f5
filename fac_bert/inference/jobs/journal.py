"""A hidden file beside the output with the results so far, from which a killed run resumes.

Its first line says what the run was given. Each other line has the results of one block.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.partial import create_beside, remove_partial_files
from fac_bert.formats.disk.replacing import is_device, unwritable
from fac_bert.inference.results import dump_results, load_results
from fac_bert.model.results import Result

logger = logging.getLogger(__name__)


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.has_results = False

    def replay(self) -> Iterator[list[Result]]:
        """The blocks that were finished. What a kill left of another is cut off."""
        end = self._file.tell()
        while (line := self._file.readline()).endswith(b"\n"):
            try:
                results = load_results(line)
            except (KeyError, TypeError, ValueError):
                break
            end += len(line)
            self.has_results = True
            yield results
        self._file.seek(end)
        self._file.truncate()

    def add(self, results: list[Result]) -> None:
        self._file.write(dump_results(results) + b"\n")
        self._file.flush()
        self.has_results = True


def journal_path(out: Path) -> Path:
    target = out.resolve()
    return target.with_name(f".{target.name}.progress")


@contextmanager
def open_journal(out: Path, run: dict[str, str], *, resume: bool) -> Iterator[Journal]:
    """The journal of `out`, removed once that is written. `run` names what must not change."""
    path = journal_path(out)
    try:
        if not (goes_on := _can_go_on(out, run, resume=resume)):
            create_beside(path, out)
        with path.open("r+b") as file:
            journal = Journal(file)
            try:
                if goes_on:
                    file.readline()
                else:
                    file.write(json.dumps(run).encode() + b"\n")
                yield journal
            except BaseException:
                with suppress(OSError):  # It would write again to a disk that is full.
                    file.close()
                if not (goes_on or journal.has_results):
                    path.unlink()
                raise
        path.unlink()
    except OSError as error:
        raise unwritable(out, error) from error


@contextmanager
def sole_writer(out: Path) -> Iterator[None]:
    """The system releases the lock however the run ends, so none is ever stale."""
    if is_device(out):
        yield
        return
    path = journal_path(out).with_suffix(".lock")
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


def _can_go_on(out: Path, run: dict[str, str], *, resume: bool) -> bool:
    try:
        with journal_path(out).open("rb") as file:
            earlier = {**json.loads(file.readline())}
    except (FileNotFoundError, ValueError, TypeError):
        if resume:
            logger.info("There is no unfinished run of %s. Starting at the first row.", out)
        return False
    if not resume:
        logger.warning("An unfinished run of %s is replaced. --resume would have kept it.", out)
    elif changed := [name for name, value in run.items() if earlier.get(name) != value]:
        raise FacBertError(
            f"{out} can't be resumed: the {' and the '.join(changed)} changed since that run "
            "began. Leave out --resume to start again."
        )
    return resume
