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

FILE, STATUS, CAPTION = MEDIA_COLUMNS = ("media_file", "media_status", "media_caption")
BY_MACHINE = {PICTURE: "read by a machine", RECORDING: "heard by a machine"}
NO_WORDS = "no words found"
NOT_READ = "not read"  # The reason follows, if there is one.
WAITING = f"{NOT_READ} yet"


@dataclass(frozen=True, slots=True)
class Media:
    kind: str
    name: str
    status: str
    caption: str  # What its sender typed. The post's text has a machine's words after it.
    load: Load | None = field(default=None, compare=False)  # If the file is at hand.

    @property
    def is_read(self) -> bool:
        return not self.status.startswith(NOT_READ)

    @property
    def has_words(self) -> bool:
        return self.status == BY_MACHINE[self.kind]

    def cells(self) -> Row:
        return {FILE: self.name, STATUS: self.status, CAPTION: self.caption}

    def text_with(self, words: str) -> str:
        return PART_JOINER.join(filter(None, (self.caption, words)))


def with_media(row: Row, name: object) -> Row:
    """A platform's row, for a message that has the file `name`, which may be of another kind."""
    if not (isinstance(name, str) and (kind := kind_of(name))):
        return row
    return set_aside(row, *MEDIA_COLUMNS) | Media(kind, name, NOT_READ, row["text"]).cells()


def media_of(row: Row, attached: Attached | None = None) -> Media | None:
    """None too where a user's own columns have these names."""
    name, status, caption = row.get(FILE), row.get(STATUS), row.get(CAPTION)
    if not (isinstance(name, str) and isinstance(status, str) and (kind := kind_of(name))):
        return None
    if status not in (BY_MACHINE[kind], NO_WORDS) and not status.startswith(NOT_READ):
        return None
    typed = "" if is_missing(caption) else str(caption)
    return Media(kind, name, status, typed, attached(name) if attached else None)


def media_stream(name: str, files: Mapping[str, Load]) -> Stream:
    """A post for each file. It has no time, since a file's own is only that of its last copying."""
    rows = [
        with_media(post({}, "", id_=_id_of(each, load), time=None), each)
        for each, load in files.items()
    ]
    records = [(number, 0, row) for number, row in enumerate(rows, 1)]
    return replace(survey(name, records.__iter__), attached=files.get)


def _id_of(name: str, load: Load) -> str:
    """The same under any name, so that a picture that comes twice is one post."""
    with suppress(UnreadableError):
        if content := load():
            return made_id(hashlib.sha256(content).hexdigest())
    return made_id(name)
