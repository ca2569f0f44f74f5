"""Urgency, needs and places, from a user's columns to every way of classifying."""

import csv

import pyarrow.parquet
import pytest

import fac_bert
from fac_bert.inference.export.run import export
from fac_bert.platforms.columns import ReadOptions
from fac_bert.training.student.run import distill
from tests import toy
from tests.fixtures.make import train_finders

COLUMNS = ["urgency", "needs", "need_spans", "places", "place_spans"]
TEXTS = [
    "two people trapped near the market",
    "road collapsed at the school near the market need water",
    "lovely pizza today",
    "...",
]


@pytest.fixture
def folder():
    """Stored, so that its exact outputs don't vary with the processor."""
    return toy.FIXTURES / "format_4" / "finders"


def found(model):
    return [{name: row[name] for name in COLUMNS} for row in fac_bert.classify(TEXTS, model=model)]


def check_findings(rows):
    trapped, thirsty, chat, empty = rows
    assert trapped["urgency"] > thirsty["urgency"] > 0.5 > chat["urgency"]
    assert [row["needs"] for row in rows] == [[], ["water"], [], []]
    assert [row["places"] for row in rows] == [["market"], ["school", "market"], [], []]
    assert trapped["place_spans"] == [[28, 34]]
    assert thirsty["need_spans"]["water"]
    assert empty["urgency"] is None


def same(rows):
    return [row | {"urgency": pytest.approx(row["urgency"], abs=1e-4)} for row in rows]


def test_a_model_learns_them_from_columns_that_are_partly_blank(tmp_path):
    train_finders(folder := tmp_path / "model")
    check_findings(found(folder))
    assert list(fac_bert.classify(TEXTS, model=folder, prefix="m_")[0])[-7:] == [
        f"m_{name}" for name in ("status", *COLUMNS, "classified_by")
    ]
    assert "| urgency | needs | places |" in (folder / "README.md").read_text()


def test_a_model_without_the_heads_has_no_such_columns(model_folder, classifier):
    for result in (*fac_bert.classify(TEXTS, model=model_folder), *classifier(TEXTS)):
        assert result.keys().isdisjoint(COLUMNS)


def test_the_pipeline_and_an_export_find_the_same(folder, tmp_path):
    results = fac_bert.FacBertPipeline(fac_bert.FacBertModel.from_pretrained(folder))(TEXTS)
    export(folder, tmp_path)
    assert [{name: each[name] for name in COLUMNS} for each in results] == same(found(folder))
    assert found(tmp_path) == same(found(folder))


def test_a_student_learns_them_too(folder, tmp_path):
    rows = [
        {"text": text + " need water" * (n % 4 == 0)}
        for n, text in enumerate(toy.varied_texts(300))
    ]
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
    distill(posts, model=folder, out=tmp_path / "student", options=ReadOptions(), examples=600)
    check_findings(found(tmp_path / "student"))


def test_going_on_from_labels_alone_forgets_none(folder, posts_file, tmp_path):
    fac_bert.train(posts_file, out=tmp_path, init_from=folder, epochs=1, learning_rate=1e-2)
    assert found(tmp_path) == same(found(folder))
    before, after = (fac_bert.FacBertModel.from_pretrained(each) for each in (folder, tmp_path))
    assert not before.context_voter.weight.equal(after.context_voter.weight)


def test_a_sheet_shows_lists_as_people_type_them_and_parquet_keeps_them(folder, tmp_path):
    for name in ("out.csv", "out.parquet"):
        fac_bert.classify(TEXTS, model=folder, out=tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["needs"], row["places"]) for row in rows[1:3]] == [
        ("water", "school; market"),
        ("", ""),
    ]
    row = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()[1]
    assert (row["places"], row["need_spans"]["food"]) == (["school", "market"], None)
    assert row["need_spans"]["water"] == found(folder)[1]["need_spans"]["water"]
