"""The command line of `train_phase1.py` and `train_phase2.py`."""

import argparse
import re
import sys
from collections.abc import Sequence
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import show_scores
from fac_bert.cli.process import run_command
from fac_bert.errors import require_extra


def main(phase: int, arguments: Sequence[str] | None = None) -> int:
    return run_command(lambda: _run(phase, sys.argv[1:] if arguments is None else arguments))


def _run(phase: int, arguments: Sequence[str]) -> None:
    require_extra("train", "this script")
    from transformers import HfArgumentParser

    from fac_bert.training.arguments import FacBertTrainingArguments
    from fac_bert.training.launch import launch

    class WithoutDefaults(HfArgumentParser):
        """Only what was typed is wanted from the parser: the defaults are the recipe's."""

        def add_argument(self, *names: str, **options: Any) -> argparse.Action:
            options["default"] = argparse.SUPPRESS
            return super().add_argument(*names, **options)

    stock = WithoutDefaults(FacBertTrainingArguments, add_help=False)  # type: ignore[arg-type]
    parser = flags.Parser(parents=[stock], description=f"Train phase {phase} of FAC-BERT.")
    parser.add_argument("--data", nargs="+", help=f"{flags.DATA_HELP} (default: sample)")
    if phase == 2:
        parser.add_argument("--phase1-dir", metavar="DIR", help="(default: run phase 1 first)")
    flags.add_job(parser)

    # TrainingArguments' flags take underscores or dashes, and so do ours beside them.
    dashed = [re.sub(r"^--[\w-]+", lambda flag: flag[0].replace("_", "-"), a) for a in arguments]
    if scores := launch(phase, vars(parser.parse_args(dashed))):
        show_scores(scores, "Validation")
