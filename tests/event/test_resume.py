import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as parquet
import pytest

import fac_bert
from fac_bert import FacBertError
from fac_bert.event.file.event import Event
from fac_bert.event.jobs.unfinished import unfinished, unfinished_path
from fac_bert.formats import stream
from fac_bert.formats.disk.locking import sole_writer
from fac_bert.inference import progress
from tests import toy

ROWS, BLOCK = 100, 8
KILLED_RUN = f"""
import os, signal, sys
from fac_bert.cli.main import main
from fac_bert.formats import stream
from fac_bert.event.file.event import Event
stream.BLOCK_ROWS, add, calls = {BLOCK}, Event.keep, []
def add_then_die(self, *answered):
    add(self, *answered)
    calls.append(1)
    if len(calls) == 5:
        os.kill(os.getpid(), signal.SIGKILL)
Event.keep = add_then_die
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_ROWS", BLOCK)


@pytest.fixture
def posts(tmp_path):
    rows = [{"id": n, "text": f"{row['text']} {n}"} for n, row in enumerate(toy.posts(ROWS))]
    return toy.write_jsonl(tmp_path / "posts.jsonl", rows)


def interrupt(monkeypatch, posts, model, out, error=KeyboardInterrupt, after=3):
    add, calls = Event.keep, []

    def add_or_fail(self, *answered):
        if len(calls) == after:
            raise error
        calls.append(add(self, *answered))

    with monkeypatch.context() as patch:
        patch.setattr(Event, "keep", add_or_fail)
        with pytest.raises((KeyboardInterrupt, FacBertError)) as caught:
            fac_bert.classify(posts, model=model, out=out, resume=unfinished_path(out).exists())
    return caught.value


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_killed_run_leaves_no_output_and_resume_finishes_it(
    command, posts, model_folder, tmp_path, labelled_texts
):
    arguments = ["classify", posts, "--model", model_folder, "--out", tmp_path / "out.csv"]
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert [name for name in names(tmp_path) if not name.startswith(".")] == ["posts.jsonl"]

    status, _, errors = command(*arguments, "--resume")
    assert (status, len(labelled_texts)) == (0, ROWS - 5 * BLOCK)
    assert f"Resuming after row {5 * BLOCK} of {ROWS}." in errors
    assert names(tmp_path) == ["out.csv", "posts.jsonl"]
    fac_bert.classify(posts, model=model_folder, out=tmp_path / "whole.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize("cut", [0, 5000])
@pytest.mark.parametrize("extension", ["jsonl", "parquet"])
def test_resume_twice_also_if_the_kept_work_was_damaged(
    monkeypatch, posts, model_folder, tmp_path, cut, extension
):
    out = tmp_path / f"out.{extension}"
    interrupt(monkeypatch, posts, model_folder, out)
    os.truncate(unfinished_path(out), unfinished_path(out).stat().st_size - cut)
    interrupt(monkeypatch, posts, model_folder, out)
    fac_bert.classify(posts, model=model_folder, out=out, resume=True)
    rows = toy.read_jsonl(out) if extension == "jsonl" else parquet.read_table(out).to_pylist()
    assert rows == fac_bert.classify(posts, model=model_folder)


@pytest.mark.parametrize("change", ["input", "model", "options"])
def test_resume_refuses_a_change_and_keeps_the_work(
    monkeypatch, posts, model_folder, tmp_path, change
):
    out, model = tmp_path / "out.csv", shutil.copytree(model_folder, tmp_path / "model")
    interrupt(monkeypatch, posts, model, out)
    kept = unfinished_path(out).read_bytes()
    if change == "input":
        posts.write_text(posts.read_text().replace("road", "rail"))
    if change == "model":
        weights = bytearray((model / "model.safetensors").read_bytes())
        weights[-3] ^= 1
        (model / "model.safetensors").write_bytes(weights)
    prefix = "new_" if change == "options" else ""
    with pytest.raises(FacBertError, match=f"can't be resumed: the {change} changed"):
        fac_bert.classify(posts, model=model, out=out, prefix=prefix, resume=True)
    assert unfinished_path(out).read_bytes() == kept


def test_a_moved_model_and_input_can_resume(
    monkeypatch, posts, model_folder, tmp_path, labelled_texts
):
    out = tmp_path / "out.jsonl"
    interrupt(monkeypatch, posts, model_folder, out)
    labelled_texts.clear()
    model = shutil.copytree(model_folder, tmp_path / "moved")
    fac_bert.classify(posts.rename(tmp_path / "moved.jsonl"), model=model, out=out, resume=True)
    assert len(labelled_texts) == ROWS - 3 * BLOCK


def test_without_resume_a_run_starts_again_and_says_so(
    command, monkeypatch, posts, model_folder, tmp_path
):
    out = tmp_path / "out.jsonl"
    interrupt(monkeypatch, posts, model_folder, out)
    _, _, errors = command("classify", posts, "--model", model_folder, "--out", out)
    assert "warning: An unfinished run" in errors
    assert [row["id"] for row in toy.read_jsonl(out)] == list(range(ROWS))


def test_resume_with_nothing_to_resume_starts_at_the_first_row(posts, model_folder, tmp_path):
    fac_bert.classify(posts, model=model_folder, out=tmp_path / "out.jsonl", resume=True)
    assert len(toy.read_jsonl(tmp_path / "out.jsonl")) == ROWS
    with pytest.raises(FacBertError, match="--resume needs the --out file"):
        fac_bert.classify(posts, model=model_folder, resume=True)


def test_two_runs_cannot_share_an_output(posts, model_folder, tmp_path):
    out = tmp_path / "out.csv"
    (tmp_path / "link.csv").symlink_to(out)
    with sole_writer(out), unfinished(out, {}, resume=False):
        for name in ("out.csv", "link.csv"):
            with pytest.raises(FacBertError, match="another run is writing"):
                fac_bert.classify(posts, model=model_folder, out=tmp_path / name)
        assert unfinished_path(out).exists()


def test_a_full_disk_is_named_and_costs_neither_the_old_file_nor_the_work(
    monkeypatch, posts, model_folder, tmp_path, labelled_texts
):
    out = tmp_path / "out.jsonl"
    out.write_text("earlier")
    full = sqlite3.OperationalError()
    full.sqlite_errorcode = sqlite3.SQLITE_FULL
    error = interrupt(monkeypatch, posts, model_folder, out, full)
    assert "the disk is full" in str(error)
    assert out.read_text() == "earlier"
    labelled_texts.clear()
    fac_bert.classify(posts, model=model_folder, out=out, resume=True)
    assert len(labelled_texts) == ROWS - 3 * BLOCK


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_every_format_names_a_full_disk(posts, model_folder, tmp_path, extension):
    out = tmp_path / f"out.{extension}"
    out.symlink_to("/dev/full")
    with pytest.raises(FacBertError, match="the disk is full"):
        fac_bert.classify(posts, model=model_folder, out=out)


def test_a_run_that_did_nothing_leaves_nothing(posts, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    with pytest.raises(FacBertError, match="can't be loaded"):
        fac_bert.classify(posts, model=tmp_path / "model", out=tmp_path / "out.csv")
    assert names(tmp_path) == ["model", "posts.jsonl"]


def test_progress_goes_to_a_log_too(command, monkeypatch, posts, model_folder, tmp_path):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    _, _, errors = command("classify", posts, "--model", model_folder, "--out", tmp_path / "o.csv")
    assert f"{2 * BLOCK} of {ROWS} posts." in errors
    assert f"{ROWS} of {ROWS} posts." not in errors  # The line that ends a run says that.


def test_rows_are_written_while_few_more_have_been_read(
    monkeypatch, posts, model_folder, tmp_path, labelled_texts
):
    leads, add = [], Event.keep

    def add_and_compare(self, *answered):
        leads.append(len(labelled_texts) - BLOCK * len(leads))
        add(self, *answered)

    monkeypatch.setattr(Event, "keep", add_and_compare)
    fac_bert.classify(posts, model=model_folder, out=tmp_path / "out.csv")
    assert max(leads) == 2 * BLOCK
