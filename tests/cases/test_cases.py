"""What a case says, where it stands in the order, and its file."""

import csv
import json
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook
from pyarrow import parquet

import fac_bert
from fac_bert.cases.entities import as_typed, spans_as_typed
from fac_bert.event.file.event import Decision, open_event
from fac_bert.report.run import write_report
from tests import toy
from tests.report.invented import flood, whole

PLEA = "Trapped at «4 Elm St», send a boat"
RESCUED = whole("The family at «4 Elm St» ~was rescued~", 0.02, by="cy", at=60, resolved=True)
HOUSEHOLD = [
    whole("~3 of us~ {rescue|trapped} at «4 Elm St», ask for ⟦Ana Ruiz⟧", by="ana", at=0, people=3),
    whole(
        "~5 with a baby~ at «4 Elm Street, <Jacmel>» need {water|water}, call +509 3412 3456",
        0.7,
        by="bo",
        at=30,
        people=5,
        vulnerable=["child"],
    ),
]


def test_a_case_gathers_what_its_posts_say_and_never_adds_up_people(cases):
    [case] = cases(HOUSEHOLD)
    wanted = {
        "status": "open",
        "urgency": 0.9,
        "needs": ["rescue", "water"],
        "people": 5,
        "vulnerable": ["child"],
        "names": ["Ana Ruiz"],
        "phones": ["+509 3412 3456"],
        "address": "4 Elm Street, Jacmel",
        "town": "Jacmel",
        "precision": "town",
        "first_at": "2031-03-14T06:00:00",
        "last_at": "2031-03-14T06:30:00",
    }
    assert {name: case[name] for name in wanted} == wanted
    assert (case["latitude"], case["longitude"]) == pytest.approx((18.23, -72.54), abs=0.05)


def test_a_position_in_the_words_beats_the_rows_own_and_the_town(cases):
    [case] = cases([whole("Trapped in <Jacmel> 18.23456, -72.54321", lat=18.5432, lon=-72.3456)])
    assert (case["latitude"], case["longitude"]) == (18.23456, -72.54321)
    assert case["precision"] == "position"


def test_a_case_with_only_a_position_is_in_the_town_around_it(cases):
    [case] = cases([whole("Trapped at 18.23456, -72.54321")])
    assert (case["town"], case["precision"]) == ("Jacmel", "position")


@pytest.mark.parametrize(
    ("later", "is_rescued"),
    [
        ([], True),
        ([whole(f"RT @ana: {PLEA}", by="dee", at=90)], True),
        ([whole(PLEA, by="dee", at=90)], True),
        ([whole(PLEA, by="ana", at=90)], False),
        ([whole("Nobody has come to «4 Elm St»", by="dee", at=90)], False),
    ],
)
def test_a_later_plea_takes_off_reported_rescued_and_a_copy_does_not(cases, later, is_rescued):
    [case] = cases([*later, RESCUED, whole(PLEA, by="ana", at=0)])
    assert (case["reported_resolved"], case["status"]) == (is_rescued, "open")


def test_the_order_is_danger_then_who_then_how_many_then_the_wait(cases):
    ranked = [
        whole("a baby is trapped", 0.8, at=50, vulnerable=["child"]),
        whole("six are trapped", 0.8, at=40, people=6),
        whole("we are trapped upstairs", 0.8, at=10),
        whole("we are trapped in the cellar", 0.99, by="ana", at=20),
        whole("forty need food, some are old", 0.7, at=0, people=40, vulnerable=["elderly"]),
        whole(PLEA, 0.99, at=0, people=9, vulnerable=["ill"]),
    ]
    shared = [whole("RT @ana: we are trapped in the cellar", 0.99, at=n) for n in range(21, 40)]
    found = cases([*ranked[::-1], *shared, RESCUED])
    assert [case["post"] for case in found] == [row["text"] for row in ranked]


def test_an_id_outlasts_new_posts_and_a_merge(cases):
    first = whole("My sister is trapped, call 202-555-0140", by="bo", at=0) | {"id": "a"}
    second = whole(PLEA, by="ana", at=10) | {"id": "b"}
    bridge = whole("Still trapped at «4 Elm St», 202-555-0140", by="cy", at=20) | {"id": "c"}
    before = cases([first, second])
    [merged] = cases([bridge, second, first])
    assert merged["id"] == before[0]["id"]
    assert before[1]["id"] in merged["former_ids"]
    assert merged["version"] != before[0]["version"]
    assert len(merged["id"]) == 5


@pytest.fixture
def event(tmp_path):
    """Adds these rows' posts to an event, with their answers in place of its model's."""
    path, added = tmp_path / "flood.sqlite", []

    def add(*rows):
        posts = [{name: row[name] for name in ("text", "author", "created_at")} for row in rows]
        model = toy.FIXTURES / "format_4" / "finders"
        fac_bert.classify(toy.write_jsonl(tmp_path / "p.jsonl", posts), model=model, out=path)
        with open_event(path) as opened:
            name = {"classified_by": opened.model.name}
            opened.keep(range(len(added) + 1, opened.count + 1), [row | name for row in rows])
        added.extend(rows)
        return path

    return add


@pytest.mark.parametrize(
    ("state", "later", "status"),
    [
        ("done", whole(f"RT @ana: {PLEA}", by="dee", at=90), "done"),
        ("done", whole(PLEA, by="dee", at=90), "done"),
        ("done", RESCUED, "done"),
        ("done", whole(PLEA, by="ana", at=90), "open"),
        ("dismissed", whole("A man is still inside «4 Elm St»", by="dee", at=90), "open"),
        ("taken", whole("A man is still inside «4 Elm St»", by="dee", at=90), "taken"),
    ],
)
def test_only_a_new_plea_opens_a_closed_case(cases, event, page, tmp_path, state, later, status):
    path = event(whole(PLEA, by="ana", at=0))
    [before] = cases(path)
    with open_event(path) as opened:
        mark = {"state": state, "note": "boat 2"}
        opened.decide([Decision("mark", mark, [1], "Eve", datetime.now(UTC))])
    [marked] = cases(path)
    [after] = cases(event(later))
    assert [(c["id"], c["status"]) for c in (marked, after)] == [("C1", state), ("C1", status)]
    assert len({case["version"] for case in (before, marked, after)}) == 3

    for redact in (False, True):
        write_report(path, out=tmp_path / "r.html", redact=redact)
        page.goto((tmp_path / "r.html").as_uri())
        assert page.locator("#list > .post").first.get_attribute("data-state") == status
        assert ("boat 2" in page.content()) != redact


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_cases_are_written_in_every_format_with_hxl_tags_in_a_sheet(tmp_path, ending):
    results = toy.write_jsonl(
        tmp_path / "r.jsonl", [*HOUSEHOLD, whole('=HYPERLINK("x") help', 0.6)]
    )
    write_report(results, out=tmp_path / "r.html", cases=(path := tmp_path / f"cases.{ending}"))
    if ending == "csv":
        tags, first, second = csv.DictReader(path.read_text("utf-8-sig").splitlines())
        assert (tags["latitude"], tags["needs"]) == ("#geo+lat", "#need+list")
        assert (first["needs"], first["longitude"][:5]) == ("rescue, water", "-72.5")
        assert second["post"].startswith("'=")
        assert first["phones"] == "'+509 3412 3456"
    elif ending == "xlsx":
        header, tags, first, _ = load_workbook(path).active.values
        assert (tags[header.index("people")], first[header.index("people")]) == ("#inneed", 5)
    else:
        first, _ = parquet.read_table(path).to_pylist()
        assert (first["people"], first["needs"]) == (5, ["rescue", "water"])


def test_redacted_cases_keep_the_town_and_the_counts_alone(cases):
    [case] = cases([HOUSEHOLD[0] | {"lat": 18.23456, "lon": -72.54321}, HOUSEHOLD[1]], redact=True)
    assert (case["town"], case["precision"], case["people"]) == ("Jacmel", "town", 5)
    assert not [word for word in ("Elm", "Ruiz", "3456", "54321") if word in json.dumps(case)]


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (HOUSEHOLD, {"counts_only": True}, "--counts-only has none"),
        (flood(5), {}, "needs the result column `urgency`"),
    ],
)
def test_cases_that_can_not_be_written_are_refused(cases, rows, options, cause):
    with pytest.raises(fac_bert.FacBertError, match=cause):
        cases(rows, **options)


def test_an_entity_is_shown_as_its_sign_and_a_link_is_left_alone():
    text = "Oak &amp; Elm &lt;3 x.example/?a=1&copy=2"
    assert as_typed(text) == "Oak & Elm <3 x.example/?a=1&copy=2"
    assert spans_as_typed(text, [(0, 13), (18, 19)]) == [(0, 9), (11, 12)]


@pytest.mark.parametrize(
    "text",
    ["police not answering, call 202-555-0140", "trapped «12 County Line Rd» 202-555-0140"],
)
def test_a_callers_number_is_not_taken_for_a_hotline(cases, text):
    assert cases([whole(text)])[0]["phones"] == ["202-555-0140"]


def test_the_position_of_a_relative_or_a_helper_is_not_the_cases(cases):
    far = whole("My mother is trapped at «4 Elm St, <Jacmel>»", lat=25.77427, lon=-80.19366)
    helper = whole("I have a boat, heading to «6 Elm St»", 0.05, lat=18.23456, lon=-72.54321)
    found = cases([far, whole("Trapped at «6 Elm St»"), helper])
    assert [(case["town"], case["precision"]) for case in found] == [
        ("Jacmel", "town"),
        (None, "none"),
    ]


@pytest.mark.parametrize(
    ("later", "is_rescued"),
    [
        ([whole("⟦Colm⟧ ~was rescued~ from «4 Elm St»", 0.02, at=60, resolved=True)], False),
        ([whole("~All out~ at «4 Elm St flat 7»", 0.02, at=60, resolved=True)], False),
        ([whole("⟦Eva⟧ ~was rescued~", 0.02, by="ana", at=60, resolved=True)], False),
        ([RESCUED, whole("«4 Elm St» ⟦Bo⟧ upstairs, bedridden", 0.4, at=90)], False),
        ([RESCUED, whole("RT @ana: Ana is trapped at «4 Elm St»", at=90)], True),
    ],
)
def test_only_the_households_own_rescue_counts_and_until_it_pleads_again(cases, later, is_rescued):
    plea = whole("⟦Ana⟧ is trapped at «4 Elm St»", by="ana", at=0, lat=18.23456, lon=-72.54321)
    assert cases([plea, *later])[0]["reported_resolved"] == is_rescued


def test_redaction_takes_a_place_that_no_gazetteer_has_from_every_post_of_a_case(cases):
    found = cases([whole("⟦Ana Ruiz⟧ near <Lakou Teska>", 0.4)], redact=True)
    assert found
    assert "Teska" not in json.dumps(found)
