"""Adding rows to a text or Parquet file, whatever people and kills have done to it."""

import csv
import errno
import io
import json
import os
import resource
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert import FacBertError
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.writers import EXTENSIONS, TEXT_EXTENSIONS, check_destination
from tests.formats.growing import SEARCH, add, read, result

HEADER = "id,text,predicted_label,status"
OLD = [result(1, "roof gone"), result(2, 'café "Ola" shut;\n=1+1 🌊, sorry')]
NEW = [result(3, "two trapped")]
PIECES = [*"ab ,;\t\r\n\"'=+-@(🌊", "'\u2060", "\ufeff", "_x000D_"]


def follow(path, *batches):
    with GrowingFile(path, SEARCH).appending() as write:
        for rows in batches:
            write(rows)


@pytest.fixture(params=[add, follow])
def grow(request):
    return request.param


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    extension=st.sampled_from(EXTENSIONS),
    steps=st.lists(
        st.tuples(
            st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=3),
            st.sampled_from([{}, {"town": "Teska"}, {"=river;-": "Ouse"}]),
            st.booleans(),
        ),
        min_size=1,
        max_size=4,
    ),
)
def test_whatever_is_added_reads_back_in_order(tmp_path_factory, extension, steps):
    path, expected = tmp_path_factory.mktemp("any") / f"a{extension}", []
    for texts, more, is_live in steps:
        rows = [result(f"t{len(expected)}", text) | more for text in ["help", *texts]]
        (follow if is_live and extension in TEXT_EXTENSIONS else add)(path, rows)
        expected += rows

    def filled(rows):
        return [{name: cell for name, cell in row.items() if cell} for row in rows]

    assert filled(read(path)) == filled(expected)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("extension", TEXT_EXTENSIONS)
@pytest.mark.parametrize("before", [0, 1])
def test_a_row_that_is_torn_at_any_byte_ends_up_once_and_whole(tmp_path, grow, extension, before):
    add(path := tmp_path / f"a{extension}", OLD[:1])
    start = len(path.read_bytes()) if before else 0
    if not before:
        if extension != ".jsonl":
            start = path.read_bytes().index(b"\n") + 1
        path.unlink()
    add(path, OLD[1:])
    whole = path.read_bytes()
    for size in range(start, len(whole)):
        path.write_bytes(whole[:size])
        earlier = read(path)
        assert path.read_bytes() == whole[:size]
        grow(path, [*NEW, *(row for row in OLD[1:] if row not in earlier)])
        assert sorted(read(path), key=str) == [*OLD[1 - before :], *NEW], whole[start:size]
        assert list(tmp_path.iterdir()) == [path]


def test_a_torn_row_is_finished_though_its_results_now_differ_a_little(tmp_path, grow):
    (path := tmp_path / "a.csv").write_text("id,text,predicted_label,confidence,status\n1,a,b,0.91")
    grow(path, [result(1, "a") | {"confidence": 0.92, "classified_by": "m"}])
    assert path.read_text("utf-8-sig").splitlines()[1:] == ["1,a,b,0.91,ok,m"]


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("7,typed by Ana", "7,typed by Ana,,"),
        ("7,typed by Ana\n", "7,typed by Ana,,"),
        ('7,"typed, by Ana', '7,"typed, by Ana",,'),
        ("7,edited,roads,", "7,edited,roads,"),
        ("7,edited,roads,checked", "7,edited,roads,checked"),
        ('7,a gap of 3",roads,ok', '7,a gap of 3",roads,ok'),
    ],
)
def test_a_last_row_that_someone_typed_or_edited_stays(tmp_path, grow, last, kept):
    (path := tmp_path / "a.csv").write_text(f"{HEADER}\n1,a,rescue,ok\n{last}")
    grow(path, NEW)
    assert path.read_text("utf-8-sig").splitlines()[2:] == [kept, "3,two trapped,rescue,ok"]


def test_an_edited_row_without_a_note_or_line_break_is_neither_undone_nor_doubled(tmp_path, grow):
    (path := tmp_path / "a.csv").write_text(f"by,{HEADER},note\n,1,a,x,ok,sent\nAna,2,b,mine,ok,")
    known = [row["id"] for row in read(path)]
    grow(path, [row for row in [result(2, "b"), *NEW] if row["id"] not in known])
    assert path.read_text().splitlines()[2:] == ["Ana,2,b,mine,ok,", ",3,two trapped,rescue,ok,"]


def test_half_an_object_whose_post_never_comes_again_is_kept_aside(tmp_path, grow, caplog):
    (path := tmp_path / "a.jsonl").write_text(json.dumps(OLD[0]) + '\n{"id": "9", "text": "we a')
    grow(path, NEW)
    assert read(path) == [OLD[0], *NEW]
    assert (tmp_path / "a.jsonl.unfinished.txt").read_text() == '{"id": "9", "text": "we a\n'
    assert "a.jsonl.unfinished.txt" in caplog.text


def test_a_table_keeps_what_people_wrote_and_gains_its_column_at_the_right(tmp_path, grow):
    title = "sep=;\r\nFlood, día 2\r\n\r\n"
    rows = 'seen;id;text;predicted_label;status;;note\r\n"x";1;"a\r\nb";mine;ok;;=A1\r\n\r\n'
    (path := tmp_path / "a.csv").write_bytes((title + rows).encode())
    grow(path, [NEW[0] | {"classified_by": "m; 1"}])
    assert path.read_bytes().decode() == (
        f"\ufeff{title}seen;id;text;predicted_label;status;;note;classified_by\r\n"
        '"x";1;"a\r\nb";mine;ok;;=A1;\r\n\r\n;3;two trapped;rescue;ok;;;"m; 1"\r\n'
    )


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b" \r\n", f"{HEADER}\r\n".encode()])
def test_a_table_has_one_byte_order_mark_at_its_start(tmp_path, grow, start):
    (path := tmp_path / "a.csv").write_bytes(start)
    grow(path, OLD)
    grow(path, NEW)
    assert path.read_bytes().decode().rindex("\ufeff") == 0
    assert read(path) == OLD + NEW


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"id,text\n1,mine", "no column 'predicted_label'"),
        ("a.jsonl", b'{"text": "mine"}\n{"text": "half', "no column 'predicted_label'"),
        ("a.jsonl", b'{"predicted_label": "a"}\nchecked by Ana', "line 2"),
        ("a.jsonl", b'{"predicted_label": "a"}\n{"note": mine, "text": "help"}', "line 2"),
        ("a.csv", f'{HEADER}\n1,"a,b,ok\n2,c,d,ok\n'.encode(), "line 2: a stray quote"),
        ("a.csv", f"{HEADER}\n1,café,b,ok\n".encode("cp1252"), "CSV UTF-8"),
        ("a.tsv", HEADER.encode("utf-16"), "CSV UTF-8"),
    ],
)
def test_what_cannot_grow_is_refused_at_once_and_unchanged(tmp_path, name, content, message):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(FacBertError, match=message):
        GrowingFile(path, SEARCH)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("earlier", [OLD, []])
def test_a_file_that_is_saved_meanwhile_is_left_so(tmp_path, extension, earlier):
    if earlier:
        add(tmp_path / f"a{extension}", earlier)
    with pytest.raises(FacBertError, match="changed during the run"):
        add(path := tmp_path / f"a{extension}", NEW, meanwhile=lambda: path.write_text("mine"))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_run_that_is_stopped_adds_nothing(tmp_path, extension):
    def stop():
        raise KeyboardInterrupt

    add(path := tmp_path / f"a{extension}", OLD)
    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        add(path, NEW, meanwhile=stop)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("take", [Path.unlink, lambda path: path.write_text("")])
def test_rows_go_on_under_their_name_when_the_file_is_taken_away(tmp_path, take):
    with GrowingFile(path := tmp_path / "a.csv", SEARCH).appending() as write:
        write(OLD)
        take(path)
        write(NEW)
    assert read(path) == NEW


def test_rows_fit_a_file_that_is_saved_with_another_column_while_it_is_followed(tmp_path):
    with GrowingFile(path := tmp_path / "a.csv", SEARCH).appending() as write:
        write(OLD[:1])
        path.write_text(f"seen,{HEADER}\nyes,1,roof gone,rescue,ok")
        write(NEW)
        assert read(path) == [{"seen": "yes"} | OLD[0], {"seen": ""} | NEW[0]]


def test_a_followed_file_that_needs_no_change_is_not_replaced(tmp_path):
    add(path := tmp_path / "a.csv", OLD)
    with path.open() as watcher:  # As `tail -f` does.
        watcher.read()
        follow(path, NEW)
        assert watcher.read() == "3,two trapped,rescue,ok\n"


def test_a_disk_that_fills_leaves_no_half_row(tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with GrowingFile(path := tmp_path / "a.jsonl", SEARCH).appending() as write:
        write(OLD)
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 30, usual[1]))
        try:
            with pytest.raises(FacBertError, match="can't be written"):
                write(NEW)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert [json.loads(line) for line in path.read_bytes().splitlines()] == OLD


@pytest.fixture
def open_in_excel(monkeypatch):
    """Windows lets others read such a file, but not write, replace or rename it."""
    locked, real_open, real_replace = [], io.open, os.replace

    def refuse(path):
        if path in locked:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))

    def opening(file, mode="r", *args, **options):
        refuse(file if set(mode) & set("wa+") else None)
        return real_open(file, mode, *args, **options)

    monkeypatch.setattr(io, "open", opening)
    monkeypatch.setattr(os, "replace", lambda old, new: refuse(new) or real_replace(old, new))
    return locked.append


def test_an_output_that_is_open_in_excel_is_refused_before_the_work(tmp_path, open_in_excel):
    add(path := tmp_path / "a.xlsx", OLD)
    open_in_excel(path)
    for check in (lambda: check_destination(path, []), lambda: GrowingFile(path, SEARCH)):
        with pytest.raises(FacBertError, match=r"a\.xlsx is locked.*Excel.*Close it"):
            check()


@pytest.mark.parametrize("extension", [".csv", ".xlsx"])
def test_work_is_kept_when_the_output_is_opened_meanwhile(tmp_path, open_in_excel, extension):
    add(path := tmp_path / f"a{extension}", OLD)
    (taken := tmp_path / f"a (2){extension}").write_text("mine")
    with pytest.raises(FacBertError, match=rf"new version is in .*a \(3\){extension}"):
        add(path, NEW, meanwhile=lambda: open_in_excel(path))
    assert (read(tmp_path / f"a (3){extension}"), taken.read_text()) == (OLD + NEW, "mine")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "=1+1", "@SUM(1)", "+A1"]), max_size=7).map("".join))
def test_no_piece_of_a_post_is_a_formula_whatever_parts_the_cells(tmp_path_factory, text):
    for extension in (".csv", ".tsv"):
        add(path := tmp_path_factory.mktemp("pieces") / f"a{extension}", [result(1, text)])
        assert read(path) == [result(1, text)]
        for separator in ",;\t":
            lines = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
            for cell in (cell for row in csv.reader(lines, delimiter=separator) for cell in row):
                is_mention = cell.strip().startswith(("@a", "@b", "@_"))
                assert is_mention or not cell.strip().startswith(tuple("=+-@")), (separator, cell)


def test_numbers_and_mentions_after_a_separator_are_written_as_they_are(tmp_path):
    text = "ask @ann, @bo;-27.5,-3;[-27.5, -153.2]"
    add(path := tmp_path / "a.csv", [result(1, text)])
    assert text in path.read_text()


def test_an_apostrophe_in_results_that_had_no_guards_inside_is_the_posts_own(tmp_path, grow):
    (path := tmp_path / "a.csv").write_text(f"{HEADER}\n1,'=a;'=b;=c,rescue,ok\n")
    grow(path, NEW)
    assert read(path) == [result(1, "=a;'=b;=c"), *NEW]
