"""Plain text, with a post on each line, unless it is plainly something else."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from fac_bert.errors import FacBertError
from fac_bert.formats import kinds
from fac_bert.formats.delimited import open_delimited
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.json_files import open_json
from fac_bert.formats.search import Search
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Lines, Table
from fac_bert.formats.text import TextFile

logger = logging.getLogger(__name__)

AS_LINES = "--format lines reads a post on each line."


def open_plain(file: TextFile, search: Search) -> Stream:
    name = file.name
    chat: Stream | None = search.open_chat(name, file.lines)
    if chat:
        return chat
    top = kinds.top_lines(file)
    tabbed = (line.split("\t") for line in islice(file.lines(), HEADER_SEARCH_LINES))
    if any(len(names) > 1 and search.column.among(names) for names in tabbed):
        return open_delimited(name, file.lines, "\t", search)  # Excel saves such a table as .txt.
    if kinds.is_json(top):
        with suppress(FacBertError):
            stream = open_json(file, search)
            logger.info("Reading %s as JSON. %s", name, AS_LINES)
            return stream
        logger.warning("%s starts like JSON, but is read as a post on each line.", name)
    elif kinds.opens_with_header(top, search) or (
        kinds.table_likeness(top) and kinds.has_header(top, search)
    ):
        logger.info("Reading %s as a table. %s", name, AS_LINES)
        return open_delimited(name, file.lines, ",", search)
    elif likeness := kinds.table_likeness(top) or kinds.chat_likeness(top):
        if likeness.is_sure:
            raise FacBertError(f"{name} looks like a {likeness.kind}. {likeness.remedy} {AS_LINES}")
        logger.warning(
            "%s may be a %s, but is read as a post on each line. %s If it is not, --format lines "
            "says so.",
            *(name, likeness.kind, likeness.remedy),
        )
    return open_lines(name, file.lines, search.column.name)


def open_lines(name: str, lines: Lines, column: str) -> Stream:
    def records() -> Iterator[Record]:
        for number, line in enumerate(lines(), 1):
            if line.strip():
                yield number, len(line), {column: line.rstrip("\r\n")}

    count = last = 0
    for line, _, _ in records():
        count, last = count + 1, line
    if last > count:
        logger.info("%s: skipped %d empty line(s).", name, last - count)
    return Stream(Table(name, [column], []), count, records)
