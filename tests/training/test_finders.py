"""What is found beside the label, from a user's columns to every way of classifying."""

import csv

import pyarrow.parquet
import pytest
import torch

import fac_bert
from fac_bert.inference.export.run import export
from fac_bert.platforms.columns import ReadOptions
from fac_bert.training.student.run import distill
from tests import toy
from tests.fixtures.make import train_finders

COLUMNS = [
    *("urgency", "urgency_spans", "needs", "need_spans", "places", "place_spans"),
    *("addresses", "address_spans", "names", "name_spans"),
    *("people", "vulnerable", "animals", "resolved", "detail_spans"),
]
TEXTS = [
    "two people trapped near the market , 27 river road , ana , 4 of us , dog",
    "road collapsed at the school near the market need water",
    "lovely pizza today , safe",
    "...",
]


@pytest.fixture
def folder():
    """Stored, so that its exact outputs don't vary with the processor."""
    return toy.FIXTURES / "format_5" / "finders"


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
    assert "trapped" in " ".join(TEXTS[0][a:b] for a, b in trapped["urgency_spans"])
    assert chat["urgency_spans"] == empty["urgency_spans"] == []
    assert [row["addresses"] for row in rows] == [["27 river road"], [], [], []]
    assert [row["names"] for row in rows] == [["ana"], [], [], []]
    assert [row["people"] for row in rows] == [4, None, None, None]
    assert trapped["detail_spans"]["people"] == [[59, 60]]


def same(rows):
    return [row | {"urgency": pytest.approx(row["urgency"], abs=1e-4)} for row in rows]


def test_a_model_learns_them_from_columns_that_are_partly_blank(tmp_path):
    train_finders(folder := tmp_path / "model")
    check_findings(rows := found(folder))
    assert [row["animals"] for row in rows] == [True, False, False, False]
    assert [row["resolved"] for row in rows] == [False, False, True, False]
    assert list(fac_bert.classify(TEXTS, model=folder, prefix="m_")[0])[-len(COLUMNS) - 2 :] == [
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
    rows = [{"text": row["text"]} for row in toy.whole_calls(900)]
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
    distill(posts, model=folder, out=tmp_path / "student", options=ReadOptions(), examples=1500)
    check_findings(found(tmp_path / "student"))


def test_going_on_from_labels_alone_forgets_none(folder, posts_file, tmp_path):
    fac_bert.train(posts_file, out=tmp_path, init_from=folder, epochs=1, learning_rate=1e-2)
    assert found(tmp_path) == same(found(folder))
    before, after = (fac_bert.FacBertModel.from_pretrained(each) for each in (folder, tmp_path))
    assert not before.context_voter.weight.equal(after.context_voter.weight)


def test_a_model_of_format_4_keeps_its_urgency_and_can_learn_more(tmp_path):
    older = toy.FIXTURES / "format_4" / "finders"
    data = toy.write_jsonl(tmp_path / "calls.jsonl", toy.whole_calls(60))
    fac_bert.train(data, out=tmp_path / "new", init_from=older, epochs=1)
    [row] = fac_bert.classify(TEXTS[:1], model=tmp_path / "new")
    assert row["urgency"] > 0.5
    assert ("urgency_spans" in row, "addresses" in row) == (False, True)


def test_urgency_is_the_sum_of_its_highlighted_words_votes(folder):
    model = fac_bert.FacBertModel.from_pretrained(folder)
    inputs = model.tokenizer(TEXTS[:3], padding=True, return_tensors="pt")
    output = model(**inputs)
    attention, votes = output.urgency_attention, output.urgency_votes
    torch.testing.assert_close(output.urgency_logits, (attention[..., None] * votes).sum(1))
    assert not attention[:, 1:][~output.urgency_highlight[:, 1:]].any()
    # A vote is the word's own: the same in another post, and the start token's is everyone's.
    market = votes[inputs["input_ids"] == model.tokenizer.convert_tokens_to_ids("market")]
    torch.testing.assert_close(market[0], market[1])
    assert votes[0, 0].equal(votes[2, 0])
    assert votes[0, 0, 0] < 0


def test_a_sheet_shows_lists_as_people_type_them_and_parquet_keeps_them(folder, tmp_path):
    for name in ("out.csv", "out.parquet", "out.xlsx"):
        fac_bert.classify(TEXTS, model=folder, out=tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["needs"], row["places"]) for row in rows[1:3]] == [
        ("water", "school; market"),
        ("", ""),
    ]
    assert [(row["people"], row["addresses"]) for row in rows[:2]] == [
        ("4", "27 river road"),
        ("", ""),
    ]
    call, row, *_ = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    assert (row["places"], row["need_spans"]["food"]) == (["school", "market"], None)
    assert row["need_spans"]["water"] == found(folder)[1]["need_spans"]["water"]
    assert (call["people"], call["animals"], row["people"]) == (4, True, None)
