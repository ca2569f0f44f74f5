"""The encoder alone in ONNX Runtime, on ready-made batches: the most that an export could reach."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import onnx
import onnxruntime

from benchmarks.speed.posts import texts_of
from benchmarks.speed.steps import TEACHER
from benchmarks.speed.timing import fastest, posts_per_second
from fac_bert.inference.backends import open_backend
from fac_bert.inference.labelling import Labeller, in_blocks
from fac_bert.inference.onnx_backend import open_session, usable_cores

INPUTS = ["input_ids", "attention_mask"]


def speed(work: Path, posts: Path, best: tuple[str, int] | None, export: str) -> dict[str, Any]:
    graph, path = onnx.load(work / export / "model.onnx"), work / f"{TEACHER}-encoder.onnx"
    norms = (node for node in graph.graph.node if node.op_type == "LayerNormalization")
    last = [node for node in norms if node.name.startswith("/model/encoder/")][-1]
    graph.graph.output.append(
        onnx.helper.make_tensor_value_info(last.output[0], onnx.TensorProto.FLOAT, [None] * 3)
    )
    onnx.save(onnx.utils.Extractor(graph).extract_model(INPUTS, last.output[:1]), path)

    texts, cores = texts_of(posts), usable_cores()
    labeller = Labeller(open_backend(work / export))
    blocks = list(map(labeller.encode, in_blocks(texts)))
    sessions = {  # With how many batches each runs at once.
        "the library's defaults": (onnxruntime.InferenceSession(path), 1),
        "a batch a core": (open_session(str(path)), cores),
    }

    def run(setting: tuple[str, int], share: int = 1) -> None:
        session, workers = sessions[setting[0]]
        inputs = batches[setting[1]][::share]
        with ThreadPoolExecutor(workers) as pool:
            for _ in pool.map(lambda each: session.run(None, each), inputs):
                pass

    batches = {
        tokens: [
            {name: block.inputs(batch)[name] for name in INPUTS}
            for block in blocks
            for batch in block.batches(tokens)
        ]
        for tokens in (512, 2048)
    }
    settings = [(name, tokens) for name in sessions for tokens in batches]
    chosen = best or fastest(settings, lambda setting: run(setting, 7))
    return {
        "setting": chosen,
        "posts": len(texts),
        "posts_per_second": posts_per_second(lambda: run(chosen), len(texts)),
    }
