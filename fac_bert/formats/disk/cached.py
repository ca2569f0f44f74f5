"""A folder in the cache. One process makes it, and again if a byte of it changes."""

import json
import logging
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from fac_bert.formats.disk.checksums import checksum
from fac_bert.formats.disk.replacing import replacing_folder, unwritable

logger = logging.getLogger(__name__)

CHECKSUMS_FILE = "checksums.json"


def whole_folder(what: str, find: Callable[[], Path], make: Callable[[Path], None]) -> Path:
    """`find` gives its place, and may make the folders above it."""
    try:
        if not _is_whole(folder := find()):
            with FileLock(folder.with_suffix(".lock")):
                if not _is_whole(folder):  # Another command may have made it meanwhile.
                    _make_anew(what, folder, make)
    except OSError as error:
        raise unwritable(Path(error.filename or "the cache (HF_HOME)"), error) from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        recorded = {**json.loads((folder / CHECKSUMS_FILE).read_bytes())}
        return bool(recorded) and recorded == {name: checksum(folder / name) for name in recorded}
    except (OSError, TypeError, ValueError):
        return False


def _make_anew(what: str, folder: Path, make: Callable[[Path], None]) -> None:
    if folder.exists():
        logger.warning("The %s in %s is damaged, so it is made again.", what, folder)
    with replacing_folder(folder) as new:
        make(new)
        recorded = {path.name: checksum(path) for path in sorted(new.iterdir())}
        (new / CHECKSUMS_FILE).write_text(json.dumps(recorded, indent=1) + "\n", "utf-8")
