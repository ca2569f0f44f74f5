"""An XLSX workbook's sheets as rows of cells, through openpyxl's streaming parser."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from fac_bert.errors import FacBertError, cause, reading
from fac_bert.formats.archives import check_unpacked
from fac_bert.formats.disk.pinned import PinnedFile

STRING_TAG, RUN_TAG, TEXT_TAG = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))
ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")

OWN_SHEET = "posts"

SheetRow = tuple[int, dict[int, Any]]  # Its number, and its filled cells by their column's number.


@dataclass(frozen=True)
class Formula:
    """A post that starts with "=" is often saved as one, and then has no result or a wrong one."""

    text: str
    result: Any


@dataclass(frozen=True)
class SheetPlace:
    """Where a workbook has its rows."""

    part: str  # The sheet's file in the zip.
    index: int  # Among the sheets, from 0.
    header: int  # Rows and columns count from 1.
    columns: dict[str, int]


def sheet_place(sheet: Any, header: int, columns: dict[str, int]) -> SheetPlace:
    index = sheet.parent.sheetnames.index(sheet.title)
    return SheetPlace(sheet._worksheet_path, index, header, columns)


@contextmanager
def open_workbook(name: str, source: PinnedFile) -> Iterator[Any]:
    with reading(name), source.open() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which aren't used.
        try:
            with zipfile.ZipFile(file) as archive:
                unpacked = sum(part.file_size for part in archive.infolist())
            check_unpacked(name, unpacked, source, "workbook", "Save the sheet of posts as CSV.")
            reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
            reader.read()
            yield reader.wb
        except (FacBertError, MemoryError):
            raise
        except Exception as error:  # Zip, XML and openpyxl each have errors of their own.
            raise FacBertError(
                f"{name} can't be read as a workbook ({cause(error.__cause__ or error)}). "
                "Save it again as .xlsx, without a password."
            ) from error


def sheet_rows(sheet: Any) -> Iterator[SheetRow]:
    """`iter_rows` gives a formula or its result, so it would have to parse the sheet twice."""
    book = sheet.parent
    formats = book._date_formats, book._timedelta_formats
    with sheet._get_source() as source:
        parser = _Parser(source, sheet._shared_strings, True, book.epoch, *formats)
        for number, cells in parser.parse():
            parser.row_dimensions.clear()
            if filled := {c["column"]: c["value"] for c in cells if c["value"] is not None}:
                yield number, filled


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl's own drops the escape that tells a typed "_x000D_" from a line break."""
        if (part := self.package.find(SHARED_STRINGS)) is None:
            return
        with self.archive.open(part.PartName.removeprefix("/")) as source:
            for _, node in iterparse(source):
                if node.tag == STRING_TAG:
                    runs = (node, *node.iterfind(RUN_TAG))
                    self.shared_strings.append("".join(r.findtext(TEXT_TAG, "") for r in runs))
                    node.clear()


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if isinstance(cell["value"], str):
            cell["value"] = _unescaped(cell["value"])
        # The type "str" marks a formula whose result is text, which may be empty.
        if element.get("t") != "str" and (formula := element.findtext(FORMULA_TAG)):
            result = None if cell["data_type"] == "e" else cell["value"]
            cell["value"] = Formula(f"={formula}", result)
        return cell


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    # An emoji may be escaped as its two halves.
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
