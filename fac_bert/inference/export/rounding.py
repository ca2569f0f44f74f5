"""Rounding a graph's large weights to 8 bits."""

import logging
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

WIDE_LAYER = 128  # Outputs. Narrower layers of the heads cost no time, so they stay exact.


def quantize(path: Path) -> None:
    model = onnx.load(path)
    _round_embeddings(model.graph)
    widths = {weights.name: weights.dims[-1] for weights in model.graph.initializer if weights.dims}
    exact = [
        node.name
        for node in model.graph.node
        if not node.name.startswith("/model/encoder/")
        and all(widths.get(name, 0) < WIDE_LAYER for name in node.input)
    ]
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    root.setLevel(logging.ERROR)  # The quantizer gives advice there, and sets up a handler for it.
    try:
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,  # A processor without VNNI overflows on the eighth bit.
            weight_type=QuantType.QInt8,
        )
    finally:
        root.handlers[:] = handlers
        root.setLevel(level)


def _round_embeddings(graph: onnx.GraphProto) -> None:
    """They are most of a multilingual model's file, and so of its memory and its time to load.

    Each token gets a scale of its own. The quantizer would give all of them one.
    """
    tables = {weights.name: weights for weights in graph.initializer}
    for at, node in reversed(list(enumerate(graph.node))):
        if node.op_type != "Gather" or node.input[0] not in tables or node.input[1] != "input_ids":
            continue
        table, found = tables[node.input[0]], node.output[0]
        scales = f"{table.name}_scales"
        if table.data_type != onnx.TensorProto.INT8:  # Else another node has looked it up too.
            values = numpy_helper.to_array(table)
            steps = np.abs(values).max(1, keepdims=True).clip(min=1e-12) / np.iinfo(np.int8).max
            rounded = np.rint(values / steps).astype(np.int8)
            table.CopyFrom(numpy_helper.from_array(rounded, table.name))
            graph.initializer.append(numpy_helper.from_array(steps, scales))
        node.output[0] = f"{found}_int8"
        restoring = [
            helper.make_node("Cast", node.output, [f"{found}_steps"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Gather", [scales, "input_ids"], [f"{found}_scale"]),
            helper.make_node("Mul", [f"{found}_steps", f"{found}_scale"], [found]),
        ]
        for offset, step in enumerate(restoring, 1):
            graph.node.insert(at + offset, step)
