"""Classifying posts: one result row for each input row."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from datasets import Dataset, DatasetDict

from fac_bert.data.rationales import SNIPPET_JOINER
from fac_bert.data.readers import EXTENSIONS, table_from_rows
from fac_bert.data.sources import Sources, read_tables
from fac_bert.data.table import ReadOptions, Row, Table
from fac_bert.data.writers import check_destination, check_extension, write_table
from fac_bert.errors import FacBertError, listing
from fac_bert.inference.loading import ModelSource, load_classifier, to_best_device
from fac_bert.inference.predict import predict_texts
from pipeline_fac_bert import Prediction

logger = logging.getLogger(__name__)

RESULT_TYPES = {
    "predicted_label": pa.string(),
    "confidence": pa.float64(),
    "rationale_spans": pa.list_(pa.list_(pa.int64())),
    "rationale_text": pa.string(),
    "status": pa.string(),
}


def classify(
    posts: Sources | Sequence[str] | Sequence[Row],
    *,
    model: ModelSource,
    out: str | os.PathLike[str] | None = None,
    prefix: str = "",
    text_column: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
) -> list[Row] | None:
    """Label each post and find its deciding words. Returns the rows, or writes them to `out`.

    Args:
        posts: A file, corpus name, Hub id or `Dataset`; a list of `Path`s; or the posts themselves,
            as a list of strings or of dictionaries.
        model: A model's folder or Hub id.
        out: A .csv, .tsv, .jsonl or .parquet file.
        prefix: Put before the names of the result columns, when the input already has them.
    """
    options = ReadOptions(text_column=text_column, encoding=encoding, split=split)
    tables = _given_posts(posts, text_column) or read_tables(posts, options, usual_split="test")
    results = classify_tables(tables, model, out=out, prefix=prefix, text_column=text_column)
    return results.rows if out is None else None


def classify_tables(
    tables: list[Table],
    model_source: ModelSource,
    *,
    out: str | os.PathLike[str] | None = None,
    prefix: str = "",
    text_column: str | None = None,
) -> Table:
    texts = [text for table in tables for text in table.texts(text_column)]
    added = {prefix + name: kind for name, kind in RESULT_TYPES.items()}
    for table in tables:
        if taken := [column for column in table.columns if column in added]:
            raise FacBertError(
                f"{table.name} already has the column {listing(taken)}, which the results need. "
                "Rename the result columns with --prefix, as in --prefix model_."
            )
    if out is not None:
        check_extension(Path(out))
        check_destination(Path(out), [table.name for table in tables])
    model = load_classifier(model_source)

    inputs = (row for table in tables for row in table.rows)
    predictions = predict_texts(to_best_device(model), texts)
    rows = [row | _result(each, prefix) for row, each in zip(inputs, predictions, strict=True)]
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    types = tables[0].arrow_types if len(tables) == 1 else {}
    results = Table("results", [*columns, *added], rows, arrow_types=types | added)
    if out is not None:
        write_table(results, Path(out))
        statuses = Counter(row[f"{prefix}status"] for row in rows).most_common()
        counts = listing(f"{count:,} {status}" for status, count in statuses)
        logger.info("Wrote %s rows to %s (%s).", f"{len(rows):,}", out, counts)
    return results


def table_of_texts(texts: Sequence[str], text_column: str | None) -> Table:
    column = text_column or "text"
    return Table("the list", [column], [{column: text} for text in texts])


def _given_posts(posts: Any, text_column: str | None) -> list[Table]:
    """Posts that are in the argument itself, not named by it."""
    if not isinstance(posts, list | tuple):
        return []
    if any(isinstance(post, os.PathLike | Dataset | DatasetDict) for post in posts):
        return []
    if posts and all(isinstance(post, dict) for post in posts):
        return [table_from_rows("the list", list(posts))]
    if posts and all(str(post).lower().endswith(EXTENSIONS) for post in posts):
        raise FacBertError("a list of strings is read as posts. Give files as Path objects.")
    return [table_of_texts(posts, text_column)]


def _result(prediction: Prediction, prefix: str) -> Row:
    post, spans, confidence = prediction.post, prediction.spans, prediction.confidence
    values = (
        prediction.label,
        confidence,
        [list(span) for span in spans],
        SNIPPET_JOINER.join(post.text[start:end] for start, end in spans),
        post.status,
    )
    return {prefix + name: value for name, value in zip(RESULT_TYPES, values, strict=True)}
