"""From a file of posts to the few that a person should label next."""

import logging
import os
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.corpora.sheets import ANSWER_COLUMNS, GUESS_COLUMNS, SPANS_COLUMN
from fac_bert.corpora.sources import Sources, open_streams, read_tables
from fac_bert.correcting.label_studio import setup_path, write_tasks
from fac_bert.errors import FacBertError, check_seed
from fac_bert.formats.search import Chosen
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import check_destination, check_output, write_table
from fac_bert.inference.engines import check_runnable, label_texts
from fac_bert.model.results import Result
from fac_bert.platforms.columns import ReadOptions, detail_finder
from fac_bert.store.locating import ModelSource, read_labels

logger = logging.getLogger(__name__)

MAX_COUNT = 5_000  # Weeks of labelling.
CLASSIFIED_POSTS = 10_000  # Bounds the wait, and holds 10 posts of a class of 1 in 1,000.
GROUPED_POSTS = 50_000  # Enough to leave that many once the copies are gone.


def suggest(
    posts: Sources,
    *,
    model: ModelSource,
    out: str | os.PathLike[str],
    count: int = 200,
    exclude: Sources | None = None,
    seed: int = 0,
    overwrite: bool = False,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
) -> None:
    """Write `count` posts with the model's guesses: a sheet, or Label Studio tasks for .json."""
    path, labels = Path(out), read_labels(model)
    as_tasks = path.suffix.lower() == ".json"
    check_seed(seed)
    check_runnable(model)
    if not 1 <= count <= MAX_COUNT:
        raise FacBertError(f"--count is {count}. Give a number from 1 to {MAX_COUNT:,}.")
    if not as_tasks:
        check_output(path, count)
    if path.is_file() and not overwrite:
        raise FacBertError(
            f"{path} is already there, and may hold someone's labels. "
            "Choose another name, or pass --overwrite."
        )
    options = ReadOptions(text_column=text_column, encoding=encoding, split=split, format=format)
    tables = read_tables(posts, options, usual_split="train")
    check_destination(path, [table.name for table in tables])

    pool = _distinct(_posts(tables, text_column), _texts_of(exclude, encoding), seed)
    results = label_texts(model, [post["text"] for post in pool])
    chosen = in_turns([result.label for result in results])[:count]
    if not chosen:
        raise FacBertError("no post is left that the model can read. Give other posts.")
    if len(chosen) < count:
        logger.warning("Only %d posts are readable, new and not copies.", len(chosen))
    picked, guesses = [pool[i] for i in chosen], [results[i] for i in chosen]
    if as_tasks:
        write_tasks(picked, guesses, labels, path)
        advice = f"Paste {setup_path(path)} into Label Studio as the labelling set-up."
    else:
        write_table(_sheet(picked, guesses, labels), path)
        advice = "Write yes under confirmed, or else the right class under label."
    logger.info("Wrote %d posts to %s. %s", len(chosen), path, advice)


def _posts(tables: list[Table], text_column: Chosen) -> list[Row]:
    """Each text once, with its id or else its row. Other columns could pass for labels."""
    posts: dict[str, Row] = {}
    for table in tables:
        ids = map(detail_finder(table.columns, "id"), table.rows)
        pairs = zip(ids, table.texts(text_column), strict=True)
        for number, (id_, text) in enumerate(pairs, 1):
            posts.setdefault(
                text, {"id": f"row {number}" if id_ is None else str(id_), "text": text}
            )
    return list(posts.values())


def _texts_of(sheets: Sources | None, encoding: str | None) -> list[str]:
    if sheets is None:
        return []
    streams = open_streams(sheets, ReadOptions(encoding=encoding), usual_split="train")
    return [text for stream in streams for block in stream.blocks() for text in block.texts(None)]


def _distinct(posts: list[Row], excluded: list[str], seed: int) -> list[Row]:
    """A sample with one post of each group of copies, and none of an excluded post's group."""
    sample = random.Random(seed).sample(posts, min(len(posts), GROUPED_POSTS))
    groups = copy_groups([*excluded, *(post["text"] for post in sample)])
    firsts = [group[0] - len(excluded) for group in groups]
    return [sample[first] for first in firsts if first >= 0][:CLASSIFIED_POSTS]


def in_turns(labels: Sequence[str | None]) -> list[int]:
    """The readable posts' indices, one of each class in turn, so that rare classes get examples."""
    turns, taken = {}, Counter[str]()
    for index, label in enumerate(labels):
        if label is not None:
            turns[index] = taken[label]
            taken[label] += 1
    return sorted(turns, key=turns.__getitem__)


def _sheet(posts: Sequence[Row], guesses: Sequence[Result], labels: list[str]) -> Table:
    rows = []
    for post, guess in zip(posts, guesses, strict=True):
        snippets = SNIPPET_JOINER.join(post["text"][start:end] for start, end in guess.spans)
        row = post | dict(zip(GUESS_COLUMNS, (guess.label, snippets), strict=True))
        spans = [list(span) for span in guess.spans]
        rows.append(row | dict.fromkeys(ANSWER_COLUMNS, "") | {SPANS_COLUMN: spans})
    return Table(
        "the sheet",
        list(rows[0]),
        rows,
        class_names={"label": labels, "confirmed": ["yes"]},
        highlights={"text": SPANS_COLUMN},
    )
