"""The event's file: what it refuses, its migrations, and each frozen version."""

import json
import shutil
import sqlite3

import pytest

import fac_bert
from fac_bert import FacBertError
from fac_bert.event.file import schema
from fac_bert.event.file.event import Decision, open_event
from fac_bert.report import run as report_run
from tests import toy
from tests.event.invented import FINDERS, POSTS, START
from tests.report.pages import embedded


@pytest.mark.parametrize("change", ["DELETE FROM decisions", "UPDATE decisions SET by = ''"])
def test_a_decision_is_only_ever_added(add, event, query, change):
    add(POSTS[:1])
    with open_event(event) as opened:
        opened.decide([Decision("mark", {}, [1], "Ana", START)])
    with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
        query(change)


def newer(path):
    with sqlite3.connect(path) as database:
        database.execute("PRAGMA user_version = 99")


def another_programs(path):
    path.unlink()
    with sqlite3.connect(path) as database:
        database.execute("CREATE TABLE posts (text)")


def overwritten(path):
    data = path.read_bytes()
    path.write_bytes(data[:-8192] + b"\xff" * 4096 + data[-4096:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "of version 99.*Upgrade"),
        (another_programs, "not a fac-bert event"),
        (lambda path: path.write_text("text\nhelp\n"), "not a fac-bert event"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "is damaged"),
        (overwritten, "is damaged"),
    ],
)
def test_a_file_that_is_no_sound_event_is_refused_and_untouched(
    add, command, event, fast_model, tmp_path, spoil, message
):
    add(POSTS)
    spoil(event)
    before = event.read_bytes(), event.stat().st_mode
    with pytest.raises(FacBertError, match=message):
        add(POSTS[:1])
    with pytest.raises(FacBertError, match=message):
        report_run.write_report(event, out=tmp_path / "r.html")
    assert (event.read_bytes(), event.stat().st_mode) == before


def test_a_migration_is_applied_once_and_whole_or_not_at_all(add, query, monkeypatch):
    add(POSTS[:3])
    migration = ["ALTER TABLE posts ADD COLUMN extra", "SELECT nonsense"]
    schema.MIGRATIONS.append(migration)
    try:
        with pytest.raises(FacBertError):
            add(POSTS[:4])
        assert query("PRAGMA user_version") == [{"user_version": len(schema.MIGRATIONS) - 1}]
        migration[:] = ["CREATE TABLE extra (a)"]
        assert len(add(POSTS[:4]) + add(POSTS[:5])) == 9
        assert query("PRAGMA user_version") == [{"user_version": len(schema.MIGRATIONS)}]
    finally:
        schema.MIGRATIONS.pop()


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_the_frozen_event_of_each_version_opens_whole(event, query, report, tmp_path, version):
    shutil.copy(toy.FIXTURES / f"event_{version}" / "flood.sqlite", event)
    files = toy.FIXTURES / "files_1"
    page = report("--since", "last", "--results", tmp_path / "out.jsonl")
    expected = toy.read_jsonl(files / "results.jsonl")
    for row, old in zip(toy.read_jsonl(tmp_path / "out.jsonl"), expected, strict=True):
        assert row.pop("classified_by").startswith("finders@")
        for name in ("confidence", "urgency"):
            assert row.pop(name) == pytest.approx(old.pop(name), abs=1e-5)
        assert row == old
    assert "Nothing is new." in page
    assert sorted(mark["note"] for mark in embedded(page)["marks"]) == sorted(
        mark["note"] for mark in json.loads((files / "marks.json").read_bytes())["marks"]
    )
    fac_bert.classify(files / "posts.jsonl", model=FINDERS, out=event)
    assert len(query()) == len(expected)
