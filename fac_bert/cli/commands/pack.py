"""Pack fac-bert and its models into one file, for a computer with no network."""

import argparse
from pathlib import Path


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE", help="such as fac-bert.pyz"
    )


def run(out: Path) -> None:
    from fac_bert.installing.packing import pack

    pack(out)
