"""The built-in model in the user's cache, where it is put together on first use."""

import logging
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import cached_assets_path

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.cached import whole_folder
from fac_bert.store import locating
from fac_bert.store.builtin.encoder import UnavailableError
from fac_bert.store.naming import model_hash

logger = logging.getLogger(__name__)


def builtin_folder() -> Path:
    """The built-in model as an ordinary saved model, which `transformers` can load too.

    The first call downloads its encoder, of 480 MB, and puts the model together in the cache.
    """

    def assemble(folder: Path) -> None:
        from fac_bert.store.builtin.packing import unpack

        unpack(locating.PACK, folder)

    return cached("model", assemble)


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A form of the built-in model."""

    def find() -> Path:
        return cached_assets_path("fac-bert", locating.BUILTIN, model_hash(locating.PACK)) / name

    def set_up(folder: Path) -> None:
        logger.info("Setting up the built-in model. The first time, this downloads 480 MB.")
        try:
            make(folder)
        except UnavailableError as error:
            raise FacBertError(
                f"the built-in model isn't set up yet, and {error} Connect once, or bring it on a "
                "memory stick: run `fac-bert pack --out FILE` on a connected computer, and "
                "`fac-bert unpack FILE` on this one."
            ) from error

    return whole_folder("built-in model", find, set_up)
