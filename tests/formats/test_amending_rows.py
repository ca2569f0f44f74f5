"""Setting cells of the rows that a file has."""

import json

import openpyxl
import pytest
import xlsxwriter

from fac_bert import FacBertError
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.table import Table
from fac_bert.formats.writers import EXTENSIONS
from tests.formats.growing import SEARCH, add, read, result

OLD = [result(1, "roof\r\ngone\rnow\n"), result(2, "two trapped"), result(3, "café shut")]


def by_number(growing, cells_by_id):
    records = growing.earlier.records()
    return {
        n: cells_by_id[str(row["id"])] for n, _, row in records if str(row["id"]) in cells_by_id
    }


def amend(path, cells_by_id, head=None):
    growing = GrowingFile(path, SEARCH)
    growing.amend(by_number(growing, cells_by_id), head)


def filled(rows):
    return [{name: str(cell) for name, cell in row.items() if cell} for row in rows]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_cells_are_set_emptied_and_added(tmp_path, extension):
    add(path := tmp_path / f"a{extension}", OLD)
    amend(path, {"2": {"text": '=1+1,\n"sorry"', "status": None, "north": -45.5}})
    second = {"id": "2", "text": '=1+1,\n"sorry"', "predicted_label": "rescue", "north": "-45.5"}
    assert filled(read(path)) == [OLD[0], second, OLD[2]]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_cells_and_rows_come_together_or_not_at_all(tmp_path, extension):
    add(path := tmp_path / f"a{extension}", OLD)
    before, new = path.read_bytes(), Table("new", [*OLD[0]], [result(4, "help")])

    def extend(meanwhile):
        growing = GrowingFile(path, SEARCH)
        cells = by_number(growing, {"3": {"north": 1.5}})
        with growing.extending(new, lambda: [new], cells) as write:
            write(new.rows)
            meanwhile()

    with pytest.raises(ZeroDivisionError):
        extend(lambda: 1 / 0)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
    extend(lambda: None)
    assert filled(read(path)) == [*OLD[:2], OLD[2] | {"north": "1.5"}, result(4, "help")]


def test_a_table_keeps_its_title_separator_and_other_lines(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(
        b'Flood\n\nid;seen;text;predicted_label\n"2";;"a\nb";roads\n\n;;;\n1;by Ana;help;rescue\n'
    )
    amend(path, {"1": {"north": 1.5, "text": "=help"}})
    assert path.read_text("utf-8-sig") == (
        'Flood\n\nid;seen;text;predicted_label;north\n"2";;"a\nb";roads;\n\n;;;;\n'
        "1;by Ana;'=help;rescue;1.5\n"
    )


def test_other_lines_of_jsonl_stay_as_they_are(tmp_path):
    first = '{"id":1,  "predicted_label":"roads"}\n\n'
    (path := tmp_path / "a.jsonl").write_text(first + '{"id":2,"predicted_label":"a","by":[1]}')
    amend(path, {"2": {"north": 1.5}})
    second = json.loads(path.read_text().removeprefix(first))
    assert second == {"id": 2, "predicted_label": "a", "by": [1], "north": 1.5}


def test_a_workbook_keeps_what_people_made(tmp_path, caplog):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet, yellow = book.add_worksheet(), book.add_format({"bg_color": "#FFFF00"})
        sheet.write("A1", "Flood")
        columns = [{"header": name} for name in [*OLD[0], "size"]]
        rows = [[*row.values(), f"=LEN(B{n})"] for n, row in enumerate(OLD[1:], 4)]
        sheet.add_table("A3:E5", {"data": rows, "columns": columns})
        sheet.write("B5", "", yellow)
        sheet.write_comment("B5", "sent to Ana")
        sheet.set_row(4, 45, None, {"hidden": True})
    cells = {"text": "two trapped", "spans": [[0, 3]], "size": 1, "north": 1.5}
    amend(path, {"3": cells}, Table("", ["unused"], [], highlights={"text": "spans"}))
    sheet = openpyxl.load_workbook(path, rich_text=True).active
    values = [str(cell.value) for cell in sheet[5]]
    assert values == ["3", "two trapped", "rescue", "ok", "=LEN(B5)", "[[0, 3]]", "1.5"]
    assert (sheet["B5"].fill.fgColor.rgb, sheet["B5"].comment.text) == ("FFFFFF00", "sent to Ana")
    assert (sheet["B5"].value[0].font.b, sheet["G5"].data_type) == (True, "n")
    assert (sheet.row_dimensions[5].height, sheet.row_dimensions[5].hidden) == (45, True)
    assert [table.ref for table in sheet.tables.values()] == ["A3:G5"]
    assert (sheet["A1"].value, sheet.max_row) == ("Flood", 5)
    assert "E5" in caplog.text


def test_a_file_that_was_sorted_meanwhile_is_left(tmp_path):
    add(path := tmp_path / "a.csv", OLD[1:])
    cells = by_number(growing := GrowingFile(path, SEARCH), {"2": {"north": 1.5}})
    header, *rows = path.read_text().splitlines(keepends=True)
    path.write_text(header + "".join(rows[::-1]))
    with pytest.raises(FacBertError, match="changed during the run"):
        growing.amend(cells)
    assert read(path) == OLD[:0:-1]
