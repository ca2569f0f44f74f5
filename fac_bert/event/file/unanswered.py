"""The posts of an event that a model has still to read, and some that it has read."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from fac_bert.event.file.cells import answer_from
from fac_bert.event.file.event import TEXT, Event
from fac_bert.formats.table import Row
from fac_bert.store.naming import same_answers

UNANSWERED = "FROM posts LEFT JOIN answers USING (post) WHERE NOT is_by_model(classified_by)"

Texts = tuple[list[int], list[str]]  # Of some posts, after their numbers.


def count_unanswered(event: Event, model: str, after: int, last: int) -> int:
    _recognise(event, model)
    query = f"SELECT count(*) {UNANSWERED} AND post > ? AND post <= ?"
    return event.database.execute(query, [after, last]).fetchone()[0]


def unanswered(event: Event, model: str, after: int, last: int) -> Iterator[Texts]:
    """A block at a time."""
    _recognise(event, model)
    for block in event.blocks(f"SELECT post, {TEXT} {UNANSWERED}", after, last):
        yield _texts(event, block)


def unanswered_among(event: Event, model: str, numbers: Sequence[int]) -> Texts:
    """In the order in which they arrived."""
    _recognise(event, model)
    query = f"""SELECT post, {TEXT} {UNANSWERED}
        AND post IN (SELECT value FROM json_each(?)) ORDER BY post"""
    return _texts(event, event.database.execute(query, [json.dumps(numbers)]).fetchall())


def latest_answered(event: Event, most: int) -> tuple[list[str], list[Row]]:
    """Their texts and their answers, by whichever model."""
    query = f"""SELECT answer, {TEXT} FROM answers JOIN posts USING (post)
        ORDER BY post DESC LIMIT ?"""
    answers, texts = _texts(event, event.database.execute(query, [most]).fetchall())
    return texts, [event.parsed(answer, answer_from) for answer in answers]


def _texts(event: Event, rows: Sequence[Any]) -> Texts:
    return [row[0] for row in rows], [event.text(*row[1:]) for row in rows]


def _recognise(event: Event, model: str) -> None:
    is_by_model = cache(lambda name: name is not None and same_answers(name, model))
    event.database.create_function("is_by_model", 1, is_by_model)
