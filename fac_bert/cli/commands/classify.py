"""Label posts, and highlight the words that decided each."""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import print_json, show_posts
from fac_bert.cli.interpreter import tuned_for_blocks
from fac_bert.cli.process import tidy_when_terminated
from fac_bert.errors import FacBertError


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("posts", nargs="*", default=[], metavar="POSTS", help=flags.DATA_HELP)
    add("--text", action="append", metavar="POST", help="a post typed here; can be repeated")
    flags.add_model(parser, optional=True)
    flags.add_revision(parser)
    add(
        "--out",
        metavar="FILE",
        help=".csv, .tsv, .jsonl, .parquet or .xlsx; .sqlite adds to an event; - prints JSONL "
        "(default: the terminal)",
    )
    add(
        "--probabilities",
        action="store_true",
        help="add a column for each class, as report needs to rank posts well",
    )
    add("--prefix", metavar="TEXT", help="for the result columns, if the input has their names")
    add("--resume", action="store_true", help="finish an interrupted run with the same --out")
    add("--update", action="store_true", help="add to --out only the posts that it lacks")
    add("--follow", action="store_true", help="answer posts as they come, from - or a growing file")
    flags.add_times(flags.add_reading(parser, "text"))
    add = parser.add_argument_group("beyond one machine").add_argument
    add("--engine", choices=["local", "ray"], help="where the model runs (default: local)")
    add("--ray-address", metavar="HOST:PORT", help="a cluster to join (default: start a local Ray)")
    add("--ray-workers", type=int, metavar="N", help="default: one for each GPU, or each core")


def run(
    posts: list[str],
    model: str,
    text: list[str] | None = None,
    out: str | None = None,
    prefix: str = "",
    probabilities: bool = False,
    revision: str | None = None,
    engine: str = "local",
    ray_address: str | None = None,
    ray_workers: int | None = None,
    resume: bool = False,
    update: bool = False,
    follow: bool = False,
    **reading: Any,
) -> None:
    if bool(posts) == bool(text):
        raise FacBertError("give either a file of posts, or a post with --text.")
    from fac_bert.event.jobs.classification import classify_posts, stream_of_texts
    from fac_bert.formats.writers import is_input
    from fac_bert.inference.engines import EngineChoice
    from fac_bert.platforms.columns import ReadOptions
    from fac_bert.store.locating import at_revision

    if out in (None, "-") and is_input(sys.stdout, posts):
        raise FacBertError("standard output goes to the file of posts. Send it to another.")
    source = at_revision(model, revision, None)
    choice = EngineChoice(source, engine, ray_address, ray_workers, probabilities)
    options = ReadOptions(**reading)
    given = stream_of_texts(text, options.text_column) if text else posts
    show = partial(_show, prefix=prefix, as_json=out == "-")
    destination = show if out is None or out == "-" else Path(out)
    # Here, since a library must leave its host's settings and signals alone.
    with tuned_for_blocks(), tidy_when_terminated():
        classify_posts(
            given, choice, options, destination, prefix, resume=resume, update=update, follow=follow
        )


def _show(texts: list[str], rows: list[dict[str, Any]], *, prefix: str, as_json: bool) -> None:
    from tqdm.auto import tqdm

    with tqdm.external_write_mode():
        if as_json:
            print_json(rows)
        else:
            show_posts(texts, rows, prefix)
        sys.stdout.flush()  # A pipe's reader may be waiting for these very rows.
