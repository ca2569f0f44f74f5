"""Dotted paths, such as `record.text`, to what is nested in a row."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any


def dig(value: Any, path: str) -> Any:
    """None where the path leads nowhere. A number counts a list's items from 0."""
    if isinstance(value, str) and value.startswith(("{", "[")):  # A sheet holds nested values so.
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        key, _, rest = path.partition(".")
        if not (key.isdecimal() and len(key) < 10 and int(key) < len(value)):
            return None
        return dig(value[int(key)], rest) if rest else value[int(key)]
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    root = root_of(path, value)
    return None if root is None else dig(value[root], path[len(root) + 1 :])


def root_of(path: str, names: Iterable[str]) -> str | None:
    """The name that a path starts from. It may have dots of its own, so the longest wins."""
    return max((name for name in names if path.startswith(f"{name}.")), key=len, default=None)
