"""Put a model and its card on the Hugging Face Hub, and a live demo in a Space."""

import argparse
from typing import Any

from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, metavar="DIR", help="a model's folder, or builtin")
    add("--repo", required=True, metavar="OWNER/NAME", help="the model's repository")
    add(
        "--space",
        metavar="OWNER/NAME",
        help="also publish a page to try it; it may need a paid plan",
    )
    add("--public", action="store_true", help="let anyone see them (default: private)")
    add("--dry-run", action="store_true", help="check and list the files, with no network")


def run(**options: Any) -> None:
    require_extra("train")
    from fac_bert.hub.publish import publish

    publish(**options)
