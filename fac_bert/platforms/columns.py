"""Which columns of a table hold a post's text, label and rationale."""

from collections.abc import Sequence
from dataclasses import dataclass

from fac_bert.formats.search import Column, UsualNames
from fac_bert.formats.table import Row, Table

USUAL_NAMES: dict[str, UsualNames] = {
    "text": [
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


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    label_column: str | None = None
    rationale_column: str | None = None
    encoding: str | None = None
    split: str | None = None


def matching_columns(columns: Sequence[str], role: str, chosen: str | None = None) -> list[str]:
    return Column(role, chosen, USUAL_NAMES[role]).among(columns)


def table_from_rows(name: str, rows: list[Row]) -> Table:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table(name, columns, rows, usual_names=USUAL_NAMES)
