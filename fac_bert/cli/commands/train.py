"""Train a model on labelled posts, some of them with rationales."""

import argparse
import logging
from typing import Any

import fac_bert
from fac_bert.cli import flags
from fac_bert.cli.display import show_scores
from fac_bert.errors import require_extra

logger = logging.getLogger(__name__)


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        metavar="DATA",
        help=f"{flags.DATA_HELP}; an event; or builtin, to make that model again",
    )
    add("--out", required=True, metavar="DIR", help="the folder to save the model in")
    add("--init-from", metavar="MODEL", help="go on from this model, as with a corrected sheet")
    add(
        "--replace-classes",
        action="store_true",
        help="drop that model's classes that DATA lacks (default: keep them)",
    )
    flags.add_job(parser)
    add("--seed", type=int, metavar="N", help="of the split, budget and training (default: 0)")
    add("--epochs", type=float, metavar="N", help="of each phase (default: the recipe's)")
    add(
        "--learning-rate", type=float, metavar="RATE", help="of the encoder (default: the recipe's)"
    )
    add("--batch-size", type=int, metavar="N", help="(default: 16)")


def run(**options: Any) -> None:
    require_extra("train")
    scores = fac_bert.train(**options)
    logger.info("Saved the model in %s.", options["out"])
    if scores:
        show_scores(scores, "Validation")
