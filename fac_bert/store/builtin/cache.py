"""The built-in model in the user's cache, where it is put together on first use."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from huggingface_hub import cached_assets_path

from fac_bert.errors import FacBertError, cause
from fac_bert.formats.writers import unwritable
from fac_bert.store import locating
from fac_bert.store.builtin.encoder import UnavailableError

logger = logging.getLogger(__name__)

Opened = TypeVar("Opened")


def builtin_folder() -> Path:
    """The built-in model as an ordinary saved model, which `transformers` can load too.

    The first call downloads its encoder, of 480 MB, and puts the model together in the cache.
    """

    def assemble(folder: Path) -> None:
        from fac_bert.store.builtin.packing import unpack

        logger.info("Setting up the built-in model. This happens once, and downloads 480 MB.")
        try:
            unpack(locating.PACK, folder)
        except UnavailableError as error:
            raise FacBertError(
                f"the built-in model isn't set up yet, and {error} Connect once, or bring it on a "
                'memory stick: on a connected computer run `fac-bert classify --text "hello"`, '
                f"and copy the folder that it names to {folder.parent}."
            ) from error

    return cached("model", assemble)


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A form of the built-in model. It is made once, by one process, and is whole or absent."""
    version = locating.fingerprint(locating.PACK)[:12]
    try:
        folder = cached_assets_path("fac-bert", locating.BUILTIN, version) / name
        if not folder.is_dir():
            with FileLock(folder.with_suffix(".lock")):
                if not folder.is_dir():
                    partial = folder.with_suffix(".partial")
                    shutil.rmtree(partial, ignore_errors=True)  # Of a run that was killed.
                    make(partial)
                    partial.rename(folder)
    except OSError as error:
        raise unwritable(Path(error.filename or "the cache (HF_HOME)"), error) from error
    return folder


def open_cached(folder: Path, open_folder: Callable[[Path], Opened]) -> Opened:
    """What fails here was damaged in the cache, so the remedy is to have it made again."""
    try:
        return open_folder(folder)
    except FacBertError as error:
        raise FacBertError(
            f"the built-in model in the cache can't be loaded ({cause(error.__cause__ or error)}). "
            f"Delete {folder}, and run this again."
        ) from error
