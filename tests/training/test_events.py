"""Training on an event's decisions."""

from datetime import UTC, datetime, timedelta

import pytest
import torch

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.findings import Findings
from fac_bert.event.file.event import Decision, open_event
from fac_bert.event.lessons import lessons_of
from fac_bert.store.folders import read_record
from fac_bert.training import adjusting, events
from tests import toy

FINDING = toy.FIXTURES / "format_5" / "finders"
START = datetime(2031, 2, 14, tzinfo=UTC)


@pytest.fixture
def decided(tmp_path):
    """An event of these texts. A decision is its posts, its value, and perhaps another kind."""

    def decided(texts, *decisions):
        rows = [{"id": f"post-{n:04}", "text": text} for n, text in enumerate(texts)]
        path, model = tmp_path / "flood.sqlite", FINDING.with_name("finders_export")
        fac_bert.classify(toy.write_jsonl(tmp_path / "posts.jsonl", rows), model=model, out=path)
        with open_event(path) as event:
            event.decide(
                Decision(*(kind or ["correction"]), value, posts, "Ann", START + timedelta(hours=n))
                for n, (posts, value, *kind) in enumerate(decisions)
            )
        return path

    return decided


@pytest.fixture(autouse=True)
def _short(monkeypatch):
    monkeypatch.setattr(adjusting, "LEAST_STEPS", 100)
    monkeypatch.setattr(adjusting, "LEARNING_RATE", 1e-2)  # The stored model is tiny.
    monkeypatch.setattr(events, "KEPT_POSTS", 64)


def lessons(path):
    with open_event(path) as event:
        return lessons_of(event)


def test_copies_are_one_lesson_and_the_last_decision_is_right(decided):
    texts = ["road gone", "RT @ann: Road  gone", "road gone"]
    first = {"label": "rescue", "spans": [[0, 4]], "text": texts[0], "call": True}
    path = decided(texts, ([3], first), ([2], {"label": "roads", "call": False}))
    (lesson,) = lessons(path)
    assert (lesson.label, lesson.rationale, lesson.findings) == ("roads", None, Findings(asks=0))


def test_a_verdict_teaches_no_class_and_nothing_of_danger(decided):
    (lesson,) = lessons(decided(["two people trapped"], ([1], {"call": True})))
    assert (lesson.label, lesson.findings) == (None, Findings(asks=1))


def test_what_was_undone_or_only_handled_teaches_nothing(decided):
    undone = ([1], {"call": False}), ([1], {"decisions": [1]}, "undo")
    dismissed = [2], {"state": "dismissed", "note": ""}, "mark"
    assert lessons(decided(["road gone", "help"], *undone, dismissed)) == []


def test_what_is_said_of_a_case_is_taught_only_where_it_fits(decided):
    texts = ["two people trapped at 2 River Road", "lovely pizza", "need water"]
    said = {"call": True, "needs": ["water"], "people": 2, "address": "2 river road"}
    found = [each.findings for each in lessons(decided(texts, ([1, 2], said), ([3], said)))]
    some_post = {"water": None}
    assert found == [
        Findings(asks=1, needs=some_post, addresses=[(22, 34)], people={"count": [(0, 3)]}),
        Findings(needs=some_post),
        Findings(asks=1, needs={"water": []}),
    ]


def test_a_loaded_correction_needs_no_post(decided):
    said = {"text": "boat ready", "label": "boats", "spans": [[0, 4]]}
    (lesson,) = lessons(decided(["road gone"], ([], said)))
    assert (lesson.text, lesson.label, lesson.rationale) == ("boat ready", "boats", [(0, 4)])


def test_too_few_decisions_are_told_what_to_do(decided, command, tmp_path):
    path = decided(["help"] * 20, *(([n], {"call": True}) for n in range(1, 21)))
    status, _, error = command("train", path, "--init-from", FINDING, "--out", tmp_path / "out")
    assert status
    assert "12 with a verdict or corrected details (it has 1). On the desk" in error
    with pytest.raises(FacBertError, match="--init-from builtin"):
        fac_bert.train(path, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_verdicts_alone_mend_false_calls_and_change_nothing_else(decided, command, tmp_path):
    false = [f"need water {a} {b}" for a in toy.FILLERS[2:6] for b in toy.FILLERS[3:]]
    true = [f"two people trapped {filler}" for filler in toy.FILLERS]
    path = decided([*false, *true], *(([n + 1], {"call": False}) for n in range(len(false))))
    assert command("train", path, "--init-from", FINDING, "--out", tmp_path / "out")[0] == 0
    old, new = map(fac_bert.FacBertModel.from_pretrained, (FINDING, tmp_path / "out"))

    def calls(model, texts):
        return sum(each["urgency"] > 0.5 for each in fac_bert.FacBertPipeline(model)(texts))

    assert (calls(old, false), calls(old, true)) == (len(false), len(true))
    assert (calls(new, false), calls(new, true)) == (0, len(true))
    weights = new.state_dict()
    changed = [k for k, each in old.state_dict().items() if not torch.equal(each, weights[k])]
    assert all(name.startswith("finders.call.") for name in changed)
    assert new.config.temperature == old.config.temperature
    assert read_record(tmp_path / "out")["decided_posts"] == 16
    assert "corrected details | 16 |" in (tmp_path / "out" / "README.md").read_text()


def test_only_peoples_labels_teach_classes_also_beside_a_sheet(decided, tmp_path):
    texts = [f"{words} {each}" for words in ("need tarps", "road gone") for each in toy.FILLERS]
    labels = [([n], {"label": "tarps" if n <= 7 else "roads"}) for n in range(1, 15)]
    path = decided([*texts, *(f"{text} sos" for text in texts)], *labels, ([15], {"call": False}))
    sheet = toy.write_jsonl(tmp_path / "sheet.jsonl", toy.posts(6))
    for data, posts in ((path, 14), ([path, sheet], 20)):
        scores = fac_bert.train(data, init_from=FINDING, out=tmp_path / f"{posts}", epochs=1)
        assert read_record(tmp_path / f"{posts}")["training_posts"] + scores["posts"] == posts
    assert "tarps" in fac_bert.FacBertModel.from_pretrained(tmp_path / "14").config.labels
