"""Values as the text that a file holds."""

import json
from collections.abc import Iterable
from typing import Any

_encode_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def json_lines(values: Iterable[Any]) -> str:
    text = "\n".join([*map(_encode_json, values), ""])
    # Legal inside JSON, but some readers take these for the end of a line.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def as_text(value: Any) -> str:
    if isinstance(value, list | dict):
        return json_lines([value])[:-1]
    return "" if value is None else str(value)


def as_texts(values: list[Any]) -> list[str]:
    kinds = set(map(type, values))
    if kinds == {str}:
        return values
    if kinds <= {list, dict}:  # Most are empty, and need no encoder.
        filled = iter(json_lines(filter(None, values)).split("\n"))
        return [next(filled) if value else str(value) for value in values]
    if kinds == {float}:
        return list(map(str, values))
    return list(map(as_text, values))
