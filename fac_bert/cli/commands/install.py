"""Install the packages of an extra, such as train."""

import argparse

from fac_bert.errors import EXTRAS


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "extras", nargs="+", choices=EXTRAS, metavar="EXTRA", help=", ".join(EXTRAS)
    )


def run(extras: list[str]) -> None:
    from fac_bert.installing.extras import install

    install(extras)
