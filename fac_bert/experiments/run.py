"""`fac-bert reproduce`: from an experiment's name to its table."""

import logging
from collections.abc import Sequence
from typing import Any

from fac_bert.errors import FacBertError
from fac_bert.experiments import attention, attention_pairs, paper
from fac_bert.experiments.figures.attention import attention_table
from fac_bert.experiments.figures.drawing import draw
from fac_bert.experiments.figures.tables import Table
from fac_bert.experiments.records import Record

logger = logging.getLogger(__name__)

PAPER_FLAGS = (
    *("schedule", "systems", "budgets", "splits"),
    *("text_column", "label_column", "rationale_column", "encoding", "split", "format"),
)


def reproduce(experiment: str, **options: Any) -> Table:
    """Make the runs that have no record yet. The options are the command's flags."""
    for flag in PAPER_FLAGS if experiment == "attention" else ("epochs", "tasks"):
        if flag in options:
            raise FacBertError(
                f"{experiment} has no use for --{flag.replace('_', '-')}. Leave it out."
            )
    if experiment == "attention":
        return attention_table(_attention(**options))
    folder = paper.reproduce(experiment, **options)
    table = draw(experiment, folder)
    logger.info("Wrote %s.", folder / f"{experiment}.md")
    return table


def _attention(tasks: Sequence[str] = (), data: Sequence[str] = (), **options: Any) -> list[Record]:
    tasks = list(dict.fromkeys(tasks or (["sst"] if data else ["sst", *attention_pairs.TASKS])))
    if data and len(tasks) > 1:
        raise FacBertError("--data holds the files of one task. Give --tasks only that one.")
    records = []
    for task in tasks:
        if task == "sst":
            records += attention.reproduce(data=data[-1] if data else None, **options)
        else:
            records += attention_pairs.reproduce(task, data=data, **options)
    return records
