"""Redraw the tables and plots of reproduction.md: python docs/draw_reproduction.py"""

import re
from pathlib import Path

from fac_bert.experiments.figures.differences import COMPARISONS, differences
from fac_bert.experiments.figures.drawing import draw
from fac_bert.experiments.figures.plots import PLOTS
from fac_bert.experiments.figures.runs import Runs
from fac_bert.experiments.figures.tables import TABLES, rates, table

PAGE = Path(__file__).with_name("reproduction.md")
RECORDS = PAGE.parents[1] / "results" / "all-MiniLM-L6-v2"
PUBLISHED_SCHEDULE = RECORDS.with_name(f"{RECORDS.name}-published")
PAPER_SIZE = RECORDS.with_name("roberta-base-published")
AT_PAPER_SIZE = ("in-domain", "cross-event", "budget", "alignment", "faithfulness", "actionable")
DRAWN = re.compile(r"(?P<mark><!-- drawn: (?P<name>[\w-]+) -->\n)(?:\n(?:\|.*\n)+)?")


def redrawn(page: str) -> str:
    runs = Runs.in_folder(RECORDS)
    tables = {name: table(name, runs) for name in TABLES} | {"rates": rates(runs)}
    tables |= {f"{name}-differences": differences(name, runs) for name in COMPARISONS}
    tables["published-budget"] = table("budget", Runs.in_folder(PUBLISHED_SCHEDULE))
    large = Runs.in_folder(PAPER_SIZE)
    tables |= {f"paper-size-{name}": table(name, large) for name in AT_PAPER_SIZE}
    tables["paper-size-budget-differences"] = differences("budget", large)
    return DRAWN.sub(lambda found: f"{found['mark']}\n{tables[found['name']].markdown()}", page)


if __name__ == "__main__":
    PAGE.write_text(redrawn(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    for experiment in PLOTS:
        draw(experiment, RECORDS)
