"""The report as a reader meets it, in Chromium."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from fac_bert.report.run import write_report
from tests import toy
from tests.report.invented import DAMAGE, IRRELEVANT, flood, result, unread

MARKUP = '</script><img src="data:,"> depth <b>2m &amp; rising <!-- {{ east }} bank'
MISSING = "[Two children missing] after the boat turned over by the old mill"
TIME = {"created_at": "2031-03-14 20:11:00"}
ROWS = [
    result(f"🌊🌊 [people trapped] {MARKUP}", confidence=0.999, **TIME),
    result("RT @nahr: [عائلة محاصرة] على السطح قرب السوق", confidence=0.998, **TIME),
    *(result(MISSING + end, confidence=0.997, **TIME) for end in ("", "", " #Quéril")),
    result("El río ya entró en la casa y [mi abuela no puede salir]", IRRELEVANT, 0.99, **TIME),
    unread("x" * 30_000 + " end", "too_long", **TIME),
    *(
        result(text, DAMAGE, **TIME)
        for text in ("[Łódź] and Diyarbak\u0131r", "[lovely] day", "to [Ely]!")
    ),
    *flood(300),
    *(
        result(f"[looking back], part {n}", DAMAGE, created_at=f"2033-03-{n} 10:00")
        for n in range(10, 30)
    ),
]
SHOWN = ROWS[0]["text"].replace("&amp;", "&")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(toy.write_jsonl(folder / "results.jsonl", ROWS), out=folder / "report.html")
    return (folder / "report.html").as_uri()


@pytest.fixture
def opened(page, address):
    page.goto(address)
    yield page
    assert page.errors == page.blocked == []


def texts(page):
    return page.locator("#list > .post > .text")


def test_it_opens_on_read_first_with_whole_posts_that_are_never_markup(opened):
    expect(opened.locator("#heading")).to_have_text("Read first")
    assert texts(opened).first.text_content() == SHOWN
    assert texts(opened).first.locator("*").all_text_contents() == ["people trapped"]
    assert opened.locator("img").count() == 0


def test_a_retweet_of_arabic_reads_from_the_right(opened):
    expect(texts(opened).nth(1)).to_have_css("direction", "rtl")
    expect(texts(opened).nth(2)).to_have_css("direction", "ltr")


def test_a_line_names_what_its_copies_add_and_opens_them(opened):
    line = opened.locator("#list > .post").nth(2)
    expect(line).to_contain_text("Copies add: #Quéril")
    line.get_by_role("button", name="3 posts").click()
    expect(line.locator(".wordings .text")).to_have_text([ROWS[4]["text"]])
    expect(line.locator(".wordings .facts")).to_contain_text(["file line 4", "file line 5"])


def test_search_looks_in_every_queue_and_folded_copy(opened):
    opened.get_by_role("searchbox").fill('QUERIL "old mill"')
    expect(texts(opened)).to_have_text([ROWS[4]["text"]])
    opened.get_by_role("searchbox").fill("abuela")
    expect(opened.locator("#list .flag")).to_have_text("Other language: Spanish?")
    opened.get_by_role("searchbox").fill("(.*")
    expect(opened.get_by_role("status")).to_contain_text("No posts")


def test_plain_letters_find_any_and_quotes_find_whole_words(opened):
    for words, row in {"lodz diyarbakir": 7, '"ely"': 9, "ovel": 8}.items():
        opened.get_by_role("searchbox").fill(words)
        expect(texts(opened)).to_have_text([ROWS[row]["text"]])


def test_the_timeline_fits_the_bulk_counts_the_rest_and_zooms(opened):
    timeline = opened.locator("#timeline")
    expect(timeline.get_by_role("heading")).to_have_text("Posts per hour")
    timeline.get_by_role("button", name="14 Mar 2031, 20:00").click()
    timeline.get_by_role("button", name="Zoom in").click()
    expect(timeline.get_by_role("heading")).to_have_text("Posts per minute")
    timeline.get_by_role("button", name="20:11").click()
    expect(texts(opened).first).to_contain_text("people trapped")
    timeline.get_by_role("button", name="Zoom out").click()
    timeline.get_by_role("button", name="20 later posts").click()
    expect(opened.get_by_role("status")).to_contain_text("20 posts in 20 lines")
    expect(timeline.locator(".axis").first).to_contain_text("2033")


def test_a_class_and_a_bar_select_exactly_their_posts(opened):
    damage = [row["created_at"][:13] for row in ROWS if row["predicted_label"] == DAMAGE]
    opened.get_by_role("button", name="Damage", exact=True).click()
    expect(opened.get_by_role("status")).to_contain_text(f"{len(damage)} posts in")
    opened.locator("#timeline rect", has_text="14 Mar 2031, 22:00").click()
    count = Counter(damage)["2031-03-14 22"]
    assert opened.get_by_role("status").inner_text().startswith(f"{count} post")
    opened.get_by_role("button", name="Clear filters").click()
    expect(opened.get_by_role("status")).to_contain_text(f"{len(ROWS)} posts in")


def test_showing_more_reaches_every_post(opened):
    opened.get_by_role("button", name="All posts", exact=True).click()
    while opened.locator("#more").is_visible():
        opened.locator("#more").click()
    counts = [int(count.split()[0]) for count in opened.locator("#list .copies").all_inner_texts()]
    assert sum(counts) + texts(opened).count() - len(counts) == len(ROWS)
    assert texts(opened).last.text_content() == ROWS[6]["text"]


def test_lines_can_be_ordered_by_their_copies(opened):
    opened.get_by_role("button", name="Filters", exact=True).click()
    opened.get_by_label("Order").select_option("copies")
    counts = [int(count.split()[0]) for count in opened.locator("#list .copies").all_inner_texts()]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] >= 5


def test_the_keyboard_reaches_the_queues(opened):
    opened.locator("[data-queue=first]").focus()
    for key in ("Tab", "Tab", "Enter"):
        opened.keyboard.press(key)
    expect(opened.locator("#heading")).to_have_text("Other languages")
    expect(texts(opened)).to_contain_text([ROWS[1]["text"], ROWS[5]["text"]])


def test_highlights_and_urgency_show_without_colour(opened):
    expect(opened.locator("#list mark").first).to_have_css("font-weight", "600")
    sign = "kind => getComputedStyle(kind, '::before').content"
    assert "▲" in opened.locator("#list .kind").first.evaluate(sign)


def test_a_phone_never_scrolls_sideways(new_page, address):
    page = new_page(viewport={"width": 320, "height": 700})
    page.goto(address)
    expect(page.locator("#briefing")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Filters", exact=True).click()
    expect(page.get_by_label("Order")).to_be_visible()
    for tab in page.locator("[data-queue]:visible").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_without_javascript_it_is_a_briefing(new_page, address):
    page = new_page(java_script_enabled=False)
    page.goto(address)
    assert page.locator(".text:visible").first.text_content() == SHOWN
    headings = page.locator("h2:visible").all_inner_texts()
    assert headings[3:8] == [
        "Read first",
        "Reported tolls",
        "Posts per hour",
        "Counts by class",
        "Unsure",
    ]
    assert page.locator("input:visible, button:visible").count() == 0


def test_print_has_every_line_of_the_list_and_after_a_search_nothing_else(opened):
    opened.emulate_media(media="print")
    expect(opened.locator(".text:visible")).to_have_count(100)
    expect(opened.locator("#counts")).to_be_visible()
    opened.emulate_media(media="screen")
    opened.get_by_role("searchbox").fill("footbridge")
    expect(opened.get_by_role("status")).to_contain_text("footbridge")
    expect(texts(opened)).to_have_count(20)
    opened.emulate_media(media="print")
    wanted = {row["text"].split(": ")[-1] for row in ROWS if "footbridge" in row["text"]}
    assert len(wanted) > 20
    expect(opened.locator(".text:visible")).to_have_count(len(wanted))
    expect(opened.locator("#counts")).to_be_hidden()


def test_results_with_no_label_and_no_time_still_make_a_page(page, tmp_path):
    results = toy.write_jsonl(tmp_path / "results.jsonl", [unread("...", "empty")])
    write_report(results, out=tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="Look in all posts").click()
    expect(texts(page)).to_have_text(["..."])
    assert page.errors == []
