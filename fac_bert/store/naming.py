"""What results call the model that gave them: NAME@HASH, such as builtin@3fa9c2d1e0."""

import os
import re
from hashlib import sha256
from pathlib import Path

from fac_bert.formats.disk.checksums import checksum
from fac_bert.model.folder import DECIDING_FILES, PACKED_ENCODER_FILE, matching
from fac_bert.store.locating import ModelSource, local_folder, public_name, read_config, unloadable

HASH_DIGITS = 10
ROUNDED = "-int8"
MODEL_HASH = "model_hash"  # In an export's config: the hash of the model that it was made from.
PACK_FILES = ("adapter_config.json", PACKED_ENCODER_FILE)  # The second pins the encoder's bytes.
MODEL_NAME = re.compile(rf".+@([0-9a-f]{{{HASH_DIGITS}}})({ROUNDED})?", re.DOTALL)


def model_name(source: ModelSource) -> str:
    rounded = ROUNDED if read_config(source).get("precision") == "int8" else ""
    return f"{public_name(source)}@{model_hash(source)}{rounded}"


def model_hash(source: ModelSource) -> str:
    """The same for a model that was moved or exported, and another for one trained again."""
    if recorded := read_config(source).get(MODEL_HASH):
        return str(recorded)
    folder = local_folder(source, DECIDING_FILES)
    is_pack = all((folder / name).is_file() for name in PACK_FILES)
    paths = matching(folder, DECIDING_FILES + PACK_FILES if is_pack else DECIDING_FILES)
    try:
        checksums = sorted(_named_by_hub(path) or checksum(path) for path in paths)
    except OSError as error:
        raise unloadable(source, error) from error
    return sha256("".join(checksums).encode()).hexdigest()[:HASH_DIGITS]


def _named_by_hub(path: Path) -> str | None:
    """The Hub's cache names a large file after its checksum, which saves reading it."""
    blob = Path(os.path.realpath(path))
    is_named = blob.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", blob.name)
    return blob.name if is_named and path.suffix != ".json" else None


def is_model_name(cell: object) -> bool:
    return isinstance(cell, str) and bool(MODEL_NAME.fullmatch(cell))


def same_answers(a: str, b: str) -> bool:
    """Whatever the two are called."""
    return same_model(a, b) and a.endswith(ROUNDED) == b.endswith(ROUNDED)


def same_model(a: str, b: str) -> bool:
    """Likewise, but a model and its 8-bit export count too."""
    first, second = MODEL_NAME.fullmatch(a), MODEL_NAME.fullmatch(b)
    return bool(first and second and first[1] == second[1])
