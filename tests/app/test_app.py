import os
import stat
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest
from gradio_client import Client, handle_file
from openpyxl import Workbook
from playwright.sync_api import expect

from fac_bert import FacBertError
from fac_bert.app.correcting.sheet import Sheet
from fac_bert.app.correcting.workspace import Workspace
from fac_bert.app.post import answer_html
from fac_bert.app.reporting.desk import Labelled
from fac_bert.app.server import running
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.folders import read_record
from tests import toy

PATIENCE = 60_000  # Milliseconds, for a busy machine.
PHONE = {"width": 375, "height": 740}


@pytest.fixture(scope="module")
def workspace(model_folder, tmp_path_factory):
    with mock.patch.dict(os.environ, FAC_BERT_CORRECTIONS=str(tmp_path_factory.mktemp("kept"))):
        yield Workspace(model_folder)


@pytest.fixture(scope="module")
def url(model_folder, workspace):
    inherited = {"GRADIO_SERVER_NAME": "localhost", "GRADIO_ANALYTICS_ENABLED": "True"}
    expect.set_options(timeout=PATIENCE)
    with mock.patch.dict(os.environ, inherited), running(model_folder) as address:
        work = Path(os.environ["GRADIO_TEMP_DIR"])
        yield address
    expect.set_options(timeout=None)
    assert not work.exists()


def visit(page, url):
    page.set_default_timeout(PATIENCE)
    page.goto(url)
    return page.frame_locator("iframe.report")


def drop(page, path):
    page.locator("input[type=file]").first.set_input_files(path)
    card = page.get_by_role("group", name=path.name, exact=True)
    expect(card).to_be_visible()
    return card


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.press("Enter")


def download(page, name, folder):
    with page.expect_download() as started:
        page.locator(f"a[download='{name}']").click()
    started.value.save_as(folder / name)
    return folder / name


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_typed_post_comes_back_highlighted_and_stays_text(url, page, classifier):
    assert urlsplit(url).hostname == "127.0.0.1"
    text = "today two people trapped <b>${1+1} {{value}} <!-- here"
    visit(page, url)
    page.get_by_role("tab", name="One post").click()
    page.get_by_placeholder("Type or paste a post").fill(text)
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".answer .post")).to_have_text(text, timeout=PATIENCE)
    (expected,) = classifier(text)
    assert page.locator(".answer h2").inner_text().startswith("rescue")
    marks = page.locator(".answer mark").all_inner_texts()
    assert marks == [span["text"] for span in expected["rationale"]]
    evidence = [f"{word['evidence']:+.2f}" for word in expected["words"] if word["attention"]]
    assert page.locator(".evidence .number").all_inner_texts() == evidence
    assert page.locator(".findings").count() == 0
    assert page.blocked == []


def test_what_is_offered_is_always_of_the_current_files_and_settings(url, page, tmp_path):
    source = tmp_path / "flood.14.03.csv"
    source.write_bytes("id;text\n007;café road collapsed @ann_demo\n8;so\n".encode("cp1252"))
    report = visit(page, url)
    card = drop(page, source)
    press(page, "Make the report")
    expect(page.locator(".notes .fault")).to_contain_text("Error: flood.14.03.csv is not")
    assert "--" not in page.locator("body").inner_text()

    card.get_by_label("Encoding").select_option("cp1252")
    expect(card).to_contain_text("2 posts")
    page.get_by_label("No contact details").check()
    press(page, "Make the report")
    results = download(page, "flood.14.03-results.xlsx", tmp_path)
    row = read_file(results, ReadOptions()).rows[0]
    assert (row["id"], row["predicted_label"]) == ("007", "roads")
    redacted = download(page, "flood.14.03-report-redacted.html", tmp_path).read_text()
    assert "road collapsed" in redacted
    assert "ann_demo" not in redacted
    page.get_by_label("Counts only").check()
    expect(page.locator("a[download], iframe.report")).to_have_count(0)

    # A second drop, which needs every list but the first file's encoding.
    book = Workbook()
    book.active.append(["Notes", "By"])
    sheet = book.create_sheet("<b>Calls")
    for row in (["Heard", "Said"], ["04/03/2031 09:00", "two people trapped señor"]):
        sheet.append(row)
    book.save(tmp_path / "calls.xlsx")
    second = drop(page, tmp_path / "calls.xlsx")
    second.get_by_label("Sheet").select_option("<b>Calls")
    second.get_by_label("Text column").select_option("Said")
    second.get_by_label("Time column").select_option("Heard")
    expect(second).to_contain_text("Choose from the list “Dates”")
    second.get_by_label("Dates").select_option("day-first")
    expect(second.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Every post, whole").first.check()
    page.get_by_text("More settings").first.click()
    page.locator("input[type=file]").nth(1).set_input_files(results)
    expect(page.get_by_label(results.name, exact=True)).to_be_visible()
    press(page, "Make the report")
    expect(report.locator("header")).to_contain_text("3 posts, 4 Mar 2031")
    expect(report.locator(".post:has(.tag.new) .text").first).to_contain_text("trapped señor")

    press(page, "Remove flood.14.03.csv")
    expect(page.locator("iframe.report")).to_have_count(0)
    expect(second.get_by_label("Text column")).to_have_value("Said")
    assert page.blocked == []


def test_from_an_export_to_a_retrained_model_by_keyboard_on_a_phone(
    url, new_page, workspace, tmp_path
):
    texts = list(dict.fromkeys(toy.varied_texts(40)))
    texts[0] = "=two people trapped <i>near the market"
    source = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": text} for text in texts])
    page = new_page(viewport=PHONE)
    report = visit(page, url)
    drop(page, source)
    press(page, "Make the report")
    report.get_by_role("searchbox").fill("<i>near")
    line = report.locator("li.post", has_text=texts[0]).filter(has=report.get_by_text("Taken"))
    press(line, "Taken")
    press(page, "Make the report")
    expect(page.locator("iframe.report")).to_have_count(0)
    expect(line.get_by_role("button", name="Taken")).to_have_attribute("aria-pressed", "true")
    assert fits_its_width(page)

    press(line, "Correct")
    expect(page.locator(".words")).to_have_text(texts[0])
    expect(page.locator(".words button").first).to_be_focused()
    page.get_by_label("Label", exact=True).select_option("roads")
    expect(page.locator(".words [aria-pressed=true]")).to_have_count(0)
    page.locator(".words button", has_text="two").focus()
    for key in ("Space", "ArrowRight", "Space"):
        page.keyboard.press(key)
    press(page, "Retrain")
    expect(page.get_by_role("alert")).to_contain_text("needs 12 checked posts")
    press(page, "Next")
    expect(page.locator(".words")).not_to_have_text(texts[0])
    press(page, "Right as shown")
    expect(page.get_by_text("2 checked posts saved")).to_be_visible()
    sheet = Sheet(workspace)
    for row in toy.posts(60):  # As if from an earlier day.
        if len(sheet.rows()) < 16:
            label = row["label"].replace("rescue", "boats")  # Which only a new model can get right.
            sheet.save(Labelled(row["text"], label, []), row["label"])
    saved = load_corpus(workspace.sheet)
    assert (saved[0]["text"], saved[0]["label"]) == (texts[0], "roads")
    assert [texts[0][start:end] for start, end in saved[0]["rationale"]] == ["two people"]
    assert stat.S_IMODE(workspace.folder.stat().st_mode) == 0o700

    press(page, "Retrain")
    expect(page.locator(".comparison")).to_be_visible()
    assert workspace.new_model.exists()
    press(page, "Drop it")
    expect(page.get_by_text("The new model is dropped")).to_be_visible()
    expect(page.get_by_role("button", name="Keep the new model")).to_be_hidden()
    expect(page.locator(".heading")).not_to_contain_text("retrained")
    assert not workspace.new_model.exists()

    press(page, "Retrain")
    expect(page.locator(".comparison")).to_contain_text("learned from 12 posts")
    before, after = page.get_by_role("row", name="Labels right").locator("td").all_inner_texts()
    assert before < after <= "4 of 4"
    assert fits_its_width(page)
    press(page, "Keep the new model")
    expect(page.locator(".heading")).to_contain_text("retrained")
    assert read_record(workspace.kept_model)["training_posts"] == 12
    page.get_by_role("tab", name="Report").press("Enter")
    expect(page.locator("iframe.report")).to_have_count(0)
    press(page, "Make the report")
    expect(page.locator("a[download='posts-retrained-report.html']")).to_be_visible()

    page.reload()
    page.get_by_role("tab", name="Correct").press("Enter")
    expect(page.locator(".card")).to_contain_text("Post 1 of 16, as you saved it")
    press(page, "Forget my answer")
    expect(page.get_by_text("15 checked posts saved")).to_be_visible()
    press(page, "Go back to the original model")
    expect(page.locator(".heading")).not_to_contain_text("retrained")
    assert not workspace.kept_model.exists()
    assert page.blocked == []


def test_a_program_can_ask_for_a_report(url, tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("said,status\nroad collapsed @ann_demo,open\n")
    client = Client(url, verbose=False, download_files=tmp_path, analytics_enabled=False)
    given = handle_file(source), "No contact details or addresses", [], "said"
    (report, results), _ = client.predict(*given, "", "", "", "", api_name="/report")
    client.close()
    assert "ann_demo" not in Path(report).read_text()
    (row,) = read_file(Path(results), ReadOptions(text_column="said")).rows
    assert (row["status"], row["model_predicted_label"]) == ("open", "roads")


def test_urgency_needs_and_places_are_shown_as_text(classifier):
    text = "trapped at <b>, no water"
    entries = classifier(text, top_k=None)
    entries[0] |= {"urgency": 0.9, "needs": ["water"], "need_spans": {"water": [[16, 24]]}}
    entries[0] |= {"places": ["<b>"], "place_spans": [[11, 14]]}
    html = answer_html(text, entries)
    for shown in ("90 of 100: a call for help", "water (“no water”)", "<td>&lt;b&gt;</td>"):
        assert shown in html


def test_a_post_with_no_words_says_so(classifier):
    assert "no words" in answer_html("...", classifier("...", top_k=None))


def test_a_port_in_use_is_one_line(url, model_folder):
    refusal = pytest.raises(FacBertError, match="port is in use")
    with mock.patch.dict(os.environ), refusal, running(model_folder, urlsplit(url).port):
        pass
