"""A post's row as JSON that any SQLite tool can read, and back again exactly."""

import json
import re
import sys
from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import orjson

from fac_bert.formats.table import Row

HALF_CHARACTER = re.compile("[\ud800-\udfff]")
# By the name of its type, what reads a cell back from its text.
READERS: dict[str, Callable[[str], Any]] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "Decimal": Decimal,
    "json": json.loads,
}

as_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def storable(text: str) -> str:
    """SQLite can't hold half of an emoji. Its stand-in is as long, so spans still fit."""
    return text if text.isascii() else HALF_CHARACTER.sub("\ufffd", text)


def answer_json(answer: Row) -> str:
    """With Python's own encoder, keeping the answers costs a student a tenth of its speed."""
    try:
        return orjson.dumps(answer).decode()
    except orjson.JSONEncodeError:  # A highlight has half of an emoji.
        return json.dumps(answer)


def answer_from(text: str) -> Row:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:  # As above.
        return json.loads(text)


def stored(row: Row) -> tuple[str, str | None]:
    """The row, and what it takes to get back the cells that this alters."""
    if (plain := _as_plain_json(row)) is not None:
        return plain, None
    exact = {}
    for name, cell in row.items():
        if _as_plain_json({name: cell}) is None:
            kind = "datetime" if isinstance(cell, datetime) else type(cell).__name__
            is_known = kind in READERS
            exact[name] = [kind, str(cell)] if is_known else ["json", json.dumps(cell, default=str)]
    loose = json.loads(json.dumps(row, default=str), parse_constant=lambda _: None)
    return storable(as_json(loose)), json.dumps(exact)


def restored(fields: str, exact: str | None) -> Row:
    # Else each of a report's rows would hold its own copy of the columns' names.
    row: Row = {sys.intern(name): cell for name, cell in dict(json.loads(fields)).items()}
    for name, (kind, text) in json.loads(exact).items() if exact else ():
        row[storable(name)] = READERS[kind](text)
    return row


def _as_plain_json(row: Row) -> str | None:
    try:
        text = as_json(row)
    except (TypeError, ValueError):
        return None
    return text if storable(text) == text else None
