"""Results and sheets that the last release without events wrote."""

import shutil

import pytest

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.formats.writers import EXTENSIONS
from fac_bert.platforms.columns import ReadOptions
from tests import toy
from tests.report.pages import copies, wordings

FILES, FINDERS = toy.FIXTURES / "files_1", toy.FIXTURES / "format_4" / "finders"
POSTS = toy.read_jsonl(FILES / "posts.jsonl")


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_results_are_reported_whole(command, tmp_path, extension):
    assert command("report", FILES / f"results{extension}", "--out", tmp_path / "r.html")[0] == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    expected = toy.read_jsonl(FILES / "results.jsonl")
    assert len(copies(page)) == len(POSTS)
    assert {each.text: each.spans for each in wordings(page)} == {
        row["text"]: row["rationale_spans"] for row in expected
    }


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_results_that_name_no_model_grow(tmp_path, extension):
    out = tmp_path / f"results{extension}"
    before = read_file(shutil.copy(FILES / out.name, out), ReadOptions()).rows
    for _ in range(2):
        fac_bert.classify([*POSTS, {"text": "road gone"}], model=FINDERS, out=out, update=True)
    *earlier, added = read_file(out, ReadOptions()).rows
    assert [row.pop("classified_by", None) or None for row in earlier] == [None] * len(POSTS)
    assert earlier == before
    assert (added["text"], added["classified_by"][:8]) == ("road gone", "finders@")


def test_a_model_with_other_columns_is_still_refused(fast_model, tmp_path):
    out = shutil.copy(FILES / "results.csv", tmp_path)
    (other := tmp_path / "other").mkdir()
    for file in fast_model.iterdir():
        (other / file.name).write_bytes(file.read_bytes().replace(b'"roads"', b'"paths"'))
    with pytest.raises(FacBertError, match=r"has the label roads, which other@\w+ lacks"):
        fac_bert.classify(["road gone"], model=other, out=out, update=True)


@pytest.mark.parametrize("extension", [".csv", ".xlsx"])
def test_a_sheet_to_label_has_its_posts_as_they_were(extension):
    texts = read_file(FILES / f"sheet{extension}", ReadOptions()).texts(None)
    assert sorted(texts) == sorted({post["text"] for post in POSTS} - {"..."})
