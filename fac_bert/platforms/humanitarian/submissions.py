"""The answers and the point of one KoboToolbox submission, from a file or a REST service."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.humanitarian.forms import Answer
from fac_bert.platforms.positions import Position, position_of

NO_QUESTION = re.compile(
    r"_.*|meta|formhub|start|end|today|username|audit|instanceID|deviceid|subscriberid|simserial"
    r"|phonenumber"  # The device's own.
)
POINT = re.compile(r"(-?\d{1,2}\.\d+) (-?\d{1,3}\.\d+)(?: -?[\d.]+){0,2}")


def answers_in(value: Any, question: str = "") -> Iterator[Answer]:
    """Those in groups too. A group is a path in JSON and an element in XML, and a repeat a list."""
    if isinstance(value, dict):
        for path, inner in value.items():
            if is_question(path):
                is_whole = "/" in path or not question
                yield from answers_in(inner, path if is_whole else f"{question}/{path}")
    elif isinstance(value, list):
        for inner in value:
            yield from answers_in(inner, question)
    elif isinstance(value, str):
        yield question, value


def geolocation_of(submission: Row) -> Position | None:
    return position_of(dig(submission, "_geolocation.0"), dig(submission, "_geolocation.1"))


def point_of(submission: Row) -> Position | None:
    """`_geolocation` may be blank though a later question, or one in a repeat, has a point."""
    points = (POINT.fullmatch(answer.strip()) for _, answer in answers_in(submission))
    positions = (position_of(*point.groups()) for point in points if point)
    return geolocation_of(submission) or next(filter(None, positions), None)


@lru_cache(4096)
def is_question(path: str) -> bool:
    steps = path.strip().split("/")
    return not (NO_QUESTION.fullmatch(steps[0]) or NO_QUESTION.fullmatch(steps[-1]))
