"""JSON: an object on each line, or a document with an array of posts."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from fac_bert.errors import FacBertError, cause
from fac_bert.formats import limits
from fac_bert.formats.paths import dig
from fac_bert.formats.search import Search, plain_name
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Row
from fac_bert.formats.text import TextFile, empty_file

logger = logging.getLogger(__name__)

NOT_SPACE = re.compile(r"\S")
ASSIGNMENT = re.compile(r"\s*(?:(?:var|let|const) )?[\w$.]+ ?= ?\s*(?=[\[{])")  # Opens a .js file.
ARRAY_NAMES = ("data", "items", "results")  # Besides the plural of a text column's name.


def open_jsonl(file: TextFile, search: Search) -> Stream:
    first, *later = (line.strip() for line in islice(filter(str.strip, file.lines()), 2))
    is_row = bool(later) and first.startswith('["') and first.endswith("]")  # Its cells, unnamed.
    if first == "{" or (first.startswith("[") and not is_row):
        return _open_document(file, search)
    return _unpaged(survey(file.name, partial(line_records, file)), search)


def open_json(file: TextFile, search: Search) -> Stream:
    is_jsonl = _has_an_object_a_line(file, search)
    return open_jsonl(file, search) if is_jsonl else _open_document(file, search)


def rows_in(value: Row, name: str, search: Search) -> list[Row]:
    """The posts of a page, or else the object itself."""
    if search.names_column(list(value)) or not (arrays := _arrays_of_posts(value, search)):
        return [value]
    items = arrays[search.choose_part(name, "array", list(arrays))]
    return [_row(item, name, search) for item in items]


def _open_document(file: TextFile, search: Search) -> Stream:
    name = file.name
    if file.is_larger_than(limits.JSON_BYTES):
        raise FacBertError(
            f"{name} is larger than the {limits.JSON_BYTES // 10**6} MB that a JSON document may "
            "be. Save it as .jsonl, with one object on each line, which may be of any size."
        )
    text = file.read()
    if not NOT_SPACE.search(text):
        raise empty_file(name)
    items = _items(name, _values(name, text), search)
    size = len(text) // max(len(items), 1)
    records = [
        (number, size, _row(item, f"{name}, item {number}", search))
        for number, item in enumerate(items, 1)
    ]
    return _unpaged(survey(name, lambda: records), search)


def _unpaged(stream: Stream, search: Search) -> Stream:
    """The posts of rows that are each a page of an API's reply. Other rows stay as they are."""
    name = stream.head.name
    if search.names_column(stream.head.columns):
        return stream
    if not (arrays := _arrays_of_posts(stream.example, search)):
        return stream
    key = search.choose_part(name, "array", list(arrays))
    logger.info("%s: reading the posts under %r.", name, key)

    def records() -> Iterator[Record]:
        for number, size, page in stream.records():
            items = found if isinstance(found := dig(page, key), list) else [page]
            for item in items:
                yield (
                    number,
                    size // len(items),
                    _row(item, f"{name}, line or item {number}", search),
                )

    return stream.remade(records)


def parse_line(line: str, name: str, number: int) -> Row:
    depth = limits.JSON_DEPTH
    try:
        row = json.loads(line)
        if not isinstance(row, dict):
            raise ValueError(f"found a {type(row).__name__}")
        if len(line) > 2 * depth and line.count("[") + line.count("{") > depth:
            _check_depth(row)
    except RecursionError as error:
        raise _too_deep(f"{name}, line {number}") from error
    except ValueError as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else cause(error)
        raise FacBertError(
            f"{name}, line {number}: not a JSON object ({reason}). Put one object on each line, "
            'as in {"text": "..."}, or end the name of one document in .json.'
        ) from error
    return row


def line_records(file: TextFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            yield number, len(line), parse_line(line, file.name, number)


def _has_an_object_a_line(file: TextFile, search: Search) -> bool:
    """Many tools, twarc2 among them, write JSONL under the name .json."""
    start = file.read(limits.LINE_CHARACTERS // 4).lstrip()
    first, _, rest = start.replace("\r", "\n").partition("\n")
    if first.startswith("{") and NOT_SPACE.search(rest):
        with suppress(ValueError, RecursionError):
            value = json.loads(first)
            _check_depth(value)
            return not _wrapped_arrays(value, search)
    return False


def _values(name: str, text: str) -> Iterator[Any]:
    """Usually one. Pages of an API that were saved to one file, and `jq`, give several."""
    decode, end = json.JSONDecoder().raw_decode, 0
    if assignment := ASSIGNMENT.match(text):
        text, end = text.rstrip().removesuffix(";"), assignment.end()
    while start := NOT_SPACE.search(text, end):
        try:
            value, end = decode(text, start.start())
            _check_depth(value)
        except RecursionError as error:
            raise _too_deep(name) from error
        except ValueError as error:
            raise FacBertError(f"{name} is not JSON ({cause(error)}). Export it again.") from error
        yield value


def _items(name: str, values: Iterable[Any], search: Search) -> list[Any]:
    items: list[Any] = []
    keys: set[str] = set()
    loose: set[int] = set()  # Which items are whole values.
    for value in values:
        if isinstance(value, list):
            items += value
        elif not isinstance(value, dict):
            raise FacBertError(
                f"{name} is not an array of posts. If it is plain text, name it .txt."
            )
        elif arrays := _wrapped_arrays(value, search):
            key = search.choose_part(name, "array", list(arrays))
            if key not in keys:
                logger.info("%s: reading the posts under %r.", name, key)
            keys.add(key)
            items += arrays[key]
        else:
            loose.add(len(items))
            items.append(value)
    # An API's reply often ends with an empty page.
    empty = {index for index in loose if any(dig(items[index], key) == [] for key in keys)}
    return [item for index, item in enumerate(items) if index not in empty]


def _row(item: Any, place: str, search: Search) -> Row:
    if not isinstance(item, dict | str):
        raise FacBertError(
            f"{place}: {json.dumps(item):.40} is not a post. "
            'Give an array of objects, as in [{"text": "..."}].'
        )
    return item if isinstance(item, dict) else {search.column.name: item}


def _arrays_of_posts(value: Row, search: Search) -> dict[str, list[Any]]:
    arrays = _wrapped_arrays(value, search)
    return {key: each for key, each in arrays.items() if _holds_posts(each, search)}


def _wrapped_arrays(value: Row, search: Search) -> dict[str, list[Any]]:
    """The arrays of posts in an object that isn't itself a post or a record."""
    texts = search.column.among(list(value))
    if search.has_text(value) or search.is_record(value):
        return {}
    arrays = {key: each for key, each in _arrays(value, "") if each}
    if any(_is_own_text(value, key) for key in texts):
        arrays = {key: arrays[key] for key in arrays if key in value and _names_posts(key, search)}
    with_posts = {key: each for key, each in arrays.items() if _holds_posts(each, search)}
    if with_posts or texts:
        return with_posts
    # Strings under another name are as likely to be tags, or the names of columns.
    return {
        key: each
        for key, each in arrays.items()
        if isinstance(each[0], dict) or list(value) == [key] or _names_posts(key, search)
    }


def _is_own_text(value: Row, key: str) -> bool:
    """A post's hashtags and replies have a `text` too. "message" may be a wrapper's remark."""
    may_be_remark = plain_name(key) == "message" and "id" not in value
    return isinstance(value[key], str) and not may_be_remark


def _names_posts(path: str, search: Search) -> bool:
    key = plain_name(path.rpartition(".")[2])
    is_plural = bool(search.column.among([key.removesuffix("s")]))
    return search.is_chosen(path) or is_plural or key in ARRAY_NAMES


def _arrays(value: Row, path: str) -> Iterator[tuple[str, list[Any]]]:
    for key, cell in value.items():
        if isinstance(cell, dict):
            yield from _arrays(cell, f"{path}{key}.")
        elif isinstance(cell, list) and (not cell or isinstance(cell[0], dict | str)):
            yield path + key, cell


def _holds_posts(array: list[Any], search: Search) -> bool:
    example = {key: cell for item in array if isinstance(item, dict) for key, cell in item.items()}
    return search.is_record(example) or search.names_column(list(example))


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
