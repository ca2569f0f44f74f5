"""Replacing the steps of each self-attention in a graph by ONNX's own operator, which is faster."""

from onnx import ModelProto, NodeProto, helper, numpy_helper

from fac_bert.inference.export.rounding import drop_unused

ATTENTION_OPSET = 23
BY_HEAD, KEYS_BY_HEAD = [0, 2, 1, 3], [0, 2, 3, 1]  # Of (posts, tokens, heads, size).


class _OtherStepsError(Exception):
    """This encoder attends in a way of its own."""


def fuse_attention(model: ModelProto, heads: int) -> None:
    """An encoder that doesn't attend as BERT does is left as it was."""
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    for node in graph.node:
        try:
            fused = _as_attention(node, makers, heads)
        except _OtherStepsError:
            continue
        node.CopyFrom(fused)
        model.opset_import[0].version = ATTENTION_OPSET
    model.ir_version = max(model.ir_version, helper.find_min_ir_version_for(model.opset_import))
    drop_unused(graph)


def _as_attention(last: NodeProto, makers: dict[str, NodeProto], heads: int) -> NodeProto:
    """Read back from the step that joins the heads, to the queries, keys and values."""

    def made_by(name: str, operator: str, order: list[int] | None = None) -> NodeProto:
        node = makers.get(name, NodeProto())
        if node.op_type != operator or (order and list(node.attribute[0].ints) != order):
            raise _OtherStepsError
        return node

    def before_split(name: str, order: list[int]) -> str:
        return str(made_by(made_by(name, "Transpose", order).input[0], "Reshape").input[0])

    joined = made_by(last.output[0], "Reshape").input[0]
    weights, values = made_by(made_by(joined, "Transpose", BY_HEAD).input[0], "MatMul").input
    scaled, mask = made_by(made_by(weights, "Softmax").input[0], "Add").input
    scores, scale = made_by(scaled, "Mul").input
    queries, keys = made_by(scores, "MatMul").input
    inputs = map(before_split, (queries, keys, values), (BY_HEAD, KEYS_BY_HEAD, BY_HEAD))
    return helper.make_node(
        "Attention",
        [*inputs, mask],
        last.output,
        last.name,
        q_num_heads=heads,
        kv_num_heads=heads,
        scale=float(numpy_helper.to_array(made_by(scale, "Constant").attribute[0].t)),
    )
