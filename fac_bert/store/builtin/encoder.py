"""The built-in model's encoder, which is downloaded once and checked by its hashes."""

import logging
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import hf_hub_download

from fac_bert.errors import FacBertError, cause
from fac_bert.store.checksums import checksum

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
    for name, expected in encoder.sha256.items():
        if checksum(path := _download(encoder, name)) == expected:
            continue
        logger.warning("The encoder's %s is damaged, so it is downloaded again.", name)
        if checksum(path := _download(encoder, name, afresh=True)) != expected:
            raise FacBertError(
                f"the encoder's {name} fails its checksum, also when it is downloaded again. "
                "Try another network, or check HF_ENDPOINT."
            )
    return path.parent


def _download(encoder: Encoder, name: str, *, afresh: bool = False) -> Path:
    try:
        return Path(
            hf_hub_download(encoder.name, name, revision=encoder.revision, force_download=afresh)
        )
    except Exception as error:  # Each transport has errors of its own.
        raise UnavailableError(
            f"the encoder {encoder.name} can't be downloaded ({cause(error)})."
        ) from error
