"""Test whether a model's highlights explain its labels."""

import argparse
import logging
from pathlib import Path
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import show_table
from fac_bert.errors import require_extra

logger = logging.getLogger(__name__)


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", metavar="DATA", help=f"posts, labelled or not: {flags.DATA_HELP}")
    flags.add_model(parser)
    add("--out", required=True, type=Path, metavar="DIR", help="for audit.json and audit.html")
    add("--max-posts", type=int, metavar="N", help="test a sample of this size (default: 200)")
    add("--quick", action="store_true", help="skip integrated gradients, AOPC and decision flips")
    add("--seed", type=int, metavar="N", help="of the sample and the random controls (default: 0)")
    add = parser.add_argument_group("controls, which train the model again").add_argument
    add("--controls", nargs="+", metavar="DATA", help="the data that the model was trained on")
    add("--control-seeds", type=int, metavar="N", help="how many other seeds (default: 2)")
    add("--encoder", metavar="DIR", help="the model's encoder, if that was a local folder")
    add("--rationales-from", metavar="MODEL", help="as in the model's training")
    add("--validation-data", metavar="DATA", help="as in the model's training")
    flags.add_reading(parser, "text", "label", "rationale")


def run(**options: Any) -> None:
    require_extra("audit")
    from fac_bert.audit.run import audit

    report = audit(**options)
    rows = [
        [each["question"], each["verdict"], each["figure"], _needs(each)]
        for each in report["verdicts"]
    ]
    show_table(["Question", "verdict", "figure", "needs"], rows)
    print(report["conclusion"]["sentence"])
    logger.info("Wrote audit.html and audit.json in %s.", options["out"])


def _needs(verdict: dict[str, Any]) -> str:
    return verdict["reason"] or f"{verdict['needs']} {verdict['bar']:.2f}"
