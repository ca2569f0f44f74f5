"""A workbook's zip, copied with more rows or cells in one sheet.

Its XML is changed in a few places as text, since a library that loads and saves a workbook drops
what it doesn't know, such as charts and pictures.
"""

import re
import shutil
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import IO, NamedTuple
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.xml.constants import ARC_STYLE, ARC_WORKBOOK, SHEET_MAIN_NS

from fac_bert.formats.xlsx.workbooks import SheetPlace

TAG = r"<(?:\w+:)?"  # Some programs put a prefix before every name.
END = r"</(?:\w+:)?"
ROW = re.compile(rf"{TAG}row\b([^>]*?)(?:/>|>(.*?){END}row>)", re.DOTALL)
CELL = re.compile(rf"{TAG}c\b([^>]*?)(?:/>|>.*?{END}c>)", re.DOTALL)
CONTENT = re.compile(rf"{TAG}(?:f\b|is>|v>[^<])")
FORMULA = re.compile(rf"{TAG}f\b")
FILLED_COLUMN = re.compile(rf"""{TAG}c\b[^>]*?\br=["']([A-Z]+)[^>]*>\s*{CONTENT.pattern}""")
RANGE = re.compile(r"(\$?)([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?")
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x|\\Z)")


class Cell(NamedTuple):
    style: str
    kind: str
    content: str


class Package:
    """Raises `LookupError` for a workbook that isn't laid out as any spreadsheet does it."""

    def __init__(self, archive: ZipFile, place: SheetPlace) -> None:
        self._archive, self._place = archive, place
        self._parts = {name: self._read(name) for name in (ARC_STYLE, ARC_WORKBOOK)}
        sheet, links = self._read(place.part), get_rels_path(place.part)
        related = get_dependents(archive, links) if links in archive.namelist() else []
        self._tables = [link.target for link in related if link.Type.endswith("/table")]
        notes = [self._read(link.target) for link in related if link.Type.endswith("/comments")]

        self._blank: dict[int, re.Match[str]] = {}  # Rows that have only a format.
        number, self.last_row = 0, place.header
        rows = {}
        for row in ROW.finditer(sheet, 0, sheet.rindex("sheetData>")):
            number = int(_attribute(row[1], "r") or number + 1)
            if number == place.header:
                rows["header"] = row
            if number <= place.header or CONTENT.search(row[2] or ""):
                self.last_row, rows["last"] = max(number, place.header), row
                self._blank.clear()
            else:
                self._blank[number] = row
        self._header, end = rows["header"], rows["last"].end()
        self._top, self._body = sheet[: self._header.start()], sheet[self._header.end() : end]
        self._foot = sheet[max([end, *(row.end() for row in self._blank.values())]) :]

        filled = {*FILLED_COLUMN.findall(self._body)}
        self.last_column = max([0, *place.columns.values(), *map(column_index_from_string, filled)])
        # A note, a link or a merged range takes up its cells, also when they are empty.
        taken = rf"{TAG}(?:mergeCell|hyperlink|comment)\s[^>]*"
        for tag in re.findall(taken, "".join([self._foot, *notes])):
            _, _, right, bottom = _corners(_attribute(tag, "ref"))
            if bottom >= place.header:
                self.last_row = max(self.last_row, bottom)
                self.last_column = max(self.last_column, right)

    def _read(self, name: str) -> str:
        xml = self._archive.read(name).decode(errors="surrogateescape")
        if not re.search(r"\sxmlns=", root := _found(r"<[^?!][^>]*", xml)[0]):
            return xml.replace(root, f'{root} xmlns="{SHEET_MAIN_NS}"', 1)  # For what is added.
        return xml

    @property
    def font(self) -> tuple[str, str]:
        """The name and size of the workbook's usual one."""
        first = _found(rf"{TAG}font\b.*?{END}font>", self._parts[ARC_STYLE])[0]
        name, size = (re.search(rf"{TAG}{tag} [^>]*", first) for tag in ("name", "sz"))
        return (
            _attribute(name[0], "val") if name else "Calibri",
            _attribute(size[0], "val") if size else "11",
        )

    def style_number(self, kind: str, xml: str) -> str:
        """The place of a font or a cell's format in its list, to which it is added if need be."""
        styles, group = self._parts[ARC_STYLE], {"font": "fonts", "xf": "cellXfs"}[kind]
        found = _found(rf"({TAG}{group})\b([^>]*)>(.*?)({END}{group}>)", styles)
        items = found[3] if xml in found[3] else found[3] + xml
        before, count = (
            len(re.findall(rf"{TAG}{kind}\b", x)) for x in (items.split(xml)[0], items)
        )
        start = f'{found[1]} count="{count}"{_without(found[2], "count")}>'
        self._parts[ARC_STYLE] = styles.replace(found[0], start + items + found[4], 1)
        return str(before)

    def row(self, number: int, cells: dict[int, Cell]) -> str:
        """A new row. Where people have formatted its empty cells, their format stays."""
        return _row(number, cells, self._blank.get(number), "spans|hidden")

    def amend(self, rows: Mapping[int, dict[int, Cell]]) -> list[str]:
        """Set cells of earlier rows, which keep their format. Returns those that have a formula.

        They stay: a person wrote it, and Excel takes a workbook for damaged if one goes missing.
        """
        number, kept = self._place.header, list[str]()

        def amended(row: re.Match[str]) -> str:
            nonlocal number
            number = int(_attribute(row[1], "r") or number + 1)
            if number not in rows:
                return row[0]
            formulas = [at for at, cell in _cells(row) if FORMULA.search(cell[0])]
            kept.extend(f"{get_column_letter(at)}{number}" for at in formulas if at in rows[number])
            cells = {at: cell for at, cell in rows[number].items() if at not in formulas}
            return _row(number, cells, row, "spans")

        self._body = ROW.sub(amended, self._body) if rows else self._body
        return kept

    def save(self, path: Path, rows: IO[bytes], last_row: int, added: dict[str, int]) -> None:
        """`rows` go down to `last_row`, and `added` has the width of each new column."""
        numbers = dict(zip(added, range(self.last_column + 1, 2**15), strict=False))
        self._end = self.last_column + len(added), last_row
        cells = sorted(CELL.finditer(self._header[2] or ""), key=lambda c: c[0][-2:] != "/>")
        style = _attribute(cells[-1][1], "s") or "0"  # That of the last heading.
        names = {at: Cell(style, "inlineStr", f"<is>{text(n)}</is>") for n, at in numbers.items()}
        header = _row(self._place.header, names, self._header, "spans")
        top = [self._with_sizes({numbers[name]: added[name] for name in added}), header, self._body]
        top += [row[0] for number, row in self._blank.items() if number <= self.last_row]
        foot = [row[0] for number, row in self._blank.items() if number > last_row]
        foot.append(self._longer_foot())
        parts = (
            self._parts | {ARC_WORKBOOK: self._longer_names()} | dict(self._longer_tables(added))
        )
        with path.open("wb") as file, ZipFile(file, "w") as new:
            for old in self._archive.infolist():
                entry = copy(old)
                entry.compress_type, entry.extra = ZIP_DEFLATED, b""
                if is_sheet := old.filename == self._place.part:
                    entry.file_size += rows.tell()  # By it, the zip takes its form for large files.
                with new.open(entry, "w") as target, self._archive.open(old) as source:
                    if is_sheet:
                        rows.seek(0)
                        target.writelines(map(_encoded, top))
                        shutil.copyfileobj(rows, target)
                        target.writelines(map(_encoded, foot))
                    elif old.filename in parts:
                        target.write(_encoded(parts[old.filename]))
                    else:
                        shutil.copyfileobj(source, target)

    def _with_sizes(self, widths: dict[int, int]) -> str:
        right, bottom = self._end
        size = f'<dimension ref="A1:{get_column_letter(max(right, 1))}{bottom}"/>'
        top = re.sub(rf"{TAG}dimension\b[^>]*/>", size, self._top, count=1)
        sized = [int(_attribute(tag, "max")) for tag in re.findall(rf"{TAG}col\s[^>]*", top)]
        columns = "".join(
            f'<col min="{at}" max="{at}" width="{width}" customWidth="1"/>'
            for at, width in widths.items()
            if at > max(sized, default=0)
        )
        if columns and not sized:
            return re.sub(rf"(?={TAG}sheetData\b)", f"<cols>{columns}</cols>", top, count=1)
        return re.sub(rf"(?={END}cols>)", columns, top, count=1)

    def _longer(self, ranges: str, *, is_filter: bool = False) -> str:
        """A range that covers all earlier rows covers the new ones too."""

        def longer(match: re.Match[str]) -> str:
            _, top, right, bottom = _corners(match[0])
            is_whole = top <= self._place.header + 1 <= bottom and bottom >= self.last_row
            if not (top == self._place.header if is_filter else is_whole):
                return match[0]
            right = self._end[0] if is_filter and right == self.last_column else right
            sign, end = match[1], (get_column_letter(right), max(bottom, self._end[1]))
            if end == (match[2], top):
                return match[0]
            return f"{sign}{match[2]}{sign}{top}:{sign}{end[0]}{sign}{end[1]}"

        return RANGE.sub(longer, ranges)

    def _longer_in(self, xml: str, tags: str, name: str, *, is_filter: bool) -> str:
        pattern = rf"""({TAG}(?:{tags})\b[^>]*?\s{name}=["'])([^"']*)"""
        return re.sub(pattern, lambda m: m[1] + self._longer(m[2], is_filter=is_filter), xml)

    def _longer_foot(self) -> str:
        foot = self._longer_in(self._foot, "autoFilter", "ref", is_filter=True)
        rules = "dataValidation|conditionalFormatting"
        return self._longer_in(foot, rules, "sqref", is_filter=False)

    def _longer_names(self) -> str:
        """The filter's range has a name too, as has the area that is printed."""

        def longer(match: re.Match[str]) -> str:
            name = _attribute(match[1], "name")
            is_own = _attribute(match[1], "localSheetId") == str(self._place.index)
            if not (is_own and name in ("_xlnm._FilterDatabase", "_xlnm.Print_Area")):
                return match[0]
            sheet, mark, cells = match[2].rpartition("!")
            return match[1] + sheet + mark + self._longer(cells, is_filter="Filter" in name)

        book = re.sub(rf"({TAG}definedName\s[^>]*>)([^<]*)", longer, self._parts[ARC_WORKBOOK])
        # A formula's saved result doesn't count the new rows yet.
        return re.sub(
            rf"({TAG}calcPr)\b([^>]*)",
            lambda match: f'{match[1]} fullCalcOnLoad="1"{_without(match[2], "fullCalcOnLoad")}',
            book,
        )

    def _longer_tables(self, added: dict[str, int]) -> Iterator[tuple[str, str]]:
        """One that has a row of totals, or anything else below it, ends where it did."""
        for name in self._tables:
            start = _found(rf"{TAG}table\s[^>]*", xml := self._read(name))[0]
            _, top, right, bottom = _corners(_attribute(start, "ref"))
            is_plain = not re.search(r"totalsRowCount=.[1-9]|headerRowCount=.0|queryTable", start)
            if not (is_plain and top == self._place.header and bottom >= self.last_row):
                continue
            ids = [int(_attribute(x, "id")) for x in re.findall(rf"{TAG}tableColumn\s[^>]*", xml)]
            names = [*added] if right == self.last_column else []
            columns = "".join(
                f'<tableColumn id="{number}" name={quoteattr(_escaped(column))}/>'
                for number, column in enumerate(names, max(ids) + 1)
            )
            found = _found(rf"({TAG}tableColumns)\b[^>]*>(.*)({END}tableColumns>)", xml)
            listed = f'{found[1]} count="{len(ids) + len(names)}">{found[2]}{columns}{found[3]}'
            xml = xml.replace(found[0], listed, 1)
            yield name, self._longer_in(xml, "table|autoFilter", "ref", is_filter=True)


def text(words: str) -> str:
    return f'<t xml:space="preserve">{escape(_escaped(words))}</t>'


def _escaped(words: str) -> str:
    """What XML can't hold, and what could be taken for its escape, also across two runs."""
    return NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", words)


def _cells(row: re.Match[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """Each with the number of its column."""
    at = 0
    for cell in CELL.finditer(row[2] or ""):
        place = _attribute(cell[1], "r")
        at = _corners(place)[0] if place else at + 1
        yield at, cell


def _row(number: int, cells: dict[int, Cell], old: re.Match[str] | None, dropped: str) -> str:
    written = {}
    for at, cell in _cells(old) if old else ():
        written[at] = cell[0]
        if at in cells and (style := _attribute(cell[1], "s")):
            cells[at] = cells[at]._replace(style=style)
    for at, (style, kind, content) in cells.items():
        written[at] = f'<c r="{get_column_letter(at)}{number}" s="{style}" t="{kind}">{content}</c>'
    settings = _without(old[1], f"r|{dropped}") if old else ""
    return f'<row r="{number}"{settings}>{"".join(map(written.__getitem__, sorted(written)))}</row>'


def _found(pattern: str, xml: str) -> re.Match[str]:
    if not (match := re.search(pattern, xml, re.DOTALL)):
        raise LookupError("a part of it is missing")
    return match


def _attribute(tag: str, name: str) -> str:
    match = re.search(rf"""\s{name}=(["'])(.*?)\1""", tag)
    return match[2] if match else ""


def _without(attributes: str, names: str) -> str:
    return re.sub(rf"""\s(?:{names})=(["']).*?\1""", "", attributes)


def _corners(cells: str) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, counted from 1."""
    _, left, top, right, bottom = _found(RANGE.pattern, cells).groups()
    columns = [column_index_from_string(letters) for letters in (left, right or left)]
    return columns[0], int(top), columns[1], int(bottom or top)


def _encoded(xml: str) -> bytes:
    return xml.encode(errors="surrogateescape")
