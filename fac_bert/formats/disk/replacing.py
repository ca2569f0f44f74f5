"""The one way to replace a file or a folder: the old one stays until the new one is whole."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, filterfalse
from pathlib import Path

from fac_bert.errors import FacBertError, cause
from fac_bert.formats.disk import partial

LOCKED = "is locked, as a file is while Excel has it open"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that becomes `path` only once it is whole."""
    with writing(path):
        if is_device(path):
            yield path
            return
        with partial.building(target := path.resolve()) as temporary:
            partial.create_beside(temporary, target)
            yield temporary
            _flush(temporary)
            partial.keep_permissions(target, temporary)
            try:
                temporary.replace(target)
            except PermissionError as error:
                raise FacBertError(
                    f"{path} {LOCKED}, so the new version is in {keep_beside(temporary, target)}. "
                    "Close it, and give the new version its name."
                ) from error


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that becomes `path` only once it is whole."""
    with writing(path), partial.building(target := path.resolve()) as temporary:
        temporary.mkdir()
        yield temporary
        exchange([target], {temporary: target})


def exchange(old: Iterable[Path], new: Mapping[Path, Path]) -> None:
    """Remove what exists of `old`, and move each of `new` to its place: all of it, or nothing."""
    for source in new:
        for file in filter(Path.is_file, [source, *source.rglob("*")]):
            _flush(file)
    asides = []
    with ExitStack() as undoing:
        for path in filter(os.path.lexists, old):
            asides.append(aside := Path(tempfile.mkdtemp(prefix=".replaced-", dir=path.parent)))
            undoing.callback(aside.rmdir)
            undoing.callback(path.rename(aside / path.name).rename, path)
        for source, target in new.items():
            undoing.callback(source.rename(target).rename, source)
        undoing.pop_all()
    for aside in asides:
        partial.remove(aside)


def keep_beside(finished: Path, target: Path) -> Path:
    """Work that can't take the place of `target` gets a free name like "results (2).csv"."""
    names = (target.with_stem(f"{target.stem} ({number})") for number in count(2))
    return finished.rename(next(filterfalse(os.path.lexists, names)))


def check_closed(path: Path) -> None:
    """Windows lets no file be replaced that a spreadsheet has open, nor be opened for writing."""
    with writing(path), suppress(FileNotFoundError):
        try:
            path.open("r+b").close()
        except PermissionError as error:
            raise FacBertError(f"{path} {LOCKED}. Close it, or choose another name.") from error


def _flush(path: Path) -> None:
    """Else a power cut could leave the name without the contents."""
    with path.open("rb" if os.name == "posix" else "rb+") as file:
        os.fsync(file.fileno())


def is_device(path: Path) -> bool:
    """A device or a pipe is written to, not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # Its reader has had enough, which is no fault.
        raise
    except OSError as error:
        raise unwritable(path, error) from error


def unwritable(path: Path, error: OSError) -> FacBertError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return FacBertError(
            f"{path} can't be written: the disk is full. Free some space, or choose another place."
        )
    return FacBertError(f"{path} can't be written ({cause(error)}). Choose another place.")
