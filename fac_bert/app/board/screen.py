"""What the screens are shown, numbered so that each can ask for what it has missed."""

import json
import re
import secrets
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from operator import attrgetter
from typing import Any

from fac_bert.app.board.folds import id_of
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.status import apply_marks
from fac_bert.event.decisions import MARK, Decisions
from fac_bert.event.marks import as_mark
from fac_bert.report.lines import Line
from fac_bert.report.page.cards import card_of
from fac_bert.report.timeline import minute_of

Kinds = dict[tuple[str | None, str], int]
FEW_LINES = 5000  # So few take no time to send.
_ID = re.compile(r"[CP](\d{1,18})")  # A case's, or that of the line of a post.


@dataclass(slots=True, eq=False)
class Shown:
    id: int
    line: Line
    card: bytes  # In JSON, as the desk's `cards.js` takes it apart.
    order: tuple[Any, ...] | None  # If it is a case.


def shown_of(line: Line, kinds: Kinds, decisions: Decisions) -> Shown:
    id_, case = id_of(line.posts), line.case
    if case:
        apply_marks(case, decisions)
    card = card_of(line, kinds, decisions)
    keys = {post.number: post.keys for post in line.posts} if card.history else {}
    marks = [as_mark(mark, keys) for mark in decisions.standing(MARK, on=keys)] if keys else []
    since = case and case.waiting_since
    order = case.order() if case else None
    numbers = order and [minute_of(x) if isinstance(x, datetime) else x for x in order]
    names = line.place_names if case else []
    own = [id_, numbers, case and case.version, since and minute_of(since), names, marks, card]
    return Shown(id_, line, as_json(own), order)


def as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


class Screen:
    def __init__(self) -> None:
        self.epoch = secrets.token_hex(8)  # After a restart, a screen's serial means nothing.
        self.serial = 0
        self.last_of_lines = 0  # The serial of the last change to one.
        self.state: dict[str, Any] = {}
        self._lock = threading.Lock()
        self._shown: dict[int, Shown] = {}
        self._homes: dict[int, Shown] = {}  # Of each post.
        self._changed: dict[int, int] = {}  # Each id's last serial, the latest last.

    def publish(self, lines: Sequence[Shown]) -> None:
        """Together they have every post of the lines that they take the place of."""
        with self._lock:
            self.serial = self.last_of_lines = self.serial + 1
            numbers = [(post.number, shown) for shown in lines for post in shown.line.posts]
            gone = {self._homes[number].id for number, _ in numbers if number in self._homes}
            for id_ in gone:
                del self._shown[id_]
            self._homes.update(numbers)
            for shown in lines:
                self._shown[shown.id] = shown
            for id_ in gone.union(shown.id for shown in lines):
                self._changed.pop(id_, None)
                self._changed[id_] = self.serial

    def tell(self, **state: object) -> None:
        with self._lock:
            if (new := self.state | state) != self.state:
                self.state, self.serial = new, self.serial + 1

    def all(self) -> list[Shown]:
        with self._lock:
            return list(self._shown.values())

    def cases(self) -> list[Shown]:
        """The most urgent open one first."""
        return sorted((shown for shown in self.all() if shown.order), key=attrgetter("order"))

    def homes(self, posts: Iterable[int]) -> list[Shown]:
        with self._lock:
            return list(dict.fromkeys(self._homes[post] for post in posts if post in self._homes))

    def find(self, name: str) -> Shown | None:
        """A case is named after a post, so an old id still finds it."""
        found = _ID.fullmatch(name := name.strip().upper())
        shown = next(iter(self.homes([int(found[1])])), None) if found else None
        return shown if shown and (shown.line.case or name[0] == "P") else None

    def posts(self) -> list[ReportedPost]:
        return [post for shown in self.all() for post in shown.line.posts]

    def changes(self, epoch: str, after: int, *, with_rest: bool) -> tuple[list[bytes], bytes]:
        """The cards, and all else. A large event's other lines wait until a screen asks."""
        with self._lock:
            is_new = epoch != self.epoch or not after
            recent = takewhile(lambda each: each[1] > after, reversed(self._changed.items()))
            ids = [] if is_new else [id_ for id_, _ in recent]
            cards = [self._shown[id_].card for id_ in ids if id_ in self._shown]
            if is_new:
                cards += (shown.card for shown in self._shown.values() if shown.line.case)
                with_rest |= len(self._shown) <= FEW_LINES
            if with_rest:
                cards += (shown.card for shown in self._shown.values() if not shown.line.case)
            head = self.state | {
                "epoch": self.epoch,
                "serial": self.serial,
                "isNew": is_new,
                "hasRest": with_rest,
                "gone": [id_ for id_ in ids if id_ not in self._shown],
                "now": round(datetime.now().timestamp() * 1000),
            }
        return cards, as_json(head)
