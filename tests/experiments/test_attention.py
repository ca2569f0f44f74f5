import json
import random

import pytest
import torch

from fac_bert.audit import attention
from fac_bert.experiments.baselines.attention_classifier import (
    ENCODERS,
    AttentionClassifier,
    BiLstm,
    word_tokenizer,
)
from fac_bert.inference.predict import predict_texts
from tests import toy


@pytest.fixture
def reviews(tmp_path):
    generator, rows = random.Random(0), []
    for index, split in enumerate(["train"] * 480 + ["dev", "dev", "test", "test"] * 6):
        words = [["gone", "lovely"][index % 2], *generator.sample(toy.OTHER_WORDS.split(), 3)]
        generator.shuffle(words)
        rows.append({"text": " ".join(words), "label": index % 2, "exp_split": split})
    return toy.write_jsonl(tmp_path / "reviews.jsonl", rows)


def test_six_models_learn_and_finished_runs_are_kept(
    command, reviews, encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(attention, "ADVERSARY_STEPS", 5)
    out = tmp_path / "results"
    arguments = ["reproduce", "attention", "--data", reviews, "--encoder", encoder, "--out", out]
    status, table, _ = command(*arguments, "--epochs", 3)
    records = [json.loads(path.read_bytes()) for path in out.iterdir()]
    assert (status, len(records)) == (0, 6)
    assert all(record["macro_f1"] > 0.9 for record in records)
    assert all(record["all"]["tau_gradient"]["posts"] == 12 for record in records)
    assert "0.61 0.60" in table
    status, again, log = command(*arguments, "--epochs", 3)
    assert (status, again, log.count("Using the record")) == (0, table, 6)
    assert "Training" not in log
    assert "other settings" in command(*arguments, "--epochs", 1)[2]


def test_data_without_its_splits_is_refused(command, posts_file, tmp_path):
    status, _, log = command("reproduce", "attention", "--data", posts_file, "--out", tmp_path)
    assert status == 1
    assert "needs an exp_split column" in log


@pytest.mark.parametrize("kind", ENCODERS)
def test_a_post_scores_the_same_alone_and_in_a_batch(kind):
    tokenizer = word_tokenizer(["road", "gone"])
    model = AttentionClassifier(kind, "additive", tokenizer, torch.randn(6, 8), ["0", "1"])
    [alone] = predict_texts(model, ["road gone unheard"])
    beside, _ = predict_texts(model, ["road gone unheard", "gone " * 20])
    assert beside.probabilities == pytest.approx(alone.probabilities, abs=1e-6)
    assert len(alone.attention) == 3


def test_the_bilstm_is_the_stock_one_on_each_text_without_its_padding():
    torch.manual_seed(0)
    ours = BiLstm(3, 4)
    torch.manual_seed(0)
    stock = torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True)
    embeddings, mask = torch.randn(2, 5, 3), torch.arange(5) < torch.tensor([[5], [3]])
    states = ours(embeddings, mask)
    expected, (last, _) = stock(embeddings[1, :3])
    torch.testing.assert_close(states[1, :3], expected)
    torch.testing.assert_close(ours.summary(states, mask)[1], last.flatten())


def test_the_tiny_mode_needs_no_corpus(command, encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(attention, "ADVERSARY_STEPS", 1)
    flags = "--tiny", "--epochs", 1, "--encoder", encoder, "--out", tmp_path
    assert command("reproduce", "attention", *flags)[0] == 0
    records = [json.loads(path.read_bytes()) for path in tmp_path.iterdir()]
    assert [record["all"]["tau_gradient"]["posts"] for record in records] == [8] * 14
