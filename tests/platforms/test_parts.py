"""An SMS that came in numbered parts."""

import csv
import io
import json
from datetime import datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.cases.messages import Said, messages_of
from fac_bert.cases.parts import parts_come
from fac_bert.cases.posts import ReportedPost
from fac_bert.formats.stream import stream_of, survey
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from fac_bert.platforms.parts import tables
from fac_bert.report.run import write_report
from tests import toy
from tests.platforms.exports import NINE_SECONDS, parsed
from tests.report import pages
from tests.report.invented import OFFERS, whole

SAMPLE = Path(__file__).parent / "tables" / "sms_in_parts.csv"
ANN, BEN = "+447700900123", "+447700900456"
MIRELA = (
    "This is Mirela. The river broke through the wall behind our house this morning and my two "
    "children are trapped upstairs, please send a boat to 12 Mill Road, the yellow house past the "
    "bakery"
)


def rows_of(texts, sender="from"):
    """A text may be a pair, with its second."""
    timed = [each if isinstance(each, tuple) else (at, each) for at, each in enumerate(texts)]
    start = datetime(2031, 2, 14, 9)
    return [
        {sender: ANN, "date": str(start + timedelta(seconds=second)), "message": text}
        for second, text in timed
    ]


def sheet(rows):
    writer = csv.DictWriter(file := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


@pytest.fixture
def texts(read):
    return lambda *given: read(sheet(rows_of(given)), "sms.csv").texts(None)


def test_parts_are_joined_by_sender_in_the_order_of_their_numbers(read, caplog):
    table = read(SAMPLE.read_bytes(), "sms.csv")
    assert table.texts(None) == [
        MIRELA,
        "We are at the school with forty people and we have no drinking water or baby food left",
        "The tank is 1/2 full, we can share some",
    ]
    assert table.cells("id") == ["1", "2", "6"]
    assert [each["id"] for each in json.loads(table.rows[0]["other_parts"])] == ["5", "3"]
    assert "joined 5 numbered part(s) into 2 message(s)" in caplog.text


@pytest.mark.parametrize("layout", ["{0} {1}", "{1} {0}"])
@pytest.mark.parametrize(
    "mark", ["({}/2)", "[{}/2]", "{}/2", "{} of 2", "({} of 2)", "Part {}/2", "({} de 2)"]
)
def test_a_number_may_be_spelled_in_many_ways_at_either_end(texts, layout, mark):
    parts = [
        layout.format(mark.format(n), words) for n, words in ((2, "two boats"), (1, "We need"))
    ]
    assert texts(*parts) == ["We need two boats"]


@pytest.mark.parametrize(
    "apart",
    [
        ["1/2 of the roof is gone", "2/2 please come"],
        ["1/3 of the roof is gone", "2/3 of the village is under water"],
        ["1/2 full is the tank", "The other is at 2/2"],
        ["Missing since 1/2", "Last seen on 2/2"],
        ["1/2 Mill Road is flooded", "2/2 Mill Road too"],
        ["We are at Mill Road 1/3", "They are at Mill Road 2/3"],
        ["12/3 Mill Road", "13/3 Mill Road"],
        ["01/02 we left", "02/02 we came back"],
        ["1/2/2031 we left", "2/2/2031 we came back"],
        ["1/3 nothing else says that this is a part"],
        ["(1/2) Ann is", "(1/2) Ben is", "(2/2) safe", "(2/2) trapped"],
        [(0, "(1/2) We need"), (7200, "(2/2) a boat")],
    ],
)
def test_in_doubt_rows_stay_as_they_are(texts, apart):
    assert texts(*apart) == [each[1] if isinstance(each, tuple) else each for each in apart]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["(1/2) a", "(2/2) b", "(2/2) d", "(1/2) c"], ["a b", "c d"]),
        (["(1/2) a", "(1/3) c", "(2/2) b", "(3/3) e", "(2/3) d"], ["a b", "c d e"]),
        ([(0, "(1/2) a"), (300, "(1/2) c"), (302, "(2/2) d")], ["(1/2) a", "c d"]),
        ([(0, "(2/2) b"), (300, "(1/2) c"), (302, "(2/2) d")], ["(2/2) b", "c d"]),
        ([(0, "(1/2) a"), (200, "(2/2) b"), (230, "(1/2) c"), (300, "(2/2) d")], ["a b", "c d"]),
        (["(1/2) a", "(1/2) a", "(2/2) b"], ["a b", "(1/2) a"]),
        (["(1/2) a", "(2/2) b", "(1/2) a", "(2/2) b"], ["a b", "a b"]),
        (["1/2 We are on top", "2/2 of the school"], ["We are on top of the school"]),
        (["1/2 of the roof (1/2)", "is gone (2/2)"], ["1/2 of the roof is gone"]),
    ],
)
def test_a_senders_messages_do_not_mix(texts, parts, expected):
    assert texts(*parts) == expected


@pytest.mark.parametrize("mark", ["({}/2) ", "[{}/2] "])
@pytest.mark.parametrize("ending", ["trap|ped", "0770090|0123", "a| boat", "a |boat", "45.|1234"])
def test_what_was_cut_where_a_part_was_full_is_whole_again(texts, mark, ending):
    left, right = ending.split("|")
    room = 160 - len(mark.format(1)) - 2 * mark.count("[")  # A square bracket counts twice.
    start = f" {left}".rjust(room, "x")
    assert texts(mark.format(1) + start, mark.format(2) + right) == [start + right]


def test_a_script_without_spaces_gets_none(texts):
    assert texts("(1/2) 我们被困", "(2/2) 在屋顶上") == ["我们被困在屋顶上"]


def test_a_message_that_lacks_a_part_says_so(read, caplog):
    rows = rows_of(["4/4 Elm St", "1/4 We are", "2/4 trapped", "(2/3) a boat", "ok"])
    table = read(sheet(rows), "sms.csv")
    assert table.texts(None)[:2] == [
        "(1-2/4) We are trapped\n(3/4) […]\n(4/4) Elm St",
        "(2/3) a boat",
    ]
    assert table.cells("missing_parts") == ["3 of 4", "1, 3 of 3", None]
    assert "2 message(s) lack a numbered part" in caplog.text


@pytest.mark.parametrize(
    ("sender", "more", "options"),
    [
        ("from", {}, {"format": "raw"}),
        ("from", {"label": "needs"}, {}),
        ("from", {"rationale": "a"}, {}),
        ("from", {"predicted_label": "needs"}, {}),
        ("from", {"tweet_id": "7"}, {}),
        ("from", {"from": "unknown"}, {}),
        ("author", {"author": "river_desk"}, {}),
        ("other", {}, {}),
    ],
)
def test_only_unlabelled_sms_of_a_known_sender_are_joined(read, sender, more, options):
    rows = [row | more for row in rows_of(["(1/2) a", "(2/2) b"], sender)]
    assert read(sheet(rows), "a.csv", **options).texts(None) == ["(1/2) a", "(2/2) b"]


def test_a_gateways_replies_to_two_people_do_not_mix(read):
    rows = [row | {"to": to} for row, to in zip(rows_of(["(1/2) a", "(2/2) b"]), "xy", strict=True)]
    assert len(read(sheet(rows), "a.csv").rows) == 2


def test_a_phones_backup_is_joined_too(read):
    messages = "".join(
        f'<sms address="{ANN}" date="{NINE_SECONDS + at}000" type="1" body={quoteattr(text)}/>\n'
        for at, text in enumerate(["(2/2) a boat", "(1/2) We need"])
    )
    (post,) = parsed(read(f"<smses>\n{messages}</smses>", "sms.xml"))
    assert (post.text, post.author) == ("We need a boat", ANN)


def test_only_so_many_rows_wait_behind_a_part(monkeypatch):
    monkeypatch.setattr(tables, "MAX_HELD", 10)
    rows, taken = rows_of(["(1/2) a", *["ok"] * 100]), []

    def records():
        taken.clear()
        return (taken.append(row) or (1, 1, row) for row in rows)

    tables.with_parts_joined(survey("sms", records), ReadOptions()).first_row()
    assert len(taken) == 11


MARKS = st.sampled_from(["({}/{}) {}", "{}/{} {}", "{2} {0}/{1}", "{2}"])
SENT = st.tuples(st.integers(0, 4000), st.sampled_from([ANN, BEN]), MARKS, st.integers(1, 3))


@given(st.lists(st.tuples(SENT, st.integers(2, 3)), min_size=1, max_size=12))
def test_no_words_are_lost_or_given_to_another_sender(sent):
    rows = [
        rows_of([(second, mark.format(number, total, f"word{at}"))])[0] | {"from": sender}
        for at, ((second, sender, mark, number), total) in enumerate(sent)
    ]
    stream = tables.with_parts_joined(stream_of(table_from_rows("sms", rows)), ReadOptions())

    def said(rows):
        return sorted((w, r["from"]) for r in rows for w in r["message"].split() if "word" in w)

    assert said(stream.whole().rows) == said(rows)


def case_ids(tmp_path, rows):
    results = toy.write_jsonl(
        tmp_path / "a.jsonl", [{"id": f"p{n}"} | r for n, r in enumerate(rows)]
    )
    write_report(results, out=tmp_path / "r.html", cases=(out := tmp_path / "cases.jsonl"))
    return sorted(sorted(json.loads(line)["post_ids"]) for line in out.read_text().splitlines())


def no_call(text, **details):
    return whole(text, 0.01, label=OFFERS, **details)


def test_parts_that_came_one_by_one_are_one_case_whatever_the_model_made_of_each(tmp_path):
    rows = [
        no_call("(1/3) This is ⟦Mirela⟧ from <Corven>", by=ANN, at=0),
        no_call("(1/3) Good morning", by=BEN, at=0),
        no_call("(3/3) and bring a ladder", by=ANN, at=50),
        whole("(2/3) ⟦Davor⟧ is trapped in <Dunmere>", by=ANN, at=1),
    ]
    assert case_ids(tmp_path, rows) == [["p0", "p2", "p3"], ["p1"]]


@pytest.mark.parametrize("later", ["(2/3) of the", "We are on top of the school"])
def test_a_later_export_with_the_missing_part_adds_to_the_case(tmp_path, later):
    earlier = whole("x", by=ANN, at=0) | {"text": "(1/3) We are on top\n(2/3) […]\n(3/3) school"}
    assert case_ids(tmp_path, [earlier, no_call(later, by=ANN, at=0)]) == [["p0", "p1"]]


def test_a_thread_that_lists_households_stays_apart(tmp_path):
    rows = [
        whole(f"({n}/2) Trapped at «{n} Elm St»", by="relay", at=n, url=f"https://a.example/{n}")
        for n in (1, 2)
    ]
    assert case_ids(tmp_path, rows) == [["p0"], ["p1"]]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["help", "1/2 of the roof"], []),
        (["(2/3) b"], ["Part 2 of 3 has come. Parts 1 and 3 are missing"]),
        (["3/3 c", "1/3 x"], ["Parts 1 and 3 of 3 have come. Part 2 is missing"]),
        (["(1/3) a\n(2/3) […]\n(3/3) c", "2/3 b"], ["All 3 parts have come"]),
        (["(1/3) a\n(2/3) […]\n(3/3) c", "a b c"], []),
    ],
)
def test_a_card_tells_which_parts_have_come(texts, expected):
    details = {"fields": {}, "text_column": "text", "source": "", "row": 1, "file": 0, "keys": ()}
    posts = [
        ReportedPost(text=text, contact=ANN, number=at, status="ok", **details)
        for at, text in enumerate(texts)
    ]
    assert parts_come([m for post in posts for m in messages_of(Said([post]), None)]) == expected


def reported_cases(tmp_path, rows):
    write_report(toy.write_jsonl(tmp_path / "r.jsonl", rows), out=tmp_path / "r.html")
    return [
        card.case for card in pages.cards((tmp_path / "r.html").read_text("utf-8")) if card.case
    ]


def test_parts_that_ask_nothing_alone_are_a_possible_call_that_names_the_missing_one(tmp_path):
    texts = ["(1/3) This is [Mirela] and since the morning", "(3/3) as soon as you [can]"]
    rows = [whole(text, 0.05, by=ANN, at=at) for at, text in enumerate(texts)]
    [case] = reported_cases(tmp_path, rows)
    assert case.is_possible
    assert case.reason.endswith("Parts 1 and 3 of 3 have come. Part 2 is missing")


def test_one_part_does_not_report_a_rescue(tmp_path):
    rows = [
        whole("(1/2) We are [{rescue|trapped}] upstairs and only the", by=ANN, at=0),
        whole("(2/2) neighbours [~were rescued~]", 0.05, by=ANN, at=1, resolved=True),
    ]
    [case] = reported_cases(tmp_path, rows)
    assert (case.is_possible, case.is_rescued) == (0, 0)
