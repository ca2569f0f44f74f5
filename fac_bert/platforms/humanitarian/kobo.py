"""KoboToolbox's submissions, from an export or its API."""

from collections.abc import Callable

from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.posts import joined, post, utc_time

NAME = "KoboToolbox"
OWN_STARTS = ("_", "meta/", "formhub/")  # Of the columns that are no question.


def recognises(example: Row) -> bool:
    return "_submission_time" in example or {"_uuid", "_id"} <= example.keys()


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    questions = [name for name in stream.head.columns if not name.startswith(OWN_STARTS)]
    columns = forms.text_columns(stream, options, questions)

    def rows(record: Row) -> list[Row]:
        row = post(
            forms.fields_of(record),
            joined(*map(record.get, columns)),
            id_=record.get("_id") or record.get("_uuid"),  # An edit changes the `_uuid`.
            time=utc_time(record.get("_submission_time")),
            author=record.get("_submitted_by"),
        )
        return [row]

    return rows
