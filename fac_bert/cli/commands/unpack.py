"""Take in the models of a file that `fac-bert pack` wrote."""

import argparse
from pathlib import Path


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="from a connected computer")


def run(file: Path) -> None:
    from fac_bert.installing.unpacking import unpack

    unpack(file)
