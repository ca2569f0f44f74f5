"""Posts and files that come to a desk, and those that leave it."""

import base64
import hashlib
import hmac
import json
import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

import fac_bert
from fac_bert.event.file.event import Event
from tests import toy
from tests.app.desks import CHATTER, ELM, MILL, MODEL, add_answered, eventually
from tests.report.pages import cards

FILES = toy.FIXTURES / "files_1"
SMS = {"MessageSid": f"SM{'1' * 32}", "From": "+447700900123", "Body": "two people trapped"}


def rows(path, query="SELECT text, status FROM results"):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def shown(desk):
    desk.settle()
    return [each.line for each in desk.office.desk.screen.all()]


def test_a_surge_is_stored_before_it_is_acknowledged_and_a_retry_adds_nothing(desks):
    desk = desks.start()

    def send(number):
        sms = SMS | {"MessageSid": f"SM{number % 40:032}"}
        answer = desk.stranger.post(f"/hooks/twilio/{desk.keys.hook_secret}", data=sms)
        assert (sms["MessageSid"],) in rows(desk.path, "SELECT id FROM posts")
        return answer.status_code, "<Response" in answer.text

    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(send, range(80))) == {(200, True)}
    eventually(lambda: sum(len(line.posts) for line in shown(desk)) == 40)
    assert rows(desk.path) == [("two people trapped", "ok")] * 40


def test_twilios_signature_is_checked_when_its_token_is_given(desks, monkeypatch):
    monkeypatch.setenv("FAC_BERT_TWILIO_TOKEN", "invented")
    desk = desks.start(proxy="https://desk.example")
    path = f"/hooks/twilio/{desk.keys.hook_secret}?line=2"
    signed = f"https://desk.example{path}" + "".join(name + SMS[name] for name in sorted(SMS))
    right = base64.b64encode(hmac.digest(b"invented", signed.encode(), hashlib.sha1)).decode()
    for sms, signature, status in [
        (SMS, "", 403),
        (SMS | {"Body": "x"}, right, 403),
        (SMS, right, 200),
    ]:
        answer = desk.stranger.post(path, data=sms, headers={"X-Twilio-Signature": signature})
        assert answer.status_code == status
    assert len(rows(desk.path)) == 1


def test_a_post_that_cannot_be_stored_is_not_acknowledged(desks, monkeypatch):
    def fail(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    desk, post = desks.start(), {"id": "m1", "text": "help"}
    with monkeypatch.context() as patch:
        patch.setattr(Event, "store", fail)
        assert desk.ask("POST", "/api/posts", json=post).status_code == 503
    for wrong in ([post, {"txt": "help"}], "help"):
        assert desk.ask("POST", "/api/posts", json=wrong).status_code == 422
    assert desk.ask("POST", "/api/posts", json=[post]).json() == {"added": 1, "known": 0}


def test_what_another_command_adds_or_classifies_anew_appears(desks, fast_model):
    desk = desks.start(ELM)
    fac_bert.classify(["road collapsed"], model=MODEL, out=desk.path)
    assert [len(line.posts) for line in shown(desk)] == [1, 1]
    fac_bert.classify(["children missing"], model=fast_model, out=desk.path)
    desk.ask("POST", "/api/posts", json={"text": "family stranded"})
    eventually(lambda: len(shown(desk)) == 4)
    assert len(rows(desk.path, "SELECT DISTINCT classified_by FROM answers")) == 1
    assert desk.cases() == {}  # That model finds no calls.


def test_two_files_of_one_name_are_both_read_and_one_dropped_twice_is_read_once(desks):
    desk = desks.start()
    chats = [f"[14/03/2031, 09:0{n}:00] Ana: two people trapped {n}\n".encode() for n in (1, 2)]
    assert [desk.load("_chat.txt", chat) for chat in (*chats, chats[0])] == [
        *["Added 1 post(s)."] * 2,
        "Added 0 post(s). The event had the other 1.",
    ]
    assert list(desk.office.scratch.iterdir()) == []


def test_a_file_is_added_only_once_its_choices_are_made(desks):
    desk = desks.start()
    file = desk.drop("../calls.csv", "Heard;Said\n04/03/2031 09:00;café hit\n".encode("cp1252"))
    path = f"/api/files/{file['key']}"
    for remedy, choice in [
        ("“Encoding”", {"encoding": "cp1252"}),
        ("“Text column”", {"text_column": "Said", "time_column": "Heard"}),
        ("“Dates”", {"date_order": "day-first"}),
    ]:
        assert remedy in file["problem"]
        assert remedy in desk.ask("POST", path, json={}).json()["detail"]
        file = desk.ask("PATCH", path, json=choice).json()
    assert (file["problem"], file["first"]) == ("", "café hit")
    desk.ask("POST", path, json={})
    assert rows(desk.path, "SELECT text, time FROM posts") == [("café hit", "2031-03-04T09:00")]
    assert ".xlsx" in desk.drop("old.xls", b"\xd0\xcf\x11\xe0")["problem"]


def test_the_marks_and_sheets_of_an_earlier_release_load_whole(desks):
    fac_bert.classify(FILES / "posts.jsonl", model=MODEL, out=desks.path)
    desk, marks = desks.start(), (FILES / "marks.json").read_bytes()
    desk.settle()
    assert [desk.load("marks.json", marks) for _ in range(2)] == [
        f"Added {count} of 8 mark(s)." for count in (8, 0)
    ]
    sheet = (
        "text,label,rationale,suggested_label,held_out\n"
        'children missing today,Boats,"[[0, 8]]",rescue,no\nof another day,roads,,rescue,yes\n'
    )
    said = desk.load("corrections.csv", sheet.encode())
    assert said == "Added 2 of 2 correction(s). 1 are of posts here."
    desk.ask("POST", "/api/posts", json={"text": "of another day"})
    eventually(lambda: len(shown(desk)) == 9)
    page = desk.ask("GET", "/api/downloads/report.html").text
    assert rows(desk.path, "SELECT * FROM reports") == []  # Which --since last goes by.
    notes = {step[3] for card in cards(page) for step in card.history}
    assert notes == {mark["note"] for mark in json.loads(marks)["marks"]}
    labels = {line.lead.text: (line.lead.label, line.lead.spans) for line in shown(desk)}
    assert labels["children missing today"] == ("Boats", [(0, 8)])
    assert labels["of another day"][0] == "roads"


def test_the_cases_the_map_and_a_copy_can_be_downloaded(desks, tmp_path):
    desk = desks.start(ELM, MILL, CHATTER)
    desk.decide("C1", status="taken", people=9)

    def download(name):
        return desk.ask("GET", f"/api/downloads/{name}")

    points = {
        p["properties"]["id"]: p["properties"] for p in download("cases.geojson").json()["features"]
    }
    assert (points["C1"]["status"], points["C1"]["people"], len(points)) == ("taken", 9, 2)
    assert re.findall(r"^C\d,\w+", download("cases.csv").text, re.M) == ["C2,open", "C1,taken"]
    assert download("cases.xlsx").content.startswith(b"PK")
    assert download("keys.json").status_code == 404
    before, desks.path = desk.cases(), tmp_path / "copy.sqlite"
    desks.path.write_bytes(download("event.sqlite").content)
    desk.stop()
    assert desks.start().cases() == before


def test_the_command_starts_behind_a_proxy_variable_and_a_kill_loses_nothing(desks):
    add_answered(desks.path, [ELM])
    proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), "socks5://127.0.0.1:9")
    line = [sys.executable, "-m", "fac_bert", "app", desks.path]
    with subprocess.Popen(line, env=os.environ | proxies, stderr=subprocess.PIPE, text=True) as app:
        try:
            url, token = re.search(r"Open (\S+)/\?token=(\S+)", app.stderr.readline()).groups()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                client.post("/api/cases/C1/decisions", json={"status": "done"}).raise_for_status()
                client.post("/api/posts", json={"text": "road collapsed"}).raise_for_status()
        finally:
            app.kill()
    assert desks.start().cases()["C1"]["status"] == "done"
    eventually(lambda: len(shown(desks)) == 2)


@pytest.mark.parametrize("name", ["", "../..", "flood"])
def test_a_new_event_needs_a_name_of_its_own(desks, tmp_path, name):
    add_answered(tmp_path / "events" / "flood.sqlite", [])
    desk = desks.start(chosen=False, model=MODEL)
    assert desk.ask("POST", "/api/event", json={"name": name}).status_code == 422
    assert desk.ask("POST", "/api/event", json={"path": "/elsewhere.sqlite"}).status_code == 422
    assert desk.ask("POST", "/api/posts", json={"text": "help"}).status_code == 503
