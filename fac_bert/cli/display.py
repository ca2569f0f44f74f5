"""Highlighted posts and scores, for a terminal."""

import io
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

HIGHLIGHT_STYLE = "bold black on yellow"
MARKERS = ("[[", "]]")  # For a pipe, or a terminal without colour.
# Control characters, and the marks that would reverse the rest of a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
SHOWN_OF_TOO_LONG = 200  # Characters.
LISTED = (
    ("needs", "need_spans", ", "),
    ("places", "place_spans", "; "),
    ("addresses", "address_spans", "; "),
    ("names", "name_spans", "; "),
)


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return UNPRINTABLE.sub(" ", text)


def show_posts(texts: Iterable[str], rows: Iterable[dict[str, Any]], prefix: str = "") -> None:
    from rich.console import Console
    from rich.text import Text

    from fac_bert.platforms.media import media_of

    console = Console(soft_wrap=True)
    opening, closing = ("", "") if console.color_system and not console.no_color else MARKERS
    for text, row in zip(texts, rows, strict=True):
        status, shown = row[f"{prefix}status"], printable(text)
        if status == "too_long":
            shown = f"{shown[:SHOWN_OF_TOO_LONG]}…"
        if status == "ok":
            label = Text(printable(row[f"{prefix}predicted_label"]), "bold cyan")
            line = Text.assemble(label, (f" {row[f'{prefix}confidence']:.2f}", "dim"))
            line.append(printable(_found(text, row, prefix))).append("\n  ")
        else:
            line = Text.assemble((f"({status})", "dim"), "\n  ")
        position = 0
        for start, end in row[f"{prefix}rationale_spans"]:
            line.append(shown[position:start])
            line.append(f"{opening}{shown[start:end]}{closing}", HIGHLIGHT_STYLE)
            position = end
        line.append(shown[position:])
        if media := media_of(row):
            line.append("\n  ").append(printable(f"{media.name}: {media.status}"), "dim")
        if console.color_system:
            console.print(line)
        else:  # Rich takes longer over a line than a student takes over a post.
            print(line.plain)


def print_json(rows: Iterable[dict[str, Any]]) -> None:
    """As a .jsonl file holds them, whatever the terminal's encoding."""
    from fac_bert.formats.cells import json_lines

    with suppress(AttributeError, io.UnsupportedOperation):  # Not every output is a file.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.stdout.write(json_lines(rows))


def _found(text: str, row: dict[str, Any], prefix: str) -> str:
    """Whatever the model finds beside the label. Without its spans, a column is the user's own."""

    def cell(name: str) -> Any:
        while f"{prefix}found_{name}" in row:
            name = f"found_{name}"
        return row.get(prefix + name)

    parts = [""]
    if isinstance(urgency := cell("urgency"), float):
        spans = cell("urgency_spans") if isinstance(cell("urgency_spans"), list) else ()
        words = " … ".join(text[start:end] for start, end in spans)
        parts.append(f"urgency {urgency:.2f}" + f' for "{words}"' * bool(words))
    for name, shown_by, joiner in LISTED:
        if cell(shown_by) and isinstance(values := cell(name), list):
            parts.append(f"{name}: {joiner.join(map(str, values))}")
    details = cell("detail_spans")
    for name in details if isinstance(details, dict) else ():
        value = ", ".join(cell(name)) if isinstance(cell(name), list) else cell(name)
        parts.append(name if value is True else f"{name}: {value}")
    return "  |  ".join(parts)


def show_scores(scores: dict[str, Any], title: str) -> None:
    print(f"{title}: {scores['posts']:,} posts, {scores['rationales_scored']:,} with rationales")
    if unread := [f"{n:,} {status}" for status, n in scores["statuses"].items() if status != "ok"]:
        print(f"Counted as errors: {', '.join(unread)}")
    if scores["per_class"]:
        rows = [[printable(label), *each.values()] for label, each in scores["per_class"].items()]
        macro = ["Macro-F1", "", "", scores["macro_f1"], ""]
        show_table(["Class", "precision", "recall", "F1", "posts"], [*rows, macro])
        print(f"\nCalibration error: {_cell(scores['calibration_error'])}")
    if not scores["rationales_scored"]:
        print("\nToken-F1 is unavailable: no post has a rationale.")
        return
    rows = [
        [name, found["token_f1"], found["token_f1_informative"]]
        for name, found in (
            ("this model", scores),
            ("phase 1", scores["phase1"]),
            ("phase 2, at phase 1's length", scores["phase2_at_phase1_length"]),
        )
        if found
    ]
    floor = ["marking every word", scores["all_words_floor"], scores["all_words_floor_informative"]]
    show_table(["Token-F1", "all posts", "without irrelevant"], [*rows, floor])


def show_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print()
    for name, *figures in cells:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip())


def _cell(value: Any) -> str:
    if value is None:
        return "undefined"
    return f"{value:.3f}" if isinstance(value, float) else str(value)
