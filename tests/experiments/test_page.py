"""docs/reproduction.md against the records that it is drawn from."""

import re
from pathlib import Path

import pytest

from fac_bert.experiments.figures.differences import differences
from fac_bert.experiments.figures.runs import Runs
from fac_bert.experiments.figures.tables import rates, table
from fac_bert.experiments.study import RATES_FOLDER

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "reproduction.md").read_text(encoding="utf-8")
DRAWN = re.compile(r"<!-- drawn: ([\w.-]+)/([\w-]+) -->\n\n((?:\|.*\n)+)")


def drawn(folder, name):
    runs, experiment = Runs.in_folder(ROOT / "results" / folder), name.removesuffix("-differences")
    if name == "rates":
        return rates(runs).markdown()
    return (table if name == experiment else differences)(experiment, runs).markdown()


def test_every_drawn_table_is_that_of_its_records():
    found = DRAWN.findall(PAGE)
    assert len(found) == PAGE.count("<!-- drawn") > 0
    for folder, name, shown in found:
        assert shown == drawn(folder, name), f"{folder}/{name}"


@pytest.mark.parametrize(
    "trials", sorted(ROOT.glob(f"results/*/{RATES_FOLDER}")), ids=lambda path: path.parent.name
)
def test_each_chosen_rate_beat_a_lower_and_a_higher_one(trials):
    tried, chosen = Runs.in_folder(trials), Runs.in_folder(trials.parent)
    for system in tried.settings("system"):
        [rate] = chosen.where(system=system).settings("rate")
        assert rate in tried.where(system=system).settings("rate")[1:-1], system
