import csv
import io
import logging
from datetime import datetime

import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pyarrow import parquet

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.formats.delimited import open_delimited
from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.search import Column, Search
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions, table_from_rows


@pytest.fixture
def read(tmp_path):
    def read(content, name="posts.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(tmp_path / name, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"roof, gone"\n2,café shut\n',
        "id;text\r\n1;roof, gone\r\n2;café shut",
        "id\ttext\r1\troof, gone\r2\tcafé shut\r",
        "id|text\n1|roof, gone\n2|café shut\n",
        '\ufeff"ID"," Tweet Text"\n1,"roof, gone"\n2,café shut\n',
        '"Report\nid",text\n1,"roof, gone"\n2,café shut\n',
        "sep=;\nid;text\n1;roof, gone\n2;café shut\n",
        'Flood posts,\nExported Monday, 3 May\n\nid,text\n1,"roof, gone"\n2,café shut\n',
        'id,text,,\n\n1,"roof, gone",,\n,,,\n2,café shut,,\n,,,\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    table = read(content)
    assert [list(row.values()) for row in table.rows] == [["1", "roof, gone"], ["2", "café shut"]]
    assert table.texts(None) == ["roof, gone", "café shut"]


def test_nothing_is_read_as_missing_or_as_a_number(read):
    table = read("id,text\n1900000000000000001,null\n,N/A\n007,None\n")
    assert [list(row.values()) for row in table.rows] == [
        ["1900000000000000001", "null"],
        ["", "N/A"],
        ["007", "None"],
    ]


@pytest.mark.parametrize("last", ["all well", 'a gap of 3"'])
def test_a_stray_quote_in_tsv_swallows_no_row(read, last):
    table = read(f'id\ttext\n1\tdry\n2\t"levee is giving way\n3\t{last}\n', "posts.tsv")
    assert table.texts(None) == ["dry", '"levee is giving way', last]


def test_a_quoted_cell_that_may_be_several_rows_is_reported(read, caplog):
    read('text,label\n"levee gone,a\nall well,b\na gap of 3",a\n"two\nlines",b\n')
    assert "quotes join lines 2-4 into" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n7,"roof gone\nsend tarps, water"\n12,dry\n',
        'tags,text,more\n"[a, b]","roof gone\nsend tarps","[c, d]"\n',
        'id,text\nt7,"roof gone\nsend tarps, water"\n',
        'id,text\n7,"without power:\n2,000 homes"\n8,dry\n',
    ],
)
def test_a_post_of_several_lines_is_not_in_doubt(read, caplog, content):
    assert read(content).texts(None)[0].count("\n") == 1
    assert not caplog.text


@pytest.mark.parametrize("swallowed", ['9,a gap of 3"\n', ',a gap of 3"\n12,dry\n'])
def test_a_line_that_starts_like_a_row_stays_in_doubt(read, caplog, swallowed):
    read(f'id,text\n7,"levee gone\n{swallowed}')
    assert "quotes join lines 2-3 into" in caplog.text


def test_excels_separator_line_is_obeyed(read):
    assert read("\ufeffsep=;\r\ntext\r\nroof, gone\r\n").texts(None) == ["roof, gone"]


def test_ids_that_excel_rounded_in_a_csv_are_reported(read, caplog):
    assert read("Tweet ID;text\n1,9E+18;help\n").rows[0]["Tweet ID"] == "1,9E+18"
    assert "Tweet ID may have lost digits" in caplog.text


def test_plain_text_has_a_post_on_each_line(read):
    table = read('\ufefftext\r\n\r\n"roof, gone\t \r\n=a\u2028b', "a.txt")
    assert table.texts(None) == ["text", '"roof, gone\t ', "=a\u2028b"]
    assert table.place(1) == "row 2 (line 3)"


def test_excels_unicode_text_is_a_table(read):
    table = read("id\tText\r\n1\tcafé shut\r\n".encode("utf-16"), "a.txt", encoding="utf-16")
    assert table.rows == [{"id": "1", "Text": "café shut"}]


def test_skipped_lines_are_reported(read, caplog):
    with caplog.at_level(logging.INFO):
        read("My posts\nid,text\n\n1,help\n")
    assert "header is on line 2" in caplog.text
    assert "skipped 1 empty row" in caplog.text


def test_a_huge_cell_is_read(read):
    assert list(map(len, read(f"text\nup\n{'x' * 500_000}\ndown\n").texts(None))) == [2, 500_000, 4]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", " \n", "is empty"),
        ("a.csv", "id,body_en\n1,help\n", r"no text column \(found: id, body_en\).*--text-column"),
        ("a.csv", "id,kind,words\n1,text,help\n", "no text column"),
        ("a.csv", ",kind,words\n0,post,help\n", "no text column"),
        ("a.csv", "id,kind,words\r\r\n1,text,help\r\r\n", "no text column"),
        ("a.csv", "words\nhelp\nmessage\nroof gone\n", "no text column"),
        ("a.csv", "text,full_text\na,b\n", "several likely text columns.*--text-column"),
        ("a.csv", "id,text\n1,roof\rgone\n", "line 3: 1 cell"),
        ("a.csv", "id,text\n1,roof, gone\n", "line 2: 3 cell"),
        ("a.csv", 'id,text\n1,dry\n2,"levee\n3,well\n', "line 3: a stray quote"),
        ("a.csv", 'id,text\n1,"levee, east\n2,gap of 3"\n', "line 2: a stray quote"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), "--encoding"),
        ("a.csv", "text\nhelp\n".encode("utf-16"), "--encoding"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not a JSON object"),
        ("a.jsonl", '["1", "a"]\n["2", "b"]\n', "line 1: not a JSON object"),
        ("a.jsonl", "[" * 100_000, "not a JSON object"),
        ("a.jsonl", '{"text": ["a"]}\n', "row 1: text holds a list"),
        ("a.parquet", "text\nhelp\n", "not Parquet"),
        ("a.dat", "text\nhelp\n", r"Use \.csv"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(FacBertError, match=message):
        read(content, name).texts(None)


def test_another_encoding_is_read_when_it_is_named(read):
    assert read("text\ncafé\n".encode("cp1252"), encoding="cp1252").texts(None) == ["café"]


@given(st.lists(st.text('ab ,;\t"\r\n\u2028🌊', max_size=8), min_size=1), st.sampled_from(",;\t|"))
def test_what_a_csv_writer_wrote_is_read_back(texts, separator):
    # A cell with a tab on each of its lines can't be told from rows between two stray quotes.
    assume(separator != "\t" or not any("\t" in t and {*t} & {*"\r\n"} for t in texts))
    file = io.StringIO(newline="")
    rows = [[index, text, "x"] for index, text in enumerate(texts)]
    csv.writer(file, delimiter=separator).writerows([["id", "text", "label"], *rows])
    search = Search(Column("text", None, [["text"]]))
    stream = open_delimited("a.csv", lambda: io.StringIO(file.getvalue(), newline=""), ",", search)
    assert stream.whole().texts(None) == texts


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_every_format_gives_back_the_same_cells(tmp_path, extension):
    ids = ["1900000000000000001", "1900000000000000002", ""]
    texts = ['"a",\tb\nc', "@ann_demo 🌊 (east) | stay safe!", "line\u2028break"]
    rows = [{"id": id_, "text": text} for id_, text in zip(ids, texts, strict=True)]
    write_table(table_from_rows("posts", rows), tmp_path / f"out.{extension}")
    assert read_file(tmp_path / f"out.{extension}", ReadOptions()).rows == rows


def test_parquet_keeps_its_types_and_long_ids(tmp_path):
    columns = {
        "id": pa.array([1900000000000000001, None], pa.uint64()),
        "at": pa.array([datetime(2031, 5, 3), None], pa.timestamp("ms")),
        "text": ["a", "b"],
    }
    parquet.write_table(pa.table(columns), tmp_path / "a[1].parquet")
    table = read_file(tmp_path / "a[1].parquet", ReadOptions())
    write_table(table, tmp_path / "out.parquet")
    write_table(table, tmp_path / "out.jsonl")
    assert parquet.read_table(tmp_path / "out.parquet") == pa.table(columns)
    assert (
        '"id": 1900000000000000001, "at": "2031-05-03 00:00:00"'
        in (tmp_path / "out.jsonl").read_text()
    )


def test_a_column_of_mixed_types_goes_to_parquet_as_text(tmp_path):
    rows = [{"id": 1, "meta": {}}, {"id": "b", "meta": {}}]
    write_table(table_from_rows("posts", rows), tmp_path / "out.parquet")
    found = parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert found == {"id": ["1", "b"], "meta": ["{}", "{}"]}


@pytest.mark.parametrize("text", ["=1+1", "@SUM(A1)", '+HYPERLINK("x")', "-2+cmd|'/c x'!A0"])
def test_a_spreadsheet_runs_no_post(tmp_path, text, caplog):
    write_table(table_from_rows("posts", [{"text": text}]), tmp_path / "out.csv")
    assert read_file(tmp_path / "out.csv", ReadOptions()).texts(None) == [f"'{text}"]
    assert "leading apostrophe" in caplog.text


@given(texts=st.lists(st.text("=+-@' \t\n1a.", max_size=5), min_size=1, max_size=8))
def test_results_in_csv_stay_text_and_read_back_the_same(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "guarded.csv"
    rows = [{"text": f"{text}x", "@lat": "-27.5", "my_predicted_label": "a"} for text in texts]
    write_table(table_from_rows("results", rows), path)
    with path.open(newline="") as file:
        _, *written = csv.reader(file)
    for row, (text, _, _) in zip(rows, written, strict=True):
        is_mention = text.lstrip()[:2] in ("@a", "@1", "@x")
        assert text == row["text"] if is_mention else text.lstrip()[0] not in "=+-@"
    assert {latitude for _, latitude, _ in written} == {"-27.5"}
    assert read_file(path, ReadOptions()).rows == rows


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.csv").symlink_to("real.csv")
    write_table(table_from_rows("posts", [{"text": "help"}]), tmp_path / "link.csv")
    assert (tmp_path / "real.csv").read_text("utf-8-sig") == "text\nhelp\n"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def fill_the_disk():
        with replacing(path) as temporary:
            temporary.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(FacBertError, match="the disk is full"):
        fill_the_disk()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]
