import os
from pathlib import Path
from unittest import mock

import pytest
from gradio_client import Client, handle_file
from playwright.sync_api import expect

from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from fac_bert.space.post import answer_html
from fac_bert.space.server import running

PATIENCE = 60_000  # Milliseconds, for a busy machine.
BLANKS = "", "", "", ""


@pytest.fixture(scope="module")
def url(model_folder):
    inherited = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_ANALYTICS_ENABLED": "True"}
    with mock.patch.dict(os.environ, inherited), running(model_folder) as address:
        work = Path(os.environ["GRADIO_TEMP_DIR"])
        yield address
    assert not work.exists()


@pytest.fixture
def client(url, tmp_path):
    client = Client(url, verbose=False, download_files=tmp_path, analytics_enabled=False)
    yield client
    client.close()


def test_a_typed_post_comes_back_highlighted_and_stays_text(url, page, classifier):
    text = "today two people trapped <b>${1+1} {{value}} <!-- here"
    page.set_default_timeout(PATIENCE)
    page.goto(url)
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


def test_a_program_can_classify_a_post(client):
    assert "<h2>roads" in client.predict(text="road collapsed", api_name="/classify")


def test_a_program_can_ask_for_a_report(client, tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("said,status\nroad collapsed @ann_demo,open\n")
    given = handle_file(source), "No contact details or addresses", [], "said"
    (report, results), _ = client.predict(*given, *BLANKS, api_name="/report")
    assert Path(report).name == "a-report-redacted.html"
    assert "ann_demo" not in Path(report).read_text()
    (row,) = read_file(Path(results), ReadOptions(text_column="said")).rows
    assert (row["status"], row["model_predicted_label"]) == ("open", "roads")


def test_a_fault_names_the_forms_field_and_no_flag_or_folder(client, tmp_path):
    source = tmp_path / "a.csv"
    source.write_text("n,said\n1,road gone\n")
    given = handle_file(source), "Counts only", [], ""
    files, notes = client.predict(*given, *BLANKS, api_name="/report")
    assert not files
    assert "Error: a.csv" in notes
    assert "“Text column”" in notes
    assert "--" not in notes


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
