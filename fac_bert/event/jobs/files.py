"""Files of posts or of results, as posts."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

from fac_bert.event.file.event import Event
from fac_bert.event.intake import Intake
from fac_bert.event.result_columns import ResultColumns
from fac_bert.formats.search import Chosen
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Table
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.parsed import Post, PostParser
from fac_bert.platforms.times.dating import Dating, datings_of


@dataclass
class PostFile:
    stream: Stream
    dating: Dating
    text_column: Chosen = None
    results: ResultColumns | None = None  # If it is read as results.

    def __post_init__(self) -> None:
        if self.text_column or not self.results:
            self.stream.check_texts(self.text_column)

    def blocks(self) -> Iterator[list[Post]]:
        attached = None if self.results else self.stream.attached
        parse, first_line = PostParser(self.stream.head.columns, self.dating, attached), None
        is_sheet = _kind(self.stream.head.name) in (".csv", ".tsv")
        for block in self.stream.blocks():
            first_line = first_line or block.lines[0]
            # A cell with a line break is still one row of the sheet.
            start = first_line + block.first_row
            rows = range(start, start + len(block.rows)) if is_sheet else block.lines
            yield list(map(parse, block.rows, self._text_columns(block), rows))

    def intake(self, event: Event, *, words_suffice: bool = False) -> Intake:
        is_file = self.stream.path and not self.stream.copy
        start = os.path.basename(self.stream.head.name) if is_file else None
        return Intake(event, start, words_suffice=words_suffice)

    def spelled_out(self) -> Stream:
        def records() -> Iterator[Record]:
            posts = chain.from_iterable(self.blocks())
            for post, (line, size, _) in zip(posts, self.stream.records(), strict=False):
                yield line, size, post.spelled_out()

        return self.stream.remade(records)

    def _text_columns(self, block: Table) -> list[str]:
        if self.results and not self.text_column:
            return self.results.text_columns(block.rows)
        return [block.require("text", self.text_column)] * len(block.rows)


def post_files(
    streams: Sequence[Stream],
    options: ReadOptions,
    results_in: Callable[[Table], ResultColumns | None] = lambda _: None,
) -> list[PostFile]:
    return [
        PostFile(stream, dating, options.text_column, results_in(stream.head))
        for stream, dating in zip(streams, datings_of(streams, options), strict=True)
    ]


def only(stream: Stream, are_kept: Sequence[int]) -> Stream:
    def records() -> Iterable[Record]:
        return compress(stream.records(), are_kept)

    return replace(stream, count=sum(are_kept), records=records)


def _kind(name: str) -> str:
    return os.path.splitext(name.lower().removesuffix(".gz"))[1]


def unit_of(name: str) -> str:
    """What a post's `row` counts."""
    return "file line" if _kind(name) in (".jsonl", ".ndjson") else "row"
