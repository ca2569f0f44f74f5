import re
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.formats.table import Table
from fac_bert.formats.writers import check_output, row_writer, write_table
from fac_bert.platforms.columns import ReadOptions

POSTS = [["id", "text"], [1, "roof gone"], [2, "café shut"]]
AWKWARD = [
    "_x000D_",
    "_x005F",
    "_",
    "x",
    "0041",
    *"\r\n\t\0 =@'<&>a🌊\ud83d\ufdd0\uffff",
    "<r>",
    "</r>",
]


@pytest.fixture
def book(tmp_path):
    def book(**sheets):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd/mm/yy"}) as made:
            for title, rows in sheets.items():
                sheet = made.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / "a.xlsx"

    return book


def read(path, **options):
    return read_file(path, ReadOptions(**options))


def rewrite(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, re.sub(pattern, replacement, content))
    return path


def results(rows, **fields):
    return Table("results", list(rows[0]), rows, highlights={"text": "spans"}, **fields)


@pytest.mark.parametrize(
    "rows",
    [
        POSTS,
        [["Flood posts"], ["Exported", "Monday", "by Ann"], [], *POSTS],
        [[], [None, "ID", " Tweet Text"], [], [None, *POSTS[1]], [" "], [None, *POSTS[2]]],
    ],
)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(book, rows):
    found = [list(row.values()) for row in read(book(posts=rows)).rows]
    assert found == [["1", "roof gone"], ["2", "café shut"]]


def test_the_sheet_with_posts_is_found_and_the_others_are_named(book, caplog):
    assert len(read(book(notes=[["Made on Monday"]], posts=POSTS, spare=[])).rows) == 2
    assert "reading the sheet 'posts', and not notes." in caplog.text


def test_several_sheets_of_posts_need_a_choice(book):
    path = book(Monday=POSTS, Tuesday=POSTS[:2])
    with pytest.raises(FacBertError, match=r"several sheets.*Monday, Tuesday.*--split"):
        read(path)
    with pytest.raises(FacBertError, match="no sheet 'Friday'"):
        read(path, split="Friday")
    assert read(path, split="tuesday").texts(None) == ["roof gone"]


def test_cells_keep_their_meaning(book):
    rows = [
        ["text", "at", "seen", "share"],
        [112, datetime(2031, 2, 1, 9, 30), True, 0.25, "no header"],
        ["a\r\nb _x000D_", date(2031, 1, 2), None, 3],
    ]
    assert [list(row.values()) for row in read(book(posts=rows)).rows] == [
        ["112", "2031-02-01T09:30:00", True, 0.25, "no header"],
        ["a\r\nb _x000D_", "2031-01-02T00:00:00", None, 3, None],
    ]


def test_a_post_that_was_saved_as_a_formula_is_read_as_typed(book):
    assert read(book(posts=[["text"], ["=> roof gone"]])).texts(None) == ["=> roof gone"]


def test_a_long_number_keeps_the_digits_that_the_file_has(book, caplog):
    path = book(posts=[["id", "text"], [1.9e18, "a"], [7777, "b"], [123456789012345, "c"]])
    found = read(rewrite(path, b">7777<", b">1900000000000000001<")).rows
    ids = ["1900000000000000000", "1900000000000000001", "123456789012345"]
    assert [row["id"] for row in found] == ids
    assert "long numbers in id may have lost digits" in caplog.text


def test_a_sheet_that_understates_its_size_loses_no_row(book):
    path = rewrite(book(posts=POSTS), rb'<dimension ref="[^"]*"', b'<dimension ref="A1"')
    assert read(path).texts(None) == ["roof gone", "café shut"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "is empty"),
        ([["id", "kind", "words"], [1, "text", "help"]], r"\(found: id, kind, words\)"),
    ],
)
def test_a_doubtful_sheet_is_refused(book, rows, message):
    with pytest.raises(FacBertError, match=message):
        read(book(posts=rows))


@pytest.mark.parametrize(
    "damage", [(b"</sheetData>", b""), (b"<sst ", b'<!DOCTYPE a [<!ENTITY b "c">]><sst ')]
)
def test_a_damaged_workbook_is_refused(book, damage):
    with pytest.raises(FacBertError, match="can't be read as a workbook"):
        read(rewrite(book(posts=POSTS), *damage))


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(AWKWARD), max_size=6), min_size=1, max_size=12), st.data())
def test_any_post_reads_back_exactly(tmp_path_factory, posts, data):
    texts, rows = list(map("".join, posts)), []
    for text in texts:
        span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
        rows.append({"text": text, "spans": data.draw(st.lists(span, max_size=3))})
    write_table(results(rows), path := tmp_path_factory.getbasetemp() / "any.xlsx")
    assert read(path).texts(None) == texts


def test_highlights_are_bold_and_nothing_is_a_formula(tmp_path):
    rows = [
        {"id": 1900000000000000001, "text": "=🌊 roof gone now", "spans": [[3, 12]], "n": 0.5},
        {"id": 2, "text": "@help", "spans": [[0, 5]], "n": 10**12},
        {"id": None, "text": "=1+1", "spans": [], "n": float("inf")},
    ]
    write_table(results(rows), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx", rich_text=True).active
    runs = [(str(run), hasattr(run, "font") and run.font.b) for run in sheet["B2"].value]
    assert runs == [("=🌊 ", False), ("roof gone", True), (" now", False)]
    assert [(cell.data_type, cell.font.b) for cell in sheet["B"][2:]] == [("s", True), ("s", False)]
    assert [cell.value for cell in sheet["A"]] == ["id", "1900000000000000001", "2", None]
    assert [cell.value for cell in sheet["D"]] == ["n", 0.5, "1000000000000", "inf"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:D4")


def test_cells_that_are_not_text_keep_their_value(tmp_path):
    row = {"text": "a", "seen": False, "n": 3, "at": datetime(2031, 2, 1), "tags": ["é"]}
    write_table(results([row]), tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").rows == [row | {"at": "2031-02-01T00:00:00", "tags": '["é"]'}]


def test_spans_belong_to_the_first_text_column_that_a_row_has(tmp_path):
    rows = [{"text": "a", "post": "b", "spans": [[0, 1]]}, {"post": "b", "spans": [[0, 1]]}]
    table = Table("results", [*rows[0]], rows, highlights={"text": "spans", "post": "spans"})
    write_table(table, tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [sheet[place].font.b for place in ("A2", "B2", "B3")] == [True, False, True]


def test_classes_are_offered_but_not_enforced(tmp_path, caplog):
    names = ["message", "roads, bridges", *(f"long_name_of_class_{n}" for n in range(20))]
    rows = [{"text": "a", "label": None, "code": 1}]
    write_table(results(rows, class_names={"label": names, "code": names}), tmp_path / "a.xlsx")
    found = openpyxl.load_workbook(tmp_path / "a.xlsx")
    [rule] = found.active.data_validations.dataValidation
    title, cells = rule.formula1.split("!")
    assert [cell.value for [cell] in found[title][cells]] == names
    assert (str(rule.sqref), rule.showErrorMessage) == ("B2", False)
    assert read(tmp_path / "a.xlsx").rows == rows
    assert not caplog.text


def test_a_cell_is_written_whole_or_refused_before_the_work(tmp_path):
    longest = "a\r" * 16_383 + "a"
    write_table(results([{"text": longest, "spans": [[0, 1]]}]), tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx").texts(None) == [longest]
    table = results([{"text": "a"}, {"text": "🌊" * 16_384}])
    with pytest.raises(FacBertError, match=r"row 2: text has 16,384 characters.*32,767"):
        row_writer(tmp_path / "b.xlsx", table, lambda: [table]).__enter__()
    assert [file.name for file in tmp_path.iterdir()] == ["a.xlsx"]


def test_more_rows_than_excel_holds_are_refused(tmp_path):
    check_output(tmp_path / "a.xlsx", 1_048_575)
    check_output(tmp_path / "a.csv", 1_048_576)
    with pytest.raises(FacBertError, match="Excel holds 1,048,575"):
        check_output(tmp_path / "a.XLSX", 1_048_576)
