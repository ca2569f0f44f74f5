"""The model, both heads and the choice of the highlight, as one ONNX graph."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from fac_bert.model.blocks import INPUTS
from fac_bert.model.decoding import OUTPUTS, POST_OUTPUTS, TOKEN_OUTPUTS
from fac_bert.model.pipeline import run_batch
from modeling_fac_bert import FacBertModel

OPSET = 18  # The first with a scatter that keeps the maximum.


class _Traced(nn.Module):
    def __init__(self, model: FacBertModel, outputs: list[str]) -> None:
        super().__init__()
        self.model, self.outputs = model, outputs

    def forward(self, input_ids: Tensor, attention_mask: Tensor, word_ids: Tensor) -> Any:
        output = self.model(input_ids, attention_mask, word_ids=word_ids)
        return tuple(output[name] for name in self.outputs)


def _stable_sort(graph: Any, values: Any, *_: Any) -> Any:
    """Descending, along the last axis. TopK keeps equal values in their order."""
    size = graph.op("Shape", values, start_i=-1)
    return graph.op("TopK", values, size, axis_i=-1, outputs=2)


def _log_sigmoid(graph: Any, values: Any) -> Any:
    """As a choice between the value and 0.

    The exporter's own takes the logarithm of a sigmoid that has been rounded to 0, and the last
    digits of a Softplus depend on a number's place in its batch.
    """
    constants: list[Any] = [[-1], 0, 0.0, [0, 1]]
    last, first, zero, after = (graph.op("Constant", value_t=torch.tensor(c)) for c in constants)
    pairs = graph.op("Pad", graph.op("Unsqueeze", values, last), after, zero, last)
    return graph.op("Gather", graph.op("LogSoftmax", pairs, axis_i=-1), first, axis_i=-1)


@contextmanager
def _our_translations() -> Iterator[None]:
    translations = {"aten::sort": _stable_sort, "aten::log_sigmoid": _log_sigmoid}
    for name, translation in translations.items():
        torch.onnx.register_custom_op_symbolic(name, translation, OPSET)
    try:
        yield
    finally:
        for name in translations:
            torch.onnx.unregister_custom_op_symbolic(name, OPSET)


def write_graph(
    model: FacBertModel, example: dict[str, np.ndarray], path: Path, *, keeps_names: bool
) -> None:
    """With `keeps_names`, each weight is as the model has it, under "model." and its name there."""
    given = run_batch(model, example)
    outputs = [name for name in OUTPUTS if name in given]
    axes = {name: {0: "posts", 1: "tokens"} for name in (*INPUTS, *TOKEN_OUTPUTS)}
    axes |= {name: {0: "posts"} for name in POST_OUTPUTS}
    with warnings.catch_warnings(), _our_translations():
        warnings.simplefilter("ignore")  # That a trace may not generalise, which is then checked.
        torch.onnx.export(
            _Traced(model, outputs).eval(),
            tuple(torch.from_numpy(example[name]) for name in INPUTS),
            path,
            input_names=list(INPUTS),
            output_names=outputs,
            dynamic_axes={name: axes[name] for name in (*INPUTS, *outputs)},
            opset_version=OPSET,
            do_constant_folding=not keeps_names,
            dynamo=False,  # The newer exporter can't follow a packed sequence into a GRU.
        )
