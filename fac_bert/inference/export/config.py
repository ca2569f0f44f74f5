"""An export's config. Nothing here imports torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fac_bert.inference.onnx_backend import CHECKSUMS, EXPORT_VERSION, export_checksums
from fac_bert.model.decoding import SETTINGS
from fac_bert.model.folder import CONFIG_FILE
from fac_bert.store.locating import EXPORT_TYPE
from fac_bert.store.naming import MODEL_HASH

FIELDS = (*SETTINGS, "languages", "corpora")  # Those that it takes from its model's.


def write_config(
    folder: Path, fields: Mapping[str, Any], tokenizer: Any, model_hash: str, precision: str
) -> None:
    """Last, since it has the checksums of the graph and the tokenizer."""
    config = {
        "model_type": EXPORT_TYPE,
        "export_version": EXPORT_VERSION,
        "languages": fields["languages"],
        "corpora": fields["corpora"],
        "settings": {name: fields[name] for name in SETTINGS},
        "tokenizer": tokenizer,
        MODEL_HASH: model_hash,
        "precision": precision,
    }
    config[CHECKSUMS] = export_checksums(folder, config)
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
