"""Finding the columns that `classify` added to a file, and the text that they are of."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.errors import FacBertError, listing
from fac_bert.event.answers import NAME_COLUMN, insisting, times_found
from fac_bert.formats.paths import nested
from fac_bert.formats.search import Column
from fac_bert.formats.table import Row, Table, is_missing
from fac_bert.inference.results import PROBABILITY_COLUMN, result_columns
from fac_bert.model.finders.known import FINDERS, GIVING_WAY
from fac_bert.model.processing import Span
from fac_bert.platforms.columns import usual_names
from fac_bert.store.naming import is_model_name

LABEL_COLUMN = "predicted_label"
NEEDED_COLUMNS = (LABEL_COLUMN, "confidence", "rationale_spans", "status")
PROBABILITY = PROBABILITY_COLUMN.format("")
SAMPLED_ROWS = 200  # Of a block. Enough to tell which column the highlights belong to.


def has_results(columns: Sequence[str]) -> bool:
    """A file with only some of the result columns is damaged, and is reported as that."""
    return any(column.endswith((LABEL_COLUMN, "rationale_spans")) for column in columns)


class ResultColumns:
    """`likeliest` are the columns that hold the text, unless the highlights fit others better."""

    def __init__(self, head: Table, prefix: str | None, likeliest: Sequence[str] = ()) -> None:
        self._head, columns = head, head.columns
        self.prefix = prefix = _find_prefix(head) if prefix is None else prefix
        if missing := [prefix + name for name in NEEDED_COLUMNS if prefix + name not in columns]:
            raise FacBertError(
                f"{head.name} has no column {listing(missing)} (found: {listing(columns)}). "
                "Run `fac-bert classify` first, and give the file that it writes."
            )
        # The input's own columns come first, and one may be called `urgency` or `needs`.
        later = columns[columns.index(prefix + LABEL_COLUMN) :]
        known = result_columns((), [finder.name for finder in FINDERS])
        ours = {prefix + name for name in insisting(known)}
        self.added = [
            column
            for column in (columns if f"{prefix}need_spans" in columns else later)
            if column in ours or column.startswith(prefix + PROBABILITY)
        ]
        self.added += [prefix + name for name in NEEDED_COLUMNS if prefix + name not in self.added]
        self._names = {column: column.removeprefix(prefix) for column in self.added}
        self.held = _giving_way(columns, prefix)
        self._names |= {column: name for name, column in self.held.items()}
        self.added = list(self._names)
        self._name_columns = [c for c in reversed(columns) if c.endswith(prefix + NAME_COLUMN)]
        chosen = [Column("text", name, []) for name in likeliest]
        usual = [Column("text", None, [group]) for group in usual_names(columns)["text"]]
        self._usual = [name for each in (*chosen, *usual) for name in each.among(columns)]
        others = [c for c in columns if not c.endswith("rationale_text") and c not in self.added]
        self._fits = Counter(dict.fromkeys([*self._usual, *others], 0))

    def answer(self, row: Row) -> Row:
        """Without the prefix. The cells are still as their format holds them."""
        answer = {name: row.get(column) for column, name in self._names.items()}
        return answer | {NAME_COLUMN: self.model(row)}

    def is_answered(self, row: Row) -> bool:
        """Not if someone has typed it in below the others."""
        return any(row.get(self.prefix + name) for name in NEEDED_COLUMNS)

    def model(self, row: Row) -> str | None:
        """Its name, which older results lack. A user's own column may have the usual heading."""
        return next(filter(is_model_name, map(row.get, self._name_columns)), None)

    def own_fields(self, row: Row) -> Row:
        ours = [*self.added, *(c for c in self._name_columns if is_model_name(row.get(c)))]
        return {name: cell for name, cell in row.items() if name not in ours}

    def text_columns(self, rows: Sequence[Row]) -> list[str]:
        """Each row's own, since results may join files whose texts are in different columns."""
        marked = [row for row in rows if row.get(f"{self.prefix}rationale_text")]
        for row in marked[:: 1 + len(marked) // SAMPLED_ROWS]:
            self._fits.update([column for column in self._fits if self._fit(row, column)])
        ranked = [column for column, _ in self._fits.most_common()]
        likely = [column for column in ranked if self._fits[column] or column in self._usual]
        if not likely:
            raise Column("text", None, []).missing(self._head.name, self._head.columns)

        def text_column(row: Row) -> str:
            if _is_text(row.get(likely[0])) and len(likely) == 1:
                return likely[0]
            fitting = (column for column in ranked if self._fit(row, column))
            # Beside a post that was empty, another column's words are not its text.
            is_empty = row.get(f"{self.prefix}status") == "empty"
            columns = [c for c in likely if self._fits[c]] if is_empty else likely
            filled = (column for column in columns if _is_text(row.get(column)))
            return next(fitting, None) or next(filled, likely[0])

        return list(map(text_column, rows))

    def _fit(self, row: Row, column: str) -> bool:
        spans, snippets = (row.get(f"{self.prefix}rationale_{end}") for end in ("spans", "text"))
        return bool(snippets and highlight(row.get(column), spans, snippets))


def _giving_way(columns: Sequence[str], prefix: str) -> dict[str, str]:
    """The column of each of our names. Without its spans, a finder's column is the user's own."""
    found: dict[str, str] = {}
    for finder in FINDERS:
        own = {n: times_found(columns, prefix, n) for n in finder.columns if n in GIVING_WAY}
        if all(each for name, each in own.items() if name.endswith("spans")):
            found |= {name: each[max(each)] for name, each in own.items() if each}
    return found


def highlight(text: Any, spans: Any, snippets: Any) -> list[Span]:
    """No spans, if they aren't of this text."""
    found = spans_in(text, spans) if isinstance(text, str) else []
    marked = SNIPPET_JOINER.join([text[start:end] for start, end in found])
    return found if not (snippets and isinstance(snippets, str)) or snippets == marked else []


def spans_in(text: str, cell: Any) -> list[Span]:
    """Ordered, apart and inside the text, or none."""
    try:
        spans = [(int(start), int(end)) for start, end in nested(cell)]
    except (TypeError, ValueError, OverflowError):
        return []
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return spans if edges == sorted(edges) else []


def _is_text(cell: Any) -> bool:
    return not (is_missing(cell) or cell == "" or isinstance(cell, list | dict))


def prefixes_of(columns: Sequence[str]) -> list[str]:
    """Of each run whose results are whole."""
    starts = [
        column.removesuffix(LABEL_COLUMN) for column in columns if column.endswith(LABEL_COLUMN)
    ]
    return [start for start in starts if all(start + name in columns for name in NEEDED_COLUMNS)]


def _find_prefix(head: Table) -> str:
    if len(whole := prefixes_of(head.columns)) > 1:
        raise FacBertError(
            f"{head.name} has the results of several runs. "
            f"Choose one with --prefix: {listing(map(repr, whole))}."
        )
    return whole[0] if whole else ""
