"""Putting a pack's models into this user's cache."""

import logging
import shutil
from pathlib import Path
from zipfile import ZipFile

from huggingface_hub import cached_assets_path

from fac_bert.errors import FacBertError, reading
from fac_bert.formats.disk.replacing import replacing_folder, writing
from fac_bert.formats.media.speech import MODEL_VARIABLE
from fac_bert.inference.backends import BUILTIN_EXPORT
from fac_bert.installing.starter import DAMAGED, checked_contents
from fac_bert.store import locating
from fac_bert.store.naming import model_hash

logger = logging.getLogger(__name__)

MODELS = {"builtin": "built-in model", "speech": "speech model"}


def unpack(file: Path) -> None:
    with reading(str(file)):
        contents = checked_contents(file)
    if not contents or not isinstance(models := contents.get("models"), dict):
        raise FacBertError(f"{file} {DAMAGED}")
    if models.get("builtin") != [model_hash(locating.PACK), BUILTIN_EXPORT]:
        raise FacBertError(
            f"{file} has the built-in model of another release of fac-bert. "
            f"Run `python {file}` to install that release."
        )
    for kind in filter(models.__contains__, MODELS):
        folder = _take_in(file, kind, *models[kind])
        logger.info("The %s is in %s.", MODELS[kind], folder)
    if contents.get("own_speech_model"):
        logger.info("It isn't the usual one, so give that folder in %s.", MODEL_VARIABLE)


def _take_in(file: Path, kind: str, release: str, name: str) -> Path:
    if not all(part == Path(part).name and part.strip(".") for part in (release, name)):
        raise FacBertError(f"{file} {DAMAGED}")
    with writing(Path("the cache (HF_HOME)")):
        folder = cached_assets_path("fac-bert", kind, release) / name
    with replacing_folder(folder) as new, ZipFile(file) as pack:
        pack.extractall(new, [each for each in pack.namelist() if each.startswith(f"{kind}/")])
        for path in list((new / kind).iterdir()):
            shutil.move(path, new)
        (new / kind).rmdir()
    return folder
