"""A model's answers as columns, and their place beside a user's own."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import pyarrow as pa

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.table import Row, Table
from fac_bert.inference.results import Column, result_columns
from fac_bert.model.finders.known import FOUND_PREFIX, GIVING_WAY
from fac_bert.model.results import Result
from fac_bert.store.locating import BUILTIN, ModelSource, read_config, read_finders, read_labels
from fac_bert.store.naming import model_name

NAME_COLUMN = "classified_by"
CLASH_PREFIX = "model_"  # For a file that has a column `status`, say, of its own.
SHEETS = (".csv", ".tsv", ".xlsx")
_LANGUAGES = re.compile(r"\[([a-z,]+)\]@\S+$")


class Model(NamedTuple):
    """What is known of a model without loading it."""

    name: str
    source: str
    labels: list[str]
    finders: list[str]
    languages: list[str]

    @classmethod
    def at(cls, source: ModelSource) -> Self:
        name, languages = model_name(source), read_config(source).get("languages") or []
        if source != BUILTIN and languages not in ([], ["en"]):  # For a report of its results.
            start, _, digest = name.rpartition("@")
            name = f"{start}[{','.join(languages)}]@{digest}"
        path = os.path.abspath(source) if os.path.exists(source) else os.fspath(source)
        return cls(name, path, read_labels(source), read_finders(source), languages)

    @classmethod
    def named(cls, name: str) -> Self:
        """As far as its results tell."""
        if name.rpartition("@")[0] == BUILTIN:
            return cls.at(BUILTIN)
        return cls(
            name, "", [], [], found[1].split(",") if (found := _LANGUAGES.search(name)) else []
        )

    @property
    def ranks_by_class(self) -> bool:
        """Then a report needs its probabilities."""
        return "urgency" not in result_columns((), self.finders)

    def columns(self, *, probabilities: bool) -> dict[str, Column]:
        columns = result_columns(self.labels if probabilities else (), self.finders)
        return columns | {NAME_COLUMN: Column(pa.string(), lambda *_: self.name)}


def answers_of(
    results: Sequence[Result], texts: Sequence[str], kinds: dict[str, Column]
) -> list[Row]:
    cells = [map(column.value, results, texts) for column in kinds.values()]
    return [dict(zip(kinds, each, strict=False)) for each in zip(*cells, strict=True)]


def insisting(names: Iterable[str]) -> list[str]:
    """The columns that can't take another name where a user's own column has theirs."""
    return [name for name in names if name != NAME_COLUMN and name not in GIVING_WAY]


def times_found(columns: Iterable[str], prefix: str, name: str) -> dict[int, str]:
    """The columns that are `name` after any number of `FOUND_PREFIX`, by that number."""
    pattern = re.compile(f"{re.escape(prefix)}((?:{FOUND_PREFIX})*){name}")
    matches = filter(None, (pattern.fullmatch(c) for c in columns if str(c).endswith(name)))
    return {len(match[1]) // len(FOUND_PREFIX): match[0] for match in matches}


class Layout:
    """The result columns of one output. With no `prefix`, one is taken if it is needed.

    `held` has the columns that the output has given to answers already. They stay ours, and a
    user's column that comes later under such a name gets `original_` in front.
    """

    def __init__(
        self,
        kinds: dict[str, Column],
        own: Collection[str],
        prefix: str | None,
        out: object,
        held: Mapping[str, str] | None = None,
    ) -> None:
        if prefix is None:
            prefix = CLASH_PREFIX if any(name in own for name in insisting(kinds)) else ""
        self.kinds, self.prefix = kinds, prefix
        self.names = {name: prefix + name for name in kinds}
        for name in kinds.keys() & GIVING_WAY:  # Ours has the most prefixes, and is so told apart.
            times = 1 + max(times_found(own, prefix, name), default=-1)
            self.names[name] = (held or {}).get(name) or prefix + FOUND_PREFIX * times + name
        self.held = {name: self.names[name] for name in kinds.keys() & GIVING_WAY}
        self._moved = {
            column: f"original_{column}" for column in self.held.values() if column in own
        }
        while self.names[NAME_COLUMN] in own:
            self.names[NAME_COLUMN] = CLASH_PREFIX + self.names[NAME_COLUMN]
        # A sheet shows a list of words as people would type it.
        is_sheet = isinstance(out, Path) and out.suffix.lower() in SHEETS
        self._joiners = {self.names[n]: c.joiner for n, c in kinds.items() if is_sheet and c.joiner}

    def check_free(self, source: str, columns: Iterable[str]) -> None:
        ours = {self.names[name] for name in insisting(self.kinds)}
        if taken := [column for column in columns if column in ours]:
            raise FacBertError(
                f"{source} already has the column {listing(taken)}, which the results need. Rename "
                "the result columns with --prefix, as in --prefix model_."
            )

    def head(self, heads: Sequence[Table], text_columns: Iterable[str]) -> Table:
        heads = list(map(self.own_table, heads))
        own = dict.fromkeys(column for head in heads for column in head.columns)
        types = {self.names[name]: column.arrow_type for name, column in self.kinds.items()}
        types |= dict.fromkeys(self._joiners, pa.string())
        head = Table("results", [*own, *self.names.values()], [])
        head.arrow_types = (heads[0].arrow_types if len(heads) == 1 else {}) | types
        head.highlights = dict.fromkeys(text_columns, self.names["rationale_spans"])
        return head

    def own_table(self, table: Table) -> Table:
        """The user's part of the output."""
        if not self._moved:
            return table
        columns = [self._moved.get(column, column) for column in table.columns]
        rows, types = list(map(self._own_row, table.rows)), self._own_row(table.arrow_types)
        return replace(table, columns=columns, rows=rows, arrow_types=types)

    def _own_row(self, row: Row) -> Row:
        return {self._moved.get(column, column): cell for column, cell in row.items()}

    def rows(self, own: Iterable[Row], answers: Sequence[Row]) -> list[Row]:
        own = map(self._own_row, own) if self._moved else own
        if answers and list(answers[0]) != list(self.names.values()):
            answers = [{new: each.get(old) for old, new in self.names.items()} for each in answers]
        rows = [row | answer for row, answer in zip(own, answers, strict=True)]
        for name, joiner in self._joiners.items():
            for row in rows:
                row[name] = joiner.join(row[name] or ())
        return rows
