import json

import pytest

from fac_bert.report.run import write_report
from tests import toy


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """The cases of these results, as `--cases` writes them. Each row's id is its index."""
    folder = tmp_path_factory.mktemp("cases")

    def run(rows, **options):
        if isinstance(rows, list):
            rows = [{"id": f"p{at}"} | row for at, row in enumerate(rows)]
            rows = toy.write_jsonl(folder / "results.jsonl", rows)
        write_report(rows, out=folder / "r.html", cases=folder / "cases.jsonl", **options)
        return [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]

    return run


@pytest.fixture(scope="module")
def groups(cases):
    """The indices of each case's rows, without the possible calls."""

    def run(*rows):
        found = (case["post_ids"] for case in cases(list(rows)) if not case["possible"])
        return sorted(sorted(int(each[1:]) for each in ids) for ids in found)

    return run
