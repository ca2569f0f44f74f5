"""The columns that `classify` adds, as any format holds them."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import Chosen
from fac_bert.formats.table import Row, Table, is_missing
from fac_bert.model.findings import NEEDS
from fac_bert.model.processing import Span
from fac_bert.report.posts import merged

NEEDED_COLUMNS = ("predicted_label", "confidence", "rationale_spans", "status")
STATUSES = ("ok", "empty", "unreadable", "too_long")
SAMPLED_ROWS = 200  # Enough to tell which column the highlights belong to.
REMEDY = "Give the file as `fac-bert classify --out` wrote it."


class ResultColumns:
    def __init__(self, table: Table, prefix: str | None) -> None:
        self.table = table
        self.prefix = _find_prefix(table) if prefix is None else prefix
        names = [self.prefix + name for name in NEEDED_COLUMNS]
        if missing := [name for name in names if name not in table.columns]:
            raise FacBertError(
                f"{table.name} has no column {listing(missing)} (found: {listing(table.columns)}). "
                "Run `fac-bert classify` first, and give the file that it writes."
            )
        # The input's own columns come first, and one may be called `urgency` or `needs`.
        added = table.columns[table.columns.index(names[0]) :]
        if f"{self.prefix}need_spans" in table.columns:
            added = table.columns
        self.added = {n.removeprefix(self.prefix) for n in added if n.startswith(self.prefix)}
        start = f"{self.prefix}probability_"
        self.labels = [name.removeprefix(start) for name in added if name.startswith(start)]

    def texts(self, chosen: Chosen) -> list[str]:
        """The texts that were classified: unless one is chosen, the column that the spans fit."""
        if chosen is not None:
            return self.table.texts(chosen)
        marked = [row for row in self.table.rows if self._cell(row, "rationale_text")]
        sample = marked[:: 1 + len(marked) // SAMPLED_ROWS]
        fitting = {
            column: sum(bool(self._highlight(row, row.get(column))) for row in sample)
            for column in self.table.columns
            if not column.endswith("rationale_text")
        }
        most = max(fitting.values())
        best = [column for column, count in fitting.items() if count == most]
        usual = None
        with suppress(FacBertError):
            usual = self.table.find("text", None)
        return self.table.texts(best[0] if most and usual not in best else None)

    def answers(self, index: int, text: str) -> dict[str, Any]:
        """What the model said of a row, as fields of a `Post`."""
        row = self.table.rows[index]
        status, label = self._cell(row, "status"), self._cell(row, "predicted_label")
        if status not in STATUSES:
            raise self._damaged(index, "status")
        if status != "ok":
            return {"status": status}
        if label is None:
            raise self._damaged(index, "predicted_label")
        answers: dict[str, Any] = {
            "status": status,
            "label": str(label),
            "confidence": self._share(index, "confidence"),
            "probabilities": {n: self._share(index, f"probability_{n}") for n in self.labels},
            "spans": self._highlight(row, text),
        }
        if "urgency" in self.added and self._cell(row, "urgency") is not None:
            answers["urgency"] = self._share(index, "urgency")
        # Spans that belong to another text would mark the wrong words.
        fits = answers["spans"] or not self._cell(row, "rationale_text")
        if "needs" in self.added:
            answers["needs"] = self._needs(index)
            answers["need_spans"] = _need_spans(self._cell(row, "need_spans"), text) if fits else ()
        if "places" in self.added:
            answers["places"] = self._items(index, "places", ";")
            answers["place_spans"] = _spans(self._cell(row, "place_spans"), text) if fits else ()
        return answers

    def _cell(self, row: Row, name: str) -> Any:
        cell = row.get(self.prefix + name)
        return None if is_missing(cell) or cell == "" else cell

    def _highlight(self, row: Row, text: Any) -> Sequence[Span]:
        """No spans, if they aren't of this text."""
        if not isinstance(text, str):
            return ()
        spans = _spans(self._cell(row, "rationale_spans"), text)
        snippets = self._cell(row, "rationale_text")
        marked = SNIPPET_JOINER.join(text[start:end] for start, end in spans)
        return spans if not isinstance(snippets, str) or snippets == marked else ()

    def _share(self, index: int, name: str) -> float:
        cell = self._cell(self.table.rows[index], name)
        try:
            # A spreadsheet may have saved it again, with a decimal comma.
            share = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
        except (TypeError, ValueError):
            raise self._damaged(index, name) from None
        if not 0 <= share <= 1.001:
            raise self._damaged(index, name)
        return share

    def _items(self, index: int, name: str, separators: str) -> list[str]:
        """A list, or one that is typed in a sheet."""
        cell = self._cell(self.table.rows[index], name)
        if isinstance(cell, dict):
            raise self._damaged(index, name)
        items = _parsed(cell)
        if not isinstance(items, list):
            items = [] if cell in (None, "none") else re.split(f"[{separators}]", str(cell))
        return [text for item in items if item is not None and (text := str(item).strip())]

    def _needs(self, index: int) -> list[str]:
        needs = {need.lower() for need in self._items(index, "needs", ",;")}
        if not needs.issubset(NEEDS):
            raise self._damaged(index, "needs", f"The needs are {listing(NEEDS)}.")
        return [need for need in NEEDS if need in needs]

    def _damaged(self, index: int, name: str, remedy: str = REMEDY) -> FacBertError:
        column = self.prefix + name
        found = listing([repr(self.table.rows[index].get(column))])
        place = f"{self.table.name}, {self.table.place(index)}"
        return FacBertError(f"{place}: {column} is {found}. {remedy}")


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


def _parsed(cell: Any) -> Any:
    """A sheet holds lists and objects as JSON."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _spans(cell: Any, text: str) -> list[Span]:
    """Ordered, apart and inside the text, or none."""
    try:
        spans = [(int(start), int(end)) for start, end in _parsed(cell)]
    except (TypeError, ValueError, OverflowError):
        return []
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return spans if edges == sorted(edges) else []


def _need_spans(cell: Any, text: str) -> list[Span]:
    by_need = _parsed(cell)
    if not isinstance(by_need, dict):
        return []
    return merged([span for spans in by_need.values() for span in _spans(spans, text)])
