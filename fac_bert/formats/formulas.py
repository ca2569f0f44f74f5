"""The apostrophe that keeps a CSV cell from being read as a formula, and its removal."""

import re
from collections.abc import Iterable

# What a spreadsheet would run: a formula, a function call, or a request to another program.
RUNNABLE = re.compile(r"\s*(?:=|[-+@](?:.*[\w.]\(|[^|]*\|.*!\S))", re.DOTALL)
# And what it would show as an error. A negative number and a post that opens with a mention are
# neither. A cell that looks guarded gets a second apostrophe, so that taking one off gives it back.
FORMULA = re.compile(
    rf"(?!-\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\Z)'*(?:\s*(?:[-+]|@(?!\w))|{RUNNABLE.pattern})", re.DOTALL
)
OWN_COLUMNS = ("predicted_label", "suggested_label")  # With any prefix.


def needing_a_guard(columns: Iterable[str]) -> re.Pattern[str]:
    """Where the apostrophe won't be taken off again, only a cell that could do harm gets one."""
    return FORMULA if is_guarded(columns) else RUNNABLE


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def is_guarded(columns: Iterable[str]) -> bool:
    """Whether these are results, or a sheet to label. Elsewhere an apostrophe is the post's."""
    return any(column.endswith(OWN_COLUMNS) for column in columns)
