"""A post's picture or recording, and the columns that say what became of it."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from fac_bert.formats.media.attached import Attached, Load
from fac_bert.formats.media.errors import UnreadableError
from fac_bert.formats.media.kinds import PICTURE, RECORDING, kind_of
from fac_bert.formats.stream import Stream, survey
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.posts import PART_JOINER, made_id, post, set_aside

MEDIA_COLUMNS = ("media_file", "media_status", "media_caption", "media_checksum")
FILE, STATUS, CAPTION, CHECKSUM = MEDIA_COLUMNS
BY_MACHINE = {PICTURE: "read by a machine", RECORDING: "heard by a machine"}
NO_WORDS, BY_PERSON = "no words found", "typed by a person"
NOT_READ = "not read"  # The reason follows, if there is one.
WAITING = f"{NOT_READ} yet"


@dataclass(frozen=True, slots=True)
class Media:
    kind: str
    name: str
    status: str
    caption: str  # What its sender typed. The post's text has a machine's words after it.
    checksum: str = ""  # Of its file, once that has been looked at.
    load: Load | None = field(default=None, compare=False)  # If the file is at hand.

    @property
    def is_read(self) -> bool:
        return not self.status.startswith(NOT_READ)

    @property
    def has_words(self) -> bool:
        return self.status == BY_MACHINE[self.kind]

    def cells(self) -> Row:
        own = (self.name, self.status, self.caption, self.checksum)
        return dict(zip(MEDIA_COLUMNS, own, strict=True))

    def with_checksum(self) -> "Media":
        if self.load and not self.checksum:
            with suppress(UnreadableError):
                return replace(self, checksum=checksum_of(self.load()))
        return self

    def text_with(self, words: str) -> str:
        return PART_JOINER.join(filter(None, (self.caption, words)))


def with_media(row: Row, name: object) -> Row:
    """A platform's row, for a message that has the file `name`, which may be of another kind."""
    if not (isinstance(name, str) and (kind := kind_of(name))):
        return row
    return set_aside(row, *MEDIA_COLUMNS) | Media(kind, name, NOT_READ, row["text"]).cells()


def media_of(row: Row, attached: Attached | None = None) -> Media | None:
    """None too where a user's own columns have these names."""
    name, status = row.get(FILE), row.get(STATUS)
    if not (isinstance(name, str) and isinstance(status, str) and (kind := kind_of(name))):
        return None
    cells = map(row.get, ("text", CAPTION, CHECKSUM))
    text, caption, checksum = ("" if is_missing(cell) else str(cell) for cell in cells)
    if status not in (BY_MACHINE[kind], NO_WORDS, BY_PERSON) and not status.startswith(NOT_READ):
        return None
    if status.startswith(NOT_READ) and text.split() not in ([], caption.split()):
        status = BY_PERSON  # Someone has listened, and filled in a sheet.
    return Media(kind, name, status, caption, checksum, attached(name) if attached else None)


def checksum_of(content: bytes) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"f{hashlib.sha256(content).hexdigest()[:15]}" if content else ""


def media_stream(name: str, files: Mapping[str, Load]) -> Stream:
    """A post for each file. It has no time, since a file's own is only that of its last copying."""
    records = [(number, 0, _loose_row(*file)) for number, file in enumerate(files.items(), 1)]
    return replace(survey(name, records.__iter__), attached=files.get)


def _loose_row(name: str, load: Load) -> Row:
    """Its id is the same under any name, so that a picture that comes twice is one post."""
    checksum = made_id(name)
    with suppress(UnreadableError):
        checksum = checksum_of(load()) or checksum
    return with_media(post({}, "", id_=checksum, time=None), name) | {CHECKSUM: checksum}
