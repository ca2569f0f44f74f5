"""Rounding a graph's large weights to 8 bits, so that no post's answer depends on its batch.

ONNX Runtime's own quantizer rounds all the activations of a batch by one scale. Here each token has
its own, which also keeps the answers much nearer to those of float32. Nothing here imports torch.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper

WIDE_LAYER = 128  # Outputs. Narrower layers of the heads cost no time, so they stay exact.
STEPS = 127  # On either side of zero.
WEIGHT_STEPS = 63  # A processor without VNNI overflows on the eighth bit.
ROWS_AT_ONCE = 8192  # So that a large table is never whole in float32.
RUNTIME = "com.microsoft"
CONSTANTS = {
    "last_axis": np.array([-1]),
    "last_place": np.array(-1),
    "least_size": np.float32(1e-12),
    "token_step": np.float32(1 / STEPS),
    "token_zero": np.uint8(STEPS + 1),
}

Weights = Callable[[str], Any]  # By its name in the graph: an array, or what slices like one.


def round_graph(model: ModelProto, weights: Weights, *, multiplies_rounded: bool) -> None:
    """Gives it the `weights`. A student gains no speed by rounded products, only a smaller file."""
    graph = model.graph
    rounding = _Rounding(graph, weights, multiplies_rounded)
    nodes = [NodeProto.FromString(node.SerializeToString()) for node in graph.node]
    del graph.node[:], graph.initializer[:], graph.value_info[:]
    graph.node.extend(new for node in nodes for new in rounding.in_place_of(node))
    drop_unused(graph)
    for name in dict.fromkeys(name for node in _all_nodes(graph) for name in node.input):
        if (array := rounding.take(name)) is not None:
            graph.initializer.append(numpy_helper.from_array(array, name))
    if multiplies_rounded:
        model.opset_import.append(helper.make_opsetid(RUNTIME, 1))


def drop_unused(graph: GraphProto) -> None:
    needed = {output.name for output in graph.output}
    for at in reversed(range(len(graph.node))):
        node = graph.node[at]
        if needed.isdisjoint(node.output):
            del graph.node[at]
        else:
            needed.update(node.input)
            needed.update(name for a in node.attribute for n in a.g.node for name in n.input)


def _all_nodes(graph: GraphProto) -> Iterator[NodeProto]:
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from _all_nodes(attribute.g)


class _Rounding:
    def __init__(self, graph: GraphProto, weights: Weights, multiplies_rounded: bool) -> None:
        self._weights, self._multiplies_rounded = weights, multiplies_rounded
        self._shapes = {each.name: tuple(each.dims) for each in graph.initializer}
        self._makers: dict[str, NodeProto] = {}
        self._arrays: dict[str, Any] = dict(CONSTANTS)

    def take(self, name: str) -> np.ndarray | None:
        if name in self._arrays:
            return np.asarray(self._arrays.pop(name))
        return self._weights(name)[:] if name in self._shapes else None

    def in_place_of(self, node: NodeProto) -> list[NodeProto]:
        nodes = [node]
        if node.op_type == "Gather" and node.input[0] in self._shapes:
            nodes = self._embedding(node) if node.input[1] == "input_ids" else nodes
        elif node.op_type == "MatMul" and (name := self._wide_weights(node)):
            nodes = self._product(node, name)
        elif node.op_type == "ReduceSum" and (axis := self._summed_axis(node)):
            nodes = _sum_in_order(node, axis)
        self._makers |= {output: each for each in nodes for output in each.output}
        return nodes

    def _wide_weights(self, product: NodeProto) -> str | None:
        """PyTorch keeps weights as (outputs, inputs), and transposes them for each use."""
        maker = self._makers.get(product.input[1], NodeProto())
        if maker.op_type != "Transpose" or (name := maker.input[0]) not in self._shapes:
            return None
        is_wide = self._shapes[name][0] >= WIDE_LAYER or product.name.startswith("/model/encoder/")
        return str(name) if is_wide else None

    def _summed_axis(self, node: NodeProto) -> int | None:
        maker = self._makers.get(node.input[-1], NodeProto())
        if len(node.input) < 2 or maker.op_type != "Constant":
            return None
        first, *others = numpy_helper.to_array(maker.attribute[0].t).ravel().tolist()
        return None if others else int(first)

    def _rounded(self, name: str, steps: int, *, transposed: bool) -> tuple[str, str]:
        """The names of the weights and of their scales. Each row has a scale of its own."""
        rounded, scales = names = f"{name}_int8", f"{name}_scales"
        if rounded not in self._arrays:
            source, shape = self._weights(name), self._shapes[name]
            whole, sizes = np.empty(shape, np.int8), np.empty((shape[0], 1), np.float32)
            for start in range(0, len(whole), ROWS_AT_ONCE):
                own = slice(start, min(start + ROWS_AT_ONCE, len(whole)))
                rows = source[own]
                sizes[own] = np.abs(rows).max(1, keepdims=True).clip(min=1e-12) / steps
                whole[own] = np.rint(rows / sizes[own])
            self._arrays[rounded] = whole.T if transposed else whole
            self._arrays[scales] = sizes[:, 0] if transposed else sizes
        return names

    def _embedding(self, node: NodeProto) -> list[NodeProto]:
        """They are most of a multilingual model's file, and so of its memory and time to load."""
        table, scales = self._rounded(node.input[0], STEPS, transposed=False)
        found = node.output[0]
        return [
            _node("Gather", [table, "input_ids"], f"{found}_int8"),
            _node("Cast", [f"{found}_int8"], f"{found}_steps", to=TensorProto.FLOAT),
            _node("Gather", [scales, "input_ids"], f"{found}_scale"),
            _node("Mul", [f"{found}_steps", f"{found}_scale"], found),
        ]

    def _product(self, node: NodeProto, name: str) -> list[NodeProto]:
        given, made = node.input[0], node.output[0]
        if not self._multiplies_rounded:  # ONNX Runtime works the first two out once, as it loads.
            weights, scales = self._rounded(name, STEPS, transposed=True)
            return [
                _node("Cast", [weights], f"{made}_steps", to=TensorProto.FLOAT),
                _node("Mul", [f"{made}_steps", scales], f"{made}_weights"),
                _node("MatMul", [given, f"{made}_weights"], made),
            ]
        weights, scales = self._rounded(name, WEIGHT_STEPS, transposed=True)
        size, rounded = f"{given}_size", f"{given}_uint8"
        rounding = [
            _node("Abs", [given], f"{given}_sizes"),
            _node("ReduceMax", [f"{given}_sizes", "last_axis"], f"{given}_largest"),
            _node("Max", [f"{given}_largest", "least_size"], size),
            _node("Div", [given, size], f"{given}_shares"),
            # The standard one of this opset is newer than the last ONNX Runtime for macOS 13.
            _node(
                "QuantizeLinear",
                [f"{given}_shares", "token_step", "token_zero"],
                rounded,
                domain=RUNTIME,
            ),
        ]
        factors = [rounded, weights, "token_step", scales, "token_zero"]
        return [
            *([] if rounded in self._makers else rounding),  # Several layers read one state.
            _node("MatMulIntegerToFloat", factors, f"{made}_shares", domain=RUNTIME),
            _node("Mul", [f"{made}_shares", size], made),
        ]


def _sum_in_order(node: NodeProto, axis: int) -> list[NodeProto]:
    """ONNX Runtime's own order, and so its last digits, depend on a post's place in its batch."""
    running = f"{node.output[0]}_running"
    is_dropped = any(each.name == "keepdims" and not each.i for each in node.attribute)
    last = "last_place" if is_dropped else "last_axis"
    return [
        _node("CumSum", list(node.input), running),
        _node("Gather", [running, last], node.output[0], axis=axis),
    ]


def _node(operator: str, inputs: list[str], output: str, **attributes: Any) -> NodeProto:
    return helper.make_node(operator, inputs, [output], output, **attributes)
