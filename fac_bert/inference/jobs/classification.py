"""Classifying posts: one result row for each input row."""

import os
from collections.abc import Sequence
from typing import Any

from fac_bert.corpora.sources import Sources, is_dataset, open_streams
from fac_bert.errors import FacBertError
from fac_bert.formats.readers import INPUT_EXTENSIONS
from fac_bert.formats.search import Chosen, chosen_column
from fac_bert.formats.stream import Stream, stream_of
from fac_bert.formats.table import Row, Table
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.jobs.bulk import BulkJob
from fac_bert.platforms.chosen import with_chosen_columns
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from fac_bert.store.locating import ModelSource, at_revision


def classify(
    posts: Sources | Sequence[str] | Sequence[Row],
    *,
    model: ModelSource,
    out: str | os.PathLike[str] | None = None,
    prefix: str = "",
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
    resume: bool = False,
    probabilities: bool = False,
    revision: str | None = None,
    token: str | bool | None = None,
) -> list[Row] | None:
    """Label each post and find its deciding words. Returns the rows, or writes them to `out`.

    Args:
        posts: A file, corpus name, Hub id or `Dataset`; a list of `Path`s; or the posts themselves,
            as a list of strings or of dictionaries.
        model: The folder or Hub id of a model or of an export.
        out: A .csv, .tsv, .jsonl, .parquet or .xlsx file. With one, memory doesn't grow with the
            input.
        prefix: Put before the names of the result columns, when the input already has them.
        text_column: A name or a dotted path. Several are joined in the column `joined_text`.
        format: The kind of file or the platform, if it isn't recognised.
        resume: Go on where an interrupted run with the same `out` stopped.
        probabilities: Add each class's probability, in the columns `probability_<label>`.
        revision: The branch, tag or commit of a model on the Hub. `token` is for that model too.
    """
    check_resume(out, resume=resume)
    options = ReadOptions(text_column=text_column, encoding=encoding, split=split, format=format)
    streams = _given_posts(posts, options) or open_streams(posts, options, usual_split="test")
    job = BulkJob(
        streams,
        EngineChoice(at_revision(model, revision, token), probabilities=probabilities),
        options,
        prefix,
    )
    if out is None:
        return [row for _, rows in job.blocks() for row in rows]
    job.write(out, resume=resume)
    return None


def check_resume(out: object, *, resume: bool) -> None:
    if resume and out is None:
        raise FacBertError("--resume needs the --out file of the run that was interrupted.")


def stream_of_texts(texts: Sequence[str], text_column: Chosen) -> Stream:
    column = chosen_column(text_column) or "text"
    return stream_of(Table("the list", [column], [{column: text} for text in texts]))


def _given_posts(posts: Any, options: ReadOptions) -> list[Stream]:
    """Posts that are in the argument itself, not named by it."""
    if not isinstance(posts, list | tuple):
        return []
    if any(isinstance(post, os.PathLike) or is_dataset(post) for post in posts):
        return []
    if posts and all(isinstance(post, dict) for post in posts):
        return [with_chosen_columns(stream_of(table_from_rows("the list", list(posts))), options)]
    if posts and all(str(post).lower().endswith(INPUT_EXTENSIONS) for post in posts):
        raise FacBertError("a list of strings is read as posts. Give files as Path objects.")
    return [stream_of_texts(posts, options.text_column)]
