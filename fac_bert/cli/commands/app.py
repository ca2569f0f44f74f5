"""Open the desk, where a team works one event together in a browser."""

import argparse
from pathlib import Path
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.interpreter import tuned_for_blocks


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("event", nargs="?", metavar="EVENT.sqlite", help="made if need be (default: choose one)")
    add("--model", metavar="MODEL", help="a folder or Hub id (default: the event's, or builtin)")
    add("--title", metavar="TEXT", help="the page's heading (default: the event's name)")
    flags.add_places(parser.add_argument_group("the map"))
    add = parser.add_argument_group("who can reach it").add_argument
    add("--port", type=int, metavar="N", help="(default: 7860, or the next free one)")
    add("--host", metavar="ADDRESS", help="let others in, by HTTPS: 0.0.0.0 is every network")
    add("--certificate", type=Path, metavar="FILE", help="in PEM (default: one that it makes)")
    add("--key", type=Path, metavar="FILE", help="of that certificate")
    add("--proxy", metavar="URL", help="the HTTPS address of a proxy or tunnel in front")


def run(**options: Any) -> None:
    from fac_bert.app.server import serve

    with tuned_for_blocks():
        serve(**options)
