"""The row that every platform makes of a post."""

import hashlib
from typing import Any

from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.columns import DETAIL_COLUMNS
from fac_bert.platforms.positions import POSITION_COLUMNS, Position

NO_POST: Row = {}  # Among a record's rows, it stands for a notice, so that those can be counted.
CUT_COLUMN = "text_is_cut"
PART_JOINER = "\n\n"


def post(
    fields: Row,
    text: str,
    *,
    id_: Any,
    time: Any,
    author: Any = None,
    link: Any = None,
    position: Position | None = None,
) -> Row:
    """The fields with the text and details. A `text` that is there stays: spans may count in it."""
    own = fields.get("text")
    row = set_aside(fields, *DETAIL_COLUMNS.values())
    row["text"] = own if own and isinstance(own, str) else text
    for column, cell in zip(DETAIL_COLUMNS.values(), (id_, time, author, link), strict=True):
        row[column] = None if is_missing(cell) or cell == "" else str(cell)
    if position:
        row = set_aside(row, *POSITION_COLUMNS)
        row |= zip(POSITION_COLUMNS, position, strict=True)
    return row


def set_aside(fields: Row, *names: str) -> Row:
    """The fields, with those renamed whose names are needed for something else."""
    if not any(name in fields for name in names):
        return dict(fields)
    return {f"original_{name}" if name in names else name: cell for name, cell in fields.items()}


def joined(*parts: Any) -> str:
    """A text of several parts, such as a title and a body, without blank or repeated ones."""
    if nested := [part for part in parts if isinstance(part, list | dict | bytes)]:
        raise TypeError(f"a {type(nested[0]).__name__} where text should be")
    texts = (str(part) for part in parts if not is_missing(part))
    return PART_JOINER.join(dict.fromkeys(filter(str.strip, texts)))


def made_id(*facts: Any) -> str:
    """For a post that has none. The same facts give the same id in every export."""
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def by_heading(row: Row) -> Row:
    """A row that may have been through a spreadsheet: " Post Created" is "post_created"."""
    return {name.strip().lower().replace(" ", "_"): cell for name, cell in row.items()}
