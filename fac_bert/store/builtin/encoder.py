"""The built-in model's encoder, which is downloaded once and checked by its hashes."""

import logging
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from huggingface_hub import cached_assets_path, hf_hub_url, try_to_load_from_cache
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers

from fac_bert.errors import FacBertError, cause, is_full
from fac_bert.formats.disk.checksums import checksum

logger = logging.getLogger(__name__)


class Encoder(NamedTuple):
    name: str
    revision: str
    sha256: dict[str, str]  # Of each of its files.


class UnavailableError(FacBertError):
    """The encoder is neither in the cache nor within reach."""


# Under Apache-2.0.
ENCODER = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "special_tokens_map.json": (
            "378eb3bf733eb16e65792d7e3fda5b8a4631387ca04d2015199c4d4f22ae554d"
        ),
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "tokenizer_config.json": "5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b",
    },
)


def encoder_folder(encoder: Encoder) -> Path:
    """The Hub's own cache if that has it whole, or else a folder of ours."""
    found = try_to_load_from_cache(encoder.name, "config.json", revision=encoder.revision)
    if isinstance(found, str) and not _lacking(encoder, Path(found).parent):
        return Path(found).parent
    folder = cached_assets_path("fac-bert", "encoder", encoder.revision)
    with FileLock(folder.with_suffix(".lock")):
        for name in _lacking(encoder, folder):
            _fetch(encoder, name, folder)
    return folder


def _lacking(encoder: Encoder, folder: Path) -> list[str]:
    return [name for name, sha256 in encoder.sha256.items() if not _is(folder / name, sha256)]


def _is(path: Path, sha256: str) -> bool:
    return path.is_file() and checksum(path) == sha256


def _fetch(encoder: Encoder, name: str, folder: Path) -> None:
    """What a stopped run has left is kept, unless the whole then fails its checksum."""
    part = folder / f"partial-{name}"
    for is_last_try in (False, True):
        if not _is(part, encoder.sha256[name]):
            _download(encoder, name, part)
        if _is(part, encoder.sha256[name]):
            part.replace(folder / name)
            return
        part.unlink()
        if not is_last_try:
            logger.warning("The encoder's %s is damaged, so it is downloaded again.", name)
    raise FacBertError(
        f"the encoder's {name} fails its checksum, also when it is downloaded again. "
        "Try another network, or check HF_ENDPOINT."
    )


def _download(encoder: Encoder, name: str, part: Path) -> None:
    """Adds the rest to `part`. `hf_hub_download` would start again in each run."""
    url, headers = hf_hub_url(encoder.name, name, revision=encoder.revision), build_hf_headers()
    try:
        with part.open("ab") as file:
            http_get(url, file, resume_size=file.tell(), headers=headers, displayed_filename=name)
    except Exception as error:  # Each transport has errors of its own.
        if isinstance(error, OSError) and is_full(error):
            raise
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:  # Then `part` has no rest.
            raise UnavailableError(
                f"the encoder {encoder.name} can't be downloaded ({cause(error)})."
            ) from error
