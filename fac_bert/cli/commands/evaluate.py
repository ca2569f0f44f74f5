"""Score a model against people's labels and rationales."""

import argparse
import json
from pathlib import Path
from typing import Any

import fac_bert
from fac_bert.cli import flags
from fac_bert.cli.display import show_scores
from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help=flags.DATA_HELP)
    flags.add_model(parser)
    flags.add_revision(parser)
    parser.add_argument(
        "--json", dest="json_file", type=Path, metavar="FILE", help="also write the scores here"
    )
    flags.add_reading(parser, "text", "label", "rationale")


def run(data: list[str], json_file: Path | None = None, **options: Any) -> None:
    require_extra("train")
    from fac_bert.formats.disk.replacing import replacing
    from fac_bert.formats.writers import check_destination

    if json_file:
        check_destination(json_file, data)
    scores = fac_bert.evaluate(data, **options)
    if json_file:
        with replacing(json_file) as temporary:
            temporary.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    show_scores(scores, "Evaluation")
