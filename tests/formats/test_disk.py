"""Inputs that change, outputs that are private, and disks that are full."""

import gzip
import io
import json
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from pyarrow import parquet

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.files import open_file
from fac_bert.event.file.event import Event
from fac_bert.formats import delimited, stream
from fac_bert.formats.disk import pinned
from fac_bert.formats.disk.replacing import exchange, replacing, replacing_folder
from fac_bert.formats.disk.scratch import clear_leftovers, scratch_folder
from fac_bert.formats.writers import EXTENSIONS, write_table
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from tests import toy

MODEL = toy.FIXTURES / "format_3" / "export"  # A new process opens it without torch.
ROWS = [{"id": str(n), "text": f"road {n * 7919} collapsed"} for n in range(300)]
NEWER = [{"id": f"new{n}", "text": "family stranded"} for n in range(20)] + ROWS
MAIN = "import sys; from fac_bert.cli.main import main; {}; sys.exit(main(sys.argv[1:]))"
KILL = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000,) * 2)"


def written(path, rows):
    if path.suffix == ".json":
        path.write_text(json.dumps(rows))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress("".join(f"{json.dumps(row)}\n" for row in rows).encode()))
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    else:
        write_table(table_from_rows("rows", rows), path)
    return path


def classify(*arguments, first="pass", **settings):
    command = [sys.executable, "-c", MAIN.format(first), "classify", *arguments, "--model", MODEL]
    return subprocess.run(command, **{"stderr": subprocess.PIPE, "text": True} | settings)


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("extension", [*EXTENSIONS, ".json", ".jsonl.gz", ".zip"])
@pytest.mark.parametrize("in_place", [True, False])
@pytest.mark.parametrize("moment", [0, 2])
def test_an_input_that_is_exported_again_gives_its_first_rows_or_a_refusal(
    tmp_path, monkeypatch, extension, in_place, moment
):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 10)
    monkeypatch.setattr(pinned, "PIECE_BYTES", 256)
    path = written(tmp_path / f"a{extension}", ROWS)
    newer = written(tmp_path / f"b{extension}", NEWER)
    blocks = open_file(path, ReadOptions()).blocks()
    rows, refusal = [row for _ in range(moment) for row in next(blocks).rows], None
    path.write_bytes(newer.read_bytes()) if in_place else newer.replace(path)
    try:
        for block in blocks:
            rows += block.rows
    except FacBertError as error:
        refusal = str(error)
    assert rows == ROWS[: len(rows) if refusal else None]
    assert refusal is None or "changed while it was read" in refusal


def test_a_change_during_the_first_reading_is_not_blamed_on_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(pinned, "PIECE_BYTES", 256)
    path, size = written(tmp_path / "a.csv", ROWS * 9), delimited._size

    def export_again(cells, header):
        if cells[:1] == ["150"]:
            path.write_text("id,text,town\n" + "1,help,Teska\n" * 9000)
        return size(cells, header)

    monkeypatch.setattr(delimited, "_size", export_again)
    with pytest.raises(FacBertError, match="changed while it was read"):
        open_file(path, ReadOptions())


def test_lines_that_are_added_are_left_and_half_a_line_is_no_post(tmp_path, caplog):
    (path := tmp_path / "a.txt").write_text("help\n")
    opened = open_file(path, ReadOptions())
    path.write_text("help\nno one is")
    assert opened.whole().texts(None) == ["help"]
    assert "has grown" in caplog.text
    opened = open_file(path, ReadOptions())
    path.write_text("help\nno one is safe\n")
    with pytest.raises(FacBertError, match="still being written"):
        opened.whole()


@pytest.mark.parametrize(
    "line", ["classify - --out", "evaluate - --json", "suggest - --overwrite --out"]
)
def test_standard_input_is_never_the_output(command, tmp_path, monkeypatch, line):
    before = (book := written(tmp_path / "book.xlsx", ROWS[:9])).read_bytes()
    with book.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        status, _, errors = command(*line.split(), book, "--model", MODEL)
    assert (status, book.read_bytes()) == (1, before)
    assert "is also an input" in errors


def test_nor_is_a_file_that_was_piped_in_or_that_standard_output_adds_to(tmp_path, monkeypatch):
    before = (posts := written(tmp_path / "a.jsonl", ROWS[:9])).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(before)))
    with pytest.raises(FacBertError, match="is what was piped in"):
        fac_bert.classify("-", model=MODEL, out=posts)
    with posts.open("a") as file:
        assert "standard output goes to the file" in classify(posts, stdout=file).stderr
    assert posts.read_bytes() == before


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_private_output_stays_private_during_the_run_and_after(tmp_path, monkeypatch, extension):
    (out := tmp_path / f"out{extension}").touch()
    out.chmod(0o640)
    modes = {}
    monkeypatch.setattr(
        Event, "keep", lambda *_: modes.update({p.suffix: mode(p) for p in tmp_path.iterdir()})
    )
    fac_bert.classify(["help"], model=MODEL, out=out)
    assert (modes[".partial"], modes[".progress"], mode(out)) == (0o600, 0o600, 0o640)


def test_the_next_run_clears_what_a_killed_one_left(tmp_path, scratch):
    with written(tmp_path / "a.xlsx", ROWS).open() as book:
        killed = classify("-", "--out", tmp_path / "out.xlsx", first=KILL, stdin=book)
    assert killed.returncode == -signal.SIGKILL
    assert {mode(path) for path in scratch.iterdir() if path.is_dir()} == {0o700}
    fac_bert.classify(["help"], model=MODEL)
    assert list(scratch.iterdir()) == []
    assert list(tmp_path.glob(".*.partial"))
    with replacing(tmp_path / "out.xlsx") as temporary:  # As every command writes.
        assert list(tmp_path.glob(".*.partial")) == [temporary]


def test_a_live_runs_files_and_other_programs_are_not_cleared(scratch):
    (scratch / "fac-bert-notes").mkdir()
    with scratch_folder() as folder:
        clear_leftovers()
        assert folder.exists()
    assert [path.name for path in scratch.iterdir()] == ["fac-bert-notes"]


@pytest.mark.parametrize("line", ["-", "a.xlsx"])
def test_a_full_temporary_folder_is_named(tmp_path, scratch, line):
    for name in ("a.csv", "a.xlsx"):
        written(tmp_path / name, [{"id": "1", "text": "road collapsed " * 30}] * 99)
    with (tmp_path / "a.csv").open() as file:
        paths = [tmp_path / word if "." in word else word for word in line.split()]
        process = classify(*paths, first=SMALL_DISK, stdin=file)
    assert process.returncode == 1
    assert re.fullmatch(f"error: the temporary folder {scratch} is full.*TMPDIR.\n", process.stderr)
    assert list(scratch.iterdir()) == []


def test_it_is_named_too_when_the_rows_of_a_workbook_fill_it(tmp_path, scratch):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        with pytest.raises(FacBertError, match=f"the temporary folder {scratch} is full"):
            written(tmp_path / "a.xlsx", ROWS)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert list(tmp_path.rglob("*")) == [scratch]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_named():
    with open("/dev/full", "w") as full:
        process = classify("--text", "help", stdout=full)
    assert process.returncode == 1
    assert re.fullmatch("error: standard output .*the disk is full.*\n", process.stderr)


def test_a_closed_pipe_is_no_error(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    (link := tmp_path / "out.csv").symlink_to("/dev/stdout")
    coloured = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
    for flags in ([], ["--out", link]):
        process = classify("--text", "help", *flags, stdout=writer, env=coloured)
        assert (process.returncode, process.stderr) == (0, "")
    os.close(writer)


def test_lists_too_deep_for_parquet_are_written_as_text(tmp_path):
    deep = json.loads("[" * 50 + "1" + "]" * 50)
    written(tmp_path / "a.parquet", [{"text": "help", "deep": deep}])
    stored = parquet.read_table(tmp_path / "a.parquet")["deep"][0].as_py()
    assert stored == deep or json.loads(stored) == deep  # An older pyarrow can open them as lists.


def test_a_folder_is_replaced_only_by_a_whole_one(tmp_path):
    def build(name, error=None):
        with replacing_folder(tmp_path / "model") as folder:
            (folder / name).touch()
            if error:
                raise error

    def found():
        return sorted(path.name for path in tmp_path.rglob("*"))

    build("a")
    with pytest.raises(KeyboardInterrupt):
        build("b", KeyboardInterrupt)
    assert found() == ["a", "model"]
    build("c")
    assert found() == ["c", "model"]


def test_an_exchange_that_fails_halfway_is_undone(tmp_path):
    for name in ("old", "new", "more"):
        (tmp_path / name).write_text(name)
    old, new, more = (tmp_path / name for name in ("old", "new", "more"))
    with pytest.raises(FileNotFoundError):
        exchange([old], {new: old, more: tmp_path / "nowhere" / "more"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        name: name for name in ("old", "new", "more")
    }
