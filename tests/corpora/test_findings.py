import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.builtin import invented, sources
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.corpora.corpus import findings_of, load_corpus
from fac_bert.corpora.findings import Findings
from fac_bert.model.finders.details import KINDS
from fac_bert.model.finders.needs import NEEDS
from tests import toy

TEXT = "Need water at 12 Elm St, Teska. teska is cut off"


def read(tmp_path, **cells):
    path = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": TEXT, "label": "a", **cells}])
    return Findings.load(findings_of(load_corpus(path))[0])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"urgent": "Yes"}, Findings(asks=1, danger=0)),
        ({"Urgent": True}, Findings(asks=1, danger=0)),
        ({"urgent": "critical"}, Findings(asks=1, danger=1)),
        ({"urgent": 0}, Findings(asks=0)),
        (
            {"urgent": "None", "needs": "none", "places": "NONE"},
            Findings(asks=0, needs={}, places=[]),
        ),
        ({"urgent": " ", "needs": "", "places": None}, Findings()),
        ({"needs": []}, Findings(needs={})),
        ({"needs": "Water and food"}, Findings(needs={"water": [], "food": []})),
        ({"needs": "['water', 'food']"}, Findings(needs={"water": [], "food": []})),
        ({"places": "12 elm st; Teska"}, Findings(places=[[14, 23], [25, 30], [32, 37]])),
        ({"places": "Teska, 12 Elm St"}, Findings(places=[[14, 23], [25, 30], [32, 37]])),
        ({"places": ["12 Elm St, Teska"]}, Findings(places=[[14, 30]])),
        ({"addresses": "12 Elm St, Teska"}, Findings(addresses=[[14, 30]])),
        ({"Names": "none", "people": 0}, Findings(names=[], people={})),
        ({"people": "12"}, Findings(people={"count": [[14, 16]]})),
        ({"people": 3.0}, Findings(people={"count": [], "one": None})),
        ({"vulnerable": "Child, ill"}, Findings(vulnerable={"child": [], "ill": [], "age": None})),
        ({"animals": "Yes", "resolved": False}, Findings(animals={"animals": []}, resolved={})),
    ],
)
def test_cells_as_people_type_them(tmp_path, cells, expected):
    assert read(tmp_path, **cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        *({"urgent": "soon"}, {"needs": "watr"}, {"places": "Corven"}, {"places": {"id": 7}}),
        *({"people": "many"}, {"people": -1}, {"people": "inf"}, {"vulnerable": "old"}),
    ],
)
def test_a_cell_that_cannot_be_read_is_named_and_not_used(tmp_path, caplog, cells):
    assert read(tmp_path, **cells) == Findings()
    assert f"1 cell(s) of {next(iter(cells))} can't be read" in caplog.text


def test_a_models_own_guesses_are_not_labels(tmp_path):
    guesses = {"needs": ["water"], "need_spans": {}, "places": ["Teska"], "place_spans": []}
    assert read(tmp_path, predicted_label="a", **guesses) == Findings()


def test_a_column_that_the_guesses_gave_way_to_is_the_users(tmp_path):
    guesses = {"predicted_label": "a", "names": ["Teska"], "name_spans": []}
    assert read(tmp_path, **guesses) == Findings()
    assert read(tmp_path, **guesses, found_names=[]).names


def test_marks_may_nest():
    text, spans = invented.unmarked("[{rescue:stuck} at <Elm St>] now")
    assert (text, spans) == (
        "stuck at Elm St now",
        {"{rescue:": [(0, 5)], "<": [(9, 15)], "[": [(0, 15)]},
    )


def test_every_invented_post_is_well_formed():
    posts = list(invented.invented_posts())
    assert {post.label for post in posts} == set(CLASSES.values())
    assert {post.group for post in posts} >= {"es", "fr", "pt", "ar", "tr", "id", "hi", "tl"}
    for post in posts:
        assert post.rationale, post
        assert not set("[]<>{}") & set(post.text), post


@pytest.mark.parametrize("path", sorted(sources.HERE.glob("labels/*")), ids=lambda path: path.name)
def test_the_stored_labels_hold_ids_and_offsets_but_no_text(path):
    for row in toy.read_jsonl(path):
        assert row.keys() <= {
            "event",
            "column",
            "id",
            "label",
            "urgency",
            "rationale",
            "needs",
            "places",
            "marks",
        }
        assert row.get("marks", {}).keys() <= {"address", "name", *KINDS}
        assert all(a < b for spans in row.get("marks", {}).values() for a, b in spans)
        assert row.get("label", CLASSES["other"]) in CLASSES.values()
        assert row.get("needs", {}).keys() <= set(NEEDS)
        for spans in (
            row.get("rationale", []),
            row.get("places", []),
            *row.get("needs", {}).values(),
        ):
            assert all(0 <= start < end for start, end in spans)


@given(st.lists(st.tuples(st.text("ab", min_size=1), st.none() | st.text("XY", min_size=1))))
def test_spans_follow_their_words_through_edits(pairs):
    text, spans, edits = "", [], []
    for word, new in pairs:
        spans.append((len(text), len(text) + len(word)))
        edits += [(*spans[-1], new)] if new else []
        text += f"{word} "
    post = Post(text, "", "", "", rationale=spans, findings=Findings(places=spans)).edited(edits)
    for moved in (post.rationale, post.findings.places):
        assert [post.text[a:b] for a, b in moved] == [new or word for word, new in pairs]
