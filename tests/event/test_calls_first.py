"""The order in which a backlog is read, and what can be done before its end."""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import fac_bert
from fac_bert.event.answers import Model
from fac_bert.event.backlog import Backlog
from fac_bert.event.file.event import Event, open_event
from fac_bert.event.file.readers import Claim, is_being_read
from fac_bert.event.jobs import filling
from fac_bert.event.jobs.answering import answering
from fac_bert.formats import stream
from fac_bert.formats.disk import feeds
from fac_bert.inference import guess, repeats
from fac_bert.inference.engines import EngineChoice
from fac_bert.model.folder import FAST_FOLDER
from fac_bert.store import locating
from tests import toy
from tests.app.desks import ELM, MODEL, add_answered
from tests.event.invented import POSTS
from tests.report.pages import cards, copies, queue, wordings

CALL = "children trapped"
CHATTER = [f"lovely pizza today {'again ' * (n % 7)}{n}" for n in range(90)]
TURNS = "SELECT text FROM turns JOIN posts USING (post) ORDER BY turn"


def new_guess(model):
    with answering(EngineChoice(model), Model.at(model)) as answerer:
        return answerer.new_guess()


def rows_of(texts):
    return [{"id": f"post{n:05}", "text": text} for n, text in enumerate(texts)]


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 16)
    monkeypatch.setattr(filling, "LEAST_STEP", 2)
    monkeypatch.setattr(guess, "LEAST_LESSON", 3)


@pytest.fixture
def retrained(fast_model, tmp_path, monkeypatch):
    """A model that went on from the built-in one, whose guess knows one word."""
    (model := shutil.copytree(fast_model, tmp_path / "model") / FAST_FOLDER).mkdir()
    table = np.zeros(1000)
    table[new_guess(fast_model).bags(["trapped"]).tokens] = 5
    np.save(tmp_path / guess.GUESS_FILE, table)
    monkeypatch.setattr(locating, "PACK", tmp_path)
    return model.parent


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*toy.varied_texts(40), "", "...", "help " * 400]), min_size=20),
    st.integers(0, 2**32),
)
def test_no_order_changes_an_answer_or_leaves_a_post_unread(small_steps, query, texts, seed):
    scores, expected = np.random.default_rng(seed), fac_bert.classify(texts, model=MODEL)
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(guess.Guess, "__call__", lambda _, bags: scores.normal(size=len(bags.counts)))
        fac_bert.classify(rows_of(texts), model=MODEL, out=(path := Path(folder, "e.sqlite")))
        found = query("SELECT answer FROM answers ORDER BY post", path)
    for text, row, own in zip(texts, found, expected, strict=True):
        answer = json.loads(row["answer"]) | {"text": text}
        own = {k: pytest.approx(v, abs=1e-3) if isinstance(v, float) else v for k, v in own.items()}
        assert {name: answer[name] for name in own} == own


def test_a_call_at_the_end_of_a_backlog_is_read_early(add, query, retrained, small_steps):
    add(rows_of([*CHATTER, CALL]), model=retrained)
    # A few were read while the five blocks before its own were stored.
    assert [row["text"] for row in query(TURNS)].index(CALL) < 16


def test_so_it_is_in_a_followed_file(
    command, event, query, retrained, small_steps, tmp_path, monkeypatch
):
    def stop(_):
        assert not is_being_read(event)  # A desk beside it goes on.
        raise KeyboardInterrupt

    monkeypatch.setattr(feeds.time, "sleep", stop)
    monkeypatch.setattr(feeds, "CHUNK_BYTES", 2000)
    posts = toy.write_jsonl(tmp_path / "feed.jsonl", rows_of([*CHATTER, CALL]))
    command("classify", posts, "--follow", "--model", retrained, "--out", event)
    order = [row["text"] for row in query(TURNS)]
    assert (len(order), order.index(CALL) < 10) == (91, True)


def test_and_when_the_model_changes(add, query, retrained, small_steps, labelled_texts):
    add(rows := rows_of([*CHATTER, CALL]), model=MODEL)
    labelled_texts.clear()
    add(rows[:1], model=retrained)
    assert CALL in labelled_texts[:2]


def test_copies_that_are_far_apart_are_read_once(
    add, retrained, small_steps, labelled_texts, monkeypatch
):
    add(rows := rows_of([CALL, *CHATTER, CALL]), model=MODEL)
    monkeypatch.setattr(repeats, "CACHE_BYTES", 4 * repeats.ENTRY_BYTES)
    labelled_texts.clear()
    add(rows[:1], model=retrained)
    assert labelled_texts.count(CALL) == 1


def test_the_models_answers_reorder_what_is_left(fast_model, small_steps):
    backlog = Backlog(own := new_guess(fast_model))
    backlog.add([1, 2, 3, 4], ["lovely pizza", "pizza today", "family trapped", "lovely pizza"])
    assert backlog.take(1) == [1]
    own.learn([CALL, "lovely pizza", "more pizza"], [{"urgency": u} for u in (0.9, 0.1, 0.0)])
    assert [backlog.take(1), backlog.take_oldest(1), backlog.take(5)] == [[3], [2], [4]]
    assert not backlog


@pytest.fixture
def half_read(add, event, query):
    """The even posts lack their answers, and a command says that it is reading them."""
    add(POSTS[:10], model=MODEL)
    with open_event(event) as opened:
        for table in ("answers", "turns"):
            opened.database.execute(f"DELETE FROM {table} WHERE post % 2 = 0")
    with closing(Claim(event)) as claim:
        claim.take()
        yield claim


def test_a_report_has_what_has_been_read_and_the_next_has_the_rest_as_new(
    half_read, command, event, report, tmp_path, labelled_texts
):
    labelled_texts.clear()
    page = tmp_path / "r.html"
    errors = command("report", event, "--out", page)[2]
    note = "posts are still to be read"
    assert (f"5 of the event's 10 {note}" in errors, note in page.read_text("utf-8")) == (True,) * 2
    assert (len(copies(page.read_text("utf-8"))), labelled_texts) == (5, [])
    half_read.close()  # As if it were killed.
    later = report("--since", "last")
    assert sorted(queue(later, "new")) == sorted(post["text"] for post in POSTS[1:10:2])
    assert note not in later
    assert "Nothing is new." in report("--since", "last")


def test_results_that_grow_get_the_posts_that_were_read_later(half_read, report, tmp_path):
    report("--results", kept := tmp_path / "kept.jsonl")
    half_read.close()
    assert len(queue(report("--since", kept, "--results", kept), "new")) == 5
    assert sorted(row["id"] for row in toy.read_jsonl(kept)) == [p["id"] for p in POSTS[:10]]


def test_a_mark_on_a_post_that_is_still_to_be_read_is_kept(half_read, query, report, tmp_path):
    [row] = query("SELECT keys FROM posts WHERE post = 2")
    mark = {"keys": row["keys"].split(), "state": "taken", "note": "", "by": "Ana", "at": 0}
    (marks := tmp_path / "marks.json").write_text(json.dumps({"marks": [mark]}))
    report("--marks", marks)
    assert query("SELECT posts FROM decisions") == [{"posts": "[2]"}]


def test_a_report_during_a_change_of_model_has_the_earlier_answers(
    add, event, report, small_steps, tmp_path, monkeypatch
):
    def keep_and_report(*arguments):
        keep(*arguments)
        if not pages:
            pages.append(report("--results", tmp_path / "all.csv"))

    add(POSTS[:10])
    keep, pages = Event.keep, []
    monkeypatch.setattr(Event, "keep", keep_and_report)
    add(POSTS[:1], model=MODEL)
    assert (len(wordings(pages[0])), "8 of the event" in pages[0]) == (10, True)


def test_a_case_keeps_its_id_when_an_older_copy_is_read_later(event, report):
    add_answered(event, [ELM, ELM])
    with open_event(event) as opened:
        [answer] = opened.answers(0, 1)
        for table in ("answers", "turns"):
            opened.database.execute(f"DELETE FROM {table} WHERE post = 1")
        opened.keep([1], [answer])
    assert [card.case.ids for card in cards(report())] == [["C2"]]
