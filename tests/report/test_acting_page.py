"""A coordinator's hour in Chromium: who needs what where, what is new, and handing over."""

import csv
import io
import json
from html import unescape

import pytest
from playwright.sync_api import expect

from fac_bert.report.run import write_report
from tests import toy
from tests.report.invented import HURT, answered

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
ODD = '=HYPERLINK("x");=1+1 {water|water}\n\n2. RESCUE | &lt;b&gt; "now"'


def post(number, marked, urgency, *label):
    details = {"id": str(1900000000000000000 + number), "author": f"user{number}"}
    details |= {
        "url": f"https://social.example/{number}",
        "created_at": f"2031-03-14T{number:02}:00Z",
    }
    return answered(marked, urgency, *label, **details)


EARLIER = [
    post(1, "Two of us [{rescue|trapped} at] <12 Rue Teska, Léogâne>, come quickly", 0.99),
    post(2, "The school in <#leogane> has [no {water|water}] and no {food|rice}", 0.8),
    post(3, "A {medical|nurse} is needed in <Jacmel>, <Haiti>", 0.9),
    post(4, ODD, 0.6) | {"author": "@SUM(1)", "url": "javascript:alert(1)"},
    post(5, "Officials say 28 dead", 0.1, HURT),
    post(6, "Thinking of you all, from <Miami>", 0.01, HURT),
]
LATER = [
    post(10, "Our camp near <Jacmel> is out of {water|water}", 0.7),
    post(
        11, "RT @desk: Two of us [{rescue|trapped} at] <12 Rue Teska, Léogâne>, come quickly", 0.99
    ),
    post(12, "Officials now say 41 dead", 0.1, HURT),
    post(13, "I heard 28 dead", 0.1, HURT),
    post(14, "{shelter|Tents} please, by the bridge", 0.65) | {"lat": 18.4, "lon": -72.6},
]
ROWS = [*EARLIER, *LATER]


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    earlier = toy.write_jsonl(folder / "earlier.jsonl", EARLIER)
    later = toy.write_jsonl(folder / "later.jsonl", ROWS[::-1])
    write_report(earlier, out=folder / "earlier.html")
    write_report(later, out=folder / "later.html")
    write_report(later, out=folder / "since.html", since=earlier)
    return {path.stem: path.as_uri() for path in folder.glob("*.html")}


@pytest.fixture
def visit(new_page, reports):
    pages = []

    def open_report(name="later", **options):
        pages.append(new_page(permissions=["clipboard-read", "clipboard-write"], **options))
        pages[-1].goto(reports[name])
        return pages[-1]

    yield open_report
    assert [each for page in pages for each in page.errors + page.blocked] == []


@pytest.fixture(params=[{}, PHONE], ids=["desktop", "phone"])
def screen(request):
    return request.param


def line(page, words):
    return page.locator("#list > .post", has_text=words)


def expect_lines(page, *rows):
    texts = [unescape(ROWS[n]["text"]) for n in rows]
    expect(page.locator("#list > .post > .text")).to_have_text(texts)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def tab_to(page, target):
    for _ in range(200):
        if target.evaluate("each => each === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("Tab never reaches it")


def test_the_briefing_fits_on_a_screen_and_says_what_changed(visit, screen):
    page = visit("since", **screen)
    briefing = page.locator("#briefing")
    expect(briefing).to_be_in_viewport(ratio=1)
    for words in ("6 cases", "Léogâne", "water 2→3", "Jacmel 1→2", "41 dead (new)"):
        expect(briefing).to_contain_text(words)
    expect_lines(page, 6, 10, 9, 8)
    expect(line(page, "Our camp").locator(".tag")).to_have_text(["New", "Water", "Jacmel"])
    press(briefing, "water 2→3")
    expect_lines(page, 6)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_call_shows_its_need_place_and_the_way_back_to_it(visit):
    page = visit()
    call = line(page, "Two of us")
    expect(call.locator(".text .need")).to_have_text("trapped")
    expect(call.locator(".text .place")).to_have_text("12 Rue Teska, Léogâne")
    expect(call.locator(".facts > *")).to_have_text(
        ["14 Mar, 01:00", "user1", "id 1900000000000000001", "file line 11", "Original", "2 posts"]
    )
    expect(call.get_by_role("link")).to_have_attribute("href", "https://social.example/1")
    expect(line(page, "HYPERLINK").get_by_role("link")).to_have_count(0)
    page.get_by_role("searchbox").fill("user11")
    expect(call.locator(".facts > *")).to_contain_text(["14 Mar, 11:00", "user11", "file line 4"])


def test_each_count_dot_and_toll_opens_its_posts(visit, screen):
    page = visit(**screen)
    press(page, "Léogâne, all needs: 2 cases")
    expect_lines(page, 0, 1)
    expect(page.locator("#heading")).to_be_in_viewport()
    press(page, "Jacmel, water: 1 case")
    expect_lines(page, 6)
    press(page, "No place named, water: 1 case")
    expect_lines(page, 3)
    press(page, "Clear filters")
    page.locator("#chart").get_by_role("button", name="Jacmel (town): 2 cases").click()
    expect_lines(page, 2, 6)
    page.locator("#chart").get_by_role("button", name="18.4, -72.6").click()
    expect_lines(page, 10)
    press(page.locator("#map .names"), "Miami")
    expect_lines(page, 5)
    press(page, "Clear filters")
    expect(page.locator("#tolls li").first).to_contain_text("Still posted 1 time after 41 appeared")
    press(page.locator("#tolls"), "28 dead")
    expect_lines(page, 9, 4)


def test_the_map_zooms_and_moves(visit):
    page = visit()
    miami = page.locator(".dot", has_text="Miami")
    size = page.locator(".dot").first.bounding_box()["width"]
    expect(miami).not_to_be_in_viewport()
    for _ in range(5):
        press(page, "Zoom out of the map")
    expect(miami).to_be_in_viewport()
    assert page.locator(".dot").first.bounding_box()["width"] == pytest.approx(size, abs=0.5)
    start = miami.bounding_box()
    page.mouse.move(start["x"] + 3, start["y"] + 3)
    page.mouse.down()
    page.mouse.move(start["x"] + 43, start["y"] + 3)
    page.mouse.up()
    assert miami.bounding_box()["x"] == pytest.approx(start["x"] + 40, abs=2)
    expect(page.locator("#heading")).to_have_text("Read first")


def test_marks_search_and_filters_survive_a_reload_and_marks_the_next_report(
    visit, reports, screen
):
    page = visit("earlier", **screen)
    press(page, "Marks")
    page.get_by_label("Your name").fill("Ana")
    press(line(page, "Two of us"), "Taken")
    line(page, "Two of us").get_by_label("Note").fill("<b>team 2</b>")
    press(line(page, "nurse"), "Done")
    press(line(page, "HYPERLINK"), "Dismissed")
    expect(page.locator("#progress > *")).to_have_text(
        ["1 open", "1 taken", "1 done", "1 dismissed"]
    )
    expect(page.locator("#top li")).to_have_text([ROWS[1]["text"]])
    page.get_by_role("searchbox").fill("leogane")
    press(page, "Filters")
    page.locator("select[name=mark]").select_option("taken")

    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("leogane")
    expect_lines(page, 0)
    page.goto(reports["later"])
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(line(page, "Two of us").locator(".status")).to_contain_text("Taken by Ana")
    expect(line(page, "Two of us").locator(".status")).to_contain_text("1 more post since")
    expect(line(page, "Two of us").get_by_label("Note")).to_have_value("<b>team 2</b>")
    expect(page.locator("#progress > *").first).to_have_text("3 open")


def load(page, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Load marks")
    chooser.value.set_files(
        {"name": "marks.json", "mimeType": "application/json", "buffer": content}
    )


def test_a_colleague_loads_marks_and_is_shown_where_they_disagree(visit, screen):
    first, second = visit("earlier", **screen), visit(**screen)
    press(line(second, "nurse"), "Taken")
    for words in ("Two of us", "nurse", "school"):
        press(line(first, words), "Done")
    press(line(second, "school"), "Dismissed")
    press(first, "Marks")
    marks = downloaded(first, "Save marks").read_bytes()
    assert b"Teska" not in marks

    press(second, "Marks")
    load(second, marks)
    expect(second.locator("#message")).to_contain_text("changed 3 lines. On 2 lines it disagrees")
    expect(line(second, "nurse").locator(".conflict")).to_contain_text("also Taken")
    pressed = second.locator(".state[aria-pressed=true]")
    expect(pressed).to_have_text(["Done", "Dismissed", "Done"])
    press(line(second, "nurse"), "Done")
    load(second, marks)
    expect(second.locator("#message")).to_contain_text("changed 0 lines")
    expect(pressed).to_have_text(["Done", "Dismissed"])
    second.get_by_role("searchbox").fill("conflict")
    expect(second.locator("#list > .post")).to_have_count(1)
    press(second, "Keep it as it is")
    load(second, marks)
    expect(second.locator("#list > .post")).to_have_count(0)


def test_a_file_that_holds_no_marks_is_refused(visit):
    page = visit()
    press(page, "Marks")
    for content in (b"text,label", b"null", json.dumps({"marks": [{"keys": 1}]}).encode()):
        load(page, content)
        expect(page.locator("#message")).to_contain_text("isn't a file of marks")
        press(page, "Save marks")
        expect(page.locator("#message")).to_contain_text("No line has a mark")


def test_two_tabs_keep_each_others_marks(visit, reports):
    page = visit()
    other = page.context.new_page()
    other.goto(reports["later"])
    press(line(page, "nurse"), "Taken")
    expect(line(other, "nurse").locator(".status")).to_contain_text("Taken")
    press(line(other, "school"), "Done")
    page.reload()
    expect(page.locator(".state[aria-pressed=true]")).to_have_text(["Done", "Taken"])


def test_a_browser_that_refuses_storage_and_copying_still_works_and_says_so(new_page, reports):
    page = new_page()
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused'); } });"
        "Object.defineProperty(navigator, 'clipboard', { value: undefined });"
    )
    page.goto(reports["later"])
    press(line(page, "nurse"), "Taken")
    expect(page.locator("#message")).to_contain_text("won't keep marks")
    line(page, "nurse").get_by_role("checkbox").check()
    press(page, "Copy as text")
    assert "Taken" in page.locator("dialog textarea").input_value()
    assert page.errors == []


def test_chosen_lines_become_chat_text_and_an_hxl_sheet(visit, screen):
    page = visit(**screen)
    press(line(page, "Two of us"), "Taken")
    line(page, "Two of us").get_by_label("Note").fill("+team 2")
    for words in ("Two of us", "HYPERLINK"):
        line(page, words).get_by_role("checkbox").check()
    press(page, "Copy as text")
    expect(page.locator("#message")).to_have_text("Copied 2 lines.")
    first, second = page.evaluate("navigator.clipboard.readText()").split("\n\n")
    name = line(page, "Two of us").locator(".case-id").inner_text()
    assert first.splitlines()[:4] == [
        f"{name}. RESCUE | 12 Rue Teska, Léogâne | 14 Mar, 01:00 UTC",
        "“Two of us trapped at 12 Rue Teska, Léogâne, come quickly”",
        "The town only, not the house: Léogâne",
        "Source: user1, https://social.example/1",
    ]
    assert first.endswith("Note: +team 2")
    assert second.splitlines()[1] == '“=HYPERLINK("x");=1+1 water 2. RESCUE | <b> "now"”'

    sheet = downloaded(page, "Save action list").read_text(encoding="utf-8-sig")
    _, tags, *rows = csv.reader(io.StringIO(sheet))
    plain, odd = (dict(zip(tags, row, strict=True)) for row in rows)
    assert list(plain.items())[:6] == [
        ("#need", "rescue"),
        ("#loc+name", "12 Rue Teska, Léogâne"),
        ("#date+reported", "2031-03-14T01:00:00Z"),
        ("#meta+source", "user1"),
        ("#meta+url", "https://social.example/1"),
        ("#status", "taken"),
    ]
    assert float(plain["#geo+lon"]) == pytest.approx(-72.63, abs=0.1)
    assert (plain["#description+note"], odd["#meta+source"]) == ("'+team 2", "'@SUM(1)")
    assert odd["#description+post"].startswith("'=HYPERLINK(\"x\");'=1+1 water")
    assert odd["#meta+url"] == ""


def test_the_keyboard_alone_finds_marks_and_hands_over(visit):
    page = visit()

    def use(target, *keys):
        tab_to(page, target)
        for key in keys:
            page.keyboard.press(key)

    use(page.locator(".dot").first, "ArrowRight", "Enter")
    expect_lines(page, 2, 6)
    use(page.get_by_role("button", name="Clear filters"), "Enter")
    use(page.get_by_role("button", name="Léogâne, rescue"), "Enter")
    expect_lines(page, 0)
    use(page.get_by_role("checkbox"), "Space")
    use(page.get_by_role("button", name="Taken", exact=True), "Enter")
    use(page.get_by_label("Note"), *"boat")
    use(page.get_by_role("button", name="Copy as text"), "Enter")
    expect(page.locator("#message")).to_have_text("Copied 1 line.")
    assert page.evaluate("navigator.clipboard.readText()").endswith("Note: boat")
    use(page.locator("#timeline rect").first, "Enter")
    expect(page.get_by_role("status")).to_contain_text("1 post in 1 line")


def test_without_its_script_the_page_still_has_the_calls_table_map_and_tolls(visit):
    page = visit(java_script_enabled=False)
    expect(page.locator("#read-first .text .need").first).to_have_text("trapped")
    for selector in ("#briefing", "#places", ".dot.called", "#tolls"):
        expect(page.locator(selector).first).to_be_visible()
    assert page.locator("input:visible, button:visible").count() == 0
