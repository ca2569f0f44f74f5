"""A post's answer is the same whatever is classified beside it."""

import random

import numpy as np
import onnx
import pytest

from fac_bert.inference.backends import open_backend
from fac_bert.inference.export.run import export
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.onnx_backend import open_session
from fac_bert.inference.unrounding import with_float_products
from tests import toy
from tests.fixtures.make import TEXTS

POSTS = [*TEXTS, *(row["text"] for row in toy.posts(60, seed=5))]


@pytest.mark.parametrize("form", ["model", "export", "int8", "earlier int8"])
@pytest.mark.parametrize("name", ["finders", "student"])
def test_shuffled_posts_get_the_answers_that_they_get_alone(tmp_path, name, form):
    model = toy.FIXTURES / "format_4" / name
    if form == "earlier int8":
        model = toy.FIXTURES / "int8_2" / name
    elif form != "model":
        export(model, model := tmp_path, int8=form == "int8")
    labeller = Labeller(open_backend(model), probabilities=True)
    texts = random.Random(0).sample(POSTS, len(POSTS))
    for text, among_others in zip(texts, labeller.label(texts), strict=True):
        alone = vars(labeller.label([text])[0])
        numbers = {n: alone[n] for n in ("confidence", "probabilities", "urgency")}
        close = {n: pytest.approx(number, abs=1e-5) for n, number in numbers.items()}
        assert vars(among_others) == alone | close


def test_an_8_bit_student_is_run_with_the_weights_of_its_file():
    student = toy.FIXTURES / "int8_2" / "student"
    path = str(student / "model.onnx")
    graphs = [onnx.load(path).graph, onnx.load_from_string(with_float_products(path)).graph]
    rounds = ["DynamicQuantizeLinear" in {node.op_type for node in g.node} for g in graphs]
    assert rounds == [True, False]
    backend = open_backend(student)
    block = Labeller(backend).encode(POSTS)
    inputs = block.inputs(np.arange(len(block.windows.post)))
    (as_written,) = open_session(path).run(["rationale_logits"], inputs)
    error = np.abs(backend.run(inputs)["rationale_logits"] - as_written)
    assert error.mean() < 0.02 * np.abs(as_written).mean()
