"""`report` of posts that haven't been classified."""

import pytest

import fac_bert
from tests import toy

TEXTS = ["two people trapped near the market", "road collapsed at the school", "lovely pizza"]


@pytest.fixture
def posts(tmp_path):
    rows = [{"text": text, "created_at": f"2031-03-14 0{n}:00"} for n, text in enumerate(TEXTS)]
    return toy.write_jsonl(tmp_path / "posts.jsonl", rows)


def test_one_command_gives_the_page_of_two(command, posts, model_folder, tmp_path):
    results = tmp_path / "results" / posts.name
    fac_bert.classify(posts, model=model_folder, probabilities=True, out=results)
    usual = ["--model", model_folder, "--out"]
    assert command("report", results, *usual, tmp_path / "two.html")[0] == 0
    kept = ["--results", tmp_path / "kept.jsonl"]
    assert command("report", posts, *kept, *usual, tmp_path / "one.html")[0] == 0
    assert (tmp_path / "kept.jsonl").read_bytes() == results.read_bytes()
    assert (tmp_path / "one.html").read_bytes() == (tmp_path / "two.html").read_bytes()


def test_a_report_is_updated_in_place(command, posts, model_folder, tmp_path):
    kept = tmp_path / "kept.jsonl"
    flags = ["--model", model_folder, "--results", kept, "--out", tmp_path / "r.html"]
    assert command("report", posts, *flags)[0] == 0
    later = {"text": "family stranded", "created_at": "2031-03-14 09:00"}
    toy.write_jsonl(posts, [*toy.read_jsonl(posts), later])
    for new in (1, 0):
        status, _, errors = command("report", posts, "--since", kept, *flags)
        assert (status, f", {new} new." in errors) == (0, True)
        assert [row["text"] for row in toy.read_jsonl(kept)] == [*TEXTS, "family stranded"]


def test_posts_and_results_may_be_mixed_and_a_status_column_is_the_users(
    command, posts, model_folder, tmp_path
):
    fac_bert.classify(posts, model=model_folder, out=tmp_path / "earlier.csv")
    new = toy.write_jsonl(tmp_path / "new.jsonl", [{"text": "family stranded", "status": "open"}])
    files = [tmp_path / "earlier.csv", new, "--results", tmp_path / "kept.jsonl"]
    status, _, errors = command(
        "report", *files, "--model", model_folder, "--out", tmp_path / "r.html"
    )
    assert (status, "4 posts" in errors) == (0, True)
    [row] = toy.read_jsonl(tmp_path / "kept.jsonl")
    assert (row["status"], row["model_predicted_label"]) == ("open", "rescue")


@pytest.mark.parametrize(
    ("name", "message"), [("posts.jsonl", "also an input"), ("kept.doc", "no known format")]
)
def test_results_that_cannot_be_kept_are_refused_first(
    command, posts, model_folder, tmp_path, name, message
):
    before, flags = posts.read_bytes(), ["--model", model_folder, "--out", tmp_path / "r.html"]
    status, _, errors = command("report", posts, "--results", tmp_path / name, *flags)
    assert (status, message in errors) == (1, True)
    assert posts.read_bytes() == before
    assert not (tmp_path / "r.html").exists()
