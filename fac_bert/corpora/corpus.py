"""Labelled posts as a `datasets.Dataset` with the columns `text`, `label` and `rationale`."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from datasets import Dataset, Features, List, Value

from fac_bert.corpora.findings import FINDINGS_COLUMN, read_findings
from fac_bert.corpora.rationales import locate_rationale
from fac_bert.corpora.sheets import with_confirmed
from fac_bert.corpora.sources import Sources, read_tables
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row, Table, is_missing
from fac_bert.platforms.columns import ReadOptions, matching_columns

logger = logging.getLogger(__name__)

FEATURES = Features(
    text=Value("string"),
    label=Value("string"),  # None for an unlabelled post.
    rationale=List(List(Value("int64"))),  # Spans. None is "not annotated", never "no words".
    origin=Value("string"),  # The file and row, for messages.
)
HALF_EMOJI = re.compile("[\ud800-\udfff]")  # Left by tools that cut text. Arrow can't store it.


def load_corpus(
    sources: Sources,
    options: ReadOptions | None = None,
    *,
    usual_split: str = "train",
    may_lack_labels: bool = False,
    may_lack_rationales: bool = False,
) -> Dataset:
    """One row for each row of the sources, in order."""
    options = options or ReadOptions()
    rows: list[Row] = []
    for table in read_tables(sources, options, usual_split=usual_split):
        rows += _rows(with_confirmed(table, options), options, may_lack_labels, may_lack_rationales)
    spellings = Counter(row["label"] for row in rows if row["label"] is not None)
    return respell_labels(corpus_of(rows), [label for label, _ in spellings.most_common()])


def corpus_of(rows: Sequence[Row]) -> Dataset:
    """It has a column of findings only if some row has any."""
    has_findings = any(row.get(FINDINGS_COLUMN) for row in rows)
    features = Features(FEATURES | ({FINDINGS_COLUMN: Value("string")} if has_findings else {}))
    return Dataset.from_dict({name: [row.get(name) for row in rows] for name in features}, features)


def findings_of(corpus: Dataset) -> list[str | None]:
    return (
        corpus[FINDINGS_COLUMN][:] if FINDINGS_COLUMN in corpus.features else [None] * len(corpus)
    )


def respell_labels(
    corpus: Dataset, preferred: Sequence[str], key: Callable[[str], str] = str.casefold
) -> Dataset:
    """Give a label the first preferred spelling with the same `key`."""
    spelling = {key(label): label for label in reversed(preferred)}
    old = corpus["label"][:]
    new = [label and spelling.get(key(label), label) for label in old]
    changes = {f"{a!r} as {b!r}" for a, b in zip(old, new, strict=True) if a != b}
    if not changes:
        return corpus
    logger.info("Reading the label %s.", listing(sorted(changes)))
    return with_column(corpus, "label", new)


def with_column(corpus: Dataset, name: str, values: list[Any]) -> Dataset:
    return Dataset.from_dict(corpus.to_dict() | {name: values}, features=corpus.features)


def without_rows(corpus: Dataset, indices: Iterable[int], reason: str) -> Dataset:
    """Leave rows out, and say which and why."""
    dropped = set(indices)
    if not dropped:
        return corpus
    origins = corpus["origin"][:]
    places = [origins[index].rpartition(", ")[2] for index in sorted(dropped)]
    sources = listing(sorted({origins[index].rpartition(", ")[0] for index in dropped}))
    logger.warning("%s: left out %d post(s) %s: %s.", sources, len(places), reason, listing(places))
    return corpus.select([index for index in range(len(corpus)) if index not in dropped])


def labelled_only(corpus: Dataset) -> Dataset:
    unlabelled = [index for index, label in enumerate(corpus["label"][:]) if label is None]
    if len(unlabelled) == len(corpus):
        raise FacBertError(
            "no row has a label. Fill in the label column, or name another with --label-column."
        )
    return without_rows(corpus, unlabelled, "with no label")


def _rows(
    table: Table, options: ReadOptions, may_lack_labels: bool, may_lack_rationales: bool
) -> Iterator[Row]:
    texts = table.texts(options.text_column)
    find = table.find if may_lack_labels else table.require
    label_column: Any = find("label", options.label_column)
    chosen = options.rationale_column
    if may_lack_rationales and not matching_columns(table.columns, "rationale", chosen):
        chosen = None
    rationales = table.cells(table.find("rationale", chosen) or _span_column(table))
    findings = read_findings(table, texts)
    unmatched: Counter[str] = Counter()
    for index, (row, text) in enumerate(zip(table.rows, texts, strict=True)):
        origin = f"{table.name}, {table.place(index)}"
        try:
            spans, missed = locate_rationale(text, rationales[index])
        except ValueError as error:
            raise FacBertError(
                f"{origin}: {error}. Give snippets of the post, or [start, end] in its characters."
            ) from error
        if missed:
            unmatched[table.place(index)] = missed
        label = _label(row.get(label_column), table.class_names.get(label_column), origin)
        text = HALF_EMOJI.sub("\ufffd", text)
        post = {"text": text, "label": label, "rationale": spans or None, "origin": origin}
        yield post | {FINDINGS_COLUMN: findings[index].stored()}
    if unmatched:
        logger.warning(
            "%s: %d rationale snippet(s) don't match their post, and are not used: %s.",
            *(table.name, unmatched.total(), listing(unmatched)),
        )


def _span_column(table: Table) -> str | None:
    """`rationale_spans`, unless `classify` wrote it: a model's guess is not a human rationale."""
    columns = {plain_name(column): column for column in table.columns}
    return None if "predicted_label" in columns else columns.get("rationale_spans")


def _label(cell: Any, class_names: list[str] | None, origin: str) -> str | None:
    if isinstance(cell, list) and len(cell) <= 1:
        cell = cell[0] if cell else None
    if isinstance(cell, list | dict):
        raise FacBertError(f"{origin}: several labels. Give each post exactly one.")
    if is_missing(cell):
        return None
    if class_names is not None:
        return class_names[cell] if cell >= 0 else None
    if isinstance(cell, float) and cell.is_integer():  # One blank turns pandas' 0 and 1 to floats.
        cell = int(cell)
    return str(cell).strip() or None
