"""The kind of a file whose name doesn't tell it, from how it starts."""

import csv
import re
import zipfile
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats.archives import ZIP_DAMAGE
from fac_bert.formats.delimited import SEPARATORS, find_header
from fac_bert.formats.disk.pinned import GZIP_SIGNATURE, PinnedFile
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.json_files import ASSIGNMENT
from fac_bert.formats.search import Search
from fac_bert.formats.text import TextFile

START_CHARACTERS = 2**16
ZIP_SIGNATURE, PARQUET_SIGNATURE = b"PK\x03\x04", b"PAR1"
JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\[\]]|"))')  # Not a post such as "[SOS] roof".
COLUMN_NAME = re.compile(r"(?:[\w.#@-]+(?: [\w.#()-]+){0,2})?")
TITLE_LINES = 5  # Above a table that has no header to be found by.

_DATE, _CLOCK = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}", r"\d\d?:\d\d"
STAMPED = re.compile(  # It opens with a time, has one near its start, or is a name and a time.
    rf"\W{{0,3}}(?:{_DATE}|{_CLOCK})|.{{0,60}}?[\[(][^\])]{{0,30}}{_CLOCK}[^\])]{{0,20}}[\])]"
    rf"|.{{0,40}}?(?:{_DATE}|\d{{4}}).{{1,6}}?{_CLOCK}|.{{0,40}}{_CLOCK}(?:\s?[AP]M)?\s*$"
)
SENDER = re.compile(
    rf".{{0,50}}?{_CLOCK}.{{0,60}}?(?:\D: |<\S+> |\t.+\t)|.{{1,60}}{_CLOCK}.{{0,9}}\]"
)
SPEAKER = re.compile(r"([^\W\d][^:]{0,30}): \S")


class Likeness(NamedTuple):
    kind: str
    is_sure: bool
    remedy: str


def extension_by_start(name: str, source: PinnedFile, search: Search) -> str:
    signature = _signature(source)
    if signature == PARQUET_SIGNATURE:
        return ".parquet"
    if signature == ZIP_SIGNATURE:
        with suppress(*ZIP_DAMAGE), source.open() as file, zipfile.ZipFile(file) as archive:
            if "[Content_Types].xml" in archive.namelist():
                return ".xlsx"
        return ".zip"
    top = top_lines(TextFile(name, source, search.encoding, _is_gzipped(source)))
    if is_json(top):
        extension = ".json"
    elif "".join(top).lstrip().startswith("<?xml"):
        extension = ".xml"
    elif has_header(top, search):
        extension = ".csv"
    elif chat_likeness(top):
        extension = ".txt"
    else:
        # A table whose text column has an unusual name must be refused, not read as posts.
        is_table = search.column.chosen or any(_has_columns(top, each) for each in SEPARATORS)
        extension = ".csv" if is_table else ".txt"
    return with_packing(extension, source)


def with_packing(extension: str, source: PinnedFile) -> str:
    """The extension of a file in the format that the user named, which may be packed."""
    if extension in (".xlsx", ".parquet", ".zip"):
        return extension
    return (
        ".zip" if _signature(source) == ZIP_SIGNATURE else extension + ".gz" * _is_gzipped(source)
    )


def _signature(source: PinnedFile) -> bytes:
    with source.open() as file:
        return file.read(len(ZIP_SIGNATURE))


def _is_gzipped(source: PinnedFile) -> bool:
    return _signature(source).startswith(GZIP_SIGNATURE)


def top_lines(file: TextFile) -> list[str]:
    start = file.read(START_CHARACTERS)
    lines = re.findall(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n", start)
    is_cut = len(start) >= START_CHARACTERS - 1 and len(lines) > 1
    return lines[: min(len(lines) - is_cut, 4 * HEADER_SEARCH_LINES)]


def is_json(top: list[str]) -> bool:
    start = "".join(top)
    assignment = ASSIGNMENT.match(start)
    return bool(JSON_START.match(start, assignment.end() if assignment else 0))


def has_header(top: list[str], search: Search) -> bool:
    try:
        find_header("", top, ",", search)
    except FacBertError:
        return False
    return True


def opens_with_header(top: list[str], search: Search) -> bool:
    """Whether the first line is only names, with the text's among them, over rows that fit it."""
    for separator in SEPARATORS:
        first, *rows = _rows(top, separator) or [[]]
        names = [cell.strip() for cell in first]
        fits = 2 * sum(len(row) == len(names) for row in rows) >= len(rows) > 0
        if (
            fits
            and len(names) > 1
            and all(map(COLUMN_NAME.fullmatch, names))
            and search.names_column(names)
        ):
            return True
    return False


def table_likeness(top: list[str]) -> Likeness | None:
    """Whether rows of as many cells follow each other, under a title or not."""
    for separator in SEPARATORS:
        rows = _rows(top, separator)[:HEADER_SEARCH_LINES]
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        even = [row for row in rows if len(row) == width]
        if width < 2 or len(even) < 2 or (above := rows.index(even[0])) > TITLE_LINES:
            continue
        # People put a space after a comma, and programs don't.
        is_prose = separator in ",;" and all(c[:1] == " " for row in even for c in row[1:])
        if len(even) >= 0.9 * (len(rows) - above) and not is_prose:
            has_names = all(map(COLUMN_NAME.fullmatch, even[0]))
            is_sure = has_names and len(even) > 2 and (width > 2 or separator != ",")
            remedy = "To read a table, give --format csv, and name its posts with --text-column."
            return Likeness("table", is_sure, remedy)
    return None


def chat_likeness(top: list[str]) -> Likeness | None:
    """Whether many lines have a time or a speaker before their words."""
    lines = [line[:200] for line in top if line.strip()]
    stamped = list(filter(STAMPED.match, lines))
    with_sender = list(filter(SENDER.match, stamped))
    speakers = [match[1] for match in map(SPEAKER.match, lines) if match]
    is_sure = len(with_sender) >= max(2, len(lines) / 4)
    if not (
        len(stamped) >= max(2, len(lines) / 4)
        or (with_sender and with_sender[0] is lines[0])
        or (len(speakers) > len(lines) / 2 and len(set(speakers)) < len(speakers))
    ):
        return None
    remedy = "To keep names and times apart from the posts, save it as a table with a text column."
    return Likeness("chat", is_sure, remedy)


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    return list(csv.reader(filter(str.strip, lines), delimiter=separator))


def _has_columns(lines: list[str], separator: str) -> bool:
    rows = _rows(lines, separator)[:2]
    is_even = len(rows) == 2 and len(rows[0]) == len(rows[1]) > 1
    return is_even and all(map(COLUMN_NAME.fullmatch, rows[0]))
