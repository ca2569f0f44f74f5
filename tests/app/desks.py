"""A running desk, on an event whose answers are invented."""

import socket
import time
from contextlib import ExitStack
from datetime import UTC, datetime

import httpx

from fac_bert.app.server import running
from fac_bert.event.answers import Model
from fac_bert.event.file.database import transaction
from fac_bert.event.file.event import open_event
from fac_bert.event.intake import Intake
from fac_bert.platforms.gateways.plain import posts_of_json
from tests import toy
from tests.report.invented import whole

MODEL = toy.FIXTURES / "format_5" / "finders_export"
POST_KEYS = ("id", "text", "author", "created_at", "latitude", "longitude", "phone")
ELM = whole("~3~ of us are [{rescue|trapped}] at «4 Elm St, <Jacmel>»", people=3, by="ana", at=0)
ELM_AGAIN = whole("A man is still [inside] «4 Elm St, <Jacmel>»", by="dee", at=20)
MILL = whole("We need [{water|water}] at «9 Mill Road, <Léogâne>»", 0.68, by="bo", at=5)
VILLAGE = whole("[Send {food|food}] to <Ti Corven>, we have none", 0.66, by="cy", at=9)
CHATTER = whole("Lovely [sunset] over the bay tonight", 0.02, by="eve", at=3)


def add_answered(path, rows):
    """As another command would, with these answers in place of its model's."""
    with open_event(path, create=True) as event, transaction(event.database):
        if not event.model:
            event.use(Model.at(MODEL))
        given = [
            {"id": f"p{event.count + at}"} | {key: row[key] for key in POST_KEYS if key in row}
            for at, row in enumerate(rows, 1)
        ]
        posts = posts_of_json(given, datetime.now(UTC), "posts.jsonl")
        entries = Intake(event).add(posts, in_order=False) if posts else []
        name = {"classified_by": event.model.name}
        event.keep([entry.number for entry in entries], [row | name for row in rows])


def eventually(look, seconds=30):
    """The first true thing that `look` returns."""
    end = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.03)
    return found


class Desks:
    def __init__(self, path):
        self.path, self._stack = path, ExitStack()
        # Not the next free one, which another test could take during a restart.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]

    def start(self, *rows, chosen=True, verify=True, **options):
        if chosen:
            add_answered(self.path, rows)
        event = self.path if chosen else None
        self.office = self._stack.enter_context(running(event, port=self.port, **options))
        self.keys = self.office.keys
        self.url = f"{self.office.address.scheme}://127.0.0.1:{self.port}"
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=120, verify=verify)
        self.stranger = self._stack.enter_context(client)
        self.link = f"{self.url}/?token={self.keys.token}"
        return self

    def stop(self):
        self._stack.close()

    def ask(self, method, path, token=None, **options):
        headers = {"Authorization": f"Bearer {token or self.keys.token}"}
        return self.stranger.request(
            method, path, headers=headers | options.pop("headers", {}), **options
        )

    def add(self, *rows):
        add_answered(self.path, rows)
        self.settle()

    def settle(self):
        assert self.office.desk.is_ready.wait(30), self.office.desk.screen.state
        self.office.desk.catch_up(30)

    def cases(self):
        return {case["id"]: case for case in self.ask("GET", "/api/cases").json()}

    def decide(self, case, status_code=200, token=None, **decision):
        answer = self.ask("POST", f"/api/cases/{case}/decisions", token, json=decision)
        assert answer.status_code == status_code, answer.text
        return answer.json()

    def undo_last(self, case):
        history = self.ask("GET", f"/api/cases/{case}").json()["history"]
        *_, last = (step for step in history if step["kind"] != "undo" and not step["is_undone"])
        return self.decide(case, undo=last["decision"])

    def invite(self, name):
        return self.ask("POST", "/api/team", json={"name": name}).json()

    def drop(self, name, content):
        return self.ask("POST", "/api/files", params={"name": name}, content=content).json()

    def load(self, name, content):
        answer = self.ask("POST", f"/api/files/{self.drop(name, content)['key']}", json={})
        assert answer.status_code == 200, answer.text
        self.settle()
        return " ".join(answer.json()["notes"])
