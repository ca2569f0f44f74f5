"""Stored models on the GPU, beside the same models on the CPU."""

import shutil
from unittest.mock import patch

import numpy as np
import pytest
import torch

import fac_bert
from fac_bert.audit.cases import Subject
from fac_bert.audit.importance import gradients, integrated_gradients
from fac_bert.audit.run import audit
from fac_bert.inference.export.run import export
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.loading import load_classifier
from fac_bert.training.student.run import distill
from tests import toy

STORED = toy.FIXTURES / "format_4"
TEXTS = [*toy.varied_texts(99), "Great match at the school today. " * 30 + "Family stranded."]
TIES = 3  # Posts in which rounding to 16 bits may move the edge of a highlight.


def check_classify_against_the_cpu(folder, reference):
    rows = fac_bert.classify(TEXTS, model=folder)
    with patch("fac_bert.inference.hardware.best_device", lambda: torch.device("cpu")):
        expected = fac_bert.classify(TEXTS, model=reference)
    different = [
        (row, other)
        for row, other in zip(rows, expected, strict=True)
        if answers(row) != {name: roughly(value) for name, value in answers(other).items()}
    ]
    assert len(different) <= TIES, different


def answers(row):
    """Without the model's name, which differs for an export."""
    return {name: value for name, value in row.items() if name != "classified_by"}


def roughly(value):
    return pytest.approx(value, abs=0.02) if isinstance(value, float) else value


@pytest.mark.parametrize("name", ["default", "paper", "student", "finders"])
def test_classify_gives_the_cpus_results_in_float16(name, products):
    check_classify_against_the_cpu(STORED / name, STORED / name)
    assert ("cuda", torch.float16) in products


@pytest.mark.parametrize("method", [gradients, integrated_gradients])
def test_gradients_pass_through_the_gru_in_eval_mode(method):
    found, texts = [], TEXTS[:6]
    for device in ("cuda", "cpu"):
        subject = Subject(load_classifier(STORED / "default").to(device))
        assert subject.config.gate_attention  # Which puts the GRU on the way to the label.
        cases = subject.cases(dict(enumerate(predict_texts(subject.model, texts))))
        found.append(np.concatenate(method(subject, cases)))
    on_gpu, on_cpu = found
    assert np.abs(on_cpu).max() > 0
    assert on_gpu == pytest.approx(on_cpu, abs=0.02 * np.abs(on_cpu).max())


def test_the_whole_audit_runs(products, tmp_path):
    model = shutil.copytree(STORED / "default", tmp_path / "model")  # Its card gets the verdicts.
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", toy.posts(12))
    report = audit([posts], model=model, out=tmp_path)
    assert report["posts"]["audited"] == 12
    assert report["relevant"]["highlight"]["attention_outside_highlight"]["max"] == 0
    assert ("cuda", torch.float32) in products


def test_a_student_of_the_gpu_agrees_with_its_teacher(products, tmp_path):
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": t} for t in toy.varied_texts(300)])
    student, exported = tmp_path / "student", tmp_path / "export"
    distill(posts, model=STORED / "finders", out=student, options=ReadOptions(), examples=600)
    assert ("cuda", torch.float32) in products
    rows = toy.posts(30, seed=1)
    found = fac_bert.classify([row["text"] for row in rows], model=student)
    assert sum(a["predicted_label"] == b["label"] for a, b in zip(found, rows, strict=True)) >= 27
    export(student, exported)
    check_classify_against_the_cpu(exported, student)


def test_a_model_is_saved_and_exported_after_the_gpu_has_run_it(tmp_path):
    model = load_classifier(STORED / "default").to("cuda")
    assert fac_bert.FacBertPipeline(model, device="cuda")("road collapsed")[0]["label"] == "roads"
    model.save_pretrained(tmp_path / "saved")
    export(tmp_path / "saved", tmp_path / "export")
    check_classify_against_the_cpu(tmp_path / "export", STORED / "default")
