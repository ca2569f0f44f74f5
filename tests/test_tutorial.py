"""The tutorial's own commands, with a tiny model in a folder that stands in for `builtin`."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
from openpyxl import load_workbook

import fac_bert
from fac_bert.store.folders import read_record
from fac_bert.store.locating import read_labels
from tests import toy

DOCS = Path(__file__).parents[1] / "docs"


def fill_in(path):
    """As a person would: 20 guesses confirmed, 10 corrected, and the rest untouched."""
    book = load_workbook(path)
    rows = list(book.active.iter_rows())
    names = [cell.value for cell in rows[0]]
    for row in rows[1:21]:
        row[names.index("confirmed")].value = "yes"
    for row in rows[21:31]:
        row[names.index("label")].value = "medical_needs"
    book.save(path)


def fetch_from_app(arguments):
    command = [sys.executable, "-m", "fac_bert", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"Open (http://127\.0\.0\.1\S+)", line) for line in process.stderr)
            return httpx.get(
                next(filter(None, found))[1], follow_redirects=True, trust_env=False
            ).text
        finally:
            process.terminate()


def test_the_tutorials_commands_work(command, encoder, tmp_path, monkeypatch):
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", toy.with_findings(toy.posts(90)))
    fac_bert.train(posts, out=tmp_path / "builtin", encoder=encoder, learning_rate=3e-3, epochs=4)
    shutil.copy(DOCS / "tutorial" / "export.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    for line in re.findall(r"^fac-bert (.*)$", page, re.MULTILINE):
        arguments = shlex.split(line)
        if arguments[0] == "app":
            assert "Type a call" in fetch_from_app(arguments)
            continue
        status, _, errors = command(*arguments)
        assert status == 0, errors
        if arguments[0] == "suggest":
            fill_in(arguments[-1])

    record = read_record(Path("odile"))
    assert record["training_posts"] + record["validation"]["posts"] == 30
    assert read_labels("odile") == sorted([*read_labels("builtin"), "medical_needs"])
    pages = {path.stem: path.read_text(encoding="utf-8") for path in Path().glob("*.html")}
    found = {name: ["grandmother" in text, "900123" in text] for name, text in pages.items()}
    assert found == {
        "report": [True, True],
        "morning": [True, True],
        "for-the-team": [True, False],
        "for-anyone": [False, False],
    }
