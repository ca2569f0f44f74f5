"""Adding rows to a workbook that people have worked in."""

import base64
import io
import re
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from fac_bert import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.appending import GrowingFile
from tests.formats.growing import SEARCH, add, read, result

OLD = [result(1, "roof gone"), result(2, "café shut")]
NEW = [result(3, "=two trapped") | {"spans": [[1, 4]]}, result(4, "help") | {"spans": [[0, 4]]}]
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
YELLOW = PatternFill("solid", fgColor="FFFFFF00")


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, contents):
    with ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


@pytest.fixture
def worked_in(tmp_path):
    """XlsxWriter lays a workbook out as Excel does."""
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        summary, sheet = book.add_worksheet("summary"), book.add_worksheet("Day 1")
        summary.write_row(0, 0, ["predicted_label", "=COUNTA('Day 1'!C:C)"])
        sheet.merge_range("A1:H1", "Flood", book.add_format({"bold": True}))
        rows = [[*row.values(), f"=LEN(B{n})"] for n, row in enumerate(OLD, 4)]
        columns = [{"header": name} for name in [*OLD[0], "size"]]
        sheet.add_table("A3:E5", {"data": rows, "columns": columns})
        sheet.write("C4", "mine", yellow := book.add_format({"bg_color": "#FFFF00"}))
        sheet.write_comment("B4", "sent to Ana")
        sheet.write_url("D5", "https://example.org/", string="ok")
        sheet.set_column("B:B", 33)
        rule = {"type": "cell", "criteria": "==", "value": '"rescue"', "format": yellow}
        sheet.conditional_format("C4:C5", rule)
        sheet.data_validation("D5", {"validate": "list", "source": ["ok", "done"]})
        sheet.print_area("A1:E5")
        sheet.insert_image("J2", "a.png", {"image_data": io.BytesIO(PICTURE)})
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "='Day 1'!$E$4:$E$5"})
        summary.insert_chart("D2", chart)
    return path


def test_everything_that_people_made_stays(worked_in, caplog):
    before = parts(worked_in)
    add(worked_in, NEW)
    after = parts(worked_in)
    assert list(after) == list(before)
    assert {name for name in before if before[name] != after[name]} == {
        *("xl/workbook.xml", "xl/styles.xml", "xl/tables/table1.xml", "xl/worksheets/sheet2.xml")
    }
    sheet = openpyxl.load_workbook(worked_in)["Day 1"]
    assert (sheet["C4"].value, sheet["C4"].fill.fgColor.rgb) == ("mine", "FFFFFF00")
    assert (sheet["B4"].comment.text, sheet["E5"].value) == ("sent to Ana", "=LEN(B5)")
    assert sheet["D5"].hyperlink.target == "https://example.org/"
    assert round(sheet.column_dimensions["B"].width) == 34
    assert [cell.value for cell in sheet[3]][:6] == [*OLD[0], "size", "spans"]
    assert [row["text"] for row in read(worked_in)] == [row["text"] for row in OLD + NEW]
    assert not caplog.text


def test_what_covered_every_row_covers_the_new_ones(worked_in):
    add(worked_in, NEW)
    sheet = openpyxl.load_workbook(worked_in)["Day 1"]
    [table] = sheet.tables.values()
    assert (table.ref, table.autoFilter.ref) == ("A3:F7", "A3:F7")
    assert [(column.id, column.name) for column in table.tableColumns][-1] == (6, "spans")
    assert [str(rule.sqref) for rule in sheet.conditional_formatting] == ["C4:C7"]
    assert [str(rule.sqref) for rule in sheet.data_validations.dataValidation] == ["D5"]
    assert sheet.print_area == "'Day 1'!$A$1:$E$7"


def test_new_highlights_are_bold_and_no_new_cell_is_a_formula(worked_in):
    add(worked_in, NEW)
    sheet = openpyxl.load_workbook(worked_in, rich_text=True)["Day 1"]
    runs = [(str(run), hasattr(run, "font") and run.font.b) for run in sheet["B6"].value]
    assert runs == [("=", False), ("two", True), (" trapped", False)]
    assert (sheet["B6"].data_type, sheet["B6"].font.b, sheet["B7"].font.b) == ("s", False, True)


def test_growing_again_adds_no_more_styles(worked_in):
    add(worked_in, NEW[:1])
    styles = parts(worked_in)["xl/styles.xml"]
    add(worked_in, NEW[1:])
    assert parts(worked_in)["xl/styles.xml"] == styles


@pytest.mark.parametrize(
    ("edit", "first"),
    [
        (lambda sheet: None, 4),
        (lambda sheet: sheet.cell(6, 2, "typed by Ana"), 7),
        (lambda sheet: sheet.cell(5, 1, '=IF(B5="","",1)'), 6),
        (lambda sheet: sheet.merge_cells("A4:C5"), 6),
        (lambda sheet: setattr(sheet["B6"], "comment", Comment("ask", "Ana")), 7),
    ],
)
def test_rows_go_below_the_last_that_has_anything(tmp_path, edit, first):
    add(path := tmp_path / "a.xlsx", OLD)
    book = openpyxl.load_workbook(path)
    for number in range(4, 12):  # Empty cells that have a colour are nothing yet.
        book.active.cell(number, 4).fill = book.active.cell(number, 9).fill = YELLOW
    book.active.row_dimensions[first].hidden = True
    edit(book.active)
    book.save(path)
    add(path, NEW)
    sheet = openpyxl.load_workbook(path).active
    assert [cell.value for cell in sheet[first + 1]][:4] == ["4", "help", "rescue", "ok"]
    assert sheet["E1"].value == "spans"
    assert sheet["E1"].font.b
    assert {sheet.cell(n, at).fill.fgColor.rgb for n in range(4, 12) for at in (4, 9)} == {
        "FFFFFF00"
    }
    assert not sheet.row_dimensions[first].hidden
    assert sheet.auto_filter.ref == f"A1:E{first + 1}"
    numbers = re.findall(rb'<row r="(\d+)', parts(path)["xl/worksheets/sheet1.xml"])
    assert list(map(int, numbers)) == list(range(1, 12))  # Excel insists on that.


def test_a_new_column_goes_right_of_cells_that_have_no_heading(tmp_path):
    add(path := tmp_path / "a.xlsx", OLD)
    book = openpyxl.load_workbook(path)
    book.active["F2"] = "sent"
    book.copy_worksheet(book.active)["H1"] = "a copy, with more columns"
    book.save(path)
    add(path, NEW)
    book = openpyxl.load_workbook(path)
    assert [cell.value for cell in book["posts"][1]][4:] == [None, None, "spans"]
    assert (book["posts"].max_row, book["posts Copy"].max_row) == (5, 3)


def test_a_sheet_whose_names_have_a_prefix_and_whose_cells_no_address_grows(tmp_path):
    add(path := tmp_path / "a.xlsx", OLD)
    contents, name = parts(path), "xl/worksheets/sheet1.xml"
    sheet = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", contents[name]).replace(b"xmlns=", b"xmlns:x=")
    repack(path, contents | {name: re.sub(rb' r="\w+"', b"", sheet)})
    add(path, NEW)
    assert [row["spans"] for row in read(path)] == [None, None, "[[1, 4]]", "[[0, 4]]"]


def test_a_signed_workbook_is_refused(worked_in):
    repack(worked_in, parts(worked_in) | {"_xmlsignatures/sig1.xml": b"<Signature/>"})
    with pytest.raises(FacBertError, match="is signed"):
        GrowingFile(worked_in, SEARCH)


def test_a_sheet_that_would_be_too_long_is_refused_before_the_work(worked_in, monkeypatch):
    monkeypatch.setattr(limits, "EXCEL_ROWS", 6)
    before = worked_in.read_bytes()
    with pytest.raises(FacBertError, match="Excel holds 5"):
        add(worked_in, NEW, meanwhile=pytest.fail)
    assert worked_in.read_bytes() == before
