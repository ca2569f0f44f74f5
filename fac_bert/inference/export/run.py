"""Writing an export's folder. Nothing is kept that failed its check."""

import json
import logging
import os
from pathlib import Path
from typing import Any

from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.errors import FacBertError, cause
from fac_bert.inference.export.check import TRACED_SHAPE, Comparison, random_batch
from fac_bert.inference.export.fusing import fuse_attention
from fac_bert.inference.export.graph import write_graph
from fac_bert.inference.export.rounding import quantize
from fac_bert.inference.export.vocabulary import standalone_tokenizer
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.onnx_backend import CHECKSUMS, EXPORT_VERSION, OnnxBackend, export_checksums
from fac_bert.model.decoding import SETTINGS
from fac_bert.model.folder import CONFIG_FILE, GRAPH_FILE, TOKENIZER_FILE
from fac_bert.store.companions import write_export_card
from fac_bert.store.folders import check_derived_folder, staged
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import EXPORT_TYPE, ModelSource
from fac_bert.store.naming import MODEL_HASH, model_hash
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)


def export(
    source: ModelSource, out: str | os.PathLike[str], *, int8: bool = False, overwrite: bool = False
) -> None:
    folder = Path(out)
    check_derived_folder(folder, source, overwrite=overwrite)
    write_export(source, folder, int8=int8, overwrite=overwrite)
    megabytes = (folder / GRAPH_FILE).stat().st_size / 1e6
    logger.info(
        "Checked the export against the model, and saved it in %s (%.1f MB).", out, megabytes
    )


def write_export(source: ModelSource, folder: Path, *, int8: bool, overwrite: bool = False) -> None:
    model = load_classifier(source).float().eval()
    comparison = Comparison(model)
    if model.config.encoder_kind == "pretrained":
        model.encoder.set_attn_implementation("eager")  # The other's graph tests for NaN.
    with staged(folder, overwrite=overwrite) as staging:
        config = _write_tokenizer(model, staging) | {MODEL_HASH: model_hash(source)}
        try:
            write_graph(model, random_batch(model, *TRACED_SHAPE), staging / GRAPH_FILE)
        except RuntimeError as error:
            raise FacBertError(
                f"this model's encoder can't be exported ({cause(error)}). "
                "Distil a student and export that."
            ) from error
        # Not in float32, whose graph is kept plain for other runtimes.
        if int8 and (heads := getattr(model.config.encoder_config, "num_attention_heads", 0)):
            fuse_attention(staging / GRAPH_FILE, heads)
        _write_config(staging, config, "float32")
        comparison.check_float32(OnnxBackend(staging))
        if int8:
            quantize(staging / GRAPH_FILE)
            _write_config(staging, config, "int8")
            comparison.check_int8(OnnxBackend(staging))
        examples = Labeller(OnnxBackend(staging), probabilities=True).label(INVENTED_POSTS)
        write_export_card(staging, source, examples)


def _write_tokenizer(model: FacBertModel, folder: Path) -> dict[str, Any]:
    """Returns the config that goes with it."""
    tokenizer, tokenizer_settings = standalone_tokenizer(model.tokenizer)
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
    return {
        "model_type": EXPORT_TYPE,
        "export_version": EXPORT_VERSION,
        "languages": model.config.languages,
        "corpora": model.config.corpora,
        "settings": {name: getattr(model.config, name) for name in SETTINGS},
        "tokenizer": tokenizer_settings,
    }


def _write_config(folder: Path, config: dict[str, Any], precision: str) -> None:
    config = config | {"precision": precision}
    config[CHECKSUMS] = export_checksums(folder, config)
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")
