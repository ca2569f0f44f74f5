"""Making an earlier export's 8-bit graph multiply in float32, with no scale that a batch shares."""

from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any


def with_float_products(path: str) -> bytes:
    """The graph at `path`, with the same rounded weights and no rounding of activations."""
    messages = _onnx_messages()
    model = messages.ModelProto.FromString(Path(path).read_bytes())
    nodes = list(model.graph.node)
    makers = {output: node for node in nodes for output in node.output}
    readers = {name: node for node in nodes for name in node.input}
    unused = set()
    # The quantizer writes Mul(Cast(MatMulInteger(rounded, weights)), Mul(scale, weights' scales)).
    for product in (node for node in nodes if node.op_type == "MatMulInteger"):
        rounding, cast = makers[product.input[0]], readers[product.output[0]]
        scaling = readers[cast.output[0]]
        scales = makers[scaling.input[1]]
        cast.input[:] = [product.input[1]]
        scales.input[0] = cast.output[0]  # ONNX Runtime works these two out once, as it loads.
        scaling.op_type, scaling.input[0] = "MatMul", rounding.input[0]
        unused |= {product.name, rounding.name}
    for at in reversed([at for at, node in enumerate(nodes) if node.name in unused]):
        del model.graph.node[at]
    del model.graph.value_info[:]  # The shapes that were noted there have changed.
    return bytes(model.SerializeToString())


def _onnx_messages() -> Any:
    """The file format's classes alone. All of `onnx` takes as long to import as 5,000 posts do."""
    package: Any = find_spec("onnx")
    spec: Any = PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    spec.loader.exec_module(module := module_from_spec(spec))
    return module
