"""Whose a mark is: it stays on its posts, and never lands on a stranger's."""

import json
import re

import pytest
from playwright.sync_api import expect

import fac_bert
from fac_bert.event.file.event import open_event
from fac_bert.report.run import write_report
from tests import toy
from tests.app.desks import ELM, add_answered
from tests.report.invented import answered, result

FILES, FINDERS = toy.FIXTURES / "files_1", toy.FIXTURES / "format_4" / "finders"
PLEA = "help we are {rescue|trapped}"
AT = {"created_at": "2031-03-14 08:00"}


@pytest.fixture
def visit(page, tmp_path):
    def visit(source, name="results.jsonl", **options):
        if isinstance(source, list):
            source = toy.write_jsonl(tmp_path / name, source)
        write_report(source, out=tmp_path / "r.html", **options)
        page.goto((tmp_path / "r.html").as_uri())
        page.locator("[data-queue=all]").click()
        return page.locator("#list > .post")

    yield visit
    assert page.errors + page.blocked == []


def mark(lines, state):
    lines.filter(has_text="trapped").get_by_role("button", name=state, exact=True).click()


def expect_state(lines, state):
    expect(lines.filter(has_text="trapped")).to_have_attribute("data-state", state)


@pytest.mark.parametrize("redact", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {}), (AT, AT), (AT | {"author": "ana"}, AT | {"author": "bo"}), ({"id": 1}, {"id": 2})],
)
def test_a_second_senders_words_open_a_line_of_copies_again(visit, first, second, redact):
    first, second = (result("help we are [trapped]", **each) for each in (first, second))
    mark(visit([first], redact=redact), "Done")
    expect_state(visit([first], redact=redact), "done")
    lines = visit([second, first], redact=redact)
    expect_state(lines, "open")
    mark(lines, "Taken")
    expect_state(visit([second, first], redact=redact), "taken")


def test_bare_words_keep_their_mark_only_beside_a_neighbour(visit):
    fire, plea, rain, boat = map(answered, ["fire", PLEA, "rain", "boat"])
    mark(visit([fire, plea, rain]), "Done")
    expect_state(visit([boat, plea, rain], "later.jsonl"), "done")
    expect_state(visit([boat, plea], "other.jsonl"), "open")


@pytest.mark.parametrize(("state", "then"), [("Taken", "taken"), ("Done", "open")])
def test_who_asks_again_is_still_in_hand_but_not_done(visit, state, then):
    first = answered(PLEA, **AT, author="ana")
    mark(visit([first]), state)
    lines = visit([first, first | {"created_at": "2031-03-14 09:00"}])
    expect_state(lines, then)
    said = f"{'Open again. It was: ' * (then == 'open')}{state}, .*1 more post since"
    expect(lines.locator(".status")).to_have_text(re.compile(f"^{said}$"))


def expect_released_marks(lines):
    expect(lines).to_have_count(8)
    for line in lines.all():
        expect(line).to_have_attribute("data-state", "done")
        first_word = line.locator(".text").first.inner_text().split()[0]
        expect(line.get_by_label("Note")).to_have_value(f"on {first_word}")


@pytest.mark.parametrize("name", ["marks.json", "marks-redacted.json"])
def test_marks_that_an_earlier_release_saved_load_whole(visit, page, name):
    lines = visit(FILES / "results.jsonl", redact="redacted" in name)
    page.locator("#marks-file").set_input_files(FILES / name)
    expect_released_marks(lines)


def test_marks_that_an_event_takes_in_are_on_every_later_report_but_a_shared_one(
    visit, page, fast_model, tmp_path
):
    fac_bert.classify(FILES / "posts.jsonl", model=FINDERS, out=(event := tmp_path / "e.sqlite"))
    lines = visit(event, marks=[FILES / "marks.json"])
    expect_released_marks(lines)
    mark(lines, "Taken")
    with page.expect_download() as download:
        page.locator("#save-marks").dispatch_event("click")
    page.evaluate("localStorage.clear()")
    write_report(event, out=tmp_path / "r.html", marks=[download.value.path()])

    fac_bert.classify(["children missing today"], model=fast_model, out=event)
    lines = visit(event)
    expect_state(lines, "taken")
    expect(lines.filter(has_text="children")).to_have_attribute("data-state", "open")
    expect(page.locator("#list > .post[data-state=done]")).to_have_count(6)
    visit(event, redact=True)
    assert "on family" not in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("details", [{}, AT])
def test_a_mark_goes_by_a_short_id_unless_it_only_numbers_the_rows(visit, details):
    plea, stranger = (answered(PLEA, id=id_, **details) for id_ in (101, 102))
    fire, rain = answered("fire", id=7), answered("rain", id=9)
    mark(visit([plea]), "Done")
    expect_state(visit([fire, plea, rain], "later.jsonl"), "done")
    expect_state(visit([stranger]), "open")


def test_a_redacted_mark_does_not_pass_to_the_same_day_in_another_file(visit):
    first, second = (answered(f"{PLEA} call 0770 900 123{n}", date="2031-03-14") for n in (1, 2))
    mark(visit([first], redact=True), "Done")
    expect_state(visit([second], "other.jsonl", redact=True), "open")


ANAS = {"state": "taken", "note": "boat 2", "by": "Ana", "at": 1000}
APART, AFTER = {"from": "b", "saw": {}}, {"from": "b", "saw": {"by Ana": 1000}}


@pytest.mark.parametrize(
    ("bos", "state", "note", "conflict"),
    [
        ({"state": "", "note": "dog"}, "taken", "Ana: boat 2 | Bo: dog", ""),
        ({"state": "", "note": "dog"} | APART, "taken", "Ana: boat 2 | Bo: dog", ""),
        ({"state": "", "note": ""} | APART, "taken", "boat 2", "Opened again by Bo"),
        ({"state": "taken", "note": "dog"}, "taken", "Ana: boat 2 | Bo: dog", "Taken by Ana"),
        ({"state": "done", "note": ""} | APART, "done", "boat 2", "Taken by Ana"),
        ({"state": "done", "note": "boat 2, safe"}, "done", "boat 2, safe", ""),
        ({"state": "", "note": "boat 2"}, "open", "boat 2", ""),
        ({"state": "", "note": "no crew"} | AFTER, "open", "no crew", ""),
    ],
)
def test_only_a_mark_that_knew_another_replaces_it(
    visit, page, tmp_path, bos, state, note, conflict
):
    add_answered(event := tmp_path / "e.sqlite", [ELM])
    with open_event(event) as opened:
        [[entry]] = opened.entries(1)
    paths = [tmp_path / "bo.json", tmp_path / "ana.json"]
    for path, own in zip(paths, (bos | {"by": "Bo", "at": 2000}, ANAS), strict=True):
        path.write_text(json.dumps({"marks": [own | {"keys": entry.keys.split()}]}))
    lines = visit(event)
    for path in paths:
        page.locator("#marks-file").set_input_files(path)
        expect(page.locator("#marks-file")).to_have_value("")
    expect_state(lines, state)
    expect(lines.get_by_label("Note")).to_have_value(note)
    expect(lines.locator(".conflict")).to_have_text(re.compile(conflict or "^$"))
    write_report(event, out=tmp_path / "r.html", marks=paths, cases=tmp_path / "cases.jsonl")
    assert toy.read_jsonl(tmp_path / "cases.jsonl")[0]["status"] == state
