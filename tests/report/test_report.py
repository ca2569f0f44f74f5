import json
import shutil
import subprocess
import sys
from itertools import chain

import pytest

from fac_bert.formats.writers import EXTENSIONS
from fac_bert.report import scoring
from tests import toy
from tests.report.invented import (
    DAMAGE,
    HURT,
    IRRELEVANT,
    LABELS,
    REQUESTS,
    answered,
    as_in_a_sheet,
    flood,
    quake,
    result,
    unread,
)
from tests.report.pages import cards, copies, embedded, queue, section, wordings, words

SPANISH = "El río ya entró en la casa y [mi abuela no puede salir]"


def test_every_post_is_in_the_page_and_counted_once(report):
    rows = [*flood(), unread("", "empty"), unread("ᓄᓇᕗᑦ", "unreadable"), result(SPANISH)]
    html, _ = report(rows)
    assert len(copies(html)) == 403
    assert {text for text, *_ in wordings(html)} == {row["text"] for row in rows}
    assert 'id="all-posts">403<' in html
    assert "3 posts with no readable time" in html
    assert queue(html, "unread") == ["ᓄᓇᕗᑦ", ""]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_format_gives_the_same_page(report, extension):
    time = {"created_at": "2031-03-14 08:00:00"}
    odd = ["=1+1 [roof gone]", "'=2 [pier gone]", "[=roof(gone)]", "🌊🌊 [footbridge]\r\ngone"]
    rows = [*flood(30), *(result(text, **time) for text in odd), unread("=)", "empty", **time)]
    html, errors = report(rows, name=f"results{extension}")
    assert without_rows(html) == without_rows(report(rows)[0])
    assert "warning" not in errors


def without_rows(html):
    lines = cards(html)
    for wording in (wording for line in lines for wording in line.wordings):
        wording.posts[:] = [copy._replace(row=None) for copy in wording.posts]
    return lines


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_format_gives_the_same_needs_and_places(report, extension):
    rows = quake(12)
    written = rows if extension in (".jsonl", ".parquet") else list(map(as_in_a_sheet, rows))
    own = ("id", "created_at", "author", "url", "text")
    prefixed = [{name if name in own else f"m_{name}": v for name, v in r.items()} for r in written]
    lines = without_rows(report(prefixed, name=f"results{extension}")[0])
    by_text = {line.wordings[0].text: line for line in lines}
    for row in (row for row in rows if not row["text"].startswith("RT")):
        line = by_text[row["text"]]
        assert set(line.needs) == set(row["needs"])
        assert line.wordings[0].need_spans == sorted(chain(*row["need_spans"].values()))
        assert line.wordings[0].place_spans == row["place_spans"]
        assert line.where == "; ".join(name.lstrip("#") for name in row["places"])


def test_read_first_goes_by_urgency_and_a_call_is_above_a_half(report):
    rows = [
        answered("all four hikers were found alive", 0.01, confidence=0.99),
        answered("we could use {food|rice}", 0.51),
        answered("we have {water|water} to give", 0.5),
        answered("{rescue|stuck} in the cellar", 0.98, IRRELEVANT),
    ]
    html, errors = report(rows)
    assert queue(html, "first") == [rows[n]["text"] for n in (3, 1, 2)]
    assert queue(html, "calls") == [rows[n]["text"] for n in (3, 1)]
    assert "Rescue 1 Medical 0 Water 0 Food 1" in words(section(html, "briefing"))
    assert "warning" not in errors
    assert queue(report(rows, "--urgent", REQUESTS)[0], "first")[0] == rows[0]["text"]


def test_read_first_leaves_out_no_call_for_help(report):
    html, _ = report([answered(f"we are in house {n}, send a boat") for n in range(130)])
    assert len(queue(html, "first")) == 130


def test_an_inputs_own_columns_are_not_taken_for_the_models(report):
    html, _ = report([result("[need tarps]", urgency="high", needs="tarps", places="two")])
    assert "calls" not in embedded(html)["queues"]


def test_results_of_an_older_model_rank_below_calls_and_are_named(report):
    files = {
        "a.jsonl": [result("[need tarps]", confidence=0.99)],
        "b.jsonl": [answered("help", 0.6)],
    }
    html, errors = report(files)
    assert queue(html, "first") == ["help", "need tarps"]
    assert "1 post(s) have no urgency" in html
    assert "1 post(s) have no urgency" in errors


@pytest.mark.parametrize(
    ("extension", "where"),
    [(".csv", "row 3"), (".xlsx", "row 3"), (".jsonl", "file line 2"), (".parquet", "row 2")],
)
def test_a_line_leads_back_to_its_post(report, extension, where):
    post = {"id": "a17", "author": "ana", "url": "https://social.example/a17"}
    rows = [
        result("a [footbridge]\nis gone", DAMAGE, created_at="2031-03-14 07:00"),
        result("[need tarps] here in the school", created_at="2031-03-14 08:05", **post),
    ]
    html, _ = report(rows, name=f"results{extension}")
    assert f"14 Mar, 08:05 ana id a17 {where} Original" in words(html)
    assert 'href="https://social.example/a17"' in html


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", "data:text/html,x", "//social.example/1", "http://", "at://a/b"]
)
def test_only_web_links_are_links(report, link):
    html, _ = report([result("[3 dead] at the mill", url=link)])
    assert [copy.link for copy in copies(html)] == [None]
    assert ">Original</a>" not in html


@pytest.mark.parametrize("other", ["message", "notes"])
def test_the_text_is_the_one_that_was_classified(report, other):
    row = result("Nou [bezwen dlo] nan lekol la")
    row = {other: "The school has run out of drinking water", "original": row.pop("text")} | row
    html, errors = report([row], name="results.csv")
    assert queue(html, "first") == ["Nou bezwen dlo nan lekol la"]
    assert "without highlights" not in errors
    html, _ = report([row], "--text-column", other)
    assert "labels may belong to another text" in html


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
    assert "probability rank better" in html


def test_the_priority_model_ranks_each_line_once(report, monkeypatch):
    asked = []

    def scores(model, texts):
        asked.extend(texts)
        return [0.9 if "dam" in text else 0.2 for text in texts]

    monkeypatch.setattr(scoring, "priority_scores", scores)
    rows = [result("[need tarps]")] * 3 + [result("[dam cracked]", DAMAGE)]
    html, _ = report(rows, "--priority-model", "priorities")
    assert queue(html, "first") == ["dam cracked", "need tarps"]
    assert len(asked) == 2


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


def test_several_files_and_a_prefix_are_read(tmp_path, command):
    first = toy.write_jsonl(tmp_path / "a.jsonl", [result("[need tarps]")])
    row = {name if name == "text" else f"m_{name}": v for name, v in result("[need tarps]").items()}
    second = toy.write_jsonl(tmp_path / "b.jsonl", [{"status": "open"} | row])
    assert command("report", first, second, "--out", tmp_path / "r.html")[0] == 0
    assert [len(each.posts) for each in wordings((tmp_path / "r.html").read_text())] == [2]


@pytest.mark.parametrize("change", [{"text": "sorry, we need tarps"}, {"rationale_spans": "[[4"}])
def test_highlights_that_dont_fit_are_dropped_with_a_warning(report, change):
    html, errors = report([result("we [need tarps]") | change])
    assert wordings(html)[0].spans == []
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
        ({"urgency": "high"}, [], "urgency is 'high'"),
        ({"needs": "water, fuel"}, [], "Use any of rescue"),
        ({}, ["--country", "Haiti"], "ISO 3166"),
        ({}, ["--geojson", "map.kml"], ".geojson"),
        ({}, ["--gazetteer", "missing.zip"], "missing.zip"),
        ({}, ["--since", "yesterday"], "neither a file nor a time"),
        ({}, ["--since", "missing.csv"], "not found"),
        ({}, ["--since", "2031-03-14 18:00"], "no post has one"),
        ({"created_at": "2031-03-14 08:00"}, ["--since", "2031-03-14 18:00Z"], "time zone"),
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
