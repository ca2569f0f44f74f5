"""Whisper in the user's cache: downloaded from its makers and converted, once."""

import logging
import time
from pathlib import Path

from huggingface_hub import cached_assets_path, hf_hub_download

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.cached import whole_folder
from fac_bert.formats.disk.checksums import checksum
from fac_bert.formats.media.errors import NotInstalledError

logger = logging.getLogger(__name__)

MODEL = "openai/whisper-small"
REVISION = "973afd24965f72e36ca33b3055d56a652f456b4d"
WEIGHTS_SHA256 = "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"
DOWNLOAD_MB = 970

WEIGHTS_FILE = "model.safetensors"
SOURCE_FILES = ("config.json", "generation_config.json", "tokenizer.json", WEIGHTS_FILE)
RETRY_SECONDS = 600  # A hundred recordings share one try, and a desk left open gets another.

_failures: dict[str, tuple[float, str]] = {}  # For each model: when to try again, and the message.


def converted_folder(name: str | None) -> Path:
    """`name` is a Whisper on the Hub, or a folder that holds one, converted or not."""
    name = name or MODEL
    if (Path(name) / "model.bin").is_file():
        return Path(name)
    retry_at, message = _failures.get(name, (0.0, ""))
    if message and time.monotonic() < retry_at:
        raise NotInstalledError(message)
    try:
        return _cached(name)
    except FacBertError as error:
        _failures[name] = time.monotonic() + RETRY_SECONDS, str(error)
        raise NotInstalledError(str(error)) from error


def _cached(name: str) -> Path:
    def make(folder: Path) -> None:
        source = Path(name) if Path(name).is_dir() else _downloaded(name)
        from fac_bert.formats.media.speech_conversion import convert

        convert(source, folder)

    return whole_folder(
        "speech model", lambda: cached_assets_path("fac-bert", "speech", _key(name)) / "model", make
    )


def _key(name: str) -> str:
    if (weights := Path(name) / WEIGHTS_FILE).is_file():
        return checksum(weights)[:16]
    return f"{name}-{REVISION[:8]}" if name == MODEL else name


def _downloaded(name: str) -> Path:
    size = f"{DOWNLOAD_MB} MB" if name == MODEL else name
    logger.info("Setting up the speech model. The first time, this downloads %s.", size)
    *_, weights = (_download(name, file) for file in SOURCE_FILES)
    if name == MODEL and checksum(weights) != WEIGHTS_SHA256:
        logger.warning("The speech model's weights are damaged, so they are downloaded again.")
        if checksum(_download(name, WEIGHTS_FILE, afresh=True)) != WEIGHTS_SHA256:
            raise FacBertError("the speech model fails its checksum. Try another network.")
    return weights.parent


def _download(name: str, file: str, *, afresh: bool = False) -> Path:
    revision = REVISION if name == MODEL else None
    try:
        return Path(hf_hub_download(name, file, revision=revision, force_download=afresh))
    except Exception as error:  # Each transport has errors of its own.
        raise FacBertError(
            f"the speech model {name} isn't on this computer, and can't be downloaded. Connect "
            "once, or name a copy of it in FAC_BERT_SPEECH_MODEL."
        ) from error
