"""Users' text as Markdown that shows it and does nothing else."""

import re
from collections.abc import Iterable, Sequence

# As entities, since tables, links, HTML and formulas each treat a backslash differently.
SPECIAL = re.compile(r"[#$&*<>@\[-^`{-~]|:(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.")


def literal(text: object) -> str:
    return SPECIAL.sub(lambda match: f"&#{ord(match[0])};", re.sub(r"\s+", " ", str(text)))


def with_bold(text: str, spans: Iterable[Sequence[int]]) -> str:
    parts, position = [], 0
    for start, end in spans:
        parts += [literal(text[position:start]), f"<b>{literal(text[start:end])}</b>"]
        position = end
    return "".join([*parts, literal(text[position:])])


def cell(value: float | list[str] | None) -> str:
    """A finder's answer, in a table."""
    if isinstance(value, list):
        return literal("; ".join(value))
    if isinstance(value, float):
        return f"{value:.2f}"
    return "yes" if value is True else str(value or "")
