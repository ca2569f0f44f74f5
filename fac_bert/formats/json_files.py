"""JSON: an object on each line, or a document with an array of posts."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from fac_bert.corpora import label_studio
from fac_bert.errors import FacBertError, cause
from fac_bert.formats import limits
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import (
    ReadOptions,
    Row,
    Table,
    choose_part,
    matching_columns,
    plain_name,
)
from fac_bert.formats.text import TextFile
from fac_bert.platforms import mastodon, twarc

logger = logging.getLogger(__name__)

Records = Callable[[], Iterable[Record]]
Converter = Callable[[Row], list[Row]]

# How each tool's objects are told from others, and the rows that one of them gives.
TOOLS: dict[str, tuple[Callable[[Row], bool], Converter]] = {
    "twarc2": (twarc.is_output, twarc.rows),
    "Mastodon": (mastodon.is_status, mastodon.rows),
    "Label Studio": (label_studio.is_task, label_studio.rows),
}
NOT_SPACE = re.compile(r"\S")
ARRAY_NAMES = ("data", "items", "results")  # Besides the plural of a text column's name.


def open_jsonl(file: TextFile) -> Stream:
    return _open(file.name, partial(_line_records, file))


def open_json(file: TextFile, options: ReadOptions) -> Stream:
    if _has_an_object_a_line(file, options):
        return open_jsonl(file)
    name = file.name
    if file.is_larger_than(limits.JSON_BYTES):
        raise FacBertError(
            f"{name} is larger than the {limits.JSON_BYTES // 10**6} MB that a JSON document may "
            "be. Save it as .jsonl, with one object on each line, which may be of any size."
        )
    text = file.read()
    if not NOT_SPACE.search(text):
        raise FacBertError(f"{name} is empty. Give a file that has posts in it.")
    items = _items(name, _values(name, text), options)
    size, column = len(text) // max(len(items), 1), options.text_column or "text"
    records = []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict | str):
            raise FacBertError(
                f"{name}, item {number}: {json.dumps(item):.40} is not a post. "
                'Give an array of objects, as in [{"text": "..."}].'
            )
        records.append((number, size, item if isinstance(item, dict) else {column: item}))
    return _open(name, lambda: records)


def _open(name: str, records: Records) -> Stream:
    stream, example = _survey(name, records)
    for tool, (recognises, convert) in TOOLS.items():
        if recognises(example):
            return _survey(name, partial(_converted, name, records, tool, convert))[0]
    return stream


def _survey(name: str, records: Records) -> tuple[Stream, Row]:
    """Read the rows through. The example has every column, with a filled list or object if any."""
    columns: Row = {}
    filled: Row = {}
    nested: dict[str, tuple[int, int, Row]] = {}
    count = 0
    for line, _, row in records():
        columns |= row
        for column, cell in row.items():
            if type(cell) in (list, dict) and not filled.get(column):
                filled[column] = cell
                nested.setdefault(column, (count, line, {column: type(cell)()}))
        count += 1
    head = Table(name, list(columns), [])
    nested_rows = [replace(head, rows=[r], lines=[n], first_row=i) for i, n, r in nested.values()]
    return Stream(head, count, records, nested_rows=nested_rows), columns | filled


def _converted(name: str, records: Records, tool: str, convert: Converter) -> Iterator[Record]:
    for number, size, value in records():
        try:
            rows = convert(value)
        except (AttributeError, LookupError, TypeError) as error:
            raise FacBertError(
                f"{name}, line or item {number}: not as {tool} writes it ({cause(error)}). "
                "Export it again, or remove that entry."
            ) from error
        for row in rows:
            yield number, size // len(rows), row


def _line_records(file: TextFile) -> Iterator[Record]:
    depth = limits.JSON_DEPTH
    # Only a line feed ends a line of JSON, whose strings may hold other line breaks.
    for number, line in enumerate(file.lines("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError(f"found a {type(row).__name__}")
            if len(line) > 2 * depth and line.count("[") + line.count("{") > depth:
                _check_depth(row)
        except RecursionError as error:
            raise _too_deep(f"{file.name}, line {number}") from error
        except ValueError as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else cause(error)
            raise FacBertError(
                f"{file.name}, line {number}: not a JSON object ({reason}). Put one object on "
                'each line, as in {"text": "..."}, or end the name of one document in .json.'
            ) from error
        yield number, len(line), row


def _has_an_object_a_line(file: TextFile, options: ReadOptions) -> bool:
    """Many tools, twarc2 among them, write JSONL under the name .json."""
    first, _, rest = file.read(limits.LINE_CHARACTERS // 4).lstrip().partition("\n")
    if first.startswith("{") and NOT_SPACE.search(rest):
        with suppress(ValueError, RecursionError):
            value = json.loads(first)
            _check_depth(value)
            return not _wrapped_arrays(value, options)
    return False


def _values(name: str, text: str) -> Iterator[Any]:
    """Usually one. Pages of an API that were saved to one file, and `jq`, give several."""
    decode, end = json.JSONDecoder().raw_decode, 0
    while start := NOT_SPACE.search(text, end):
        try:
            value, end = decode(text, start.start())
            _check_depth(value)
        except RecursionError as error:
            raise _too_deep(name) from error
        except ValueError as error:
            raise FacBertError(f"{name} is not JSON ({cause(error)}). Export it again.") from error
        yield value


def _items(name: str, values: Iterable[Any], options: ReadOptions) -> list[Any]:
    items: list[Any] = []
    keys: set[str] = set()
    for value in values:
        if isinstance(value, list):
            items += value
        elif not isinstance(value, dict):
            raise FacBertError(
                f"{name} is not an array of posts. If it is plain text, name it .txt."
            )
        elif arrays := _wrapped_arrays(value, options):
            key = choose_part(name, "array", list(arrays), options.split)
            if key not in keys:
                logger.info("%s: reading the posts under %r.", name, key)
            keys.add(key)
            items += arrays[key]
        elif not any(key in keys and not array for key, array in _arrays(value, "")):
            items.append(value)  # It is no empty page, with which an API often ends.
    return items


def _wrapped_arrays(value: Row, options: ReadOptions) -> dict[str, list[Any]]:
    """The arrays of posts in an object that isn't itself a post or a tool's page."""
    texts = matching_columns(list(value), "text", options.text_column)
    if isinstance(value.get(options.text_column or "text"), str) or _is_from_a_tool(value):
        return {}
    arrays = {key: each for key, each in _arrays(value, "") if each}
    if any(_is_own_text(value, key) for key in texts):
        arrays = {key: arrays[key] for key in arrays if key in value and _names_posts(key, options)}
    with_posts = {key: each for key, each in arrays.items() if _holds_posts(each, options)}
    if with_posts or texts:
        return with_posts
    # Strings under another name are as likely to be tags, or the names of columns.
    return {
        key: each
        for key, each in arrays.items()
        if isinstance(each[0], dict) or list(value) == [key] or _names_posts(key, options)
    }


def _is_own_text(value: Row, key: str) -> bool:
    """A post's hashtags and replies have a `text` too. "message" may be a wrapper's remark."""
    may_be_remark = plain_name(key) == "message" and "id" not in value
    return isinstance(value[key], str) and not may_be_remark


def _names_posts(path: str, options: ReadOptions) -> bool:
    key = plain_name(path.rpartition(".")[2])
    is_chosen = options.split is not None and plain_name(path) == plain_name(options.split)
    is_plural = bool(matching_columns([key.removesuffix("s")], "text", options.text_column))
    return is_chosen or is_plural or key in ARRAY_NAMES


def _arrays(value: Row, path: str) -> Iterator[tuple[str, list[Any]]]:
    for key, cell in value.items():
        if isinstance(cell, dict):
            yield from _arrays(cell, f"{path}{key}.")
        elif isinstance(cell, list) and (not cell or isinstance(cell[0], dict | str)):
            yield path + key, cell


def _holds_posts(array: list[Any], options: ReadOptions) -> bool:
    example = {key: cell for item in array if isinstance(item, dict) for key, cell in item.items()}
    return _is_from_a_tool(example) or bool(
        matching_columns(list(example), "text", options.text_column)
    )


def _is_from_a_tool(example: Row) -> bool:
    return any(recognises(example) for recognises, _ in TOOLS.values())


def _check_depth(value: Any) -> None:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(limits.JSON_DEPTH):
        cells = (each.values() if type(each) is dict else each for each in level)
        level = [cell for each in cells for cell in each if type(cell) in (list, dict)]
        if not level:
            return
    raise RecursionError


def _too_deep(place: str) -> FacBertError:
    return FacBertError(
        f"{place}: not a JSON object of at most {limits.JSON_DEPTH} levels, which is as deep as "
        "is read. Remove the nested field."
    )
