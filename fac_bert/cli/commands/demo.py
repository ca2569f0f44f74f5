"""Train on the bundled sample, and show some posts with their highlights."""

import argparse
import logging
import shlex
from pathlib import Path
from typing import Any

import fac_bert
from fac_bert.cli.commands import classify
from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.errors import require_extra

logger = logging.getLogger(__name__)


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", default="runs/demo", metavar="DIR", help="for the model (default: %(default)s)")
    add("--encoder", metavar="NAME", help="a BERT-like model's Hub id or folder")
    add("--overwrite", action="store_true", help="train again, even if the model is there")


def run(out: str, **options: Any) -> None:
    require_extra("train")
    from fac_bert.store.folders import holds_model

    if holds_model(Path(out)) and not options:
        logger.info("Using the model in %s. Pass --overwrite to train it again.", out)
    else:
        scores = fac_bert.train("sample", out=out, rationale_budget=0.5, **options)
        logger.info(
            "On held-out posts of the sample: Macro-F1 %.2f, Token-F1 %.2f. The sample is "
            "invented, so this model is for trying the tool only.",
            *(scores["macro_f1"], scores["token_f1"]),
        )
    classify.run([], out, text=INVENTED_POSTS)
    logger.info('Try your own: fac-bert classify --model %s --text "..."', shlex.quote(out))
