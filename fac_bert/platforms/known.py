"""The platforms and formats that are read. To add a platform, write its module and list it."""

from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from fac_bert.errors import FacBertError
from fac_bert.formats.readers import BY_START, LINES
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms import bluesky, mastodon, reddit, telegram, x, x_archive
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.humanitarian import kobo, ushahidi
from fac_bert.platforms.meta import activity, content_library, crowdtangle, messages
from fac_bert.platforms.whatsapp import chat

Reader = Callable[[Row], list[Row]]


@runtime_checkable
class ByRecord(Protocol):
    NAME: str  # For messages.

    def recognises(self, example: Row, /) -> bool:
        """Whether it wrote this record, which may be an example with the fields of them all."""

    def rows(self, record: Row, /) -> list[Row]:
        """A row for each post in the record, as `posts.post` makes it. A notice is `NO_POST`."""


class ByFile(Protocol):
    """A platform whose records can be read only after a look at the whole file."""

    NAME: str

    def recognises(self, example: Row, /) -> bool: ...

    def reader(self, stream: Stream, options: ReadOptions, /) -> Reader:
        """What `ByRecord.rows` is, for this file."""


@runtime_checkable
class Form(Protocol):
    """A platform whose own notes say what became of each question's answers."""

    def questions(self, columns: Sequence[str], /) -> list[str]:
        """The columns that hold those answers."""


Platform = ByRecord | ByFile

PLATFORMS: dict[str, tuple[Platform, ...]] = {  # By their `--format`. The first to recognise wins.
    "x": (x, x_archive),
    "mastodon": (mastodon,),
    "bluesky": (bluesky,),
    "telegram": (telegram,),
    "reddit": (reddit,),
    "meta": (messages, activity),
    "crowdtangle": (crowdtangle,),
    "content-library": (content_library,),
    "ushahidi": (ushahidi,),
    "kobo": (kobo,),
}
ALL_PLATFORMS = tuple(platform for each in PLATFORMS.values() for platform in each)
ZIPPED_FILES = (  # Best first.
    *(x_archive.FILES, telegram.FILES, f"{messages.FILES}|{activity.FILES}", chat.FILES),
)

WHATSAPP, HXL, RAW = "whatsapp", "hxl", "raw"  # RAW is the rows as they are, of no platform.
EXTENSIONS = {
    **{name: f".{name}" for name in ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "zip")},
    "lines": LINES,
    WHATSAPP: ".txt",
    HXL: BY_START,
    RAW: BY_START,
    **dict.fromkeys(PLATFORMS, BY_START),
}
OTHER_NAMES = {
    "twitter": "x",
    "kobotoolbox": "kobo",
    "jetstream": "bluesky",
    "ndjson": "jsonl",
    **dict.fromkeys(("messenger", "instagram", "facebook"), "meta"),
    **dict.fromkeys(("txt", "text"), "lines"),
}


def format_name(options: ReadOptions) -> str | None:
    if options.format is None:
        return None
    name = options.format.lower().lstrip(".")
    if (name := OTHER_NAMES.get(name, name)) not in EXTENSIONS:
        raise FacBertError(f"--format {options.format} is unknown. Use {', '.join(EXTENSIONS)}.")
    return name


def platforms_for(name: str | None, others: Sequence[Platform] = ()) -> Sequence[Platform]:
    """Those that may have written a file of that `--format`."""
    return () if name in (RAW, HXL) else PLATFORMS.get(name or "", (*ALL_PLATFORMS, *others))
