"""KoboToolbox's submissions, from an export or its API."""

from collections.abc import Callable, Sequence

from fac_bert.formats.search import chosen_names
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.humanitarian.submissions import (
    answers_in,
    geolocation_of,
    is_question,
    point_of,
)
from fac_bert.platforms.positions import position_finder
from fac_bert.platforms.posts import by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "KoboToolbox"
TIDIED = {"uuid", "submission_time", "validation_status"}  # Its columns, after a person's renaming.


def recognises(example: Row) -> bool:
    names = by_heading(example).keys()
    return "_submission_time" in names or {"_uuid", "_id"} <= names or names >= TIDIED


def questions(columns: Sequence[str]) -> list[str]:
    return list(filter(is_question, columns))


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    columns, chosen = stream.head.columns, chosen_names(options.text_column)
    if chosen:
        read = forms.chosen_columns(columns, options)
    else:
        read = forms.text_questions(stream, options, answers_in)
    # The questions of a repeat group have no columns of their own.
    own = [name for name in read if name in columns and name not in stream.nested_rows]
    repeated = {*read, *chosen} - {*own}
    groups = [name for name in columns if name in stream.nested_rows] if repeated else []
    in_columns = position_finder(columns)

    def rows(record: Row) -> list[Row]:
        cells, inner = by_heading(record), {name: record.get(name) for name in groups}
        answers = [(name, answer) for name, answer in answers_in(inner) if name in repeated]
        text = joined(*map(record.get, own), *(answer for _, answer in answers))
        named = {
            name: joined(*(answer for question, answer in answers if question == name))
            for name, _ in answers
            if chosen
        }
        row = post(
            forms.fields_of(record | named, None if chosen else text),
            text,
            # An edit changes the `_uuid`.
            id_=cells.get("_id") or cells.get("_uuid") or cells.get("uuid"),
            time=utc_time(cells.get("_submission_time") or cells.get("submission_time")),
            author=cells.get("_submitted_by"),
            position=geolocation_of(record) or in_columns(record) or point_of(record),
        )
        return [row]

    return rows
