"""A workbook without a header keeps its first post, as a CSV file does."""

import io
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from fac_bert import FacBertError
from tests.platforms.exports import BRIDGE, TRAPPED, parsed

ROWS = [
    [datetime(2031, 2, 14, 9), "+447700900123", TRAPPED],
    [datetime(2031, 2, 14, 9, 1), "+447700900456", BRIDGE],
]


def book(*sheets):
    workbook = Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("rows", "column"),
    [([[TRAPPED], [BRIDGE]], 1), ([[], [None, TRAPPED], [], [None, BRIDGE]], 2), (ROWS, 3)],
)
def test_the_first_row_is_a_post(read, caplog, rows, column):
    assert read(book(rows), "a.xlsx").texts(None) == [TRAPPED, BRIDGE]
    assert f"no header, so the first row is read as a post too, from column {column}" in caplog.text


@pytest.mark.parametrize("column", [None, "3"])
def test_times_and_phones_are_found(read, column):
    first, _ = parsed(read(book(ROWS), "a.xlsx", text_column=column), text_column=column)
    assert (first.text, first.contact, first.time, first.row) == (TRAPPED, *ROWS[0][1::-1], 1)


def test_a_sheet_with_a_header_comes_before_one_of_remarks(read):
    assert read(book([[BRIDGE]], [["text"], [TRAPPED]]), "a.xlsx").texts(None) == [TRAPPED]


def test_a_row_that_may_be_a_header_is_not_taken_for_a_post(read):
    with pytest.raises(FacBertError, match=r"no text column .* give the column's number"):
        read(book([["id", "Describe what has happened to you"], [1, TRAPPED]]), "a.xlsx")


@pytest.mark.parametrize("name", ["no_header.csv", "no_header_three_columns.csv"])
def test_a_csv_file_has_all_three_posts(read, name):
    content = (Path(__file__).parent / "tables" / name).read_text()
    texts = read(content, name).texts(None)
    assert all(text in line for text, line in zip(texts, content.splitlines(), strict=True))
    assert all(len(text.split()) > 3 for text in texts)
