"""The built-in model in the user's cache, where it is put together on first use."""

import json
import logging
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import replacing_folder, unwritable
from fac_bert.store import locating
from fac_bert.store.builtin.encoder import UnavailableError
from fac_bert.store.checksums import checksum
from fac_bert.store.naming import model_hash

logger = logging.getLogger(__name__)

CHECKSUMS_FILE = "checksums.json"


def builtin_folder() -> Path:
    """The built-in model as an ordinary saved model, which `transformers` can load too.

    The first call downloads its encoder, of 480 MB, and puts the model together in the cache.
    """

    def assemble(folder: Path) -> None:
        from fac_bert.store.builtin.packing import unpack

        unpack(locating.PACK, folder)

    return cached("model", assemble)


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A form of the built-in model. One process makes it, and again if a byte of it changes."""
    try:
        folder = cached_assets_path("fac-bert", locating.BUILTIN, model_hash(locating.PACK)) / name
        if not _is_whole(folder):
            with FileLock(folder.with_suffix(".lock")):
                if not _is_whole(folder):  # Another command may have made it meanwhile.
                    _make_anew(folder, make)
    except OSError as error:
        raise unwritable(Path(error.filename or "the cache (HF_HOME)"), error) from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        recorded = {**json.loads((folder / CHECKSUMS_FILE).read_bytes())}
        return bool(recorded) and recorded == {name: checksum(folder / name) for name in recorded}
    except (OSError, TypeError, ValueError):
        return False


def _make_anew(folder: Path, make: Callable[[Path], None]) -> None:
    if folder.exists():
        logger.warning("The built-in model in %s is damaged, so it is made again.", folder)
    else:
        logger.info("Setting up the built-in model. The first time, this downloads 480 MB.")
    with replacing_folder(folder) as new:
        try:
            make(new)
        except UnavailableError as error:
            raise FacBertError(
                f"the built-in model isn't set up yet, and {error} Connect once, or bring it on a "
                "memory stick: run `fac-bert pack --out FILE` on a connected computer, and "
                "`fac-bert unpack FILE` on this one."
            ) from error
        recorded = {path.name: checksum(path) for path in sorted(new.iterdir())}
        (new / CHECKSUMS_FILE).write_text(json.dumps(recorded, indent=1) + "\n", "utf-8")
