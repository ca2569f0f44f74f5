"""The pictures and recordings that lie in an export's folder or zip, and nowhere else."""

import posixpath
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fac_bert.errors import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.archives import ENCRYPTED, HIDDEN, USUAL_PACKINGS, ZIP_DAMAGE
from fac_bert.formats.media.errors import UnreadableError
from fac_bert.formats.media.kinds import kind_of

Load = Callable[[], bytes]  # Raises `UnreadableError`.
Attached = Callable[[str], Load | None]  # Takes a name as the export gives it.


def in_folder(folder: Path) -> Attached:
    def find(name: str) -> Load | None:
        try:
            path = (folder / name).resolve()
            is_there = path.is_relative_to(folder.resolve()) and path.is_file()
        except (OSError, ValueError, RuntimeError):  # No file can have that name.
            return None
        return partial(content_of, path) if is_there else None

    return find


def content_of(path: Path) -> bytes:
    with _loading():
        _check_size(path.stat().st_size)
        return path.read_bytes()


def zipped_media(name: str, archive: zipfile.ZipFile, size: int) -> dict[str, Load]:
    """By their whole paths. `size` is that of the zip."""
    members = [m for m in archive.infolist() if kind_of(m.filename)]
    members = [member for member in members if not HIDDEN.search(member.filename)]
    unpacked = sum(m.file_size for m in members if m.file_size <= limits.MEDIA_BYTES)
    if unpacked > (limit := max(limits.ZIPPED_MEDIA_BYTES, limits.MEDIA_PACKING * size)):
        raise FacBertError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB of pictures and recordings, over the "
            f"limit of {limit / 1e6:,.0f} MB for a zip of its size. Unzip it, and give the folder."
        )
    return {_spelled(m.filename): partial(_unzipped, archive, m) for m in members}


def among(files: Mapping[str, Load], folder: str = "") -> Attached:
    return lambda name: files.get(_spelled(posixpath.join(folder, name)))


def _spelled(name: str) -> str:
    """A Mac keeps accents apart from their letters."""
    return unicodedata.normalize("NFC", name)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    if member.flag_bits & ENCRYPTED or member.compress_type not in USUAL_PACKINGS:
        raise UnreadableError("it has a password or an unusual packing. Unzip it first.")
    with _loading(), archive.open(member) as file:
        return file.read(member.file_size)


def _check_size(size: int) -> None:
    if size > limits.MEDIA_BYTES:
        raise UnreadableError(f"it is larger than the limit of {limits.MEDIA_BYTES / 1e6:.0f} MB.")


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except FacBertError:
        raise
    except (OSError, EOFError, zlib.error, *ZIP_DAMAGE) as error:
        raise UnreadableError("it can't be opened. Copy it again.") from error
