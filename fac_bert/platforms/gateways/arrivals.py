"""A message's row, and the post that it is on arrival."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from operator import methodcaller
from typing import Any

from fac_bert.formats.table import Row
from fac_bert.platforms.columns import DETAIL_COLUMNS
from fac_bert.platforms.humanitarian.forms import fields_of
from fac_bert.platforms.parsed import Post, PostParser
from fac_bert.platforms.positions import POSITION_COLUMNS, position_finder
from fac_bert.platforms.posts import joined, made_id, post, set_aside
from fac_bert.platforms.times.dating import Dating
from fac_bert.platforms.times.parsing import Time
from fac_bert.platforms.unplaced import phrases_in

ID, TIME = DETAIL_COLUMNS["id"], DETAIL_COLUMNS["time"]
CONTACT = "contact"  # A name that the readers of files know too, for when the rows are exported.
_pin = position_finder(POSITION_COLUMNS)


def message(
    fields: Row,
    text: str,
    *,
    id_: Any,
    time: Any = None,
    author: Any = None,
    contact: str | None = None,
    pin: Iterable[Any] = (),
) -> Row:
    """`pin` is a latitude and a longitude. One that is nowhere on earth is left out."""
    # Nobody may be watching the notes, so words of a kind that isn't known are better read.
    text = text or joined(*(words for _, words in phrases_in(fields)))
    added: Row = {CONTACT: contact} if contact else {}
    if position := _pin(dict(zip(POSITION_COLUMNS, pin, strict=False))):
        added |= zip(POSITION_COLUMNS, position, strict=True)
    differing = [
        name for name, cell in (added | {"text": text}).items() if fields.get(name) != cell
    ]
    own = set_aside(fields_of(fields), *differing)
    return post(own, text, id_=id_, time=time, author=author) | added


def arrived(rows: Iterable[Row], source: str, now: datetime) -> list[Post]:
    """One that states no time, or none that can be read, gets `now`."""
    posts, seen = list[Post](), Counter[str]()
    arrival = Time(now.astimezone(UTC).replace(microsecond=0), "seconds")
    for number, row in enumerate(rows, 1):
        made = _parser(tuple(row), source)(row, "text", number)
        made.id, made.position = row[ID], _pin(row) or made.position
        if isinstance(row.get(CONTACT), str):
            made.contact = row[CONTACT].strip() or made.contact
        if made.id is not None:  # A short id may be another sender's too.
            facts = made.id, made.author, made.contact, made.written_time, made.position
            made.delivery = made_id(source, *facts)
        else:
            seen[whole := json.dumps(row, sort_keys=True)] += 1
            made.delivery = made_id(source, whole, seen[whole])
        if made.when is None:
            made = replace(made, fields=row | {TIME: str(arrival)}, when=arrival, written_time=None)
        posts.append(made)
    return posts


@lru_cache(maxsize=32)
def _parser(columns: tuple[str, ...], source: str) -> PostParser:
    return PostParser(columns, Dating(source, methodcaller("get", TIME)))
