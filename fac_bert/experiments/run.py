"""`fac-bert reproduce`: from an experiment's name to its table."""

import logging
from typing import Any

from fac_bert.errors import FacBertError
from fac_bert.experiments import attention, paper
from fac_bert.experiments.figures.drawing import draw
from fac_bert.experiments.figures.tables import Table, attention_table

logger = logging.getLogger(__name__)

PAPER_FLAGS = (
    *("schedule", "systems", "budgets", "splits"),
    *("text_column", "label_column", "rationale_column", "encoding", "split", "format"),
)


def reproduce(experiment: str, **options: Any) -> Table:
    """Make the runs that have no record yet. The options are the command's flags."""
    for flag in PAPER_FLAGS if experiment == "attention" else ("epochs",):
        if flag in options:
            raise FacBertError(
                f"{experiment} has no use for --{flag.replace('_', '-')}. Leave it out."
            )
    if experiment == "attention":
        if "data" in options:
            options["data"] = options["data"][-1]
        return attention_table(attention.reproduce(**options))
    folder = paper.reproduce(experiment, **options)
    table = draw(experiment, folder)
    logger.info("Wrote %s.", folder / f"{experiment}.md")
    return table
