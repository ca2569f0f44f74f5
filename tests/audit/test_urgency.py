"""The urgency's highlight gets the label's tests of attention and erasure."""

import json

import pytest
import torch

import fac_bert
from fac_bert.audit.urgency import CallClassifier, examine_urgency
from fac_bert.model.blocks import BlockEncoder
from tests import toy

FOLDER = toy.FIXTURES / "format_5" / "finders"
TEXTS = [row["text"] for row in toy.whole_calls(150)]


@pytest.fixture
def calls_model():
    return fac_bert.FacBertModel.from_pretrained(FOLDER)


def test_what_is_tested_is_the_models_own_sum(calls_model):
    block = BlockEncoder(calls_model.tokenizer, calls_model.config)(TEXTS[:20])
    inputs = {k: torch.from_numpy(v) for k, v in block.inputs(next(block.batches(9999))).items()}
    output, asks = CallClassifier(calls_model)(**inputs), calls_model(**inputs).urgency_logits[:, 0]
    summed = (output.attention[..., None] * output.votes).sum(1)
    torch.testing.assert_close(summed[:, 1] - summed[:, 0], asks, atol=1e-4, rtol=0)


def test_erasing_tells_the_words_of_a_call_from_random_ones(calls_model):
    found = examine_urgency(calls_model, TEXTS, 30, quick=False, seed=0)
    own, random = (found["erasure"][name] for name in ("highlight", "random"))
    assert found["posts"] == 30
    assert own["label_changed_by_erasing"] > 0.8 > 0.6 > random["label_changed_by_erasing"]
    assert found["highlight"]["attention_outside_highlight"]["max"] == 0


@pytest.mark.parametrize(
    ("folder", "texts", "expected"),
    [
        (FOLDER, TEXTS, {"pass", "fail"}),
        (FOLDER, ["lovely pizza today", "great match"], {"undefined"}),
        (toy.FIXTURES / "format_4" / "finders", TEXTS[:5], set()),
    ],
)
def test_its_verdicts_need_calls_and_a_model_that_shows_their_words(
    folder, texts, expected, command, tmp_path
):
    model = fac_bert.FacBertModel.from_pretrained(folder)
    model.save_pretrained(tmp_path / "model")  # The audit writes into its card.
    data = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": text} for text in texts])
    flags = ["--model", tmp_path / "model", "--out", tmp_path, "--quick", "--max-posts", 25]
    status, _, errors = command("audit", data, *flags)
    assert status == 0, errors
    checks = json.loads((tmp_path / "audit.json").read_bytes())["verdicts"]
    verdicts = {each["verdict"] for each in checks if each["test"].startswith("urgency_")}
    assert verdicts <= expected
    assert (
        bool(verdicts) == bool(expected) == ("<h2>Urgency" in (tmp_path / "audit.html").read_text())
    )
