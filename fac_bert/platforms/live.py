"""The lines of a live feed as posts. One that can't be read is reported, and the rest go on."""

import logging
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from fac_bert.errors import FacBertError
from fac_bert.formats import kinds, readers
from fac_bert.formats.arriving import FOLLOWED, Line, check_encoding
from fac_bert.formats.delimited import SEPARATORS
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.json_files import parse_line
from fac_bert.formats.plain import AS_LINES
from fac_bert.formats.search import Column, Search, chosen_column, chosen_names
from fac_bert.formats.table import Row
from fac_bert.platforms import known
from fac_bert.platforms.columns import USUAL_NAMES, ReadOptions, detail_finder, table_from_rows
from fac_bert.platforms.parsed import Post, PostParser
from fac_bert.platforms.reading import posts_of
from fac_bert.platforms.times.dating import Dating, given_orders
from fac_bert.platforms.times.parsing import DAY_AND_MONTH, readings
from fac_bert.platforms.unplaced import Unplaced

logger = logging.getLogger(__name__)

JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson")
OBJECT_START = re.compile(r'\s*\{\s*["}]')
DOCUMENT_START = re.compile(r'\s*(?:[{\[]\s*$|\[\s*\{\s*")')
KINDS_OF_ROW = 256  # How many sets of fields have their columns remembered.


class LiveReader:
    """`check` is given each row's place and columns, and may refuse it."""

    def __init__(
        self, name: str, options: ReadOptions, check: Callable[[str, Iterable[str]], None]
    ) -> None:
        self._name, self._options, self._check = name, options, check
        self.encoding = options.encoding or "utf-8"
        check_encoding(self.encoding)
        self._column = Column("text", chosen_column(options.text_column), USUAL_NAMES["text"])
        format_ = known.format_name(options)
        extension = known.EXTENSIONS.get(format_ or "", readers.BY_START)
        if extension == readers.BY_START:
            extension = readers.extension_of(name) or ""
        is_by_line = extension in ("", ".txt", readers.LINES, *JSON_EXTENSIONS)
        if not is_by_line or format_ in (known.WHATSAPP, known.HXL):
            raise FacBertError(f"{name} can't be followed: {FOLLOWED}. Use --update for others.")
        self._is_text = extension == readers.LINES
        self._is_json = extension in JSON_EXTENSIONS or format_ in known.PLATFORMS
        self._top: list[str] = []  # The first lines, until they are known to be plain posts.
        self._is_doubted = self._has_doubted_dates = False
        self._reading = lru_cache(KINDS_OF_ROW)(self._find_reading)
        self._order = next(iter(given_orders(options)), None)
        self._unplaced = Unplaced()
        self.bad_lines = self.posts = 0

    def read(self, lines: list[Line]) -> list[Post]:
        if not self._is_text:
            self._check_kind(lines)
        posts: list[Post] = []
        for line in lines:
            try:
                posts += self._posts(line)
            except FacBertError as error:
                self.bad_lines += 1
                logger.warning("Skipped %s", error)
        self.posts += len(posts)
        return posts

    def _posts(self, line: Line) -> list[Post]:
        place = f"{self._name}, line {line.number}"
        if line.fault:
            raise FacBertError(f"{place}: {line.fault}.")
        if self._is_text or not (self._is_json or OBJECT_START.match(line.text)):
            return [self._post({self._column.name: line.text}, line.number, place)]
        record = parse_line(line.text, self._name, line.number)
        self._is_json = True  # From here on, a line that isn't JSON is damaged, and no post.
        rows = posts_of(record, self._options, place, self._unplaced)
        self._unplaced.tell(place)
        return [self._post(row, line.number, place) for row in rows]

    def _post(self, row: Row, number: int, place: str) -> Post:
        try:
            column, parse = self._reading(tuple(row))
        except FacBertError as error:
            raise FacBertError(f"{place}: {error}") from error
        if isinstance(cell := row[column], list | dict):
            raise FacBertError(
                f"{place}: {column} holds a {type(cell).__name__}, not text. Name the column of "
                "posts with --text-column."
            )
        post = parse(row, column, number)
        if not self._order and (date := DAY_AND_MONTH.search(post.written_time or "")):
            if len(orders := readings(date)) == 1:  # It settles the dates that come after it.
                (self._order,) = orders
                self._reading.cache_clear()
            elif orders and not (post.when or self._has_doubted_dates):
                self._has_doubted_dates = True
                logger.warning("%s: the day or the month may be first. Give --date-order.", place)
        return post

    def _find_reading(self, columns: tuple[str, ...]) -> tuple[str, PostParser]:
        self._check("the post", columns)
        head = table_from_rows("the post", [dict.fromkeys(columns)])
        cell_of = detail_finder(columns, "time", chosen_names(self._options.time_column))
        parser = PostParser(columns, Dating(self._name, cell_of, self._order))
        return head.require("text", self._options.text_column), parser

    def _check_kind(self, lines: list[Line]) -> None:
        """A table, a chat or a JSON document must not pass for a post on each line."""
        if self._is_doubted or len(self._top) >= HEADER_SEARCH_LINES:
            return
        is_first = not self._top
        self._top += [f"{line.text}\n" for line in lines[:HEADER_SEARCH_LINES]]
        if is_first and DOCUMENT_START.match(self._top[0]):
            raise FacBertError(
                f"{self._name} is a JSON document, and {FOLLOWED}. Pipe it through `jq -c`, or "
                "use --update."
            )
        if self._is_json or any(map(OBJECT_START.match, self._top)):
            return
        has_cells = any(separator in self._top[0] for separator in SEPARATORS)
        if has_cells and kinds.has_header(self._top[:1], Search(self._column)):
            likeness: kinds.Likeness | None = kinds.Likeness("table", True, "")
        else:
            likeness = kinds.table_likeness(self._top) or kinds.chat_likeness(self._top)
        if likeness and likeness.is_sure and is_first:
            raise FacBertError(
                f"{self._name} looks like a {likeness.kind}, and {FOLLOWED}. Use --update. "
                f"{AS_LINES}"
            )
        if likeness:
            self._is_doubted = True
            logger.warning(
                "%s may be a %s, but is read as a post on each line. If it is not, --format lines "
                "says so.",
                *(self._name, likeness.kind),
            )
