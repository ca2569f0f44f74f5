import json
import math

import pytest
import torch
from datasets import Dataset

import fac_bert
from fac_bert.cli.main import main
from fac_bert.corpora.builtin.invented import invented_posts
from fac_bert.corpora.builtin.post import CLASSES
from fac_bert.inference.predict import predict_texts
from fac_bert.store.loading import load_model
from fac_bert.training.builtin import rounds
from fac_bert.training.job import Job
from fac_bert.training.phases import phase_arguments, run_phases
from fac_bert.training.preparing import prepare
from tests import toy
from tests.training.launching import check_equal_ranks, launch_two_ranks, record

POSTS = Dataset.from_list(toy.posts(240))
PRECISIONS = {"bf16": torch.bfloat16, "fp16": torch.float16}


def train(prepared, folder, **given):
    given = {"save_strategy": "no", "num_train_epochs": 8, "learning_rate": 3e-3} | given
    return run_phases(prepared, folder, {1: given, 2: given}, is_last=True)


def check_that_losses_fell(folder):
    for phase in (folder / "phase1", folder):
        losses = [entry["loss"] for entry in record(phase)["log_history"] if "loss" in entry]
        assert all(map(math.isfinite, losses))
        assert losses[-1] < 0.8 * losses[0]


def check_that_the_cpu_reads_back(model, folder):
    """cuDNN keeps a GRU's weights in one block of memory, which a saved file can't."""
    assert model.device.type == "cuda"
    loaded, texts = load_model(folder), toy.varied_texts(60)
    torch.testing.assert_close(
        loaded.state_dict(), model.state_dict(), rtol=0, atol=0, check_device=False
    )
    pairs = list(zip(predict_texts(model, texts), predict_texts(loaded, texts), strict=True))
    for on_gpu, on_cpu in pairs:
        for name in ("votes", "context_logits", "rationale_logits"):
            # cuDNN rounds a GRU's products to TF32.
            assert on_gpu.output[name] == pytest.approx(on_cpu.output[name], abs=0.03), name
    assert sum((a.label, a.spans) != (b.label, b.spans) for a, b in pairs) <= 1


@pytest.mark.parametrize("recipe", ["default", "paper"])
@pytest.mark.parametrize("precision", PRECISIONS)
def test_both_phases_learn_in_16_bits(precision, recipe, products, tmp_path):
    if precision == "bf16" and not torch.cuda.is_bf16_supported(including_emulation=False):
        pytest.skip("needs a GPU with bfloat16")
    encoder = toy.save_encoder(tmp_path / "encoder", "bertweet" if recipe == "paper" else "bert")
    prepared, out = prepare(Job(data=POSTS, encoder=encoder, recipe=recipe)), tmp_path / "out"
    found = train(prepared, out, **{precision: True})
    assert found["arguments"][precision]
    assert ("cuda", PRECISIONS[precision]) in products
    check_that_losses_fell(out)
    assert found["validation"]["macro_f1"] > 0.9
    assert found["validation"]["phase1"]["token_f1"] > 0.8
    check_that_the_cpu_reads_back(prepared.model, out)


def test_a_round_of_the_builtin_model_learns_through_an_adapter(encoder, tmp_path):
    model = fac_bert.FacBertModel.from_encoder(encoder, labels=sorted(CLASSES.values()))
    name = "encoder.layer.0.attention.self.value.weight"
    before = model.encoder.state_dict()[name].clone()
    posts = [post for post in invented_posts() if post.group == "en"][::5]
    flags = {"output_dir": str(tmp_path), "save_strategy": "no", "learning_rate": 3e-3}
    arguments = phase_arguments(Job(data="builtin"), 2, flags)
    first, *_, last, _ = rounds.train_round(model, posts, arguments, "Round 1")
    assert last["loss"] < first["loss"]
    change = model.encoder.state_dict()[name].cpu() - before
    assert 0 < torch.linalg.matrix_rank(change, atol=1e-4) <= rounds.ADAPTER_RANK
    model.save_pretrained(tmp_path / "out")
    check_that_the_cpu_reads_back(model, tmp_path / "out")


def test_the_finders_learn(encoder, tmp_path):
    data = toy.write_jsonl(tmp_path / "posts.jsonl", toy.with_findings(toy.posts(300)))
    prepared = prepare(Job(data=data, encoder=encoder))
    train(prepared, out := tmp_path / "out")
    check_that_losses_fell(out)
    check_that_the_cpu_reads_back(prepared.model, out)
    trapped, thirsty, chat = fac_bert.classify(
        ["two people trapped near the market", "road collapsed need water", "lovely pizza today"],
        model=out,
    )
    assert min(trapped["urgency"], thirsty["urgency"]) > 0.5 > chat["urgency"]
    assert (trapped["places"], thirsty["needs"], chat["needs"]) == (["market"], ["water"], [])


def test_two_gpus_end_with_equal_weights(encoder, tmp_path):
    if torch.cuda.device_count() < 2:
        pytest.skip("needs two GPUs")
    launch_two_ranks(tmp_path, encoder, "default")
    check_equal_ranks(tmp_path, "cuda")


def test_every_compared_system_trains_on_the_gpu(encoder, products, tmp_path):
    flags = ["--tiny", "--encoder", str(encoder), "--out", str(tmp_path)]
    assert main(["reproduce", "in-domain", *flags]) == 0
    runs = [json.loads(path.read_bytes()) for path in tmp_path.glob("*.json")]
    assert {run["settings"]["system"] for run in runs} == {
        *("svm", "robust-cnn", "fine-tuned", "lcl", "bert2bert", "raclc", "paper", "default")
    }
    assert all(0 < row["macro_f1"] <= 1 for run in runs for row in run["test"].values())
    assert {device for device, _ in products} == {"cuda"}
