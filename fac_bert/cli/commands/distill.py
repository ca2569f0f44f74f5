"""Train a small, fast student of a model, from posts that need no labels."""

import argparse
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import printable
from fac_bert.errors import require_extra


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("posts", nargs="+", metavar="POSTS", help=flags.DATA_HELP)
    flags.add_model(parser)
    add("--out", required=True, metavar="DIR", help="where to save the student")
    add(
        "--examples",
        type=int,
        metavar="N",
        help="posts and variations of them for the teacher to read (default: 100000)",
    )
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--overwrite", action="store_true", help="replace a model or export that is in --out")
    flags.add_reading(parser, "text")


def run(posts: list[str], model: str, out: str, **given: Any) -> None:
    require_extra("train")
    from fac_bert.platforms.columns import ReadOptions
    from fac_bert.training.student.run import distill

    settings = {
        name: given.pop(name) for name in ("examples", "seed", "overwrite") if name in given
    }
    record = distill(posts, model=model, out=out, options=ReadOptions(**given), **settings)
    found = record["agreement"]
    print(f"Student and teacher, on {found['posts']:,} posts that were kept aside:")
    print(f"  the same label       {found['same_label']:.1%}")
    print(f"  the same highlight   {found['same_highlight']:.1%}")
    print(f"  F1 of the highlights {found['highlight_f1']:.3f}")
    print("The same label, by the teacher's class:")
    for label, each in found["per_class"].items():
        print(f"  {each['same_label']:6.1%} of {each['posts']:5,}  {printable(label)}")
