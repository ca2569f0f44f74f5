import csv
import gzip
import json
import re
from types import SimpleNamespace

from fac_bert.corpora import trecis
from fac_bert.corpora.corpus import load_corpus, with_column
from fac_bert.experiments import actionable, recipes
from fac_bert.experiments.events import Event
from fac_bert.experiments.study import Study
from tests import toy


def test_actionable_posts_have_one_actionable_type_or_are_a_few_others(tmp_path, monkeypatch):
    monkeypatch.setenv("FAC_BERT_DATA", str(tmp_path))
    rows = [
        ("event_type", "text", "categories"),
        ("earthquake", "one", "News;MovePeople"),
        ("Typhoon", "spaced", "News; searchandrescue"),
        ("earthquake", "two", "MovePeople;GoodsServices"),
        ("flood", "another kind", "MovePeople"),
        ("earthquake", "none", ""),
        *[("typhoon", "news", "News")] * 150,
    ]
    with gzip.open(tmp_path / trecis.FILE_NAME, "wt", newline="") as file:
        csv.writer(file).writerows(rows)
    found = [(r["text"], r["label"], r["origin"]) for r in actionable.read_actionable().posts]
    assert found == [
        ("one", "MovePeople", "earthquake"),
        ("none", "Others", "earthquake"),
        ("spaced", "SearchAndRescue", "typhoon"),
        *[("news", "Others", "typhoon")] * 100,
    ]


def test_a_stopped_run_keeps_its_tagger_and_ends_with_the_same_figures(command, encoder, tmp_path):
    flags = "--tiny", "--systems", "paper", "--encoder", encoder, "--out", tmp_path
    path = tmp_path / "actionable-paper-budget1-0.json"
    tagged = tmp_path / "transferred" / "earthquake" / path.name

    def trained():
        status, _, log = command("reproduce", "actionable", *flags)
        assert status == 0, log
        return re.findall(r"Training for (.*)\.$", log, re.MULTILINE)

    assert trained() == [str(path), str(tagged)]
    whole = json.loads(path.read_bytes()) | {"seconds": 0}
    path.unlink()
    assert trained() == [str(path)]
    assert json.loads(path.read_bytes()) | {"seconds": 0} == whole
    tagged.unlink()
    assert trained() == []


def test_each_post_gets_its_own_spans_from_its_own_kinds_tagger(tmp_path, monkeypatch):
    texts = toy.varied_texts(90)
    rows = [row | {"text": text} for row, text in zip(toy.posts(90), texts, strict=True)]
    posts = load_corpus(toy.write_jsonl(tmp_path / "posts.jsonl", rows))
    kinds = ["typhoon", "earthquake", "typhoon"] * 30
    task = Event("actionable", with_column(posts, "origin", kinds))
    starts, given = iter((0, 1)), []  # The earthquake's tagger is trained first.

    def mark(start, own):
        return [SimpleNamespace(spans=[(start, len(t))] if t != texts[0] else []) for t in own]

    monkeypatch.setattr(recipes, "fit_tagger", lambda *_: next(starts))
    monkeypatch.setattr(recipes, "predictions", mark)
    monkeypatch.setattr(actionable, "_measure", lambda *all_: given.extend(all_[2]) or {})
    actionable.run(Study(tmp_path, "encoder", "published", [Event("a", posts)]), "paper", task, 0)
    expected = [[[int(kind == "typhoon"), len(t)]] for kind, t in zip(kinds, texts, strict=True)]
    assert given == [None, *expected[1:]]
    assert not any(t in path.read_text() for path in tmp_path.rglob("*.json") for t in texts)
