"""KoboToolbox's submissions, from an export or its API."""

from collections.abc import Callable

from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.posts import by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "KoboToolbox"
OWN_STARTS = ("_", "meta/", "formhub/")  # Of the columns that are no question.


def recognises(example: Row) -> bool:
    names = by_heading(example).keys()
    return "_submission_time" in names or {"_uuid", "_id"} <= names


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    questions = [name for name in stream.head.columns if not name.strip().startswith(OWN_STARTS)]
    columns = forms.text_columns(stream, options, questions)

    def rows(record: Row) -> list[Row]:
        cells = by_heading(record)
        row = post(
            forms.fields_of(record),
            joined(*map(record.get, columns)),
            id_=cells.get("_id") or cells.get("_uuid"),  # An edit changes the `_uuid`.
            time=utc_time(cells.get("_submission_time")),
            author=cells.get("_submitted_by"),
        )
        return [row]

    return rows
