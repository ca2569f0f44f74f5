"""The kind of a file that has no name to tell it, from how it starts."""

import csv
import re
from pathlib import Path

from fac_bert.errors import FacBertError
from fac_bert.formats.delimited import SEPARATORS, find_header
from fac_bert.formats.search import Column, Search
from fac_bert.formats.text import TextFile

START_CHARACTERS = 2**16
SIGNATURES = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet"}
GZIP_SIGNATURE = b"\x1f\x8b"
JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\[\]]|"))')  # Not a post such as "[SOS] roof".
COLUMN_NAME = re.compile(r"(?:[\w.#@-]+(?: [\w.#()-]+){0,2})?")


def extension_by_start(name: str, path: Path, search: Search) -> str:
    with path.open("rb") as file:
        signature = file.read(4)
    if signature in SIGNATURES:
        return SIGNATURES[signature]
    is_gzipped = signature.startswith(GZIP_SIGNATURE)
    start = TextFile(name, path, search.encoding, is_gzipped).read(START_CHARACTERS)
    if JSON_START.match(start):
        extension = ".json"
    else:
        lines = re.findall(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n", start)
        extension = ".csv" if search.column.chosen or _is_table(lines, search.column) else ".txt"
    return extension + ".gz" * is_gzipped


def _is_table(lines: list[str], wanted: Column) -> bool:
    try:
        find_header("", lines, ",", wanted)
    except FacBertError:
        # A table whose text column has an unusual name must be refused, not read as posts.
        return any(_has_columns(lines, separator) for separator in SEPARATORS)
    return True


def _has_columns(lines: list[str], separator: str) -> bool:
    rows = list(csv.reader(filter(str.strip, lines), delimiter=separator))[:2]
    is_even = len(rows) == 2 and len(rows[0]) == len(rows[1]) > 1
    return is_even and all(map(COLUMN_NAME.fullmatch, rows[0]))
