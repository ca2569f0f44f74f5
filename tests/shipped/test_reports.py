"""The weights that ship, from invented posts to cases. No model learns from these files."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

from fac_bert.places.gazetteer import kilometres
from fac_bert.report.run import write_report
from tests import toy
from tests.report.pages import embedded

HERE = Path(__file__).parent


@pytest.fixture
def report(tmp_path):
    def run(name, **options):
        write_report(HERE / name, out=tmp_path / "r.html", cases=tmp_path / "c.jsonl", **options)
        return (tmp_path / "r.html").read_text("utf-8"), toy.read_jsonl(tmp_path / "c.jsonl")

    return run


def test_each_household_is_one_case(report):
    households = defaultdict(set)
    for row in csv.DictReader((HERE / "households.csv").read_text("utf-8").splitlines()):
        households[row["household"]].add(row["id"])
    _, cases = report("households.csv")
    assert sorted(sorted(case["post_ids"]) for case in cases) == sorted(
        map(sorted, households.values())
    )
    assert [case["town"] for case in cases if case["town"]] == ["Antakya"]
    assert ["h13" in case["post_ids"] for case in cases if case["reported_resolved"]] == [True]


def test_each_call_is_placed_where_it_says(report):
    _, cases = report("positions.jsonl")
    found = {case["post_ids"][0]: (case["latitude"], case["longitude"]) for case in cases}
    for row in toy.read_jsonl(HERE / "positions.jsonl"):
        right = row["right"]
        assert kilometres(found[row["id"]], (right["lat"], right["lon"])) <= right["km"], row


def test_nothing_private_is_left_in_a_redacted_report(report):
    html, cases = report("private.jsonl", redact=True)
    shared = html + json.dumps(cases, ensure_ascii=False)
    private = [w for row in toy.read_jsonl(HERE / "private.jsonl") for w in row["right"]["gone"]]
    assert [words for words in private if words in shared] == []


def test_tolls_with_a_word_for_thousand_are_whole(report):
    html, _ = report("tolls_turkish.csv")
    assert embedded(html)["claims"] == ["1,340 dead", "4,217 dead", "5,120 dead", "20,045 injured"]
