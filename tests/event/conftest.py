import sqlite3
from contextlib import closing

import pytest

import fac_bert
from tests import toy


@pytest.fixture
def event(tmp_path):
    return tmp_path / "flood.sqlite"


@pytest.fixture
def query(event):
    """As any SQLite tool would."""

    def query(statement="SELECT * FROM results", path=event):
        with closing(sqlite3.connect(path)) as database, database:
            database.row_factory = sqlite3.Row
            return list(map(dict, database.execute(statement)))

    return query


@pytest.fixture
def add(event, query, fast_model, tmp_path):
    """Adds rows to the event as a file, and returns its results."""

    def add(rows, name="export.jsonl", model=fast_model, **options):
        fac_bert.classify(toy.write_jsonl(tmp_path / name, rows), model=model, out=event, **options)
        return query()

    return add


@pytest.fixture
def report(command, event, tmp_path):
    def report(*flags, source=event):
        status, _, errors = command("report", source, "--out", tmp_path / "r.html", *flags)
        assert status == 0, errors
        return (tmp_path / "r.html").read_text(encoding="utf-8")

    return report
