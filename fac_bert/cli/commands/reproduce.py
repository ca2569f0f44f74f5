"""Repeat a published experiment, and set its figures beside the paper's."""

import argparse
from pathlib import Path
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import show_table
from fac_bert.errors import require_extra

EXPERIMENTS = {
    "in-domain": "every system on each corpus",
    "cross-event": "every system on the other events",
    "budget": "Token-F1 by the share of rationales",
    "alignment": "with and without the alignment loss",
    "faithfulness": "erasing highlights and random words",
    "actionable": "rationales transferred to TREC-IS",
    "attention": "Jain & Wallace's tests on SST, bAbI and SNLI",
}
ATTENTION_TASKS = ("sst", "babi1", "babi2", "babi3", "snli")


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    described = "; ".join(f"{name}: {what}" for name, what in EXPERIMENTS.items())
    add("experiment", choices=EXPERIMENTS, metavar="EXPERIMENT", help=described)
    add("--out", type=Path, metavar="DIR", help="for the records (default: a folder in results/)")
    add(
        "--data",
        action="append",
        metavar="DATA",
        help="a corpus with rationales; repeat it for each (default: nequake and thagupit). "
        "Files named mexquake and cpam are taken for the paper's. "
        "For attention, one task's files: for sst, one with text, label and exp_split columns; "
        "for another, a training file, any development file, and a test file",
    )
    add("--encoder", metavar="NAME", help="every system's encoder, and the source of word vectors")
    add("--seed", type=int, metavar="N", help="of the first split (default: 0)")
    add("--tiny", action="store_true", help="try the command on a few invented posts")
    add = parser.add_argument_group("the FAC-BERT paper's experiments").add_argument
    add("--splits", type=int, metavar="N", help="how many to run (default: 5)")
    add("--systems", nargs="+", metavar="NAME", help="run only these")
    add("--budgets", nargs="+", type=float, metavar="SHARE", help="for budget and alignment")
    add(
        "--schedule",
        choices=["short", "published"],
        help="epochs and learning rates (default: published for BERTweet, else short)",
    )
    flags.add_reading(parser, "text", "label", "rationale")
    add = parser.add_argument_group("attention").add_argument
    add(
        "--tasks",
        nargs="+",
        choices=ATTENTION_TASKS,
        metavar="NAME",
        help=f"any of {', '.join(ATTENTION_TASKS)} (default: all, or with --data, sst)",
    )
    add("--epochs", type=int, metavar="N", help="(default: each task's own)")


def run(experiment: str, **options: Any) -> None:
    require_extra("audit")
    from fac_bert.experiments.run import reproduce

    show_table(*reproduce(experiment, **options))
