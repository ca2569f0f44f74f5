"""Each limit, in a process that has too little memory to hold what it refuses."""

import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.formats import limits
from fac_bert.platforms.columns import ReadOptions

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")

CAPPED = """
import resource, sys
from pathlib import Path
from fac_bert.corpora import files
from fac_bert.formats import table
from fac_bert.formats import writers
from fac_bert.formats.xlsx import reader as xlsx_reader
from fac_bert.formats.xlsx import writer as xlsx_writer
from fac_bert.errors import FacBertError
from fac_bert.platforms.columns import ReadOptions

path = Path(sys.argv[1])
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + int(sys.argv[2]) * 10**6,) * 2)
try:
{}
except FacBertError as error:
    print(error)
"""
READ = "    print(files.open_file(path, ReadOptions()).count)"
WRITE = """
    head = table.Table("results", ["text", "spans"], [], highlights={"text": "spans"})
    with writers.row_writer(path, head, list) as write:
        for n in range(3000):
            write([{"text": f"{n:08} " + "roof gone " * 1000, "spans": [[0, 8]]}])
    print("written")
"""


def capped(path, megabytes, code=READ):
    command = [sys.executable, "-c", CAPPED.format(code), path, str(megabytes)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


def gzipped(path, start, piece, megabytes):
    """A gzip file may be several in a row, so one megabyte is packed only once."""
    path.write_bytes(
        gzip.compress(start) + gzip.compress(piece * (10**6 // len(piece))) * megabytes
    )
    return path


@pytest.mark.parametrize(
    ("name", "start", "piece", "message"),
    [
        ("a.csv.gz", b"text\n", b"a", "line 2: more than the 64,000,000 characters that a line"),
        ("a.csv.gz", b'text\n"', b"a" * 9999 + b"\n", "line 2: more than the 64,000,000 char"),
        ("a.json.gz", b"[", b'{"text": "a"},', "larger than the 256 MB"),
    ],
    ids=["line", "cell", "document"],
)
def test_a_gigabyte_in_one_piece_is_refused(tmp_path, name, start, piece, message):
    assert message in capped(gzipped(tmp_path / name, start, piece, 1000), 500)


@pytest.mark.parametrize("name", ["a.json.gz", "a.jsonl.gz"])
def test_millions_of_levels_are_refused(tmp_path, name):
    assert "at most 100 levels" in capped(gzipped(tmp_path / name, b"", b"[", 5), 100)


def test_a_document_within_the_limit_but_beyond_the_memory_is_refused(tmp_path):
    path = gzipped(tmp_path / "a.json.gz", b"[", b"{},", 30)
    assert "needs more memory" in capped(path, 150)


def test_a_workbook_is_refused_before_it_is_unpacked(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(60):
            part.write(b" " * 10**6)
    assert "unpacks to 60 MB, over the limit of 50 MB" in capped(tmp_path / "a.xlsx", 20)


def test_a_workbook_is_written_and_read_in_less_memory_than_its_text(tmp_path):
    assert capped(tmp_path / "a.xlsx", 20, WRITE) == "written\n"
    assert capped(tmp_path / "a.xlsx", 20) == "3000\n"


def test_one_text_that_every_cell_shares_counts_each_time(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100_000)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", *["a" * 30_000] * 4])
    with pytest.raises(FacBertError, match="more than the 100,000 characters"):
        read_file(tmp_path / "a.xlsx", ReadOptions())
