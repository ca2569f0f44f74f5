"""Working through cases in Chromium, from the list to a crew's sheet."""

import json

import pytest
from playwright.sync_api import expect

from fac_bert.report.run import write_report
from tests import toy
from tests.report.invented import HURT, whole

PHONE = {"viewport": {"width": 340, "height": 640}, "has_touch": True}
ROWS = [
    whole(
        "~3 of us~ {rescue|trapped} at «4 Rue Teska, <Léogâne>», ask for ⟦Ana Ruiz⟧ 202-555-0140",
        by="ana",
        at=0,
        people=3,
    ),
    whole("~5 people~ wait at «4 rue teska»", by="bo", at=30, people=5),
    whole("Nan <Leyogàn> nou pa gen {water|dlo} &amp; manje", 0.7, by="cy", at=40),
    whole("{rescue|Trapped} in <Jacmel> at 18.23456, -72.54321", by="dee", at=50),
    whole("help we are trapped", by="eve", at=60),
    whole("help we are trapped", by="fay", at=70),
    whole("«9 Rue Zanmi» ⟦Colm Reedy⟧", 0.03, by="gus", at=80),
    whole("28 dead in <Jacmel>", 0.02, label=HURT, at=180),
    whole("{rescue|Trapped} by the flood in <Paris, Texas>", by="hal", at=90),
]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    write_report(toy.write_jsonl(folder / "r.jsonl", ROWS), out=folder / "r.html", area="Haiti")
    return (folder / "r.html").as_uri()


@pytest.fixture(params=[{}, PHONE], ids=["desktop", "phone"])
def page(request, new_page, address):
    page = new_page(**request.param)
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.errors + page.blocked == []


def card(page, words):
    return page.locator("#list > .post", has_text=words)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_a_card_says_why_it_is_first_and_each_detail_leads_to_its_words(page):
    first = page.locator("#list > .post").first
    expect(first.locator(".reason")).to_have_text("Life in danger · 5 people · waiting 3 h")
    expect(first.locator(".people dd > *")).to_have_text(["3", "5", "posts differ"])
    expect(first.locator(".precision dd")).to_have_text("The town only, not the house: Léogâne")
    expect(first.locator(".joined")).to_have_text("Joined by the same house.")
    for value, words in {"5": "5 people", "202-555-0140": "202-555-0140"}.items():
        press(first, value)
        expect(first.locator(".quote mark")).to_have_text(words)


def test_strangers_with_the_same_words_point_to_each_other_and_keep_their_own_marks(page):
    card(page, "eve").locator(".likely button").click()
    expect(page.locator("#list .author")).to_have_text(["eve", "fay"])
    press(card(page, "eve"), "Done")
    expect(card(page, "fay")).to_have_attribute("data-state", "open")


def test_possible_calls_and_posts_from_elsewhere_have_their_queues(page):
    expect(page.locator("#area")).to_have_text("Haiti")
    for queue, words in {"possible": "Colm Reedy", "outside": "Paris, Texas"}.items():
        page.locator(f"[data-queue={queue}]").click()
        expect(page.locator("#list > .post")).to_contain_text([words])
        expect(page.locator("#list > .post")).to_have_count(1)


def test_every_part_obeys_the_filter_and_a_search_finds_every_spelling(page):
    page.get_by_role("searchbox").fill("leogane")
    expect(page.locator("#list > .post > .text").last).to_have_text(
        "Nan Leyogàn nou pa gen dlo & manje"
    )
    expect(page.locator("#total")).to_have_text("2 of 6 cases")
    expect(page.locator("#needs b")).to_have_text(["1", "0", "1", "0", "0"])
    expect(page.locator("#named li:visible")).to_have_text(["Léogâne 2"])
    expect(page.locator("#places tbody tr:visible")).to_have_count(1)
    expect(page.locator(".dot:visible")).to_have_text(["Léogâne (town): 2 cases"])
    expect(page.locator("#tolls li:visible")).to_have_count(0)
    expect(page.locator("#all-posts")).to_have_text("3")

    press(page, "Clear filters")
    expect(page.locator("#total")).to_have_text("6 cases")
    expect(page.locator("#tolls li:visible")).to_have_count(1)
    assert page.locator(".dot:visible").count() == page.locator(".dot").count()


def test_a_case_is_found_by_its_id_and_by_its_number_without_dashes(page):
    name = page.locator(".case-id:visible").first.inner_text()
    for words in (name.lower(), "2025550140"):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator("#tally")).to_contain_text(words)
        expect(page.locator("#list .case-id")).to_have_text([name])


def test_the_filtered_cases_become_a_crews_sheet_by_area_and_a_map(page):
    page.locator("#needs").get_by_role("button", name="Rescue").click()
    press(card(page, "Ana Ruiz"), "Taken")
    card(page, "Ana Ruiz").get_by_label("Note").fill("boat 2")
    press(page, "Choose all 3")
    with page.expect_download() as download:
        press(page, "Save GeoJSON")
    points = [
        each["properties"] for each in json.loads(download.value.path().read_text())["features"]
    ]
    assert [(each["status"], each["precision"]) for each in points] == [
        ("taken", "town"),
        ("open", "position"),
        ("open", "town"),
    ]

    page.evaluate("() => { window.print = () => {}; }")
    press(page, "Print crew sheet")
    page.emulate_media(media="print")
    expect(page.locator("h2:visible")).to_have_text(
        ["Léogâne: 1 case", "Jacmel: 1 case", "Paris: 1 case"]
    )
    for words in ("4 Rue Teska", "3 or 5 people, Ana Ruiz", "202-555-0140", "boat 2", "town only"):
        expect(page.locator("#sheet li").first).to_contain_text(words)


def test_with_no_times_the_page_claims_no_wait_and_nothing_latest(report):
    html, _ = report([whole("we are trapped"), whole("28 dead", 0.02, label=HURT)])
    briefing = html[html.index('id="briefing"') : html.index('id="data"')]
    assert "28 dead" in briefing
    assert "Latest" not in briefing
    assert "waiting " not in briefing
