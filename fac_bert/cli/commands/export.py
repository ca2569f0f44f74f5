"""Convert a model for ONNX Runtime, which classifies faster on a processor."""

import argparse
from typing import Any

from fac_bert.cli import flags
from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    flags.add_model(parser)
    add("--out", required=True, metavar="DIR", help="where to save the export")
    add("--int8", action="store_true", help="8-bit weights: much faster, and nearly as accurate")
    add("--overwrite", action="store_true", help="replace a model or export that is in --out")


def run(model: str, out: str, **options: Any) -> None:
    require_extra("train")
    from fac_bert.inference.export.run import export

    export(model, out, **options)
