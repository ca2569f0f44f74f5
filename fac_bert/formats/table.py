"""Rows as the user gave them, and how their columns are found."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import Chosen, Column, UsualNames, chosen_column

Row = dict[str, Any]
Lines = Callable[[], Iterable[str]]  # Reads a text file from its start.


@dataclass
class Table:
    name: str
    columns: list[str]
    rows: list[Row]
    lines: Sequence[int] = ()  # Where each row starts, in a text file.
    arrow_types: dict[str, Any] = field(default_factory=dict)
    class_names: dict[str, list[str]] = field(default_factory=dict)  # Of ClassLabel columns.
    highlights: dict[str, str] = field(default_factory=dict)  # Each text column's column of spans.
    usual_names: dict[str, UsualNames] = field(default_factory=dict)  # Of each role's column.
    first_row: int = 0  # How many rows came before, if this is a block of a larger table.

    def place(self, index: int) -> str:
        """How messages name a row. Rows count from 1, below the header."""
        row = self.first_row + index + 1
        line = self.lines[index] if self.lines else row
        return f"row {row}" if line == row else f"row {row} (line {line})"

    def find(self, role: str, chosen: Chosen) -> str | None:
        found = self._column(role, chosen).among(self.columns)
        if len(found) > 1:
            raise FacBertError(
                f"{self.name} has several likely {role} columns ({listing(found)}). "
                f"Choose one with --{role}-column."
            )
        if chosen_column(chosen) is not None and not found:
            raise self._column(role, chosen).missing(self.name, self.columns)
        return found[0] if found else None

    def require(self, role: str, chosen: Chosen) -> str:
        column = self.find(role, chosen)
        if column is None:
            raise self._column(role, chosen).missing(self.name, self.columns)
        return column

    def _column(self, role: str, chosen: Chosen) -> Column:
        return Column(role, chosen_column(chosen), self.usual_names.get(role, [[role]]))

    def cells(self, column: str | None) -> list[Any]:
        """None for each row that lacks the column."""
        return [row.get(column) for row in self.rows]  # type: ignore[arg-type]

    def with_column(self, name: str, cells: list[Any]) -> "Table":
        rows = [row | {name: cell} for row, cell in zip(self.rows, cells, strict=True)]
        return replace(self, columns=list(dict.fromkeys([*self.columns, name])), rows=rows)

    def texts(self, chosen: Chosen) -> list[str]:
        column = self.require("text", chosen)
        cells = self.cells(column)
        if set(map(type, cells)) == {str}:
            return cast(list[str], cells)
        for index, cell in enumerate(cells):
            if isinstance(cell, list | dict | bytes):
                raise FacBertError(
                    f"{self.name}, {self.place(index)}: {column} holds a {type(cell).__name__}, "
                    "not text. Name the column of posts with --text-column."
                )
        return ["" if is_missing(cell) else str(cell) for cell in cells]


RowWriter = Callable[[Sequence[Row]], object]
Preview = Callable[[], Iterable[Table]]  # The rows to come, perhaps without their results.


def is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))
