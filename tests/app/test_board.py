"""However posts and decisions arrive, the desk has the cases that a report of the event has."""

import json
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.app.board import board as boards
from fac_bert.app.board.board import Board
from fac_bert.app.board.screen import Screen
from fac_bert.cases.case import Case
from fac_bert.cases.records import record_of
from fac_bert.event.file.event import Decision, open_event
from fac_bert.event.jobs.gathering import gather_event
from fac_bert.report.contents import contents_of
from fac_bert.report.reading.results import results_of
from fac_bert.report.settings import open_settings
from tests.app.desks import add_answered
from tests.report.invented import whole

LONG = "We are [{rescue|trapped}] in the attic and the water is rising"
TEXTS = [
    ("[{rescue|Trapped}] at «4 Elm St»", 0.9),
    ("A man is still [inside] «4 Elm Street»", 0.9),
    ("[Help] at «4 Elm St, flat 2», ring 0770 090 0123", 0.8),
    ("[Help] at «4 Elm St, flat 3»", 0.8),
    ("My mother [needs {medical|insulin}], ring 0770 090 0123", 0.8),
    ("Our helpline is [0770 090 0123]", 0.05),
    ("It is [at] «9 Mill Road»", 0.1),
    ("[help] us", 0.9),
    ("RT @ana: [help] us", 0.9),
    (f"{LONG} fast", 0.9),
    (f"{LONG} slowly", 0.9),
    (f"RT @bo: {LONG}…", 0.9),
    ("Lovely [sunset]", 0.02),
]
POSTS = st.builds(
    lambda said, by, at, pin: whole(*said, by=by, at=at, **pin),
    st.sampled_from(TEXTS),
    st.sampled_from([None, "ana", "bo", "cy"]),
    st.integers(0, 40),
    st.sampled_from([{}, {}, {"latitude": 18.23412, "longitude": -72.53451}]),
)
VALUES = [
    ("mark", {"state": "taken", "note": "", "calls": [1, 2]}),
    ("mark", {"state": "dismissed", "note": "", "call": False}),
    ("correction", {"call": True}),
    ("correction", {"people": 7, "needs": ["food"], "address": "1 New Lane"}),
    ("correction", {"position": [18.3, -72.6]}),
    *[("merge", {"cases": ["C1", "C2"]}), ("split", {"case": "C1"}), ("undo", {})] * 2,
]
DECISIONS = st.tuples(st.sampled_from(VALUES), st.integers(0, 99), st.integers(0, 99))
START = datetime(2031, 3, 14, tzinfo=UTC)


def decision_of(choice, board, count):
    (kind, value), *picks = choice
    shown = sorted(board.screen.all(), key=lambda each: each.id)
    first, second = ([p.number for p in shown[n % len(shown)].line.posts] for n in picks)
    if kind == "correction":
        value = value | {"lead": first[0]}
    elif kind == "merge":
        first = sorted({*first, *second})
    elif kind == "split":
        first, value = first[-1:], value | {"from": first[:-1]}
    elif kind == "undo":
        earlier = board.decisions.standing("mark", "correction", "merge", "split")
        if not earlier:
            return []
        target = earlier[picks[0] % len(earlier)]
        first = [*target.posts, *target.value.get("from", ())]
        value = {"decisions": [target.number]}
    return [Decision(kind, value, first, "Eve", START + timedelta(seconds=count))]


@pytest.mark.parametrize("few_lines", [0, 150])
@settings(max_examples=50)
@given(
    st.lists(POSTS, min_size=1, max_size=4),
    st.lists(POSTS.map(lambda p: [p]) | DECISIONS, max_size=18),
)
def test_the_board_has_what_a_report_would(few_lines, first, steps):
    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(boards, "FEW_LINES", few_lines))
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "e.sqlite")
        add_answered(path, [])
        event = stack.enter_context(open_event(path))
        chosen = open_settings(stack, title="", is_event=True, country="HT", area="17,-74,20,-71")
        board, last = Board(chosen, event.model, Screen()), 0
        screen, serial = {}, 0
        for count, step in enumerate([first, *steps]):
            if isinstance(step, list):
                add_answered(path, step)
            else:
                event.decide(decision_of(step, board, count))
                board.note(event.decisions(len(board.decisions.by_number)))
            last, entries = event.changed(last, 100)
            board.update(entries, learns=True)
            cards, others = board.screen.changes(board.screen.epoch, serial, with_rest=False)
            sent = json.loads(others) | {"cards": map(json.loads, cards)}
            screen = {id_: card for id_, card in screen.items() if id_ not in sent["gone"]}
            screen, serial = screen | {card[0]: card for card in sent["cards"]}, sent["serial"]
        results = results_of(gather_event(event, None))
        report = contents_of(results, None, chosen, event, lambda _: None)

        def numbers(lines):
            return sorted(sorted(post.number for post in line.posts) for line in lines)

        assert numbers(each.line for each in board.screen.all()) == numbers(report.lines)
        expected = list(map(record_of, sorted(report.cases, key=Case.order)))
        assert [record_of(each.line.case) for each in board.screen.cases()] == expected
        assert screen == {each.id: json.loads(each.card) for each in board.screen.all()}
