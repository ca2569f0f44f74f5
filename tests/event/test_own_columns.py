"""A user's column that is called as one of the whole call's stays the user's, and stops nothing."""

import sqlite3
from contextlib import closing

import pytest

import fac_bert
from fac_bert.corpora.files import read_file
from fac_bert.event.result_columns import ResultColumns
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from tests import toy

MODEL = toy.FIXTURES / "format_5" / "finders_export"
CALL = "two people trapped , 27 river road , ana , 4 of us"
OWN = {"names": "desk 2", "people": "ask later", "resolved": "ticket open"}


def posts(path, *texts, **own):
    return toy.write_jsonl(path, [{"id": text, "text": text} | own for text in texts])


@pytest.mark.parametrize(
    ("own", "prefix", "ours"),
    [
        ({}, "", "names"),
        (OWN, "", "found_names"),
        (OWN, "m_", "m_names"),
        ({"found_names": "x"}, "", "found_found_names"),
        ({"names": "x", "name_spans": "y"}, "", "found_names"),
    ],
)
def test_ours_takes_another_name_and_reads_back(tmp_path, own, prefix, ours):
    [row] = fac_bert.classify(posts(tmp_path / "a.jsonl", CALL, **own), model=MODEL, prefix=prefix)
    assert own.items() <= row.items()
    assert (row[ours], row[f"{prefix}address_spans"]) == (["ana"], [[21, 34]])
    columns = ResultColumns(table_from_rows("results", [row]), None)
    assert (columns.answer(row)["names"], columns.answer(row)["people"]) == (["ana"], 4)
    assert columns.own_fields(row) == {"id": CALL, "text": CALL} | own


def test_in_an_older_models_results_such_a_column_is_the_users(tmp_path):
    older = toy.FIXTURES / "format_4" / "finders"
    [row] = fac_bert.classify(posts(tmp_path / "a.jsonl", CALL, **OWN), model=older)
    columns = ResultColumns(table_from_rows("results", [row]), None)
    assert OWN.items() <= columns.own_fields(row).items()
    assert columns.answer(row).keys().isdisjoint(OWN)


def test_an_update_keeps_the_two_apart_when_the_next_export_lacks_the_column(tmp_path):
    options = {"model": MODEL, "out": tmp_path / "results.jsonl", "update": True}
    fac_bert.classify(posts(tmp_path / "a.jsonl", "lovely pizza", **OWN), **options)
    fac_bert.classify(posts(tmp_path / "b.jsonl", CALL), **options)
    rows = toy.read_jsonl(options["out"])
    assert [(row.get("names"), row["found_names"]) for row in rows] == [
        ("desk 2", []),
        (None, ["ana"]),
    ]


@pytest.mark.parametrize("ending", [".jsonl", ".csv", ".parquet", ".xlsx"])
def test_a_column_that_comes_later_is_not_put_among_the_results(tmp_path, ending):
    options = {"model": MODEL, "out": tmp_path / f"results{ending}", "update": True}
    fac_bert.classify(posts(tmp_path / "a.jsonl", CALL), **options)
    fac_bert.classify(posts(tmp_path / "b.jsonl", "lovely pizza", **OWN), **options)
    first, second = read_file(options["out"], ReadOptions()).rows
    assert (int(first["people"]), first.get("original_people") or None) == (4, None)
    assert (second["people"] or None, second["original_people"]) == (None, "ask later")


def test_an_event_and_the_terminal_show_the_models_answers(tmp_path, command):
    path = posts(tmp_path / "a.jsonl", CALL, **OWN)
    fac_bert.classify(path, model=MODEL, out=tmp_path / "flood.sqlite")
    with closing(sqlite3.connect(tmp_path / "flood.sqlite")) as event:
        found = event.execute("SELECT people, original_people FROM results").fetchall()
    assert found == [(4, "ask later")]
    _, shown, _ = command("classify", path, "--model", MODEL)
    for words in ('for "', "addresses: 27 river road", "names: ana", "people: 4"):
        assert words in shown
