"""Open a page on this machine, to make a report of files, correct the model and try posts."""

import argparse
from typing import Any

from fac_bert.cli import flags
from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    flags.add_model(parser, optional=True)
    parser.add_argument(
        "--port", type=int, metavar="N", help="(default: 7860, or the next free one)"
    )


def run(**options: Any) -> None:
    require_extra("app")
    from fac_bert.app.server import serve

    serve(**options)
