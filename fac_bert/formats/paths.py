"""Dotted paths, such as `record.text`, to what is nested in a row."""

import json
from collections.abc import Container
from contextlib import suppress
from typing import Any


def dig(value: Any, path: str) -> Any:
    """None where the path leads nowhere. A number counts a list's items from 0."""
    value = nested(value)
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    root = root_of(path, value)
    return None if root is None else dig(value[root], path[len(root) + 1 :])


def nested(cell: Any) -> Any:
    """The list or object that a cell holds, which in a sheet is JSON. Or else the cell."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def root_of(path: str, names: Container[str]) -> str | None:
    """The name that a path starts from. It may have dots of its own, so the longest wins."""
    while "." in path:
        path = path.rpartition(".")[0]
        if path in names:
            return path
    return None
