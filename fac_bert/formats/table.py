"""Rows as the user gave them, and how their columns are found."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from fac_bert.errors import FacBertError, listing

Row = dict[str, Any]
Lines = Callable[[], Iterable[str]]  # Reads a text file from its start.

# Usual names, best first. Two names of one group in a file are ambiguous.
USUAL_NAMES = {
    "text": [
        ["text", "tweet_text", "full_text"],
        ["post", "tweet", "message", "content", "body", "sentence"],
    ],
    "label": [
        ["corrected_label"],  # The paper's corpora keep an older crowd label beside it.
        ["class_label"],
        ["label"],
        ["labels", "class", "category", "humaid_class", "information_type", "sentiment"],
    ],
    "rationale": [["rationale", "rationales", "informative_content", "selected_text"]],
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    label_column: str | None = None
    rationale_column: str | None = None
    encoding: str | None = None
    split: str | None = None


@dataclass
class Table:
    name: str
    columns: list[str]
    rows: list[Row]
    lines: Sequence[int] = ()  # Where each row starts, in a text file.
    arrow_types: dict[str, Any] = field(default_factory=dict)
    class_names: dict[str, list[str]] = field(default_factory=dict)  # Of ClassLabel columns.
    highlights: dict[str, str] = field(default_factory=dict)  # Each text column's column of spans.
    first_row: int = 0  # How many rows came before, if this is a block of a larger table.

    def place(self, index: int) -> str:
        """How messages name a row. Rows count from 1, below the header."""
        row = self.first_row + index + 1
        line = self.lines[index] if self.lines else row
        return f"row {row}" if line == row else f"row {row} (line {line})"

    def find(self, role: str, chosen: str | None) -> str | None:
        found = matching_columns(self.columns, role, chosen)
        if len(found) > 1:
            raise FacBertError(
                f"{self.name} has several likely {role} columns ({listing(found)}). "
                f"Choose one with --{role}-column."
            )
        if chosen is not None and not found:
            raise missing_column(self.name, self.columns, role, chosen)
        return found[0] if found else None

    def require(self, role: str, chosen: str | None) -> str:
        column = self.find(role, chosen)
        if column is None:
            raise missing_column(self.name, self.columns, role, chosen)
        return column

    def texts(self, chosen: str | None) -> list[str]:
        column = self.require("text", chosen)
        cells = [row.get(column) for row in self.rows]
        if set(map(type, cells)) == {str}:
            return cast(list[str], cells)
        for index, cell in enumerate(cells):
            if isinstance(cell, list | dict | bytes):
                raise FacBertError(
                    f"{self.name}, {self.place(index)}: {column} holds a {type(cell).__name__}, "
                    "not text. Name the column of posts with --text-column."
                )
        return ["" if is_missing(cell) else str(cell) for cell in cells]


def is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def plain_name(name: str) -> str:
    """A name without its letter case and spacing: " Tweet Text" is "tweet_text"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def matching_columns(columns: Sequence[str], role: str, chosen: str | None) -> list[str]:
    if chosen is not None and chosen in columns:
        return [chosen]
    for names in USUAL_NAMES[role] if chosen is None else [[plain_name(chosen)]]:
        if found := [column for column in columns if plain_name(column) in names]:
            return found
    return []


def missing_column(
    source: str, columns: Sequence[str], role: str, chosen: str | None
) -> FacBertError:
    wanted = f"{role} column" if chosen is None else f"column {chosen!r}"
    return FacBertError(
        f"{source} has no {wanted} (found: {listing(columns)}). Name it with --{role}-column."
    )


def choose_part(source: str, kind: str, found: Sequence[str], chosen: str | None) -> str:
    """Which of a file's sheets or arrays to read: the only one, or the one that --split names."""
    if chosen is not None and chosen in found:
        return chosen
    matching = [each for each in found if chosen is None or plain_name(each) == plain_name(chosen)]
    if len(matching) == 1:
        return matching[0]
    problem = f"several {kind}s of posts" if chosen is None else f"no {kind} {chosen!r}"
    raise FacBertError(
        f"{source} has {problem} (found: {listing(found)}). Choose one with --split."
    )
