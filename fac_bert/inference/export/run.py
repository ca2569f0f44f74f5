"""Writing an export's folder. Nothing is kept that failed its check."""

import json
import logging
import os
from pathlib import Path

import onnx

from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.errors import FacBertError, cause
from fac_bert.inference.export.builtin import TOKENIZER_NOTE
from fac_bert.inference.export.check import TRACED_SHAPE, Comparison, random_batch
from fac_bert.inference.export.config import FIELDS, write_config
from fac_bert.inference.export.fusing import fuse_attention
from fac_bert.inference.export.graph import write_graph
from fac_bert.inference.export.rounding import round_graph
from fac_bert.inference.export.vocabulary import standalone_tokenizer
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.onnx_backend import OnnxBackend
from fac_bert.model.folder import EMPTY_GRAPH_FILE, GRAPH_FILE, TOKENIZER_FILE
from fac_bert.store.companions import write_export_card
from fac_bert.store.folders import check_derived_folder, staged
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource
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
    comparison, hash_ = Comparison(model), model_hash(source)
    fields = {name: getattr(model.config, name) for name in FIELDS}
    with staged(folder, overwrite=overwrite) as staging:
        tokenizer, tokenizer_settings = standalone_tokenizer(model.tokenizer)
        (staging / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
        _trace(model, path := staging / GRAPH_FILE, for_rounding=int8)
        write_config(staging, fields, tokenizer_settings, hash_, "float32")
        comparison.check_float32(OnnxBackend(staging))
        if int8:
            _round(path, multiplies_rounded=model.config.encoder_kind == "pretrained")
            write_config(staging, fields, tokenizer_settings, hash_, "int8")
            comparison.check_int8(OnnxBackend(staging))
        examples = Labeller(OnnxBackend(staging), probabilities=True).label(INVENTED_POSTS)
        write_export_card(staging, source, examples)


def write_empty_graph(source: ModelSource, pack: Path) -> None:
    """What `builtin.assemble` fills. It has the settings of the pack's config built in."""
    model = load_classifier(source).float().eval()
    _trace(model, path := pack / EMPTY_GRAPH_FILE, for_rounding=True)
    graph = onnx.load(path)
    for weights in graph.graph.initializer:
        weights.ClearField("raw_data")
    tokenizer = json.dumps(standalone_tokenizer(model.tokenizer)[1])
    onnx.helper.set_model_props(graph, {TOKENIZER_NOTE: tokenizer, MODEL_HASH: model_hash(pack)})
    onnx.save(graph, path)


def _trace(model: FacBertModel, path: Path, *, for_rounding: bool) -> None:
    if model.config.encoder_kind == "pretrained":
        model.encoder.set_attn_implementation("eager")  # The other's graph tests for NaN.
    try:
        write_graph(model, random_batch(model, *TRACED_SHAPE), path, keeps_names=for_rounding)
    except RuntimeError as error:
        raise FacBertError(
            f"this model's encoder can't be exported ({cause(error)}). "
            "Distil a student and export that."
        ) from error
    # Not in float32, whose graph is kept plain for other runtimes.
    if for_rounding and (heads := getattr(model.config.encoder_config, "num_attention_heads", 0)):
        fuse_attention(graph := onnx.load(path), heads)
        onnx.save(graph, path)


def _round(path: Path, *, multiplies_rounded: bool) -> None:
    graph = onnx.load(path)
    weights = {each.name: onnx.numpy_helper.to_array(each) for each in graph.graph.initializer}
    round_graph(graph, weights.__getitem__, multiplies_rounded=multiplies_rounded)
    onnx.save(graph, path)
