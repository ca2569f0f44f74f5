import json
import random
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.files import read_file
from fac_bert.correcting.suggest import suggest
from fac_bert.platforms.columns import ReadOptions
from tests import toy


@pytest.fixture
def stream(tmp_path):
    texts = toy.varied_texts(150)
    texts += [f"RT @ann_demo: {text}" for text in texts] + ["", "ጎርፍ"]
    rows = [{"id": 1900000000000000001 + i, "text": t, "label": "old"} for i, t in enumerate(texts)]
    return toy.write_jsonl(tmp_path / "stream.jsonl", rows)


def rows_of(path):
    return read_file(path, ReadOptions()).rows


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_sheet_has_guesses_and_no_labels(command, stream, model_folder, tmp_path, extension):
    out = tmp_path / f"sheet.{extension}"
    assert command("suggest", stream, "--model", model_folder, "--count", 12, "--out", out)[0] == 0
    rows = rows_of(out)
    texts = [row["text"] for row in rows]
    guesses = fac_bert.classify(texts, model=model_folder)
    assert [row["suggested_label"] for row in rows] == [g["predicted_label"] for g in guesses]
    assert [row["suggested_rationale"] for row in rows] == [g["rationale_text"] for g in guesses]
    assert {row["suggested_label"] for row in rows[:3]} == set(toy.PHRASES)
    assert len(copy_groups(texts)) == 12
    source = {str(row["id"]): row["text"] for row in toy.read_jsonl(stream)}
    assert [source[row["id"]] for row in rows] == texts
    with pytest.raises(FacBertError, match="no row has a label"):
        fac_bert.train(out, out=tmp_path / "model", init_from=model_folder)


def test_a_workbook_offers_the_classes_and_shows_the_highlight(stream, exported_folder, tmp_path):
    suggest(stream, model=exported_folder, out=tmp_path / "sheet.xlsx", count=6)
    sheet = load_workbook(tmp_path / "sheet.xlsx", rich_text=True).active
    assert len(sheet.data_validations.dataValidation) == 2
    parts = [part for row in sheet.iter_rows(min_row=2) for part in row[1].value]
    assert any(not isinstance(part, str) and part.font.b for part in parts)


def test_a_second_round_repeats_nothing_and_replaces_nothing(stream, model_folder, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    suggest(stream, model=model_folder, out=first, count=15)
    with pytest.raises(FacBertError, match="may hold someone's labels"):
        suggest(stream, model=model_folder, out=first)
    suggest(stream, model=model_folder, out=second, count=15, exclude=[first])
    assert len(copy_groups([row["text"] for row in rows_of(first) + rows_of(second)])) == 30


def test_label_studio_tasks_are_predictions_until_submitted(stream, model_folder, tmp_path):
    out = tmp_path / "tasks.json"
    suggest(stream, model=model_folder, out=out, count=4)
    assert load_corpus(out, may_lack_labels=True)["label"][:] == [None] * 4
    tasks = json.loads(out.read_text())
    tasks[1]["annotations"] = [{"result": tasks[1]["predictions"][0]["result"]}]
    out.write_text(json.dumps(tasks))
    (guess,) = fac_bert.classify([tasks[1]["data"]["text"]], model=model_folder)
    corpus = load_corpus(out)
    assert corpus["label"][:] == [None, guess["predicted_label"], None, None]
    assert corpus["rationale"][1] == guess["rationale_spans"]
    setup = ElementTree.parse(tmp_path / "tasks.json.setup.xml")
    assert [choice.get("value") for choice in setup.iter("Choice")] == sorted(toy.PHRASES)


def test_too_few_posts_and_bad_counts_are_reported(model_folder, tmp_path, caplog):
    posts = toy.write_jsonl(tmp_path / "few.jsonl", [{"text": "road collapsed"}] * 3)
    suggest(posts, model=model_folder, out=tmp_path / "sheet.csv", count=10)
    assert [row["id"] for row in rows_of(tmp_path / "sheet.csv")] == ["row 1"]
    assert "Only 1 post" in caplog.text
    with pytest.raises(FacBertError, match="--count is 0"):
        suggest(posts, model=model_folder, out=tmp_path / "other.csv", count=0)


def test_a_rare_class_gets_as_many_posts_as_a_common_one(model_folder, tmp_path):
    words = toy.OTHER_WORDS.split()
    endings = [" ".join(random.Random(seed).sample(words, 5)) for seed in range(200)]
    texts = [f"road collapsed {ending}" for ending in endings]
    texts += ["lovely pizza today", "great match at the school", "we hear new song"]
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": text} for text in texts])
    sheets = []
    for seed in (0, 1):
        suggest(posts, model=model_folder, out=tmp_path / f"{seed}.csv", count=9, seed=seed)
        sheets.append({row["text"] for row in rows_of(tmp_path / f"{seed}.csv")})
        assert sheets[-1] > set(texts[-3:])
    assert sheets[0] != sheets[1]
