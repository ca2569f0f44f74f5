import json
import random

import pytest
import torch

from fac_bert.audit import attention
from fac_bert.audit.cases import Subject
from fac_bert.cli.commands import reproduce
from fac_bert.experiments import attention_pairs
from fac_bert.experiments.attention_steps import Training
from fac_bert.experiments.baselines.attention_classifier import word_tokenizer
from fac_bert.experiments.baselines.conditioned_attention import ConditionedAttention, as_one_text
from fac_bert.inference.predict import predict_texts


def stories(path, count):
    """Each has two answers, so a model that ignored the question would get half of them."""
    generator, lines = random.Random(count), []
    for _ in range(count):
        place, thing = generator.choice(["pier", "mill"]), generator.choice(["rope", "lamp"])
        lines += [f"1 {place} {thing}.", f"2 Where?\t{place}\t1", f"3 What?\t{thing}\t1"]
    path.write_text("\n".join(lines))
    return "--data", path


def model_of(kind):
    tokenizer = word_tokenizer(["¶", "road", "gone", "what", "where"])
    return ConditionedAttention(kind, 4, tokenizer, torch.randn(9, 8), ["a", "b", "c"])


def test_the_command_offers_every_task():
    assert ("sst", *attention_pairs.TASKS) == reproduce.ATTENTION_TASKS


def test_both_encoders_learn_to_answer_a_users_questions(command, tmp_path, monkeypatch):
    monkeypatch.setattr(attention, "ADVERSARY_STEPS", 5)
    quick = attention_pairs.TASKS["babi3"]._replace(training=Training(4, 10, 0.01), audited=7)
    monkeypatch.setitem(attention_pairs.TASKS, "babi3", quick)
    data = *stories(tmp_path / "train.txt", 100), *stories(tmp_path / "test.txt", 10)
    arguments = "reproduce", "attention", "--tasks", "babi3", *data, "--out", tmp_path / "out"
    status, table, log = command(*arguments)
    assert status == 0, log
    records = [json.loads(path.read_bytes()) for path in (tmp_path / "out").iterdir()]
    assert [record["accuracy"] for record in records] == [1, 1]
    for record in records:
        assert record["examples"] == {"train": 180, "dev": 20, "test": 20}
        tests = ("tau_gradient", "tau_leave_one_out", "permutation", "adversarial_divergence")
        assert [record["all"][name]["posts"] for name in tests] == [7] * 4
    assert "babi3: bilstm, additive 1.000 0.64 180 10,000" in " ".join(table.split())
    assert "other settings (epochs)" in command(*arguments, "--epochs", 1)[2]


def test_a_development_file_is_used_whole(tmp_path):
    files = [str(stories(tmp_path / f"{count}.txt", count)[1]) for count in (5, 2, 3)]
    parts = attention_pairs.read_parts("babi1", files)
    assert {k: len(part.texts) for k, part in parts.items()} == {"train": 10, "dev": 4, "test": 6}


@pytest.mark.parametrize("kind", attention_pairs.ENCODERS)
def test_attention_is_on_the_passage_and_depends_on_its_question_alone(kind):
    model, text = model_of(kind), as_one_text("road ¶ gone unheard", "what")
    [alone] = predict_texts(model, [text])
    others = as_one_text("road gone unheard", "where"), as_one_text("gone " * 600, "what " * 9)
    beside, asked_otherwise, long = predict_texts(model, [text, *others])
    assert beside.probabilities == pytest.approx(alone.probabilities, abs=1e-6)
    assert list(alone.attention) == list(asked_otherwise.attention) == [0, 1, 2]
    assert asked_otherwise.attention != pytest.approx(alone.attention, abs=1e-5)
    assert len(long.attention) == 600
    [case] = Subject(model).cases({0: alone})
    assert [word.reading for word in case.only([1]).words] == ["gone", "¶", "what"]


@pytest.mark.parametrize(
    ("tasks", "sizes", "message"),
    [
        (["babi1"], [10], "babi1 takes --data two or three times"),
        (["babi1", "babi2"], [10, 10], "--data holds the files of one task"),
        (["babi1"], [1, 10], "is too small to train on"),
        (["babi1"], [10, 0], "has no example with an answer"),
    ],
)
def test_unfit_data_is_refused_before_any_training(command, tmp_path, tasks, sizes, message):
    data = [each for size in sizes for each in stories(tmp_path / f"{size}.txt", size)]
    out = tmp_path / "out"
    status, _, log = command("reproduce", "attention", "--tasks", *tasks, *data, "--out", out)
    assert (status, message in log, out.exists()) == (1, True, False), log
