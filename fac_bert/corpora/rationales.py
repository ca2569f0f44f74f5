"""A rationale cell, whatever its form, to spans of its post."""

import ast
import json
import math
import re
from contextlib import suppress
from itertools import accumulate
from typing import Any

from fac_bert.formats.table import is_missing
from fac_bert.model.processing import Span

SNIPPET_JOINER = " … "
SNIPPET_BREAK = re.compile(rf"\[SEP\]|[\r\n]|{SNIPPET_JOINER}")


def locate_rationale(text: str, cell: Any) -> tuple[list[Span], int]:
    """The rationale's spans, and how many of its snippets aren't in the text.

    Raises ValueError for a span that doesn't fit the text, and for a cell of no known form.
    """
    spans, unmatched = set(), 0
    for part in _parts(text, cell):
        if not isinstance(part, str):
            spans.add(_checked_span(text, part))
        elif span := find_snippet(text, part):
            spans.add(span)
        elif part.strip():
            unmatched += 1
    return sorted(spans), unmatched


def find_snippet(text: str, snippet: str) -> Span | None:
    """The first occurrence, as whole words if there is one, whatever its case and spacing."""
    pattern = r"\s*".join(map(re.escape, snippet.split()))
    if not pattern:
        return None
    attempts = [rf"(?<!\w){pattern}(?!\w)", rf"(?<!\w){pattern}"]
    # A phrase may have been selected a letter late, and some scripts have no spaces. But one plain
    # word inside another ("rain" in "Ukraine") is a coincidence.
    if len(snippet.split()) > 1 or not snippet.isascii():
        attempts.append(pattern)
    matches = (re.search(attempt, text, re.IGNORECASE) for attempt in attempts)
    return next((match.span() for match in matches if match), None)


def code_point_spans(text: str, spans: list[Span], *, usually_utf16: bool) -> list[Span]:
    """Spans from a tool that may count UTF-16 units, two for most emoji, and doesn't say so.

    The reading that cuts fewer words wins, and the tool's usual one if they cut as many.
    """
    if text.isascii():
        return spans
    units = list(accumulate((1 + (ord(character) > 0xFFFF) for character in text), initial=0))
    position = {unit: index for index, unit in enumerate(units)}
    if not all(start in position and end in position for start, end in spans):
        return spans

    moved = [(position[start], position[end]) for start, end in spans]
    readings = (moved, spans) if usually_utf16 else (spans, moved)
    return min(readings, key=lambda reading: sum(_faults(text, *span) for span in reading))


def _faults(text: str, start: int, end: int) -> float:
    """How unlike a person's selection a span is: each end inside a word, or beyond a space."""
    if not start < end <= len(text):
        return math.inf
    in_words = sum(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
    return in_words + text[start].isspace() + text[end - 1].isspace()


def _parts(text: str, cell: Any) -> list[Any]:
    """The cell as a list of snippets and spans."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")) and cell not in text:
        cell = _parse_literal(cell.strip())
    if is_missing(cell):
        return []
    if isinstance(cell, str | int | float):
        return SNIPPET_BREAK.split(str(cell))
    if isinstance(cell, dict):
        if isinstance(cell.get("start"), list):  # A Sequence of records, as `datasets` stores it.
            return [dict(zip(cell, row, strict=True)) for row in zip(*cell.values(), strict=True)]
        return [cell]
    if not isinstance(cell, list | tuple):
        raise ValueError(f"the rationale is a {type(cell).__name__}")
    is_one_span = len(cell) == 2 and all(isinstance(value, int) for value in cell)
    return [cell] if is_one_span else [part for part in cell if part is not None]


def _parse_literal(cell: str) -> Any:
    """A list in a CSV cell: JSON, or Python's notation, which pandas writes."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return parse(cell)
    return cell


def _checked_span(text: str, part: Any) -> Span:
    quoted = None
    if isinstance(part, dict):
        part, quoted = (part.get("start"), part.get("end")), part.get("text")
    is_pair = isinstance(part, list | tuple) and len(part) == 2
    if not is_pair or not all(isinstance(v, int | float) and v % 1 == 0 for v in part):
        raise ValueError(f"{part!r:.60} is neither a snippet nor a span")
    start, end = map(int, part)
    if quoted and 0 <= start < end and text[start:end] != quoted:
        # Tools that run in a browser count UTF-16 units, two for most emoji.
        units = text.encode("utf-16-le", "surrogatepass")
        moved = len(units[: 2 * start].decode("utf-16-le", "replace"))
        # Label Studio writes a line break as the two characters \n.
        pattern = re.compile(re.escape(str(quoted)).replace(r"\\n", r"(?:\\n|[\r\n])"))
        as_given = pattern.fullmatch(text, start, end)
        if not isinstance(quoted, str) or not (found := as_given or pattern.match(text, moved)):
            raise ValueError(f"the span {start}-{end} does not hold the text that comes with it")
        start, end = found.span()
    if not 0 <= start < end <= len(text):
        raise ValueError(f"the span {start}-{end} is empty or outside its {len(text)} characters")
    return start, end
