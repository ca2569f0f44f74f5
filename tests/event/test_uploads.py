"""A dropped file, and what its user is told."""

import json

import pytest

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.event.jobs.advice import without_flags
from fac_bert.event.jobs.uploads import Upload
from fac_bert.platforms.columns import ReadOptions


def dropped(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    upload = Upload(path)
    upload.examine()
    return upload


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", "n,said\n1,road gone\n2,help\n", "said"),
        ("a.jsonl", json.dumps({"n": 1, "record": {"said": "road gone"}}), "record.said"),
        ("a.json", json.dumps({"items": [{"n": 1, "said": "road gone"}]}), "said"),
    ],
)
def test_a_text_that_is_not_found_can_be_chosen(tmp_path, name, content, column):
    upload = dropped(tmp_path / name, content)
    assert "“Text column”" in without_flags(upload.problem)
    assert column in upload.columns
    upload.choose("text_column", column)
    assert not upload.problem
    assert upload.posts


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("a.XLS", b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
        ("a.ods", b"PK\x03\x04", "save it as .xlsx"),
        ("a.numbers", b"PK\x03\x04", "Export To"),
        ("a.docx", b"PK\x03\x04", "Save it as .txt"),
        ("a.pdf", b"%PDF-1.7\nroad gone\n", "Export the posts"),
        ("renamed.txt", b"%PDF-1.7\nroad gone\n", "Export the posts"),
        ("renamed.csv", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "save it without a password"),
    ],
)
def test_a_kind_that_is_not_read_says_what_to_do(tmp_path, name, content, remedy):
    assert remedy in without_flags(dropped(tmp_path / name, content).problem)
    with pytest.raises(FacBertError, match=remedy):
        read_file(tmp_path / name, ReadOptions())


def test_an_unknown_kind_is_told_the_kinds_that_are_read(tmp_path):
    assert "Use .csv" in without_flags(dropped(tmp_path / "a.dat", "road gone").problem)
