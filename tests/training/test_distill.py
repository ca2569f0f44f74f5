import json
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import fac_bert
from fac_bert import FacBertError, FacBertModel
from fac_bert.corpora.copies import copy_groups
from fac_bert.inference.export.check import random_batch
from fac_bert.model.results import Result
from fac_bert.platforms.columns import ReadOptions
from fac_bert.training.student import run
from fac_bert.training.student.agreement import agreement
from fac_bert.training.student.pool import sample_distinct, set_aside, with_variations
from tests import toy


@pytest.fixture(scope="module")
def unlabelled(tmp_path_factory):
    rows = [{"text": text} for text in ["", "ጎርፍ", *toy.varied_texts(600)]]
    return toy.write_jsonl(tmp_path_factory.mktemp("posts") / "posts.jsonl", rows)


@pytest.fixture(scope="module")
def student_folder(tmp_path_factory, either_folder, unlabelled):
    folder = tmp_path_factory.mktemp("student")
    run.distill(unlabelled, model=either_folder, out=folder, options=ReadOptions(), examples=2000)
    return folder


def test_a_student_gives_its_teachers_results_on_new_posts(student_folder, either_folder):
    texts = [row["text"] for row in toy.posts(200, seed=9)]
    taught, learned = (fac_bert.classify(texts, model=m) for m in (either_folder, student_folder))
    same = sum(
        a["predicted_label"] == b["predicted_label"] for a, b in zip(taught, learned, strict=True)
    )
    assert same >= 190
    record = json.loads((student_folder / "distillation.json").read_text())
    assert record["agreement"]["highlight_f1"] > 0.8
    assert record["teacher"] == either_folder.name


def test_a_student_keeps_the_exact_sum_of_votes_and_ignores_padding(student_folder):
    student = FacBertModel.from_pretrained(student_folder)
    batch = {name: torch.from_numpy(ids) for name, ids in random_batch(student, 4, 20).items()}
    output = student(**batch)
    assert torch.equal(output.logits, (output.attention[..., None] * output.votes).sum(1))
    length = batch["attention_mask"][1].sum()
    alone = student(**{name: ids[1:2, :length] for name, ids in batch.items()})
    torch.testing.assert_close(alone.logits[0], output.logits[1])


def test_tokens_keep_the_fixed_votes_that_the_teacher_gave_them(student_folder, either_folder):
    ids = {"input_ids": torch.arange(40)[None]}
    teacher, student = map(FacBertModel.from_pretrained, (either_folder, student_folder))
    is_same = torch.allclose(student(**ids).votes, teacher(**ids).votes, atol=1e-4)
    assert is_same == (teacher.config.vote_source == "token")


def test_long_posts_count_as_several_examples(monkeypatch, model_folder, unlabelled, tmp_path):
    monkeypatch.setattr(run, "EXAMPLE_CHARACTERS", 5)
    monkeypatch.setattr("fac_bert.training.student.fitting.MIN_STEPS", 30)
    settings = {"model": model_folder, "out": tmp_path, "options": ReadOptions(), "examples": 1000}
    assert 50 <= run.distill(unlabelled, **settings)["examples"] < 200


def test_a_student_can_be_audited(command, posts_file, tmp_path):
    student = toy.FIXTURES / "format_3" / "student"
    status, _, errors = command(
        "audit", posts_file, "--model", student, "--out", tmp_path, "--max-posts", 8
    )
    assert status == 0, errors


def test_the_command_reports_agreement_on_posts_that_the_student_never_saw(
    command, monkeypatch, model_folder, unlabelled, tmp_path
):
    seen = {}
    vary, agree = run.with_variations, run.agreement
    monkeypatch.setattr(run, "with_variations", lambda t, *a: vary(seen.setdefault("in", t), *a))
    monkeypatch.setattr(run, "agreement", lambda t, *a: agree(seen.setdefault("out", t), *a))
    flags = ["--model", model_folder, "--out", tmp_path, "--examples", 300]
    status, output, errors = command("distill", unlabelled, *flags)
    assert status == 0
    assert f"on {len(seen['out'])} posts that were kept aside" in output
    assert "warning: A student learns few words" in errors
    assert seen["out"]
    assert max(map(len, copy_groups(seen["in"] + seen["out"]))) == 1


def test_copies_of_few_posts_are_refused(model_folder, tmp_path):
    rows = [{"text": f"RT @user{n}: road collapsed near the school"} for n in range(200)]
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
    with pytest.raises(FacBertError, match="not copies of one another"):
        run.distill(posts, model=model_folder, out=tmp_path / "out", options=ReadOptions())


@given(st.lists(st.text("ab", max_size=3)), st.integers(1, 20))
def test_a_sample_is_distinct_and_as_large_as_it_can_be(texts, limit):
    sample = sample_distinct(texts, limit, 0)
    assert len(sample) == len(set(sample) & set(texts)) == min(limit, len(set(texts)))


def test_a_sample_is_from_the_whole_stream():
    quarters = Counter(int(t) // 2500 for t in sample_distinct(map(str, range(10_000)), 400, 0))
    assert min(quarters[n] for n in range(4)) > 70


def test_variations_are_seeded_and_keep_every_post():
    texts, _ = set_aside(toy.varied_texts(100), 0)
    varied = with_variations(texts, 500, 3)
    assert varied == with_variations(texts, 500, 3) != with_variations(texts, 500, 4)
    assert len(varied) == 500
    assert set(texts) < set(varied)


def test_agreement_counts_labels_and_words():
    def result(label, *spans):
        return Result(label, 1.0, spans, "ok" if label else "empty")

    first = [result("a", (0, 8)), result("b", (0, 3)), result(None)]
    second = [result("a", (0, 3)), result("a", (0, 3)), result(None)]
    found = agreement(["one road out", "two", ""], first, second)
    assert (found["posts"], found["same_label"], found["same_highlight"]) == (2, 0.5, 0.5)
    assert found["highlight_f1"] == pytest.approx((2 / 3 + 1) / 2)
    assert found["per_class"]["b"] == {"posts": 1, "same_label": 0}
