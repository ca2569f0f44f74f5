"""A row as a post. Its details are parsed here, once, for all that comes after."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fac_bert.formats.delimited import ROUNDED_ID
from fac_bert.formats.media.attached import Attached
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.columns import DETAIL_COLUMNS, detail_finder
from fac_bert.platforms.media import FILE, Media, media_of
from fac_bert.platforms.positions import POSITION_COLUMNS, Position, position_finder
from fac_bert.platforms.posts import set_aside
from fac_bert.platforms.times.dating import Dating
from fac_bert.platforms.times.parsing import Time, read_time

NOBODY = re.compile(  # An author's name, casefolded, that many senders are given.
    r"an[oó]n(?:[iy]m\w*)?(?: ?user)?|\[?deleted\]?(?: account)?|none|null|n/a|-|web|sms|guest"
    r"|(?:unknown|private|withheld|restricted|hidden)(?: (?:number|user|sender))?"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\\x00-\x1f][^\s\x00-\x1f]*", re.IGNORECASE)


@dataclass(slots=True, kw_only=True)
class Post:
    text: str
    fields: Row  # The row as it came,
    text_column: str
    source: str  # from this file,
    row: int  # where a spreadsheet or an editor shows it.
    id: str | None = None
    author: str | None = None
    contact: str | None = None
    link: str | None = None  # Always http or https.
    position: Position | None = None
    written_time: str | None = None
    when: Time | None = None  # None too if what is written can't be read, or is in doubt.
    delivery: str | None = None  # Of a message that was sent in: what only its retries share.
    media: Media | None = None

    @property
    def typed(self) -> str:
        """Its sender's own words, by which it is known whatever a machine has read or heard."""
        return self.media.caption if self.media else self.text

    @property
    def time(self) -> datetime | None:
        return self.when and self.when.at

    def spelled_out(self) -> Row:
        """Its row with the details in a platform's columns, which read alike in any file."""
        time = str(self.when) if self.when else self.written_time
        details = (self.id, time, self.author, self.link)
        row = dict[str, Any](zip(DETAIL_COLUMNS.values(), details, strict=True))
        is_platforms = row.keys() <= self.fields.keys()
        if self.position and not position_finder(list(self.fields))(self.fields):
            row |= zip(POSITION_COLUMNS, self.position, strict=True)
        return (self.fields if is_platforms else set_aside(self.fields, *row)) | row


class PostParser:
    """For the rows of one source that have these columns."""

    def __init__(
        self, columns: Sequence[str], dating: Dating, attached: Attached | None = None
    ) -> None:
        self._attached, self._has_media = attached, FILE in columns
        self._dating, self._position = dating, position_finder(columns)
        self._id, self._author, self._contact, self._link = (
            detail_finder(columns, role) for role in ("id", "author", "contact", "link")
        )

    def __call__(self, fields: Row, text_column: str, row: int) -> Post:
        cell, written = fields.get(text_column), self._dating.written(fields)
        id_, link = _text(self._id(fields)), _text(self._link(fields))
        has_media = self._has_media and text_column == "text"
        return Post(
            text="" if is_missing(cell) else str(cell),
            fields=fields,
            text_column=text_column,
            source=self._dating.name,
            row=row,
            id=None if id_ and ROUNDED_ID.fullmatch(id_) else id_,  # As Excel saves a long one.
            author=_text(self._author(fields)),
            contact=_text(self._contact(fields)),
            link=link if link and _WEB_ADDRESS.fullmatch(link) else None,
            position=self._position(fields),
            written_time=written,
            when=read_time(written, self._dating.order) if written else None,
            media=media_of(fields, self._attached) if has_media else None,
        )


def _text(cell: Any) -> str | None:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return None if cell is None else str(cell).strip() or None
