"""A file's rows as posts. To add a platform, write a module that is a `Platform`, and list it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from fac_bert.errors import FacBertError, cause
from fac_bert.formats import readers
from fac_bert.formats.search import Column, Search
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Row
from fac_bert.platforms import mastodon, twarc
from fac_bert.platforms.columns import USUAL_NAMES, ReadOptions


class Platform(Protocol):
    NAME: str  # For messages.

    def recognises(self, example: Row, /) -> bool:
        """Whether it wrote records like this one, which has the fields of them all."""

    def rows(self, record: Row, /) -> list[Row]:
        """A row for each post in the record, with its whole text beside the original fields."""


PLATFORMS: tuple[Platform, ...] = (twarc, mastodon)  # The first to recognise a file reads it.


def open_posts(
    path: Path | None, options: ReadOptions, name: str | None, platforms: Sequence[Platform]
) -> Stream:
    """With no `path`, standard input is read. `name` is what messages call the file."""
    search = Search(
        Column("text", options.text_column, USUAL_NAMES["text"]),
        options.split,
        options.encoding or "utf-8",
        is_record=lambda value: any(each.recognises(value) for each in platforms),
    )
    stream = readers.open_file(path, search, name) if path else readers.open_standard_input(search)
    if platform := next((each for each in platforms if each.recognises(stream.example)), None):
        stream = _converted(stream, platform)
    stream.head.usual_names = USUAL_NAMES
    return stream


def _converted(stream: Stream, platform: Platform) -> Stream:
    name = stream.head.name

    def records() -> Iterator[Record]:
        for number, size, record in stream.records():
            try:
                rows = platform.rows(record)
            except (AttributeError, LookupError, TypeError) as error:
                raise FacBertError(
                    f"{name}, line or item {number}: not as {platform.NAME} writes it "
                    f"({cause(error)}). Export it again, or remove that entry."
                ) from error
            for row in rows:
                yield number, size // len(rows), row

    with readers.within_memory(name):
        return replace(survey(name, records), path=stream.path, copy=stream.copy)
