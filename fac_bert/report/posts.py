"""What `classify` wrote, read back from any format."""

import json
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.corpora.sources import Sources, read_tables
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.table import Row, Table, is_missing
from fac_bert.platforms.columns import ReadOptions, time_cells
from fac_bert.report.times import read_times
from processing_fac_bert import Span

logger = logging.getLogger(__name__)

NEEDED_COLUMNS = ("predicted_label", "confidence", "rationale_spans", "status")
STATUSES = ("ok", "empty", "unreadable", "too_long")
REMEDY = "Give the file as `fac-bert classify --out` wrote it."


class Post(NamedTuple):
    text: str
    label: str | None
    confidence: float | None
    spans: Sequence[Span]
    status: str
    probabilities: Mapping[str, float]  # Empty without `classify --probabilities`.
    time: datetime | None
    source: int  # Which of the files,
    row: int  # and where in it, counted from 1 below the header.


class Results(NamedTuple):
    posts: list[Post]
    labels: list[str]
    sources: list[str]


def read_results(
    sources: Sources,
    options: ReadOptions,
    *,
    prefix: str | None = None,
    time_column: str | None = None,
    date_order: str | None = None,
) -> Results:
    tables = read_tables(sources, options, usual_split="test")
    posts: list[Post] = []
    labels: dict[str, None] = {}
    for source, table in enumerate(tables):
        columns = _Columns(table, prefix)
        texts = table.texts(options.text_column)
        cells = time_cells(table, time_column)
        times = read_times(cells, date_order, table.name)
        _warn_of_times(table, cells, times)
        new = [columns.post(n, texts[n], times[n], source) for n in range(len(texts))]
        if lost := [post for post in new if post.status == "ok" and not post.spans]:
            logger.warning(
                "%s: %d post(s) are shown without highlights, which don't fit their text (first: "
                "%s). Was the text edited, or is it another column (--text-column)?",
                *(table.name, len(lost), table.place(lost[0].row - 1)),
            )
        posts += new
        labels |= dict.fromkeys(columns.probabilities)
    labels |= dict.fromkeys(post.label for post in posts if post.label is not None)
    return Results(posts, list(labels), [table.name for table in tables])


class _Columns:
    def __init__(self, table: Table, prefix: str | None) -> None:
        self.table = table
        self.prefix = _find_prefix(table) if prefix is None else prefix
        names = [self.prefix + name for name in NEEDED_COLUMNS]
        if missing := [name for name in names if name not in table.columns]:
            raise FacBertError(
                f"{table.name} has no column {listing(missing)} (found: {listing(table.columns)}). "
                "Run `fac-bert classify` first, and give the file that it writes."
            )
        # The input's own columns come first, and one may have a name like these.
        added, start = table.columns[table.columns.index(names[0]) :], f"{self.prefix}probability_"
        self.probabilities = {n.removeprefix(start): n for n in added if n.startswith(start)}

    def post(self, index: int, text: str, time: datetime | None, source: int) -> Post:
        row = self.table.rows[index]
        status, label = row.get(f"{self.prefix}status"), row.get(f"{self.prefix}predicted_label")
        if status not in STATUSES:
            raise self._damaged(index, f"{self.prefix}status")
        if status != "ok":
            return Post(text, None, None, (), str(status), {}, time, source, index + 1)
        if is_missing(label) or label == "":
            raise self._damaged(index, f"{self.prefix}predicted_label")
        confidence = self._share(index, f"{self.prefix}confidence")
        shares = {name: self._share(index, column) for name, column in self.probabilities.items()}
        spans = self._highlight(row, text)
        return Post(text, str(label), confidence, spans, "ok", shares, time, source, index + 1)

    def _highlight(self, row: Row, text: str) -> Sequence[Span]:
        """No spans, if they aren't of this text."""
        spans = _spans(row.get(f"{self.prefix}rationale_spans"))
        snippets = row.get(f"{self.prefix}rationale_text")
        marked = SNIPPET_JOINER.join(text[start:end] for start, end in spans)
        fits = not spans or spans[-1][1] <= len(text)
        return spans if fits and (not isinstance(snippets, str) or snippets == marked) else ()

    def _share(self, index: int, column: str) -> float:
        cell: Any = self.table.rows[index].get(column)
        try:
            # A spreadsheet may have saved it again, with a decimal comma.
            share = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
        except (TypeError, ValueError):
            raise self._damaged(index, column) from None
        if not 0 <= share <= 1.001:
            raise self._damaged(index, column)
        return share

    def _damaged(self, index: int, column: str) -> FacBertError:
        found = listing([repr(self.table.rows[index].get(column))])
        place = f"{self.table.name}, {self.table.place(index)}"
        return FacBertError(f"{place}: {column} is {found}. {REMEDY}")


def _find_prefix(table: Table) -> str:
    label = NEEDED_COLUMNS[0]
    starts = [name.removesuffix(label) for name in table.columns if name.endswith(label)]
    whole = [s for s in starts if all(s + name in table.columns for name in NEEDED_COLUMNS)]
    if len(whole) > 1:
        raise FacBertError(
            f"{table.name} has the results of several runs. "
            f"Choose one with --prefix: {listing(map(repr, whole))}."
        )
    return whole[0] if whole else ""


def _spans(cell: Any) -> list[Span]:
    """Ordered and apart, or none."""
    try:
        pairs = json.loads(cell) if isinstance(cell, str) else cell
        spans = [(int(start), int(end)) for start, end in pairs]
    except (TypeError, ValueError, OverflowError, RecursionError):
        return []
    edges = [0, *(edge for span in spans for edge in span)]
    return spans if edges == sorted(edges) else []


def _warn_of_times(table: Table, cells: Sequence[Any], times: Sequence[datetime | None]) -> None:
    unread = [n for n, cell in enumerate(cells) if not (times[n] or is_missing(cell) or cell == "")]
    if unread:
        logger.warning(
            "%s: %d time(s) can't be read (first: %s, %s). Those posts are counted, but aren't in "
            "the timeline. --time-column names another column.",
            *(table.name, len(unread), table.place(unread[0]), listing([cells[unread[0]]])),
        )
