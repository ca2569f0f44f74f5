import csv
import datetime
import io
import json
import shutil
import signal
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.event.file.event import Event
from fac_bert.formats import stream
from fac_bert.formats.writers import EXTENSIONS
from fac_bert.platforms.columns import ReadOptions
from tests import toy

POSTS = [{"id": 900 + n, "text": f"{row['text']} {n}"} for n, row in enumerate(toy.posts(60))]
ODD_TEXTS = ["=1+1", "-road collapsed", 'road\r\n"out", east', "", " ", "cut \ud83d", "🌊 _x000D_"]
KILLED_RUN = """
import os, signal, sys
from fac_bert.cli.main import main
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)  # With every row written.
main(sys.argv[1:])
"""


@pytest.fixture
def update(fast_model, tmp_path):
    def update(posts, name="out.jsonl", model=fast_model, **options):
        fac_bert.classify(posts, model=model, out=tmp_path / name, update=True, **options)
        return read_file(tmp_path / name, ReadOptions()).rows

    return update


def texts(rows):
    return [row["text"] or "" for row in rows]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_an_update_ends_as_one_run_of_all_the_posts_would(
    update, fast_model, tmp_path, labelled_texts, monkeypatch, extension
):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 16)
    earlier = update(POSTS[:40], f"out{extension}")
    labelled_texts.clear()
    rows = update(POSTS[40:] + POSTS[10:40], f"out{extension}")  # The oldest ten are dropped.
    assert labelled_texts == texts(POSTS[40:])
    assert rows[:40] == earlier
    fac_bert.classify(POSTS, model=fast_model, out=tmp_path / f"whole{extension}")
    for row, expected in zip(
        rows, read_file(tmp_path / f"whole{extension}", ReadOptions()).rows, strict=True
    ):
        assert float(row.pop("confidence")) == pytest.approx(
            float(expected.pop("confidence")), 1e-4
        )
        assert row == expected


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("with_id", [True, False])
def test_a_post_is_known_however_its_format_stored_it(update, tmp_path, extension, with_id):
    time = datetime.datetime(2031, 2, 14, 9, 30, tzinfo=datetime.UTC)
    posts = [
        {"id": 1900000000000000001 + n if n else 7.0, "created_at": time, "text": text}
        for n, text in enumerate(ODD_TEXTS)
    ]
    posts = [post | ({} if with_id else {"id": None}) for post in posts]
    assert len(update(posts, f"out{extension}")) == len(posts)
    before = (tmp_path / f"out{extension}").stat()
    assert len(update(posts[::-1], f"out{extension}")) == len(posts)
    assert (tmp_path / f"out{extension}").stat().st_mtime_ns == before.st_mtime_ns


def test_new_posts_are_found_in_every_block(update, monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_ROWS", 4)
    update(POSTS[::4])
    assert texts(update(POSTS))[15:] == texts(post for post in POSTS if post["id"] % 4)


def test_without_ids_the_same_words_are_new_at_another_time_or_once_more(update):
    first, later = ({"text": "help", "time": f"2031-02-14 09:0{n}"} for n in (0, 1))
    update([first])
    assert [row["time"][-1] for row in update([later, first, first])] == ["0", "1", "0"]
    assert len(update([first, later, first])) == 3


def test_with_ids_the_same_words_are_new_and_a_new_count_of_likes_is_not(update):
    update([{"id": 5, "text": "help", "likes": 1}])
    rows = update([{"id": 6, "text": "help", "likes": 1}, {"id": "5", "text": "help", "likes": 9}])
    assert [(row["id"], row["likes"]) for row in rows] == [(5, 1), (6, 1)]


def test_an_edit_gets_a_row_and_a_warning(update, caplog):
    update(POSTS[:5])
    edited = POSTS[2] | {"text": "two people trapped"}
    assert texts(update([*POSTS[:2], edited])) == texts([*POSTS[:5], edited])
    assert "1 post(s) have the id of another" in caplog.text


def test_ids_that_only_number_the_rows_lose_and_repeat_nothing(update):
    def numbered(posts):
        return [post | {"id": n} for n, post in enumerate(posts, 1)]

    update(numbered(POSTS[:20]))
    assert texts(update(numbered(POSTS[20:25] + POSTS[:20]))) == texts(POSTS[:25])
    assert texts(update(numbered(POSTS[25:55] + POSTS[:9]))) == texts(POSTS[:55])


def test_overlapping_exports_add_a_post_once(update, tmp_path):
    bare = [{"text": post["text"]} for post in POSTS]
    parts = POSTS[:6], POSTS[3:9], bare[9:12], bare[10:14]
    files = [toy.write_jsonl(tmp_path / f"{n}.jsonl", part) for n, part in enumerate(parts)]
    assert texts(update(files)) == texts(POSTS[:14])


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_no_column_of_either_export_is_lost(update, extension):
    update([{"id": 1, "text": "road collapsed", "town": "Teska"}], f"out{extension}")
    rows = update([{"id": "x2", "message": "family stranded", "river": "Ouse"}], f"out{extension}")
    cells = [[row.get(name) or None for name in ("town", "river", "message")] for row in rows]
    assert cells == [["Teska", None, None], [None, "Ouse", "family stranded"]]
    assert [str(row["id"]) for row in rows] == ["1", "x2"]
    assert len(update([{"id": 1, "text": "road collapsed"}], f"out{extension}")) == 2


def test_parquet_keeps_its_types_and_widens_an_object(update, tmp_path):
    first = {"text": ["road collapsed"], "n": pa.array([1], pa.int8()), "at": [{"x": 1}]}
    parquet.write_table(pa.table(first), tmp_path / "a.parquet")
    update(tmp_path / "a.parquet", "out.parquet")
    rows = update([{"text": "family stranded", "at": {"y": 2}}], "out.parquet")
    assert [row["at"] for row in rows] == [{"x": 1, "y": None}, {"x": None, "y": 2}]
    assert parquet.read_schema(tmp_path / "out.parquet").field("n").type == pa.int8()


def test_a_workbook_keeps_its_highlights_and_notes_and_never_loses_a_sheet(update, tmp_path):
    update([{"text": "today road collapsed"}], "out.xlsx")
    book = openpyxl.load_workbook(out := tmp_path / "out.xlsx", rich_text=True)
    book.active["H1"], book.active["H2"] = "note", "sent to Ana"
    book.save(out)
    assert update([{"text": "family stranded"}], "out.xlsx")[0]["note"] == "sent to Ana"
    book = openpyxl.load_workbook(out, rich_text=True)
    assert [
        run.text for run in book.active["A2"].value if getattr(run, "font", None) and run.font.b
    ] == ["road collapsed"]
    book.create_sheet("summary")
    book.save(out)
    assert len(update([{"text": "children missing"}], "out.xlsx")) == 3
    assert "summary" in openpyxl.load_workbook(out).sheetnames


def test_results_that_excel_saved_again_are_added_to(update, tmp_path):
    posts = [post | {"id": 1900000000000000001 + post["id"]} for post in POSTS[:6]]
    rows = update(posts[:4], "out.csv")
    with (tmp_path / "out.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        for row in rows:
            writer.writerow(
                row | {"id": "1,9E+18", "confidence": row["confidence"][:9].replace(".", ",")}
            )
    assert texts(update(posts, "out.csv")) == texts(posts)


@pytest.mark.parametrize("extension", [".csv", ".jsonl"])
@pytest.mark.parametrize("cut", [0, 12, 70])
def test_half_a_last_row_is_answered_again_and_a_whole_one_is_kept(
    update, tmp_path, extension, cut
):
    posts = [*POSTS[:3], {"id": 1, "text": "road collapsed\nat the school\nnear the market"}]
    earlier, out = update(posts, f"out{extension}"), tmp_path / f"out{extension}"
    whole = out.read_bytes().rstrip()
    out.write_bytes(whole[: len(whole) - cut])
    rows = update([posts[3], POSTS[3]] if cut else [POSTS[3]], out.name)
    assert texts(rows) == texts([*earlier, POSTS[3]])


def test_rows_below_a_stray_quote_are_not_taken_for_half_a_row(update, tmp_path):
    update(POSTS[:5], "out.csv")
    (out := tmp_path / "out.csv").write_text(out.read_text().replace("901,", '901,5" of ').strip())
    assert len(update(POSTS[5:6], "out.csv")) == 6


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_results_of_another_model_are_refused(update, tmp_path, extension):
    update(POSTS[:20], f"out{extension}")
    before = (tmp_path / f"out{extension}").read_bytes()
    for posts in (POSTS, POSTS[:20]):
        with pytest.raises(
            FacBertError, match=r"another model: export@\w+, where this is student@"
        ):
            update(posts, f"out{extension}", toy.FIXTURES / "format_3" / "student")
    assert (tmp_path / f"out{extension}").read_bytes() == before


def test_a_model_is_told_by_its_hash_and_its_export_counts_as_it(
    update, model_folder, exported_folder, tmp_path
):
    update(POSTS[:20], model=model_folder)
    moved = shutil.copytree(model_folder, tmp_path / "moved")
    update(POSTS[:25], model=moved)
    names = [row["classified_by"] for row in update(POSTS[:30], model=exported_folder)]
    assert (len(names), len({name.partition("@")[2] for name in names})) == (30, 1)
    assert (names[0].partition("@")[0], names[20].partition("@")[0]) == ("default", "moved")
    config = json.loads((moved / "config.json").read_bytes())
    (moved / "config.json").write_text(json.dumps(config | {"temperature": 1.5}))
    with pytest.raises(FacBertError, match="another model"):
        update(POSTS, model=moved)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"probabilities": True}, {}, "written with --probabilities. Add"),
        ({}, {"probabilities": True}, "written without --probabilities"),
        ({"prefix": "m_"}, {}, "no column predicted_label.*--prefix"),
    ],
)
@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_other_columns_of_results_are_refused(update, name, first, second, message):
    update(POSTS[:3], name, **first)
    with pytest.raises(FacBertError, match=message):
        update(POSTS[:5], name, **second)
    assert len(update(POSTS[:5], name, **first)) == 5


def test_a_file_that_holds_no_results_is_left_alone(update, fast_model, tmp_path):
    (tmp_path / "out.jsonl").write_text(notes := '{"text": "mine"}\n{"text": "half')
    with pytest.raises(FacBertError):
        update(POSTS)
    assert (tmp_path / "out.jsonl").read_text() == notes
    with pytest.raises(FacBertError, match="--update needs the --out"):
        fac_bert.classify(POSTS, model=fast_model, update=True)


def test_results_that_are_saved_meanwhile_are_not_overwritten(update, tmp_path, monkeypatch):
    update(POSTS[:5])
    edited = (out := tmp_path / "out.jsonl").read_text().replace('"id"', '"seen": true, "id"')
    monkeypatch.setattr(Event, "keep", lambda *_: out.write_text(edited))
    with pytest.raises(FacBertError, match="changed during the run"):
        update(POSTS)
    assert out.read_text() == edited


def test_a_killed_update_leaves_the_results_whole_and_resumes(
    update, command, fast_model, tmp_path, labelled_texts
):
    update(POSTS[:20], "out.csv")
    before = (out := tmp_path / "out.csv").read_bytes()
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", POSTS)
    arguments = ["classify", posts, "--model", fast_model, "--out", out, "--update"]
    assert (
        subprocess.run([sys.executable, "-c", KILLED_RUN, *arguments]).returncode == -signal.SIGKILL
    )
    assert out.read_bytes() == before
    labelled_texts.clear()
    status, _, errors = command(*arguments, "--resume")
    assert (status, set(labelled_texts) & set(texts(POSTS[20:]))) == (0, set())
    assert f"20 of the 60 posts are in {out} already" in errors
    assert texts(csv.DictReader(io.StringIO(out.read_text()))) == texts(POSTS)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "posts.jsonl"]
