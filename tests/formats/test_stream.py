import gzip
import io
import os
import threading

import pyarrow as pa
import pytest
from pyarrow import parquet

from fac_bert import FacBertError
from fac_bert.corpora.files import open_file, read_file
from fac_bert.corpora.sources import open_streams
from fac_bert.formats import stream
from fac_bert.formats.writers import EXTENSIONS, row_writer, write_table
from fac_bert.platforms.columns import ReadOptions, table_from_rows

ROWS = [{"id": str(n), "text": f"road {n}\nout, “again”"} for n in range(25)]


def written(path, rows=ROWS):
    write_table(table_from_rows("rows", rows), path)
    return path


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 10)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_blocks_are_bounded_by_rows_and_hold_every_row(tmp_path, extension):
    opened = open_file(written(tmp_path / f"a{extension}"), ReadOptions())
    assert [(b.first_row, len(b.rows)) for b in opened.blocks()] == [(0, 10), (10, 10), (20, 5)]
    assert opened.whole().rows == ROWS


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_blocks_are_bounded_by_bytes(tmp_path, monkeypatch, extension):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 2500)
    path = written(tmp_path / f"a{extension}", [{"id": "1", "text": "flood " * 170}] * 9)
    assert [len(block.rows) for block in open_file(path, ReadOptions()).blocks()] == [3, 3, 3]


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".jsonl"])
def test_a_gzipped_file_reads_as_the_plain_one_unless_it_is_cut(tmp_path, extension):
    packed = gzip.compress(written(tmp_path / f"a{extension}").read_bytes())
    path = tmp_path / f"a{extension}.GZ"
    path.write_bytes(packed)
    assert read_file(path, ReadOptions()).rows == ROWS
    path.write_bytes(packed[:-20])
    with pytest.raises(FacBertError, match="cut short"):
        read_file(path, ReadOptions())


def test_damage_in_the_last_rows_of_parquet_is_found_on_opening(tmp_path):
    parquet.write_table(
        pa.Table.from_pylist(ROWS), path := tmp_path / "a.parquet", row_group_size=10
    )
    with path.open("r+b") as file:
        file.seek(parquet.read_metadata(path).row_group(2).column(1).data_page_offset)
        file.write(b"\xff" * 20)
    with pytest.raises(FacBertError, match="Export it again"):
        open_file(path, ReadOptions())


def test_a_column_of_nested_json_is_written_to_parquet(tmp_path):
    notes = pa.ListArray.from_arrays([0, 1], pa.array(["{}"], pa.json_()))
    parquet.write_table(pa.table({"text": ["a"], "notes": notes}), tmp_path / "a.parquet")
    write_table(read_file(tmp_path / "a.parquet", ReadOptions()), tmp_path / "b.parquet")
    assert parquet.read_table(tmp_path / "b.parquet")["notes"][0].as_py() in (["{}"], '["{}"]')


def test_a_pipe_can_be_read_twice(tmp_path):
    content = written(tmp_path / "a.csv").read_bytes()
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    opened = open_file(pipe, ReadOptions())
    assert opened.whole().rows == opened.whole().rows == ROWS


@pytest.fixture
def piped(monkeypatch):
    def piped(content):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        return open_streams("-", ReadOptions(), usual_split="test")[0]

    return piped


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_standard_input_may_be_of_any_kind(tmp_path, piped, extension):
    opened = piped(written(tmp_path / f"a{extension}").read_bytes())
    assert opened.whole().rows == opened.whole().rows == ROWS


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "content",
    [b"[SOS] roof, gone\nroad out, east\n", b'[\n"[SOS] roof, gone", "road out, east"]'],
)
def test_posts_alone_are_read_from_standard_input(piped, pack, content):
    assert piped(pack(content)).whole().texts(None) == ["[SOS] roof, gone", "road out, east"]


@pytest.mark.parametrize(
    ("content", "message"), [(b"id,body_en\n1,help\n", "--text-column"), (b"", "input is empty")]
)
def test_doubtful_standard_input_is_refused(piped, content, message):
    with pytest.raises(FacBertError, match=message):
        piped(content)


def test_a_pipes_copy_is_removed_with_its_stream(piped):
    opened = piped(b"roof gone\n")
    path = opened.path
    assert path.exists()
    del opened
    assert not path.exists()


def test_parquet_gets_a_type_that_holds_the_values_of_every_block(tmp_path):
    rows = [{"text": "a", "size": 1, "note": None, "id": 7}] * 12
    rows.append({"text": "b", "size": 1.5, "note": "late", "id": "x7"})
    opened = open_file(written(tmp_path / "a.jsonl", rows), ReadOptions())
    with row_writer(tmp_path / "a.parquet", opened.head, opened.blocks) as write:
        for block in opened.blocks():
            write(block.rows)
    found = parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert [found[0], found[-1]] == [rows[0] | {"id": "7"}, rows[-1]]
