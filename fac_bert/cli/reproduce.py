"""Repeat a published experiment, and set its figures beside the paper's."""

import argparse
from pathlib import Path
from typing import Any

from fac_bert.cli.display import show_table
from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("experiment", choices=["attention"], help="attention: Jain & Wallace's tests on SST")
    add("--out", type=Path, metavar="DIR", help="for the records (default: results/EXPERIMENT)")
    add("--data", metavar="FILE", help="with text, label and exp_split columns (default: SST)")
    add(
        "--encoder", metavar="NAME", help="whose word vectors to start from (default: the recipe's)"
    )
    add("--epochs", type=int, metavar="N", help="(default: 8)")
    add("--seed", type=int, metavar="N", help="(default: 0)")


def run(experiment: str, **options: Any) -> None:
    require_extra("audit")
    from fac_bert.experiments import attention

    options.setdefault("out", Path("results", experiment))
    show_table(*attention.table(attention.reproduce(**options)))
