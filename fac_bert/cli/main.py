"""The `fac-bert` command."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fac_bert import __version__
from fac_bert.cli.commands import (
    app,
    audit,
    classify,
    demo,
    distill,
    evaluate,
    export,
    install,
    pack,
    publish,
    report,
    reproduce,
    suggest,
    train,
    unpack,
)
from fac_bert.cli.flags import Parser
from fac_bert.cli.process import run_command

COMMANDS = {
    "demo": demo,
    "train": train,
    "classify": classify,
    "report": report,
    "suggest": suggest,
    "app": app,
    "evaluate": evaluate,
    "audit": audit,
    "distill": distill,
    "export": export,
    "publish": publish,
    "reproduce": reproduce,
    "install": install,
    "pack": pack,
    "unpack": unpack,
}


def build_parser() -> Parser:
    parser = Parser(
        prog="fac-bert",
        description="Sort crisis posts into classes, and highlight the words that decided each.",
    )
    parser.add_argument("--version", action="version", version=f"fac-bert {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_flags(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    flags = vars(parser.parse_args(arguments))
    if "run" not in flags:
        parser.print_help()
        return 0
    run = flags.pop("run")
    return run_command(lambda: run(**flags), loads_weights=lambda: _loads_weights(run, flags))


def _loads_weights(run: object, flags: dict[str, Any]) -> bool:
    """A report or an export starts a second sooner without `transformers`."""
    if run is report.run:
        return "priority_model" in flags
    if run is app.run and "model" not in flags:
        return False
    if run in (classify.run, suggest.run, app.run):
        from fac_bert.model.folder import FAST_FOLDER, GRAPH_FILE
        from fac_bert.store.locating import is_builtin

        # Not `is_export`, which would ask the Hub, and refuse a bad model before bad flags.
        graphs = (Path(flags["model"], folder, GRAPH_FILE) for folder in ("", FAST_FOLDER))
        return not (is_builtin(flags["model"]) or any(map(os.path.isfile, graphs)))
    return run not in (install.run, pack.run, unpack.run)
