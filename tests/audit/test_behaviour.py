import json

from fac_bert.audit import behaviour
from fac_bert.audit.behaviour import DENIALS
from tests import toy
from tests.audit.built import FAITHFUL, audited


def test_there_are_enough_denials_and_each_names_its_own_words():
    rows = list(map(json.loads, DENIALS.read_text(encoding="utf-8").splitlines()))
    assert len({row["text"] for row in rows}) >= 60
    for row in rows:
        assert row["denial"]
        assert all(phrase in row["text"] for phrase in [row["claim"], *row["denial"]])


def test_a_highlight_that_reverses_its_post_fails(tmp_path, monkeypatch):
    rows = [
        {"text": "it is false that we are trapped", "claim": "we are trapped", "denial": ["false"]},
        {"text": "school collapsed? not true", "claim": "school collapsed", "denial": ["not true"]},
        {
            "text": "no market, road blocked",
            "claim": "market",
            "denial": ["no"],
        },  # Not highlighted.
    ]
    monkeypatch.setattr(behaviour, "DENIALS", toy.write_jsonl(tmp_path / "denials.jsonl", rows))
    assert behaviour.denials(FAITHFUL()).summary() == {"passed": 0, "trials": 2}
    assert behaviour.denials(FAITHFUL(refutations=["false", "true"])).summary()["passed"] == 0.5
    assert behaviour.denials(FAITHFUL(refutations=["false", "not true"])).summary()["passed"] == 1


def test_a_model_of_keywords_is_broken_by_typos_and_not_by_capitals_or_names():
    model = FAITHFUL()
    _, cases = audited(model, ["we are trapped", "road blocked", "we hear", "TRAPPED 112"])
    found = {name: each.summary() for name, each in behaviour.behaviour(model, cases, 0).items()}
    assert found["typos"] == {"passed": 0, "trials": 3}
    assert found["capitals"] == {"passed": 1, "trials": 3}
    assert found["names"]["passed"] == 1


def test_capitals_leave_escapes_alone():
    assert behaviour._in_capitals(r"straße &amp; dam\nnow") == r"STRASSE &amp; DAM\nNOW"
