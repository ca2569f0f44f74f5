"""The built-in model's export, made without torch from the graph with no weights in its pack."""

import json
import shutil
from pathlib import Path

import onnx

from fac_bert.inference.export.config import write_config
from fac_bert.inference.export.rounding import round_graph
from fac_bert.model.folder import EMPTY_GRAPH_FILE, GRAPH_FILE, TOKENIZER_FILE
from fac_bert.store import locating
from fac_bert.store.builtin.weights import PackedWeights
from fac_bert.store.naming import model_hash

TOKENIZER_NOTE = "tokenizer"  # In the empty graph's metadata: the export's settings of that name.


def assemble(folder: Path) -> None:
    pack = locating.PACK
    graph, weights = onnx.load(pack / EMPTY_GRAPH_FILE), PackedWeights(pack)
    notes = {each.key: each.value for each in graph.metadata_props}
    del graph.metadata_props[:]
    round_graph(graph, lambda name: weights(name.removeprefix("model.")), multiplies_rounded=True)
    onnx.save(graph, folder / GRAPH_FILE)
    shutil.copyfile(weights.download / TOKENIZER_FILE, folder / TOKENIZER_FILE)
    fields = locating.read_config(pack) | {"labels": locating.read_labels(pack)}
    write_config(folder, fields, json.loads(notes[TOKENIZER_NOTE]), model_hash(pack), "int8")
