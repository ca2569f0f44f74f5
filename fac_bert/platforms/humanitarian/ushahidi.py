"""Ushahidi's reports, from an export or its API."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from fac_bert.formats.paths import dig, nested
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.humanitarian.forms import Answer
from fac_bert.platforms.positions import position_finder, position_of
from fac_bert.platforms.posts import by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Ushahidi"
# Each survey brings its own title and description. An SMS belongs to none, and is unstructured.
TITLE = re.compile(r"(?:incident[ _])?title(?: +\(\d+\))?", re.IGNORECASE)
DESCRIPTION = re.compile(r"(?:description|content)(?: +\(\d+\))?", re.IGNORECASE)
UNSTRUCTURED = re.compile("unstructured[ _]description", re.IGNORECASE)
NOT_QUESTIONS = re.compile(
    r"survey|contact|categor(?:y|ies).*|.*\(utc\)|(?:post )?status|(?:data )?source(?: id)?|sets"
    r"|(?-i:LOCATION|APPROVED|VERIFIED)",  # Of version 2.
    re.IGNORECASE,
)
LONG_INPUTS = ("textarea", "markdown")  # Free text, however short an answer is.
NO_TEXT_INPUTS = (
    *("select", "radio", "checkbox", "tags", "relation", "number", "date", "datetime", "location"),
    *("upload", "image", "audio", "video", "document"),
)
STATES = ("published", "draft", "archived")
API_KEYS = {"form_id", "form", "values", "post_content", "allowed_privileges"}


def recognises(example: Row) -> bool:
    if "post_date" in example:
        is_own = bool(API_KEYS & example.keys()) or example.get("status") in STATES
        return is_own and "title" in example and "content" in example
    names = by_heading(example).keys()
    has_time = bool(names & {"post_date_(utc)", "created_(utc)"})
    is_export = has_time and ("post_id" in names or {"title", "description"} <= names)
    return (
        is_export
        or "unstructured_description" in names
        or {"incident_title", "incident_date"} <= names
    )


def questions(columns: Sequence[str]) -> list[str]:
    return ["values", "form"] if _is_api(columns) else list(columns)


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    names = stream.head.columns
    titles, descriptions, messages = (
        [name for name in names if pattern.fullmatch(name.strip())]
        for pattern in (TITLE, DESCRIPTION, UNSTRUCTURED)
    )
    usual = [*titles, *descriptions, *messages]
    is_api = _is_api(names)
    columns = [n for n in names if not (is_api or n in usual or NOT_QUESTIONS.fullmatch(n.strip()))]

    def answers_of(record: Row) -> list[Answer]:
        return [*forms.answers_to([*descriptions, *messages, *columns], record), *_typed(record)]

    read = _questions_by_survey(stream, options, answers_of, usual)
    in_columns = position_finder(names)

    def rows(record: Row) -> list[Row]:
        cells, own = by_heading(record), read.get(_survey(record), ())
        time = cells.get("post_date_(utc)") or cells.get("post_date") or cells.get("created_(utc)")
        answers = (answer for name, answer in answers_of(record) if name in own)
        text = joined(*map(record.get, usual), *answers)
        points = (position_of(dig(v, "lat"), dig(v, "lon")) for _, _, v in _fields(record))
        row = post(
            forms.fields_of(record, None if options.text_column else text),
            text,
            id_=cells.get("post_id") or cells.get("id") or cells.get("#"),
            time=utc_time(time) or cells.get("incident_date"),  # Version 2 has local times.
            author=cells.get("author_realname") or _contact(cells.get("contact")),
            link=cells.get("url"),
            position=next(filter(None, points), None) or in_columns(record),
        )
        return [row]

    return rows


def _questions_by_survey(
    stream: Stream,
    options: ReadOptions,
    answers_of: Callable[[Row], list[Answer]],
    usual: list[str],
) -> dict[str, list[str]]:
    """Each survey is a form of its own, whose author may call its description anything."""
    new = partial(forms.Questions, stream.head.columns, options)
    surveys, whole, known = defaultdict[str, forms.Questions](new), new(), dict.fromkeys(usual)
    for _, _, record in stream.records():
        answers = answers_of(record)
        surveys[_survey(record)].add(answers)
        whole.add([*answers, *forms.answers_to(usual, record)])
        known |= {name: None for name, kind, _ in _fields(record) if kind in LONG_INPUTS}
    read = {survey: each.of_text([*known]) for survey, each in surveys.items()}
    found = dict.fromkeys([*usual, *(name for names in read.values() for name in names)])
    if not options.text_column:
        whole.note(stream.head.name, [*found])
    return read


def _is_api(columns: Sequence[str]) -> bool:
    return "post_date" in columns and "content" in columns


def _survey(record: Row) -> str:
    cells = by_heading(record)
    return str(cells.get("survey") or cells.get("form_id") or dig(record, "form.id"))


def _fields(record: Row) -> Iterator[tuple[str, str | None, Any]]:
    """The name, kind of input and value of each answer in the API's version 5 or 3."""
    for task in nested(record.get("post_content")) or ():
        for field in task.get("fields") or ():
            name = str(field.get("label") or field.get("key"))
            yield name, field.get("input"), dig(field, "value.value")
    if isinstance(values := nested(record.get("values")), dict):
        for key, each in values.items():
            yield from ((key, None, v) for v in (each if isinstance(each, list) else [each]))


def _typed(record: Row) -> Iterator[Answer]:
    for name, kind, value in _fields(record):
        if isinstance(value, str) and kind not in NO_TEXT_INPUTS:
            yield name, value


def _contact(cell: Any) -> Any:
    return dig(cell, "contact") if isinstance(cell, dict) else cell
