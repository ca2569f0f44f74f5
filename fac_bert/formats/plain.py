"""Plain text, with a post on each line."""

import logging
from collections.abc import Iterator
from itertools import islice

from fac_bert.formats.delimited import open_delimited
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.search import Column
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Lines, Table

logger = logging.getLogger(__name__)


def open_plain(name: str, lines: Lines, wanted: Column) -> Stream:
    top = (line.split("\t") for line in islice(lines(), HEADER_SEARCH_LINES))
    if any(len(names) > 1 and wanted.among(names) for names in top):
        return open_delimited(name, lines, "\t", wanted)  # Excel saves such a table as .txt.

    def records() -> Iterator[Record]:
        for number, line in enumerate(lines(), 1):
            if line.strip():
                yield number, len(line), {wanted.name: line.rstrip("\r\n")}

    count = last = 0
    for line, _, _ in records():
        count, last = count + 1, line
    if last > count:
        logger.info("%s: skipped %d empty line(s).", name, last - count)
    return Stream(Table(name, [wanted.name], []), count, records)
