"""Classifying posts: to a result row for each input row, or into an event."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fac_bert.corpora.sources import Sources, each_source, is_dataset, open_streams
from fac_bert.errors import FacBertError
from fac_bert.event.file.database import is_event
from fac_bert.event.jobs.adding import add_to_event
from fac_bert.event.jobs.answering import Show
from fac_bert.event.jobs.bulk import BulkJob
from fac_bert.event.jobs.files import post_files
from fac_bert.event.jobs.follow import Follower
from fac_bert.event.jobs.update import update_results
from fac_bert.formats.disk.scratch import clear_leftovers
from fac_bert.formats.media.kinds import kind_of
from fac_bert.formats.readers import INPUT_EXTENSIONS
from fac_bert.formats.search import Chosen, chosen_column
from fac_bert.formats.stream import Stream, stream_of
from fac_bert.formats.table import Row, Table
from fac_bert.inference.engines import EngineChoice
from fac_bert.platforms.chosen import with_chosen_columns
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from fac_bert.platforms.times.dating import need_spelling_out
from fac_bert.store.locating import BUILTIN, ModelSource, at_revision


def classify(
    posts: Sources | Sequence[str] | Sequence[Row],
    *,
    model: ModelSource = BUILTIN,
    out: str | os.PathLike[str] | None = None,
    prefix: str = "",
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
    time_column: str | Sequence[str] | None = None,
    date_order: str | Sequence[str] | None = None,
    resume: bool = False,
    update: bool = False,
    probabilities: bool = False,
    revision: str | None = None,
    token: str | bool | None = None,
) -> list[Row] | None:
    """Label each post and find its deciding words. Returns the rows, or writes them to `out`.

    Args:
        posts: A file, folder, corpus name, Hub id or `Dataset`; a list of `Path`s; or the posts
            themselves, as a list of strings or of dictionaries.
        model: The folder or Hub id of a model or of an export. By default, the built-in model.
        out: A .csv, .tsv, .jsonl, .parquet or .xlsx file, or an event (.sqlite) to add to. With
            one, memory doesn't grow with the input.
        prefix: Put before the names of the result columns, when the input already has them.
        text_column: A name or a dotted path. Several are joined in the column `joined_text`.
        format: The kind of file or the platform, if it isn't recognised.
        date_order: "day-first" or "month-first", for dates such as 03/04/2031. Like `time_column`,
            it may be given for each file.
        resume: Go on where an interrupted run with the same `out` stopped.
        update: Keep the rows that `out` has, and add those of the posts that it lacks.
        probabilities: Add each class's probability, in the columns `probability_<label>`.
        revision: The branch, tag or commit of a model on the Hub. `token` is for that model too.
    """
    options = ReadOptions(
        text_column=text_column,
        encoding=encoding,
        split=split,
        format=format,
        time_column=time_column,
        date_order=date_order,
    )
    engine = EngineChoice(at_revision(model, revision, token), probabilities=probabilities)
    found: list[Row] = []
    destination = (lambda _, rows: found.extend(rows)) if out is None else Path(out)
    posts = _given_posts(posts, options) or posts
    classify_posts(posts, engine, options, destination, prefix, resume=resume, update=update)
    return found if out is None else None


def classify_posts(
    posts: Any,
    engine: EngineChoice,
    options: ReadOptions,
    out: Path | Show,
    prefix: str = "",
    *,
    resume: bool = False,
    update: bool = False,
    follow: bool = False,
) -> None:
    """What the command and `classify` both do. `posts` are sources, or one open `Stream`."""
    if resume and not isinstance(out, Path):
        raise FacBertError("--resume needs the --out file of the run that was interrupted.")
    if update and not isinstance(out, Path):
        raise FacBertError("--update needs the --out file of results to add to.")
    clear_leftovers()
    is_open = isinstance(posts, Stream)
    if events := [] if is_open else list(filter(is_event, each_source(posts))):
        raise FacBertError(
            f"{events[0]} is an event, and no file of posts. Give it as --out to add to it, or "
            "export it with `fac-bert report --results`."
        )
    if follow:
        Follower(_followed(posts, engine), engine, options, prefix, out, update).run()
        return
    streams = [posts] if is_open else open_streams(posts, options, usual_split="test")
    if isinstance(out, Path) and is_event(out):
        add_to_event(streams, engine, options, out, prefix, words_suffice=update)
    elif isinstance(out, Path) and update:
        update_results(BulkJob(streams, engine, options, prefix), out, resume=resume)
    else:
        job = BulkJob(_joinable(streams, options), engine, options, prefix)
        if isinstance(out, Path):
            job.write(out, resume=resume)
        else:
            job.show(out)


def _joinable(streams: list[Stream], options: ReadOptions) -> list[Stream]:
    """So that one file of their results has the times that each of them has."""
    if len(streams) == 1 and not (options.time_column or options.date_order):
        return streams
    files = post_files(streams, options)
    if need_spelling_out(file.dating.habit for file in files):
        return [file.spelled_out() for file in files]
    return streams


def stream_of_texts(texts: Sequence[str], text_column: Chosen) -> Stream:
    column = chosen_column(text_column) or "text"
    return stream_of(Table("the list", [column], [{column: text} for text in texts]))


def _followed(posts: Any, engine: EngineChoice) -> str:
    if isinstance(posts, Stream) or len(sources := each_source(posts)) != 1:
        raise FacBertError("--follow reads one file, or - for standard input.")
    if engine.reads_everything_first:
        raise FacBertError("--follow answers posts as they come, which Ray can't. Leave it out.")
    return os.fspath(sources[0])


def _given_posts(posts: Any, options: ReadOptions) -> Stream | None:
    """Posts that are in the argument itself, not named by it."""
    if not isinstance(posts, list | tuple):
        return None
    if any(isinstance(post, os.PathLike) or is_dataset(post) for post in posts):
        return None
    if posts and all(isinstance(post, dict) for post in posts):
        return with_chosen_columns(stream_of(table_from_rows("the list", list(posts))), options)
    if posts and all(map(_is_file_name, map(str, posts))):
        raise FacBertError("a list of strings is read as posts. Give files as Path objects.")
    return stream_of_texts(posts, options.text_column)


def _is_file_name(text: str) -> bool:
    if kind_of(text):
        return os.path.isfile(text)
    may_be_a_post = text.lower().endswith((".js", ".zip")) and not os.path.isfile(text)
    return text.lower().endswith(INPUT_EXTENSIONS) and not may_be_a_post
