"""Which columns of a table hold a post's text, label, rationale, id, time, author and link."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from fac_bert.formats.paths import dig, root_of
from fac_bert.formats.search import JOINED_COLUMN, Chosen, Column, UsualNames
from fac_bert.formats.table import Row, Table, is_missing

USUAL_NAMES: dict[str, UsualNames] = {
    "text": [
        [JOINED_COLUMN],
        ["text", "tweet_text", "full_text"],
        ["post", "tweet", "message", "content", "body", "sentence"],
    ],
    "label": [
        ["corrected_label"],  # The paper's corpora keep an older crowd label beside it.
        ["class_label"],
        ["label"],
        ["labels", "class", "category", "humaid_class", "information_type", "sentiment"],
    ],
    "rationale": [["rationale", "rationales", "informative_content", "selected_text"]],
}

# The details of a post: the column that a platform writes each to, and its names in other tables.
DETAIL_COLUMNS = {role: f"post_{role}" for role in ("id", "time", "author", "link")}
DETAIL_NAMES = {  # Best first. Only letters and digits count, so `createdAt` is `created_at`.
    # Beside `id`, `post_id` is as likely to name the post that a comment is under.
    "id": "id_str tweet_id id comment_id message_id status_id sid uuid post_id",
    # Reddit's `created` is its `created_utc`, hours off.
    "time": "created_at created_utc created created_time creation_time post_created post_date_utc "
    "posted_at published_at published timestamp timestamp_ms datetime tweet_date tweet_time "
    "post_date submission_time date_sent sent_date sent_at received_at created_on date time "
    "post_time",
    "author": "author author.username author.handle user.screen_name account.acct username "
    "screen_name user handle sender sender_name from from_user author_name post_author",
    "link": "permalink tweet_url post_url status_url url link post_link",
    # Not shown, but it tells two senders of the same words apart.
    "contact": "phone phone_number msisdn from_number mobile telephone contact name full_name "
    "address village town location",
}
WRAPPERS = ("tweet", "post", "data", "payload")  # Whose fields a platform makes the row's own.
CLOCK = re.compile(r"\d\d?:\d\d")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: Chosen = None  # Several are joined.
    label_column: str | None = None
    rationale_column: str | None = None
    encoding: str | None = None
    split: str | None = None
    format: str | None = None
    time_column: Chosen = None  # Each file has the first of these that it can.
    date_order: Chosen = None  # One, or one for each file.


def matching_columns(columns: Sequence[str], role: str, chosen: str | None = None) -> list[str]:
    return Column(role, chosen, usual_names(columns)[role]).among(columns)


def usual_names(columns: Sequence[str]) -> dict[str, UsualNames]:
    """A platform's whole text comes before any field of its own, such as `full_text`."""
    if not has_details(columns):
        return USUAL_NAMES
    return USUAL_NAMES | {"text": [JOINED_COLUMN, "text", *USUAL_NAMES["text"]]}


def table_from_rows(name: str, rows: list[Row]) -> Table:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table(name, columns, rows, usual_names=usual_names(columns))


def detail_finder(
    columns: Sequence[str], role: str, preferred: Sequence[str] = ()
) -> Callable[[Row], Any]:
    """What gives a row's detail, from the `preferred` columns or else those with usual names.

    Results may join files that name their columns differently, so each row has its own best one.
    """
    by_letters = {_letters(column): column for column in reversed(columns)}
    usual = (
        by_letters.get(_letters(name)) or (root_of(name, columns) and name)
        for name in DETAIL_NAMES[role].split()
    )
    paths, clock = [*preferred, *filter(None, usual)], by_letters.get("time")
    has_platform = has_details(columns) and role in DETAIL_COLUMNS

    def detail(row: Row) -> Any:
        if has_platform and any(_is_filled(row.get(each)) for each in DETAIL_COLUMNS.values()):
            cell = row.get(DETAIL_COLUMNS[role])
            return cell if _is_filled(cell) else None
        for path in paths:
            if _is_filled(cell := dig(row, path)):
                return _joined(cell, row.get(clock)) if clock and role == "time" else cell
        return None

    return detail


def field(row: Row, path: str) -> Any:
    """What a path leads to. It may be written as it was in the export, with its wrapper."""
    wrapper, _, rest = path.partition(".")
    if (cell := dig(row, path)) is not None or wrapper not in WRAPPERS or wrapper in row:
        return cell
    return row.get(f"{wrapper}_{rest}", dig(row, rest))  # Label Studio's `data_label` comes first.


def has_details(columns: Sequence[str] | Row) -> bool:
    """Whether a platform's reader has been over these rows."""
    return all(column in columns for column in DETAIL_COLUMNS.values())


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is_filled(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(cell) and not cell.startswith(('{"', "{'"))  # An object, as a sheet holds it.
    return not (is_missing(cell) or isinstance(cell, list | dict))


def _joined(day: Any, clock: Any) -> Any:
    """A day with its time of day, where that has a column of its own."""
    if not CLOCK.match(str(clock)) or isinstance(day, int | float) or str(day).isdecimal():
        return day
    text = day.isoformat() if isinstance(day, date) else str(day)
    text = re.sub(r"[T ]00:00:00$", "", text)
    return day if ":" in text else f"{text} {clock}"
