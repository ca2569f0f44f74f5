"""What people answered in doccano, Prodigy or Label Studio, as `label` and `rationale`."""

import json
import logging
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fac_bert.corpora.label_studio import as_cell
from fac_bert.corpora.rationales import code_point_spans
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row, Table
from fac_bert.platforms.columns import ReadOptions, matching_columns

logger = logging.getLogger(__name__)

PRODIGY_ANSWERS = ("accept", "reject", "ignore")
NOT_CLASSES = ("rationale", "highlight", "evidence")  # A span's label that only says what it is.


def with_answers(table: Table, options: ReadOptions) -> Table:
    """Any other table comes back as it is."""
    labels = matching_columns(table.columns, "label")
    if _is_from_prodigy(table):
        answers = list(map(_prodigy_answer, table.rows))
        table = _with_spans(table, [spans for _, spans in answers], options, usually_utf16=False)
        table = table.with_column("label", [label for label, _ in answers])
    elif column := _span_column(table, labels):
        spans = list(map(_spans, table.cells(column)))
        table = _with_spans(_without(table, column, labels), spans, options, usually_utf16=True)
    elif not ("rationale" in table.columns and "label" in labels):
        return _with_categories(table)
    return _labelled_by_spans(_with_categories(table), options)


def _is_from_prodigy(table: Table) -> bool:
    answers = list(filter(None, table.cells("answer")))
    return bool(answers) and all(answer in PRODIGY_ANSWERS for answer in answers)


def _prodigy_answer(row: Row) -> tuple[Any, list[Row]]:
    if row.get("answer") != "accept":
        return None, []
    spans = [span for span in _spans(row.get("spans")) if span.get("answer", "accept") == "accept"]
    if not isinstance(row.get("accept"), list):
        return row.get("label"), spans
    options = [each for each in row.get("options") or [] if isinstance(each, dict)]
    names = {o["id"]: o.get("text", o["id"]) for o in options if isinstance(o.get("id"), int)}
    accepted = [names.get(id_, id_) if type(id_) is int else id_ for id_ in row["accept"]]
    return as_cell(accepted), spans


def _span_column(table: Table, labels: list[str]) -> str | None:
    """doccano's, or that of Label Studio's short export, where the user names it."""
    if "annotation_id" in table.columns:
        candidates = table.columns
    else:
        candidates = labels or [name for name in table.columns if name == "entities"]
    for column in candidates:
        if _spans(next(filter(None, table.cells(column)), None)):
            return column
    return None


def _spans(cell: Any) -> list[Row]:
    """Labelled spans in one form, or none if the cell holds something else."""
    if isinstance(cell, str) and cell.startswith("[{"):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    spans = []
    for part in cell if isinstance(cell, list) else []:
        match part:
            case [int(start), int(end), label]:
                spans.append({"start": start, "end": end, "labels": [label]})
            case {"start_offset": int(start), "end_offset": int(end), "label": label}:
                spans.append({"start": start, "end": end, "labels": [label]})
            case {"start": int(), "end": int()}:
                spans.append({"labels": [part["label"]] if "label" in part else []} | part)
    return spans


def _with_spans(
    table: Table, spans: list[list[Row]], options: ReadOptions, *, usually_utf16: bool
) -> Table:
    if not any(spans) or matching_columns(table.columns, "rationale"):
        return table
    cells = []
    for text, each in zip(table.texts(options.text_column), spans, strict=True):
        given = [(span["start"], span["end"]) for span in each]
        moved = code_point_spans(text, given, usually_utf16=usually_utf16)
        # A span that comes with its text is checked against that, which is surer.
        cells.append(
            [
                span if span.get("text") else span | {"start": start, "end": end}
                for span, (start, end) in zip(each, moved, strict=True)
            ]
        )
    return table.with_column("rationale", cells)


def _with_categories(table: Table) -> Table:
    """doccano's projects that have both a class and spans call the class `cats`."""
    if "cats" not in table.columns or matching_columns(table.columns, "label"):
        return table
    return table.with_column("label", table.cells("cats"))


def _labelled_by_spans(table: Table, options: ReadOptions) -> Table:
    """In a project that asks only for spans, their label is the post's."""
    named = matching_columns(table.columns, "label", options.label_column)
    if any(row.get(column) not in (None, "", []) for column in named for row in table.rows):
        return table
    found = [
        [label for span in _spans(row.get("rationale")) for label in span["labels"] or []]
        for row in table.rows
    ]
    if all(plain_name(str(label)) in NOT_CLASSES for labels in found for label in labels):
        return table
    logger.info("%s: no post has a class, so the labels of the spans are used.", table.name)
    return table.with_column("label", list(map(as_cell, found)))


def _without(table: Table, column: str, labels: list[str]) -> Table:
    """Spans under a label's name would be taken for labels, or hide those in another column."""
    if column not in labels:
        return table
    rows = [{name: cell for name, cell in row.items() if name != column} for row in table.rows]
    return replace(table, columns=[name for name in table.columns if name != column], rows=rows)
