import os
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fac_bert import FacBertError
from fac_bert.app.post import answer_html
from fac_bert.app.server import running
from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions

PATIENCE = 60_000  # Milliseconds, for a busy machine.


@pytest.fixture(scope="module")
def url(model_folder):
    inherited = {"GRADIO_SERVER_NAME": "localhost", "GRADIO_ANALYTICS_ENABLED": "True"}
    with mock.patch.dict(os.environ, inherited), running(model_folder) as address:
        work = Path(os.environ["GRADIO_TEMP_DIR"])
        yield address
    assert not work.exists()


def test_a_typed_post_comes_back_highlighted_and_stays_text(url, page, classifier):
    assert urlsplit(url).hostname == "127.0.0.1"
    text = "today two people trapped <b>${1+1} {{value}} <!-- here"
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
    assert page.blocked == []


def test_a_dropped_file_gives_results_and_a_report(url, page, tmp_path):
    source = tmp_path / "posts.csv"
    source.write_bytes("id;text\n007;café road collapsed @ann_demo\n8;so\n".encode("cp1252"))
    page.goto(url)
    page.get_by_role("tab", name="A file").click()
    page.locator("input[type=file]").first.set_input_files(source)
    expect(page.get_by_label("posts.csv", exact=True)).to_be_visible(timeout=PATIENCE)
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator(".notes")).to_contain_text("Error: posts.csv is not", timeout=PATIENCE)

    page.get_by_text("More settings").first.click()
    page.get_by_label("Encoding").fill("cp1252")
    page.get_by_label("No handles").check()
    page.get_by_role("button", name="Make the report").click()
    for name in ("posts-report.html", "posts-results.xlsx"):
        with page.expect_download(timeout=PATIENCE) as download:
            page.locator(f"a[download='{name}']").click(timeout=PATIENCE)
        download.value.save_as(tmp_path / name)
    row = read_file(tmp_path / "posts-results.xlsx", ReadOptions()).rows[0]
    assert (row["id"], row["predicted_label"]) == ("007", "roads")
    report = (tmp_path / "posts-report.html").read_text()
    assert "road collapsed" in report
    assert "ann_demo" not in report
    assert page.blocked == []


def test_a_post_with_no_words_says_so(classifier):
    assert "no words" in answer_html("...", classifier("...", top_k=None))


def test_a_port_in_use_is_one_line(url, model_folder):
    refusal = pytest.raises(FacBertError, match="port is in use")
    with mock.patch.dict(os.environ), refusal, running(model_folder, urlsplit(url).port):
        pass
