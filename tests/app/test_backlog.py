"""A desk with a backlog, and beside a command that reads one."""

from contextlib import closing

from fac_bert.app.keeper import keeping
from fac_bert.app.reader import Reader
from fac_bert.event.answers import Model
from fac_bert.event.file.event import open_event
from fac_bert.event.file.readers import Claim
from fac_bert.formats import stream
from fac_bert.inference.guess import Guess
from tests import toy
from tests.app.desks import ELM, MODEL, add_answered, eventually
from tests.report.pages import copies


def add_unread(path, texts):
    add_answered(path, [ELM, *(ELM | {"text": text} for text in texts)])
    with open_event(path) as event:
        for table in ("answers", "turns"):
            event.database.execute(f"DELETE FROM {table} WHERE post > 1")


def answered(path):
    with open_event(path) as event:
        return [n for (n,) in event.database.execute("SELECT post FROM turns ORDER BY turn")]


def test_the_order_is_of_the_whole_backlog(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 50)
    monkeypatch.setattr(Guess, "__call__", lambda _, bags: 1.0 * bags.counts)
    add_unread(path := tmp_path / "e.sqlite", [*(f"rain {n}" for n in range(149)), toy.OTHER_WORDS])
    with keeping(path) as keeper, closing(Reader(keeper, Model.at(MODEL))) as reader:
        assert all(reader.read_some() for _ in range(3))
        assert (151 in answered(path), reader.unread) == (True, 150 - 3 * 16)
        while reader.read_some():
            pass
    assert sorted(answered(path)) == list(range(1, 152))


def test_it_leaves_a_backlog_to_a_command_but_not_what_arrives(desks):
    add_unread(desks.path, toy.varied_texts(70))
    with closing(Claim(desks.path)) as claim:
        claim.take()
        desk = desks.start()
        desk.ask("POST", "/api/posts", json={"text": "two people trapped"})
        eventually(lambda: answered(desk.path) == [1, 72])
        eventually(lambda: desk.office.desk.screen.state["unread"] == 70)
        desk.settle()
        page = desk.ask("GET", "/api/downloads/report.html").text
        assert (len(copies(page)), "70 of the event" in page) == (2, True)
    eventually(lambda: len(answered(desk.path)) == 72)


def test_a_report_leaves_a_backlog_to_the_desk(desks, command, tmp_path, monkeypatch):
    monkeypatch.setattr(Reader, "read_some", lambda _: False)
    add_unread(desks.path, ["road collapsed"])
    desks.start()
    errors = command("report", desks.path, "--out", tmp_path / "r.html")[2]
    assert ("1 of the event's 2 posts" in errors, answered(desks.path)) == (True, [1])
