"""What people said of a post beside its label: whether it is urgent, its needs and its places."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, Self

from fac_bert.corpora.rationales import SNIPPET_JOINER, find_snippet
from fac_bert.corpora.sheets import NO, YES
from fac_bert.errors import listing
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Table, is_missing
from fac_bert.model.findings import NEEDS
from fac_bert.model.processing import Span

logger = logging.getLogger(__name__)

FINDINGS_COLUMN = "findings"  # Of a corpus, if any of its posts has some. It holds JSON.
NOTHING = "none"
LIFE_IN_DANGER = ("critical", "2", "2.0")


@dataclass
class Findings:
    """None is "not labelled". A share between 0 and 1 is a disagreement."""

    asks: float | None = None  # Whether someone asks for help.
    danger: float | None = None  # If so, whether a life is in danger now.
    needs: dict[str, list[Span]] | None = None  # A need's words may be unknown.
    places: list[Span] | None = None

    def stored(self) -> str | None:
        return None if self == Findings() else json.dumps(asdict(self))

    @classmethod
    def load(cls, stored: str | None) -> Self:
        return cls(**json.loads(stored or "{}"))


def finders_taught_by(stored: Iterable[str | None]) -> set[str]:
    """A head can only learn from posts of which some have what it looks for."""
    posts = list(map(Findings.load, stored))
    fields = {"urgency": "asks", "needs": "needs", "places": "places"}
    return {name for name, field in fields.items() if any(getattr(p, field) for p in posts)}


def read_findings(table: Table, texts: list[str]) -> list[Findings]:
    """From the columns `urgent`, `needs` and `places`.

    A file may use those names for something else, so a cell that can't be read is only reported.
    """
    columns = {plain_name(column): column for column in table.columns}
    found: list[dict[str, Any]] = [{} for _ in texts]
    guessed = {"needs": "need_spans", "places": "place_spans"}  # As `classify` writes them.
    unread = defaultdict(list)
    for name, (read, _) in READERS.items():
        if name not in columns or ("predicted_label" in columns and guessed.get(name) in columns):
            continue
        for index, cell in enumerate(table.cells(columns[name])):
            if not (is_missing(cell) or (isinstance(cell, str) and not cell.strip())):
                try:
                    found[index] |= read(cell, texts[index])
                except ValueError:
                    unread[name].append(table.place(index))
    for name, places in unread.items():
        logger.warning(
            "%s: %d cell(s) of %s can't be read, and are not used: %s. Write %s, or %s.",
            *(table.name, len(places), columns[name], listing(places), READERS[name][1], NOTHING),
        )
    return [Findings(**fields) for fields in found]


def _urgent(cell: Any, _: str) -> dict[str, Any]:
    answer = str(cell).replace("\ufe0f", "").strip().casefold()
    if answer in LIFE_IN_DANGER:
        return {"asks": 1.0, "danger": 1.0}
    if answer in (*YES, "urgent"):
        return {"asks": 1.0, "danger": 0.0}
    if answer in (*NO, NOTHING, "not urgent"):
        return {"asks": 0.0}
    raise ValueError(answer)


def _needs(cell: Any, _: str) -> dict[str, Any]:
    names = [name.casefold() for name in _items(cell, r"[\s,;/|+&]+") if name.casefold() != "and"]
    if not set(names) <= set(NEEDS):
        raise ValueError(cell)
    return {"needs": {name: [] for name in names}}


def _places(cell: Any, text: str) -> dict[str, Any]:
    spans = []
    for item in _items(cell, rf"[;|\r\n]|{SNIPPET_JOINER}"):
        # A comma may part two places, or belong to one.
        for name in [item] if find_snippet(text, item) else filter(str.strip, item.split(",")):
            if not (span := find_snippet(text, name)):
                raise ValueError(name)
            again = re.finditer(rf"(?<!\w){re.escape(text[slice(*span)])}(?!\w)", text, re.I)
            spans += [span, *(match.span() for match in again)]
    return {"places": sorted(set(spans))}


def _items(cell: Any, separator: str) -> list[str]:
    """A list, or one as it is typed or as a program writes it into a cell."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        with suppress(ValueError):
            cell = json.loads(cell if '"' in cell else cell.replace("'", '"'))
    items = re.split(separator, cell) if isinstance(cell, str) else cell
    if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
        raise ValueError(cell)
    return [item.strip() for item in items if item.strip().casefold() not in ("", NOTHING)]


# Each column's reader, and what it takes.
READERS: dict[str, tuple[Callable[[Any, str], dict[str, Any]], str]] = {
    "urgent": (_urgent, "yes, critical, no"),
    "needs": (_needs, f"any of {', '.join(NEEDS)}"),
    "places": (_places, "the names as they stand in the post, with ; between them"),
}
