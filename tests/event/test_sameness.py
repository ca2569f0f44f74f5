"""The rule of sameness: its cases, and any history of an event against a plain model of it."""

import shutil
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import fac_bert
from fac_bert.event.file.event import Decision, open_event
from fac_bert.formats import stream
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import table_from_rows
from tests import toy
from tests.report.pages import copies

PLEA = {"text": "help we are trapped"}


def at(time):
    return PLEA | {"created_at": time}


AT = at("2031-03-14 08:00")
LONG = "1900000000000000001"
TWO_POSTS = {
    "another author": (AT | {"author": "ana"}, AT | {"author": "bo"}),
    "another phone": (AT | {"phone": "+1 555 0101"}, AT | {"phone": "+1 555 0102"}),
    "another position": (AT | {"lat": 18.5, "lon": -72.6}, AT | {"lat": 18.4, "lon": -72.6}),
    "another minute": (AT, AT | {"created_at": "2031-03-14 08:01"}),
    "day and month swapped": (
        AT | {"created_at": "2031-03-04 08:00"},
        AT | {"created_at": "2031-04-03 08:00"},
    ),
    "another id": (AT | {"id": LONG}, AT | {"id": LONG + "0"}),
    "another short id": (AT | {"id": 5}, AT | {"id": 6}),
    "the same row number": (AT | {"id": 1, "author": "ana"}, AT | {"id": 1, "author": "bo"}),
    "an edit": (AT | {"id": LONG}, AT | {"id": LONG, "text": "help we are trapped upstairs"}),
    "another unreadable time": (PLEA | {"time": "Monday"}, PLEA | {"time": "Tuesday"}),
}
ONE_POST = {
    "one has an id": (AT, AT | {"id": LONG}),
    "a row number and an id": (AT | {"id": 1}, AT | {"id": LONG}),
    "an id that Excel rounded": (AT | {"id": "1.9E+18"}, AT | {"id": LONG}),
    "one has an author": (AT | {"author": "ana"}, AT),
    "a new name": (PLEA | {"id": LONG, "author": "ana"}, PLEA | {"id": LONG, "author": "ana2"}),
    "a number without its plus": (AT | {"from": "+1 555 0101"}, AT | {"from": 15550101}),
    "another zone": (at("2031-03-14T16:00+08:00"), at(1931241600)),
    "one has seconds": (at("14/03/2031 8:00"), at("2031-03-14 08:00:31")),
    "other line breaks": (AT | {"text": "help\r\nus "}, AT | {"text": "help\nus"}),
    "more likes": (AT | {"likes": 1}, AT | {"likes": 9}),
}


@pytest.fixture(params=["event", "update", "report", "since"])
def posts_in(request, command, fast_model, query, event, tmp_path):
    """How many posts some exports have, by each command that must tell."""

    def count(*exports):
        files = [toy.write_jsonl(tmp_path / f"{n}.jsonl", rows) for n, rows in enumerate(exports)]
        kept, page = tmp_path / "kept.csv", tmp_path / "r.html"
        report = ["report", "--model", fast_model, "--out", page]
        if request.param == "report":
            assert command(*report, *files)[0] == 0
            return len(copies(page.read_text(encoding="utf-8")))
        for file in files:
            if request.param == "since":
                since = ["--since", kept] * kept.exists()
                assert command(*report, file, "--results", kept, *since)[0] == 0
            else:
                out = event if request.param == "event" else kept
                fac_bert.classify(file, model=fast_model, out=out, update=out == kept)
        return len(
            query() if event.exists() else fac_bert.classify(kept, model=fast_model, prefix="m_")
        )

    return count


@pytest.mark.parametrize("case", [*TWO_POSTS, *ONE_POST])
def test_every_command_tells_posts_apart_alike(posts_in, case):
    first, second = (TWO_POSTS | ONE_POST)[case]
    assert posts_in([first], [second], [first]) == 1 + (case in TWO_POSTS)


def test_copies_are_counted(posts_in):
    assert posts_in([AT] * 2, [AT] * 3, [AT]) == 3


def test_an_id_that_comes_twice_in_one_export_is_one_post(posts_in):
    assert posts_in([AT | {"id": LONG}, PLEA | {"id": 7}] * 2) == 2


def test_row_numbers_that_move_double_nothing_also_on_a_repeat(posts_in):
    def numbered(numbers):
        return [{"id": row, "text": f"road {n} collapsed"} for row, n in enumerate(numbers, 1)]

    later = numbered([*range(100, 130), *range(20)])
    assert posts_in(numbered(range(20)), later, later) == 50


def test_a_third_sender_does_not_pass_for_a_post_whose_sender_came_later(add):
    add([AT], "a.jsonl")
    add([AT | {"author": "ana", "lat": 18.5, "lon": -72.6}], "b.jsonl")
    rows = add([AT | {"author": "bo"}], "c.jsonl")
    assert [(row["post_author"], row["post_latitude"]) for row in rows] == [
        ("ana", 18.5),
        ("bo", None),
    ]


def test_bare_words_are_known_only_beside_their_neighbours_or_with_update(add):
    def bare(texts):
        return [{"text": text} for text in texts.split()]

    add(bare("fire help water"), "a.jsonl")
    assert len(add(bare("help water roof"), "b.jsonl")) == 4
    assert len(add(bare("boat help food"), "c.jsonl")) == 7
    assert len(add(bare("help"), "d.jsonl")) == 8
    assert len(add(bare("help"), "d.jsonl")) == 8  # The same command again.
    assert len(add(bare("food rain fire"), "e.jsonl", update=True)) == 9
    assert len(add(bare("fire bridge"), "a.jsonl")) == 11  # Only the name and a row are the same.


def test_a_sender_with_no_time_may_be_asking_again(add):
    add([PLEA | {"author": "anonymous"}], "a.jsonl")
    assert len(add([PLEA | {"author": "anonymous"}], "b.jsonl")) == 2


class Sent(NamedTuple):
    id: int
    text: str
    minute: int
    author: str


START = datetime(2031, 3, 14, tzinfo=UTC)
TEXTS = ["help we are trapped", "road collapsed", 'need "water",\nnow 🌊']
MODELS = [toy.FIXTURES / f"format_{version}" / "export" for version in (3, 4)]
SPELLINGS = [datetime.isoformat, datetime.timestamp, lambda at: at.strftime("%d/%m/%Y %H:%M")]


class History(RuleBasedStateMachine):
    """People send posts, exports show stretches of them, and the event has what they showed.

    The plain rule: a post is its sender's words at their time, and an export that has one of two
    such twins has both.
    """

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.path, self.sent, self.shown, self.decided = self.folder / "e.sqlite", [], set(), []

    def teardown(self):
        shutil.rmtree(self.folder)

    @rule(
        posts=st.lists(
            st.tuples(st.sampled_from(TEXTS), st.sampled_from("ab")), min_size=1, max_size=4
        )
    )
    def send_in_one_minute(self, posts):
        minute = self.sent[-1].minute + 1 if self.sent else 0
        self.sent += [
            Sent(10**18 + len(self.sent) + n, text, minute, author)
            for n, (text, author) in enumerate(posts)
        ]

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def edit(self, data):
        at = data.draw(st.integers(0, len(self.sent) - 1))
        self.sent[at] = self.sent[at]._replace(text=f"{self.sent[at].text} edit {at}")

    @precondition(lambda self: self.sent)
    @rule(
        data=st.data(),
        ids=st.sampled_from(["long", "rows", None]),
        spell=st.sampled_from(SPELLINGS),
        extension=st.sampled_from([".jsonl", ".csv", ".parquet"]),
        step=st.sampled_from([1, -1]),
        model=st.sampled_from(MODELS),
    )
    def export(self, data, ids, spell, extension, step, model):
        first, last = sorted(data.draw(st.sampled_from(self.sent)).minute for _ in range(2))
        posts = [post for post in self.sent if first <= post.minute <= last][::step]
        rows = [
            {"text": post.text, "author": post.author}
            | {"created_at": spell(START + timedelta(minutes=post.minute))}
            | {"long": {"id": str(post.id)}, "rows": {"id": row}, None: {}}[ids]
            for row, post in enumerate(posts, 1)
        ]
        write_table(table_from_rows("export", rows), file := self.folder / f"export{extension}")
        with patch.object(stream, "BLOCK_ROWS", 3):
            fac_bert.classify(file, model=model, out=self.path)
        self.shown.update(posts)

    @precondition(lambda self: self.shown)
    @rule(data=st.data(), state=st.sampled_from(["taken", "done"]))
    def decide(self, data, state):
        with open_event(self.path) as event:
            entry = data.draw(st.sampled_from(self.entries(event)))
            at = START + timedelta(seconds=len(self.decided))
            event.decide([Decision("mark", state, [entry.number], "desk", at)])
        self.decided.append((state, self.seen(entry)))

    @invariant()
    def has_each_post_once_and_each_decision_on_its_post(self):
        if not self.shown:
            return
        with open_event(self.path) as event:
            entries, decisions = self.entries(event), event.decisions()
            assert {entry.answer["classified_by"] for entry in entries} == {event.model.name}
        assert Counter(map(self.seen, entries)) == Counter(post[1:] for post in self.shown)
        found = [(each.value, self.seen(entries[each.posts[0] - 1])) for each in decisions]
        assert found == self.decided

    def entries(self, event):
        return [entry for block in event.entries(event.count) for entry in block]

    def seen(self, entry):
        return (
            entry.post.text,
            entry.post.time.hour * 60 + entry.post.time.minute,
            entry.post.author,
        )


TestHistory = History.TestCase
# Shrinking a history takes minutes.
TestHistory.settings = settings(max_examples=40, stateful_step_count=15, phases=[Phase.generate])
