"""Label posts, and highlight the words that decided each."""

import argparse
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import show_posts
from fac_bert.cli.interpreter import tuned_for_blocks
from fac_bert.errors import FacBertError


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("posts", nargs="*", default=[], metavar="POSTS", help=flags.DATA_HELP)
    add("--text", action="append", metavar="POST", help="a post typed here; can be repeated")
    flags.add_model(parser)
    flags.add_revision(parser)
    add(
        "--out",
        metavar="FILE",
        help=".csv, .tsv, .jsonl, .parquet or .xlsx (default: the terminal)",
    )
    add(
        "--probabilities",
        action="store_true",
        help="add a column for each class, as report needs to rank posts well",
    )
    add("--prefix", metavar="TEXT", help="for the result columns, if the input has their names")
    add("--resume", action="store_true", help="finish an interrupted run with the same --out")
    flags.add_reading(parser, "text")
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
    resume: bool = False,
    probabilities: bool = False,
    revision: str | None = None,
    engine: str = "local",
    ray_address: str | None = None,
    ray_workers: int | None = None,
    **reading: Any,
) -> None:
    if bool(posts) == bool(text):
        raise FacBertError("give either a file of posts, or a post with --text.")
    from tqdm.auto import tqdm

    from fac_bert.corpora.sources import open_streams
    from fac_bert.inference.engines import EngineChoice
    from fac_bert.inference.jobs.bulk import BulkJob
    from fac_bert.inference.jobs.classification import check_resume, stream_of_texts
    from fac_bert.platforms.columns import ReadOptions
    from fac_bert.store.locating import at_revision

    check_resume(out, resume=resume)
    source = at_revision(model, revision, None)
    choice = EngineChoice(source, engine, ray_address, ray_workers, probabilities)
    options = ReadOptions(**reading)
    if text:
        streams = [stream_of_texts(text, options.text_column)]
    else:
        streams = open_streams(posts, options, usual_split="test")
    job = BulkJob(streams, choice, options, prefix)
    if out is not None:
        with tuned_for_blocks():  # Here, since a library must leave its host's settings alone.
            job.write(out, resume=resume)
        return
    for texts, rows in job.blocks():
        with tqdm.external_write_mode():
            show_posts(texts, rows, prefix)
