"""Ushahidi's reports, from an export or its API."""

import re
from collections.abc import Callable
from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.posts import by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Ushahidi"
# Each survey brings its own title and description. An SMS belongs to none, and is unstructured.
TITLE = re.compile(r"(?:incident[ _])?title(?: \(\d+\))?", re.IGNORECASE)
DESCRIPTION = re.compile(r"(?:description|content)(?: \(\d+\))?", re.IGNORECASE)
UNSTRUCTURED = re.compile("unstructured[ _]description", re.IGNORECASE)
NOT_QUESTIONS = re.compile(r"survey|contact|categories.*|.*\(utc\)", re.IGNORECASE)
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


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    names = stream.head.columns
    titles, descriptions, messages = (
        [name for name in names if pattern.fullmatch(name.strip())]
        for pattern in (TITLE, DESCRIPTION, UNSTRUCTURED)
    )
    if not descriptions:  # A survey's author may call them anything.
        questions = [name for name in names if not NOT_QUESTIONS.fullmatch(name.strip())]
        descriptions = forms.free_text_columns(stream, questions)

    def rows(record: Row) -> list[Row]:
        cells = by_heading(record)
        time = cells.get("post_date_(utc)") or cells.get("post_date") or cells.get("created_(utc)")
        row = post(
            forms.fields_of(record),
            joined(*map(record.get, [*titles, *descriptions, *messages])),
            id_=cells.get("post_id") or cells.get("id") or cells.get("#"),
            time=utc_time(time) or cells.get("incident_date"),  # Version 2 has local times.
            author=cells.get("author_realname") or _contact(cells.get("contact")),
            link=cells.get("url"),
        )
        return [row]

    return rows


def _contact(cell: Any) -> Any:
    return dig(cell, "contact") if isinstance(cell, dict) else cell
