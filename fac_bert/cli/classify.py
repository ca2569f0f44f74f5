"""Label posts, and highlight the words that decided each."""

import argparse
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.display import show_posts
from fac_bert.errors import FacBertError


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("posts", nargs="*", default=[], metavar="POSTS", help=flags.DATA_HELP)
    add("--text", action="append", metavar="POST", help="a post typed here; can be repeated")
    flags.add_model(parser)
    add("--out", metavar="FILE", help=".csv, .tsv, .jsonl or .parquet (default: the terminal)")
    add("--prefix", metavar="TEXT", help="for the result columns, if the input has their names")
    flags.add_reading(parser, "text")


def run(
    posts: list[str],
    model: str,
    text: list[str] | None = None,
    out: str | None = None,
    prefix: str = "",
    **reading: Any,
) -> None:
    if bool(posts) == bool(text):
        raise FacBertError("give either a file of posts, or a post with --text.")
    from fac_bert.data.sources import read_tables
    from fac_bert.data.table import ReadOptions
    from fac_bert.inference.classification import classify_tables, table_of_texts

    options = ReadOptions(**reading)
    column = options.text_column
    tables = (
        [table_of_texts(text, column)] if text else read_tables(posts, options, usual_split="test")
    )
    results = classify_tables(tables, model, out=out, prefix=prefix, text_column=column)
    if out is None:
        show_posts((text for table in tables for text in table.texts(column)), results.rows, prefix)
