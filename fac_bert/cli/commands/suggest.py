"""Pick the posts that are most worth labelling, with the model's guess filled in."""

import argparse
from typing import Any

from fac_bert.cli import flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("posts", nargs="+", metavar="POSTS", help=flags.DATA_HELP)
    flags.add_model(parser, optional=True)
    add("--count", type=int, metavar="N", help="how many posts (default: 200)")
    add(
        "--out",
        required=True,
        metavar="FILE",
        help="a sheet (.xlsx, .csv, .tsv, .jsonl, .parquet), or Label Studio tasks (.json)",
    )
    add("--exclude", action="append", metavar="FILE", help="an earlier sheet; can be repeated")
    add("--seed", type=int, metavar="N", help="(default: 0)")
    add("--overwrite", action="store_true", help="replace a sheet that is already there")
    flags.add_reading(parser, "text")


def run(**options: Any) -> None:
    from fac_bert.correcting.suggest import suggest

    suggest(**options)
