"""The apostrophes that keep a CSV cell from being read as a formula, and their removal."""

import re
from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate

# What a spreadsheet would run: a formula, a function call, or a request to another program.
RUNNABLE = re.compile(r"\s*(?:=|[-+@](?:.*[\w.]\(|[^|]*\|.*!\S))", re.DOTALL)
NEGATIVE = r"-\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
# And what it would show as an error. A negative number and a post that opens with a mention are
# neither. A cell that looks guarded gets a second apostrophe, so that taking one off gives it back.
FORMULA = re.compile(rf"(?!{NEGATIVE}\Z)'*(?:\s*(?:[-+]|@(?!\w))|{RUNNABLE.pattern})", re.DOTALL)
OWN_COLUMNS = ("predicted_label", "suggested_label")  # With any prefix.

# Where another character parts cells, a cell's quotes don't count, and any piece of it can become a
# cell. The invisible word joiner tells a piece's guard from an apostrophe that a person typed.
PIECE_GUARD = "'\u2060"
SEPARATOR, PADDING = r"[,;\t\r\n]", r'(?:[^\S\t\r\n]|")*+'
GUARDED_PIECE = re.compile(f"({SEPARATOR}){PIECE_GUARD}")
RUNNABLE_PIECE = re.compile(f"({SEPARATOR})(?={PIECE_GUARD}|{PADDING}[-+=@])")
FORMULA_PIECE = re.compile(
    rf"({SEPARATOR})(?={PIECE_GUARD}|{PADDING}(?!{NEGATIVE}[\]}})]*(?:{SEPARATOR}|\Z)|@\w)[-+=@])"
)
EQUATION_PIECE = re.compile(f"({SEPARATOR})(?={PADDING}=)")
CALL = re.compile(r"\((?<=[\w.]\()|\|[^|]*!\S")  # Of a function, or of another program.
SUSPECT = re.compile(rf"""{SEPARATOR}(?=[\s"]{{0,9}}+[-+=@'\s"])""")  # Quick, and misses none.


def guarded(cells: list[str], *, is_undone: bool) -> list[str]:
    """Where the apostrophes won't be taken off again, only what could do harm gets one."""
    joined = "\n".join(["", *cells])  # Few cells need anything, so they are searched all at once.
    if not any(sign in joined for sign in "-+=@\u2060"):
        return cells
    start, pieces = (FORMULA, FORMULA_PIECE) if is_undone else (RUNNABLE, EQUATION_PIECE)
    safe, ends = [*cells], [*accumulate(len(cell) + 1 for cell in cells)]
    for at in {bisect(ends, match.start()) for match in SUSPECT.finditer(joined)}:
        cell = cells[at]
        if RUNNABLE_PIECE.search(cell):
            cell = (RUNNABLE_PIECE if CALL.search(cell) else pieces).sub(rf"\1{PIECE_GUARD}", cell)
        safe[at] = f"'{cell}" if start.match(cell) else cell
    return safe


def unguarded(cell: str) -> str:
    if cell.startswith("'") and FORMULA.match(cell, 1):
        cell = cell[1:]
    return GUARDED_PIECE.sub(r"\1", cell) if PIECE_GUARD in cell else cell


def is_guarded(columns: Iterable[str]) -> bool:
    """Whether these are results, or a sheet to label. Elsewhere an apostrophe is the post's."""
    return any(column.endswith(OWN_COLUMNS) for column in columns)
