import json
import shutil
import subprocess
import sys

import pytest

from fac_bert.formats.writers import EXTENSIONS, write_table
from fac_bert.platforms.columns import table_from_rows
from fac_bert.report import run as report_module
from tests import toy
from tests.report.invented import (
    DAMAGE,
    HURT,
    IRRELEVANT,
    LABELS,
    REQUESTS,
    embedded,
    flood,
    result,
    unread,
)

SPANISH = "El río ya entró en la casa y [mi abuela no puede salir]"


@pytest.fixture
def report(tmp_path, command):
    """Runs the command on these rows, and returns the page and what was said."""

    def run(rows, *flags, name="results.jsonl", fails=False):
        write_table(table_from_rows(name, rows), tmp_path / name)
        out = tmp_path / "report.html"
        status, _, errors = command("report", tmp_path / name, "--out", out, *flags)
        assert bool(status) == fails, errors
        return None if fails else out.read_text(encoding="utf-8"), errors

    return run


def queue(html, name):
    data = embedded(html)
    return [data["cards"][place][-1][0][0] for place in data["queues"][name]]


def wordings(html):
    return [wording for card in embedded(html)["cards"] for wording in card[-1]]


def test_every_post_is_in_the_page_and_counted_once(report):
    rows = [*flood(), unread("", "empty"), unread("ᓄᓇᕗᑦ", "unreadable"), result(SPANISH)]
    html, _ = report(rows)
    assert sum(posts for _, _, posts, *_ in wordings(html)) == 403
    assert {text for text, *_ in wordings(html)} == {row["text"] for row in rows}
    assert "<td>403</td>" in html
    assert "3 posts with no readable time" in html
    assert queue(html, "unread") == ["ᓄᓇᕗᑦ", ""]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_format_gives_the_same_page(report, extension):
    time = {"created_at": "2031-03-14 08:00:00"}
    odd = ["=1+1 [roof gone]", "'=2 [pier gone]", "[=roof(gone)]", "🌊🌊 [footbridge]\r\ngone"]
    rows = [*flood(30), *(result(text, **time) for text in odd), unread("=)", "empty", **time)]
    html, errors = report(rows, name=f"results{extension}")
    assert embedded(html)["cards"] == embedded(report(rows)[0])["cards"]
    assert "warning" not in errors


def test_read_first_goes_by_urgent_probability_whatever_the_label(report):
    rows = [
        result("[footbridge gone] today", DAMAGE, 0.99),
        result("[water at the door], ha", IRRELEVANT, 0.55, second=REQUESTS),
        result("[two people trapped]", REQUESTS, 0.78, second=HURT),
        result("[need tarps] today", REQUESTS, 0.8, second=DAMAGE),
    ]
    expected = ["two people trapped", "need tarps today", "water at the door, ha"]
    assert queue(report(rows)[0], "first") == expected
    html, _ = report(rows, "--urgent", "Damage")
    assert queue(html, "first") == ["footbridge gone today", "need tarps today"]


def test_without_probabilities_urgent_labels_come_first_and_the_option_is_named(report):
    rows = [result("[great match]", IRRELEVANT, 0.4), result("[need tarps]", REQUESTS, 0.3)]
    html, errors = report([{k: v for k, v in r.items() if "probability" not in k} for r in rows])
    assert queue(html, "first") == ["need tarps", "great match"]
    assert "--probabilities" in errors
    assert "--probabilities" in html


def test_the_priority_model_ranks_each_line_once(report, monkeypatch):
    asked = []

    def scores(model, texts):
        asked.extend(texts)
        return [0.9 if "dam" in text else 0.2 for text in texts]

    monkeypatch.setattr(report_module, "priority_scores", scores)
    rows = [result("[need tarps]")] * 3 + [result("[dam cracked]", DAMAGE)]
    html, _ = report(rows, "--priority-model", "priorities")
    assert queue(html, "first") == ["dam cracked", "need tarps"]
    assert len(asked) == 2


def test_the_priority_model_sees_a_plea_that_a_copy_adds(report, monkeypatch):
    def scores(model, texts):
        return [0.9 if "trapped" in text else 0.01 for text in texts]

    monkeypatch.setattr(report_module, "priority_scores", scores)
    headline = "[river bursts its banks] overnight"
    rows = [result(headline)] * 5 + [result(f"{headline}, mum trapped")]
    html, _ = report(rows, "--priority-model", "priorities")
    assert queue(html, "first") == ["river bursts its banks overnight"]
    assert "Copies add: <bdi>mum, trapped" in html


def test_the_unsure_queue_is_short_and_the_sample_has_every_class(report):
    data = embedded(report(flood(1000))[0])
    confidences = sorted(card[1] for card in data["cards"])
    assert [data["cards"][place][1] for place in data["queues"]["unsure"]] == confidences[:50]
    sampled = [data["cards"][place][0] for place in data["queues"]["sample"]]
    assert sampled == sorted(list(range(len(LABELS))) * 5)


def test_another_language_has_its_queue_unless_the_model_knows_it(report, model_folder, tmp_path):
    rows = [result(SPANISH, IRRELEVANT, 0.99), result("[two people are trapped] on the roof")]
    assert queue(report(rows)[0], "foreign") == [rows[0]["text"]]
    assert queue(report(rows, "--languages", "en,es")[0], "foreign") == []
    config = shutil.copytree(model_folder, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"languages": ["es"]}))
    assert queue(report(rows, "--model", config.parent)[0], "foreign") == [rows[1]["text"]]


def test_redaction_covers_the_whole_file_and_says_what_it_leaves(report):
    text = "Ana Lee at 4 Elm St is [trapped, call 0917 555 0142] or write to secret@example.org"
    rows = [
        result(text, author="secret_author", id="1900000000000000001"),
        result(f"RT @secret_desk: {text} https://example.org/secret #a"),
        result(f"{text} #09175550142"),
        unread("@secret_friend", "empty"),
    ]
    html, errors = report(rows, "--redact", "--title", "For @secret", name="@secret.csv")
    assert not [found for found in ("secret", "0142", "19000000") if found in html]
    assert "Ana Lee at 4 Elm St is <mark>trapped, call [phone]</mark> or write to [email]" in html
    assert "names and street addresses" in errors
    assert "Names and street addresses" in html


def test_counts_only_has_no_word_of_any_post(report):
    html, _ = report(flood(), "--counts-only", name="Corven.jsonl")
    assert not [found for found in ("Corven", "trapped", "river_desk", "<script") if found in html]
    assert "<td>400</td>" in html
    assert "Posts per hour" in html


def test_several_files_and_a_prefix_are_read(tmp_path, command):
    first = toy.write_jsonl(tmp_path / "a.jsonl", [result("[need tarps]")])
    row = {name if name == "text" else f"m_{name}": v for name, v in result("[need tarps]").items()}
    second = toy.write_jsonl(tmp_path / "b.jsonl", [{"status": "open"} | row])
    assert command("report", first, second, "--out", tmp_path / "r.html")[0] == 0
    assert [posts for _, _, posts, *_ in wordings((tmp_path / "r.html").read_text())] == [2]


@pytest.mark.parametrize("change", [{"text": "sorry, we need tarps"}, {"rationale_spans": "[[4"}])
def test_highlights_that_dont_fit_are_dropped_with_a_warning(report, change):
    html, errors = report([result("we [need tarps]") | change])
    assert wordings(html)[0][1] == []
    assert "without highlights" in errors


def test_unreadable_times_are_counted_and_named(report):
    html, errors = report([*flood(9), result("[need tarps]", created_at="yesterday")])
    assert "row 10" in errors
    assert "1 post with no readable time" in html


@pytest.mark.parametrize(
    ("change", "flags", "named"),
    [
        ({"confidence": "high"}, [], "confidence is 'high'"),
        ({"status": "done"}, [], "status is 'done'"),
        ({"predicted_label": None}, [], "predicted_label is None"),
        ({"created_at": "03/12/2014"}, [], "--date-order"),
        ({}, ["--urgent", "floods"], REQUESTS),
        ({}, ["--time-column", "when"], "--time-column"),
        ({}, ["--prefix", "m_"], "fac-bert classify"),
        ({}, ["--out", "report.pdf"], ".html"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(report, change, flags, named):
    _, errors = report([result("[need tarps]") | change], *flags, fails=True)
    assert errors.count("\n") == 1 + ("no times were found" in errors)
    assert named in errors


def test_a_report_of_real_results_imports_no_torch(tmp_path, command, model_folder):
    posts, results = [{"text": "two people trapped"}, {"text": "..."}], tmp_path / "results.csv"
    flags = "--model", model_folder, "--probabilities", "--out", results
    assert command("classify", toy.write_jsonl(tmp_path / "posts.jsonl", posts), *flags)[0] == 0
    code = (
        "import sys; from fac_bert.cli.main import main; main(sys.argv[1:]); "
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    flags = "--model", model_folder, "--urgent", "rescue", "--out", tmp_path / "r.html"
    arguments = [sys.executable, "-c", code, "report", results, *flags]
    assert subprocess.run(arguments, capture_output=True, text=True).stdout == "set()\n"
    assert queue((tmp_path / "r.html").read_text(), "first") == ["two people trapped"]
