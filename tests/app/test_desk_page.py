"""The desk in a real browser, with two people at once."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from fac_bert.event.file.event import Decision
from tests.app.desks import CHATTER, ELM, ELM_AGAIN, MILL, MODEL, VILLAGE, add_answered
from tests.report.invented import whole

PHONE = {"width": 340, "height": 700}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def visit(new_page):
    pages = []

    def visit(link, **options):
        pages.append(page := new_page(**options))
        page.set_default_timeout(20_000)
        page.goto(link)
        return page

    yield visit
    for page in pages:
        complaints = [each for each in page.errors if "Failed to load resource" not in each]
        assert complaints + page.blocked == []


@pytest.fixture
def team(desks, visit):
    desk = desks.start(ELM, MILL, VILLAGE, CHATTER)
    return desk, visit(desk.invite("Ana")["link"]), visit(desk.invite("Bo")["link"], viewport=PHONE)


def case(page, name):
    return page.locator("#list > .post").filter(
        has=page.locator(".case-id", has_text=re.compile(f"^{name}$"))
    )


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).press("Enter")


def fits(page):
    parts = "[document.documentElement, ...document.querySelectorAll('dialog[open]')]"
    return page.evaluate(f"{parts}.every((part) => part.scrollWidth <= part.clientWidth)")


def test_a_case_is_taken_noted_finished_and_undone_on_every_screen(team):
    _, ana, bo = team
    press(case(ana, "C1"), "Take")
    expect(case(bo, "C1").locator(".status")).to_contain_text("Taken by Ana")
    for page, words in ((ana, "boat 2 is on its way"), (bo, "the bridge is shut")):
        press(case(page, "C1"), "Add note")
        page.keyboard.type(words)
    for page in (ana, bo):
        page.keyboard.press("Enter")
    for page in (ana, bo):
        expect(case(page, "C1").locator(".notes li")).to_have_count(2)
    expect(case(ana, "C1").locator(".notes li", has_text="bridge")).to_contain_text("Bo, ")
    press(case(bo, "C1"), "Done")
    expect(ana.locator("#progress")).to_contain_text("1 done")
    case(ana, "C1").get_by_text("History").click()
    press(case(ana, "C1"), "Undo: Done")
    expect(case(bo, "C1").locator(".status")).to_contain_text("Taken by Ana")
    assert fits(bo)


def test_the_second_to_take_a_case_is_told_who_has_it(team):
    desk, ana, bo = team
    expect(case(bo, "C1")).to_be_visible()
    bo.route("**/api/changes*", lambda route: route.abort())
    desk.decide("C2", note="wakes the screens")
    expect(bo.locator("#connection")).to_contain_text("No connection")
    press(case(ana, "C1"), "Take")
    expect(case(ana, "C1")).to_have_attribute("data-state", "taken")
    press(case(bo, "C1"), "Take")
    expect(case(bo, "C1").get_by_role("alert")).to_have_text("Ana has taken C1.")
    bo.unroute("**/api/changes*")
    expect(case(bo, "C1")).to_have_attribute("data-state", "taken")
    press(case(bo, "C1"), "Take")
    expect(case(bo, "C1").get_by_role("alert")).to_have_text("Ana has taken C1.")
    assert desk.cases()["C1"]["taken_by"] == "Ana"


def test_a_merge_a_split_and_their_undoing_show_on_every_screen(team):
    _, ana, bo = team
    press(case(ana, "C2"), "Merge")
    ana.keyboard.type("c1")
    expect(ana.locator("#other-case")).to_contain_text("4 Elm St")
    ana.keyboard.press("Enter")
    expect(case(bo, "C2").locator(".moved")).to_have_text("This is now part of C1")
    expect(case(bo, "C1").locator(".address")).to_contain_text("9 Mill Road")
    expect(bo.locator("#total")).to_have_text("2 cases")

    press(case(bo, "C1"), "Split")
    bo.locator("#leaving label", has_text="Mill Road").get_by_role("checkbox").check()
    assert fits(bo)
    press(bo, "Make them a case of their own")
    expect(ana.locator("#total")).to_have_text("3 cases")
    case(ana, "C1").get_by_text("History").click()
    press(case(ana, "C1"), "Undo: Split C1")
    for page in (ana, bo):
        expect(page.locator("#total")).to_have_text("2 cases")
    expect(case(ana, "C1").locator(".marking")).to_have_attribute("aria-busy", "false")
    press(case(ana, "C1"), "Undo: Merged C2 and C1")
    expect(bo.locator("#total")).to_have_text("3 cases")
    expect(case(bo, "C1").locator(".address")).not_to_contain_text("Mill Road")
    expect(bo.locator(".moved")).to_have_count(0)


def test_a_correction_shows_in_the_case_the_counts_and_the_map(team):
    desk, ana, bo = team
    press(case(bo, "C3"), "Correct")
    form = bo.locator("#correction")
    form.locator("#words button").first.focus()
    for key in ("Space", "ArrowRight", "ArrowRight", "Space"):
        bo.keyboard.press(key)
    form.get_by_label("Medical").check()
    form.get_by_label("People").fill("12")
    form.get_by_label("Class").fill("Boats")
    form.get_by_label("Place: a town").fill("Xqzzy")
    press(form, "Save")
    expect(bo.locator("#correcting .problem")).to_contain_text("no town called Xqzzy")
    assert fits(bo)
    form.get_by_label("Place: a town").fill("Jacmel")
    form.get_by_label("The place or the pin").select_option("Ti Corven")
    press(form, "Save")
    line = case(ana, "C3")
    expect(line.locator(".precision")).to_contain_text("Jacmel")
    expect(line.locator(".reason")).to_contain_text("12 people")
    expect(line.locator(".kind")).to_have_text("Boats")
    assert "".join(line.locator(".text mark").all_inner_texts()) == "food to"
    expect(ana.locator("#needs [data-need=medical] b")).to_have_text("1")
    expect(ana.locator("[data-dot][data-name^=Jacmel]")).to_have_attribute("data-calls", "2")

    before = desk.cases()["C3"]
    press(line, "Correct")
    press(ana, "Move the pin")
    expect(ana.locator("#chart")).to_be_focused()
    ana.locator("#chart").click()
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "Enter"):
        ana.keyboard.press(key)
    expect(case(bo, "C3").locator(".precision")).to_contain_text("An exact position")
    moved = [desk.cases()["C3"][name] - before[name] for name in ("latitude", "longitude")]
    assert 0.005 > moved[0] > moved[1] > 0


def test_a_new_case_moves_nothing_that_someone_is_typing(team):
    desk, ana, bo = team
    for page in (ana, bo):
        press(case(page, "C2"), "Add note")
        page.keyboard.type("half a sen")
    fields = [case(page, "C2").get_by_label("Note") for page in (ana, bo)]
    places = [pytest.approx(field.bounding_box(), abs=1) for field in fields]
    urgent = whole("~40~ are [trapped] in the school at «2 Hill Road, <Hinche>»", people=40, at=7)
    desk.add(urgent, ELM_AGAIN)
    for page, field, place in zip((ana, bo), fields, places, strict=True):
        expect(page.locator("#arrivals")).to_contain_text("1 new case")
        expect(case(page, "C1").locator(".copies")).to_have_text("2 posts")
        expect(page.locator("#total")).to_have_text("4 cases")
        page.keyboard.type("tence")
        expect(field).to_have_value("half a sentence")
        assert field.bounding_box() == place
    assert ana.locator("#list .case-id").all_inner_texts() == ["C1", "C2", "C3", "C5"]
    ana.locator("#arrivals").click()
    assert ana.locator("#list .case-id").all_inner_texts() == ["C5", "C1", "C2", "C3"]
    expect(fields[0]).to_have_value("half a sentence")


def test_a_screen_says_that_the_desk_is_gone_keeps_what_is_typed_and_goes_on_after_a_restart(team):
    desk, ana, bo = team
    press(case(ana, "C1"), "Take")
    press(case(bo, "C1"), "Add note")
    bo.keyboard.type("ring the neighbour")
    expect(case(bo, "C1")).to_have_attribute("data-state", "taken")
    desk.stop()
    expect(bo.locator("#connection")).to_contain_text("No connection to the desk since")
    bo.keyboard.press("Enter")
    expect(case(bo, "C1").get_by_role("alert")).to_contain_text("can't be reached")
    desk.start(ELM_AGAIN)
    expect(bo.locator("#connection")).to_be_empty()
    expect(case(bo, "C1").locator(".copies")).to_have_text("2 posts")
    bo.keyboard.press("Enter")
    expect(case(ana, "C1").locator(".notes")).to_contain_text("ring the neighbour")
    expect(case(ana, "C1").locator(".status")).to_contain_text("Taken by Ana")

    ana.context.set_offline(True)
    press(ana, "Type a call")
    ana.keyboard.type("a woman on the roof by the well")
    press(ana, "Add the call")
    expect(ana.locator("#typing .problem")).to_contain_text("can't be reached")
    ana.context.set_offline(False)
    ana.reload()
    press(ana, "Type a call")
    press(ana, "Add the call")
    expect(case(bo, "C6")).to_contain_text("a woman on the roof by the well")
    desk.ask("DELETE", "/api/team", params={"name": "Bo"})
    desk.decide("C2", note="not for Bo")
    expect(bo.locator("#connection")).to_contain_text("You are signed out")
    expect(bo.locator("body")).not_to_contain_text("not for Bo")


def test_a_case_that_was_taken_long_ago_is_flagged_until_someone_speaks_of_it(desks, visit):
    desk, then = desks.start(ELM, MILL), datetime.now(UTC) - timedelta(minutes=61)
    desk.settle()
    desk.office.desk.record([Decision("mark", {"state": "taken", "note": ""}, [2], "Ana", then)])
    page = visit(desk.link)
    page.locator("[data-queue=silent]").click()
    assert page.locator("#list .case-id").all_inner_texts() == ["C2"]
    expect(page.get_by_text("Silent for over an hour")).to_be_visible()
    desk.decide("C2", note="they are nearly there")
    expect(page.get_by_text("Silent for over an hour")).to_be_hidden()


def test_markup_stays_text_and_right_to_left_text_reads_so(desks, visit):
    row = whole("[نحن محاصرون] في البيت، أرسلوا قاربا «4 Elm St»", by=MARKUP, at=0)
    marked = MILL | {"text": f"{MILL['text']} {MARKUP}</script>"}
    desk = desks.start(row, marked, title=MARKUP)
    token = desk.invite(MARKUP)["token"]
    page = visit(desk.link)
    desk.decide("C2", token=token, status="taken", note=MARKUP, address=MARKUP, label=MARKUP)
    desk.decide("C2", instead_of=MARKUP, position=[18.3, -72.6])
    expect(case(page, "C2").locator(".notes")).to_contain_text(MARKUP)
    expect(page.locator("#counts")).to_contain_text(MARKUP)
    expect(case(page, "C1").locator(".text")).to_have_attribute("dir", "rtl")
    for scope, name in ((case(page, "C2"), "Correct"), (page, "Team"), (page, "Add files")):
        page.keyboard.press("Escape")
        press(scope, name)
    given = {
        "name": "x.csv",
        "mimeType": "text/csv",
        "buffer": f"text,{MARKUP}\n{MARKUP},1".encode(),
    }
    page.locator("#files").set_input_files(given)
    expect(page.locator("#dropped .quiet")).to_contain_text(MARKUP)
    expect(page.locator("#colleagues")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0


def test_from_no_event_to_files_a_colleague_and_marks_made_in_a_frozen_report(
    desks, visit, tmp_path
):
    add_answered(tmp_path / "older.sqlite", [ELM])
    desk = desks.start(chosen=False, model=MODEL)
    page = visit(desk.link)
    expect(page.get_by_role("button", name="older")).to_be_visible()
    page.get_by_label("The name of a new event").fill("River flood")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("River-flood")
    press(page, "Add files")
    contents = {"a.csv": b"text\ntwo people trapped\n", "b.csv": b"Said,By\nroad collapsed,Bo\n"}
    files = [
        {"name": name, "mimeType": "text/csv", "buffer": own} for name, own in contents.items()
    ]
    page.locator("#files").set_input_files(files)
    page.get_by_role("group", name="b.csv").get_by_label("Text column").select_option("Said")
    for name in contents:
        press(page.get_by_role("group", name=name), "Add 1 post")
        expect(page.get_by_role("group", name=name)).to_contain_text("Added 1 post")
    page.keyboard.press("Escape")
    expect(page.locator("#summary")).to_contain_text("2 posts")

    press(page, "Team")
    page.get_by_label("A colleague's name").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("QR code")).to_be_visible()
    ana = visit(page.get_by_label("Their link").input_value())
    expect(ana.locator("#who")).to_have_text("Ana")
    expect(ana.get_by_role("button", name="Team")).to_be_hidden()

    desk.decide("P2", status="taken")  # The frozen report repeats it.
    press(ana, "Download")
    with ana.expect_download(timeout=120_000) as report:
        press(ana, "The report")
    report.value.save_as(tmp_path / "frozen.html")
    frozen = visit((tmp_path / "frozen.html").as_uri())
    for each in (frozen, page):
        each.keyboard.press("Escape")
        each.locator("[data-queue=all]").click()
    press(frozen.locator("#list > .post", has_text="trapped"), "Done")
    press(frozen, "Marks")
    with frozen.expect_download() as marks:
        press(frozen, "Save marks")
    assert len(json.loads(content := marks.value.path().read_bytes())["marks"]) == 2
    assert desk.load("marks.json", content) == "Added 1 of 2 mark(s)."
    expect(page.locator("#list > .post", has_text="trapped")).to_have_attribute(
        "data-state", "done"
    )


def test_a_closed_case_that_a_new_plea_opens_is_announced(desks, visit):
    desk = desks.start(ELM, *(whole(f"[Trapped] at «{n} Oak Lane»", at=n) for n in range(1, 25)))
    desk.decide("C1", status="done")
    page = visit(desk.link)
    expect(page.locator("#tally")).to_contain_text("25 lines")
    assert case(page, "C1").count() == 0
    desk.add(ELM_AGAIN)
    expect(page.locator("#arrivals")).to_contain_text("C1: ")
    expect(case(page, "C1")).to_contain_text("Open again. It was: Done")


def test_a_form_refuses_once_a_colleague_has_split_its_case(desks, visit):
    desk = desks.start(ELM, ELM_AGAIN)
    page = visit(desk.link)
    press(case(page, "C1"), "Correct")
    page.locator("#correction").get_by_label("Address").fill("the other house")
    desk.decide("C1", split=["p2"])
    expect(page.locator("#total")).to_have_text("2 cases")
    press(page, "Save")
    expect(page.locator("#correcting .problem")).to_contain_text("split or merged meanwhile")
