"""The view `results`: a row for each post, with the columns that `classify` writes."""

import re
import sqlite3
from collections.abc import Sequence

from fac_bert.event.file.cells import storable
from fac_bert.platforms.columns import DETAIL_COLUMNS, has_details

MAX_OWN_COLUMNS = 1500  # SQLite allows 2,000 in all. The others are still in `posts.fields`.
PARSED = {
    "text": "text",
    **{f"post_{name}": name for name in ("id", "time", "author", "link", "latitude", "longitude")},
    "post_number": "post",
    "post_source": "source",
    "post_row": "row",
}


def renew_view(database: sqlite3.Connection, own: Sequence[str], results: Sequence[str]) -> None:
    repeated = DETAIL_COLUMNS.values() if has_details(own) else ()
    names = [name for name in own if name not in repeated and "\0" not in name]
    columns = [
        (f"original_{name}" if name.lower() in (*PARSED, *results) else name, _cell("fields", name))
        for name in names[:MAX_OWN_COLUMNS]
    ]
    columns += PARSED.items()
    columns += [(name, _cell("answer", name)) for name in results]
    listed = ", ".join(f"{value} AS {_quoted(name, chr(34))}" for name, value in columns)
    database.execute("DROP VIEW IF EXISTS results")
    database.execute(
        f"CREATE VIEW results AS SELECT {listed} FROM posts LEFT JOIN answers USING (post)"
    )


def _cell(column: str, name: str) -> str:
    """A view can't have parameters, and a JSON path can't have quotes."""
    if re.search(r'["\\\x00-\x1f]|^$', name):
        return f"(SELECT value FROM json_each({column}) WHERE key = {_quoted(name)})"
    return f"json_extract({column}, {_quoted(f'$.{_quoted(name, chr(34))}')})"


def _quoted(text: str, quote: str = "'") -> str:
    return quote + storable(text).replace(quote, quote * 2) + quote
