"""A dropped file, how it is to be read, and what else there is to choose from."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fac_bert.corpora.files import open_file
from fac_bert.errors import FacBertError
from fac_bert.formats import readers
from fac_bert.formats.search import Column, Search
from fac_bert.formats.stream import Record, Stream
from fac_bert.platforms.columns import USUAL_NAMES, ReadOptions
from fac_bert.platforms.columns import field as cell_at
from fac_bert.platforms.times.dating import datings_of, refuse_doubts

NO_PART = "\0"  # No sheet has this name, so a reader that is asked for it offers all that it has.
WITH_PARTS = (".xlsx", ".json", ".json.gz", ".zip")
MAX_PATH_DEPTH = 3
TIME_COLUMN = "chosen_time"


@dataclass(frozen=True)
class Choice:
    """What was chosen from a file's lists. A blank leaves it to the reader."""

    sheet: str = ""
    text_column: str = ""
    second_column: str = ""
    time_column: str = ""
    date_order: str = ""
    encoding: str = ""

    @property
    def options(self) -> ReadOptions:
        texts = [self.text_column, self.second_column] if self.second_column else self.text_column
        return ReadOptions(
            text_column=texts or None, encoding=self.encoding or None, split=self.sheet or None
        )


@dataclass
class Upload:
    """Choices belong to one upload, so that none can outlive its file."""

    path: Path
    choice: Choice = field(default_factory=Choice)
    key: str = field(default_factory=lambda: secrets.token_hex(4))
    sheets: Sequence[str] = ()
    columns: Sequence[str] = ()
    text_column: str = ""  # The one that is read, whether it was found or chosen.
    posts: int = 0
    has_times: bool = False
    has_unclear_dates: bool = False
    shown_order: str | None = None  # Of day and month, where its own dates show that.
    problem: str = ""

    def open(self) -> Stream:
        stream = open_file(self.path, self.choice.options, self.path.name)
        if not stream.count:
            raise FacBertError(f"{self.path.name} has no rows. Drop a file that has posts in it.")
        stream.check_texts(self.choice.options.text_column)
        return stream

    def open_with_time(self) -> Stream:
        """A report takes its time columns for all files at once, so each file's gets one name."""
        stream, path = self.open(), self.choice.time_column

        def records() -> Iterator[Record]:
            for line, size, row in stream.records():
                yield line, size, row | {TIME_COLUMN: cell_at(row, path)}

        return stream.remade(records) if path else stream

    def choose(self, name: str, value: str) -> None:
        changes = {name: value}
        if name in ("sheet", "encoding"):  # The columns are then other ones.
            changes |= {"text_column": "", "second_column": "", "time_column": "", "date_order": ""}
            self.columns = ()
        elif name == "time_column":
            changes["date_order"] = ""
        elif name == "second_column":
            changes["text_column"] = self.choice.text_column or self.text_column
        elif name == "text_column" and not value:
            changes["second_column"] = ""
        self.choice = replace(self.choice, **changes)
        self.examine()

    def examine(self) -> None:
        """Read it as chosen, and note what stands in the way."""
        self.posts, self.problem, self.text_column = 0, "", ""
        self.has_times = self.has_unclear_dates = False
        if not self.sheets and self.path.name.lower().endswith(WITH_PARTS):
            self.sheets = _offered(self.path, replace(self.choice, sheet=NO_PART))[0]
        try:
            stream = self.open()
            self.columns = self.columns or _columns(stream)
            self.posts = stream.count
            self.text_column = stream.head.require("text", self.choice.options.text_column)
            self._examine_times(stream)
        except FacBertError as error:
            self.problem = str(error)
            self.columns = self.columns or _offered(self.path, self.choice)[1]

    def _examine_times(self, stream: Stream) -> None:
        (dating,) = datings_of([stream], ReadOptions(time_column=self.choice.time_column or None))
        self.has_times = any(dating.written(row) for _, _, row in stream.records())
        self.shown_order, self.has_unclear_dates = dating.order, bool(dating.doubtful)
        if not self.choice.date_order:
            refuse_doubts([dating])


def _offered(path: Path, choice: Choice) -> tuple[list[str], list[str]]:
    """The sheets and the columns among which a reader could not choose."""
    sheets: list[str] = []
    columns: list[str] = []

    class NotingColumn(Column):
        def missing(self, source: str, found: Sequence[str]) -> FacBertError:
            columns.extend(found)
            return super().missing(source, found)

    class NotingSearch(Search):
        def choose_part(self, source: str, kind: str, found: Sequence[str]) -> str:
            sheets.extend(found)
            return super().choose_part(source, kind, found)

    text = NotingColumn("text", None, USUAL_NAMES["text"])
    search = NotingSearch(text, choice.sheet or None, choice.encoding or "utf-8")
    try:
        return sheets, _columns(readers.open_file(path, search))
    except FacBertError:
        return sheets, list(dict.fromkeys(filter(None, columns)))


def _columns(stream: Stream) -> list[str]:
    return [path for c in stream.head.columns for path in _paths(c, stream.example.get(c), 1)]


def _paths(name: str, cell: Any, depth: int) -> Iterator[str]:
    if not isinstance(cell, dict):
        yield name
    elif depth < MAX_PATH_DEPTH:
        for key, inner in cell.items():
            yield from _paths(f"{name}.{key}", inner, depth + 1)
