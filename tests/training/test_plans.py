import gzip
import hashlib
import random
from collections import Counter
from dataclasses import replace

import pytest

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora import idrisi, named, trecis
from fac_bert.corpora.corpus import load_corpus
from fac_bert.model.processing import split_words
from fac_bert.report.urgency import priority_scores
from fac_bert.store.folders import read_record
from fac_bert.store.loading import load_model
from fac_bert.training import event_names, plans
from fac_bert.training.job import Job
from fac_bert.training.preparing import prepare
from tests import toy


def test_the_general_model_borrows_its_rationales(general_data, encoder, monkeypatch, caplog):
    monkeypatch.setitem(plans.PLANS, "general", replace(plans.PLANS["general"], class_cap=10))
    prepared = prepare(Job(data=["General"], encoder=encoder))
    assert Counter(prepared.train["label"][:]) == dict.fromkeys(toy.HUMAID.values(), 30)
    assert not any(prepared.train["rationale"][:])
    assert "Going on without IDRISI's events" in caplog.text
    assert prepared.model.config.support_weight > 0
    assert set(prepared.posts_of(1)["label"][:]) == {toy.HUMAID["roads"], toy.HUMAID["irrelevant"]}

    out = general_data / "model"
    fac_bert.train("general", out=out, encoder=encoder, epochs=25, learning_rate=3e-3)
    assert read_record(out)["training_rationales"] == 80
    assert load_model(out).config.corpora == ["general", "nequake", "thagupit"]
    (row,) = fac_bert.classify(["we hear road collapsed at the school"], model=out)
    assert row["predicted_label"] == toy.HUMAID["roads"]
    assert "road collapsed" in row["rationale_text"]
    assert load_model(out).config.highlight_rule == "expected_f1"


def test_idrisi_adds_a_few_posts_of_each_event_and_its_credit(general_data, encoder, monkeypatch):
    plan = replace(plans.PLANS["general"], class_cap=10, idrisi_class_cap=4)
    monkeypatch.setitem(plans.PLANS, "general", plan)
    rows = [{"text": "Nebraska clinic gone", "humAID_class": toy.HUMAID["roads"]}] * 3
    for name in (name for event in idrisi.TRAINING_EVENTS for name in idrisi.files_of(event)):
        path = general_data / "idrisi" / "EN" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        sha256 = hashlib.sha256(toy.write_jsonl(path, rows).read_bytes()).hexdigest()
        monkeypatch.setitem(named.DOWNLOADS, name, named.DOWNLOADS[name]._replace(sha256=sha256))
    prepared = prepare(Job(data="general", encoder=encoder))
    added = [text for text in prepared.train["text"][:] if "clinic" in text]
    assert len(added) == 6 * 4
    assert sum("Nebraska" in text for text in added) < 12
    assert prepared.model.config.corpora == ["general", "idrisi", "nequake", "thagupit"]


def test_another_event_changes_names_and_hazards_alone():
    seen = set()
    for seed in range(40):
        text = event_names.in_another_event("Houston boats, #HoustonFloods", random.Random(seed))
        place, boats, _, again, hazard = (w.reading for w in split_words(text, normalize=True))
        assert (again, boats) == (place, "boats")
        assert hazard in event_names.OTHER_HAZARDS
        seen.add((place == "houston", hazard == "floods"))
    assert len(seen) == 4


def test_priority_leaves_out_the_events_that_it_is_scored_on(tmp_path, monkeypatch):
    with pytest.raises(FacBertError, match=r"can't be downloaded.*FAC_BERT_DATA"):
        load_corpus("priority")
    monkeypatch.setenv("FAC_BERT_DATA", str(tmp_path))
    rows = "teska,roof gone,Critical\nteska,so,Unknown\nfireYMM2016,need water,High\n"
    (tmp_path / trecis.FILE_NAME).write_bytes(
        gzip.compress(f"event_id,text,priority\n{rows}".encode())
    )
    corpus = load_corpus("priority")
    assert (corpus["text"][:], corpus["label"][:]) == (["roof gone"], ["critical"])


def test_a_priority_model_votes_in_context(tmp_path, model_folder, monkeypatch):
    monkeypatch.setenv("FAC_BERT_DATA", str(tmp_path))
    priority = {"rescue": "Critical", "roads": "Medium", "irrelevant": "Low"}
    rows = "".join(f"teska,{row['text']},{priority[row['label']]}\n" for row in toy.posts(90))
    content = f"event_id,text,priority\n{rows}".encode()
    (tmp_path / trecis.FILE_NAME).write_bytes(gzip.compress(content))
    fac_bert.train("priority", out=tmp_path / "model", init_from=model_folder, epochs=20)
    model = load_model(tmp_path / "model")
    assert model.token_voter is None
    assert model.config.labels == ["critical", "low", "medium"]
    low, critical = priority_scores(tmp_path / "model", ["lovely pizza today", "family stranded"])
    assert low < 0.5 < critical
