"""The commands that fill an event and read it."""

import decimal
import io
import json
import resource
import shutil
import signal
import subprocess
import sys

import pytest
from pyarrow import parquet

import fac_bert
from fac_bert import FacBertError
from fac_bert.event.file.event import Decision, open_event
from fac_bert.formats import stream
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import table_from_rows
from fac_bert.report import run as report_run
from tests import toy
from tests.event.invented import FINDERS, POSTS, START
from tests.report.pages import copies, queue

KILLED_RUN = """
import os, signal, sys
from fac_bert.cli.main import main
from fac_bert.event.file.event import Event
from fac_bert.formats import stream
stream.BLOCK_ROWS, name = 8, sys.argv.pop(1)
step, calls = getattr(Event, name), []
def step_then_die(*arguments):
    calls.append(step(*arguments))
    if len(calls) == 3:
        os.kill(os.getpid(), signal.SIGKILL)
setattr(Event, name, step_then_die)
main(sys.argv[1:])
"""


def texts(rows):
    return [row["text"] for row in rows]


def classify_command(posts, model, event):
    return [sys.executable, "-m", "fac_bert", "classify", posts, "--model", model, "--out", event]


def test_any_sqlite_tool_sees_the_columns_that_classify_writes(add, event, tmp_path):
    rows = add(POSTS, model=FINDERS)
    for row, expected in zip(rows, fac_bert.classify(POSTS, model=FINDERS), strict=True):
        nested = {name for name, cell in expected.items() if isinstance(cell, list | dict)}
        found = {name: json.loads(row[name]) if name in nested else row[name] for name in expected}
        assert found == expected
    assert (rows[1]["post_time"], rows[1]["post_row"]) == ("2031-03-14T08:00:40+00:00", 2)
    assert rows[1]["post_source"] == str(tmp_path / "export.jsonl")
    assert event.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["export.jsonl", "flood.sqlite"]


def test_a_users_columns_stay_text_in_the_view_whatever_they_are_called(add):
    names = ['a"b', "c'd", "x); DROP TABLE posts; --", "é.$[0]", "back\\slash", "Status", "post"]
    (row,) = add([{"text": "road collapsed", "classified_by": "Ana"} | {n: n for n in names}])
    assert [row[name] for name in names if name != "Status"] == names[:5] + names[6:]
    assert (row["original_Status"], row["status"]) == ("Status", "ok")
    assert (row["original_classified_by"], row["classified_by"][:7]) == ("Ana", "export@")


@pytest.mark.parametrize("extension", [".jsonl", ".csv", ".parquet"])
def test_its_export_is_what_classify_writes(event, report, tmp_path, extension):
    odd = {"text": "cut \ud83d road collapsed", "n": float("nan"), "tags": [{"a": "\ud83c"}]}
    odd |= {"at": START, "day": START.date(), "sum": decimal.Decimal("1.50")}
    rows = [*POSTS[:5], odd if extension != ".parquet" else odd | {"n": 1.5}]
    whole, exported = tmp_path / f"whole{extension}", tmp_path / f"exported{extension}"
    for out in (event, whole):
        fac_bert.classify(rows, model=FINDERS, out=out)
    report("--results", exported)
    read = parquet.read_table if extension == ".parquet" else lambda path: path.read_bytes()
    assert read(exported) == read(whole)


def test_overlapping_exports_in_any_format_give_the_whole(event, query, fast_model, tmp_path):
    def without_id(rows):
        return [{"Message": row["text"], "Date": row["created_at"][:19]} for row in rows]

    parts = {"a.csv": POSTS[:25], "b.xlsx": without_id(POSTS[15:45]), "c.parquet": POSTS[35:]}
    for name, rows in [*parts.items(), *parts.items()]:
        write_table(table_from_rows(name, rows), tmp_path / name)
        fac_bert.classify(tmp_path / name, model=fast_model, out=event)
    whole = fac_bert.classify(POSTS, model=fast_model)
    assert [(row["text"], row["predicted_label"]) for row in query()] == [
        (row["text"], row["predicted_label"]) for row in whole
    ]
    # A later export gives the ids that an earlier one lacked.
    assert [row["post_id"] is None for row in query()] == [25 <= n < 35 for n in range(60)]


@pytest.mark.parametrize(("step", "stored", "answered"), [("store", 16, 16), ("keep", 24, 24)])
def test_a_killed_run_is_repeated_with_no_flag(
    command, event, query, fast_model, tmp_path, labelled_texts, step, stored, answered
):
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": post["text"]} for post in POSTS])
    arguments = ["classify", posts, "--model", fast_model, "--out", event]
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, step, *arguments])
    assert killed.returncode == -signal.SIGKILL
    rows = query(path=shutil.copy(event, tmp_path / "stick.sqlite"))  # The one file is whole.
    assert (len(rows), sum(row["status"] == "ok" for row in rows)) == (stored, answered)
    assert command(*arguments)[0] == 0
    assert texts(query()) == texts(POSTS)
    assert set(labelled_texts) == set(texts(POSTS[answered:]))


def test_a_report_answers_what_a_killed_run_left(add, query, report):
    add(POSTS)
    query("DELETE FROM answers WHERE post > 20")
    assert len(copies(report())) == 60
    assert {row["status"] for row in query()} == {"ok"}


def test_a_full_disk_is_named_and_loses_nothing(add, event, query, fast_model, tmp_path):
    add(POSTS[:5])
    rows = [post | {"note": "x" * 20_000} for post in POSTS]
    arguments = classify_command(toy.write_jsonl(tmp_path / "big.jsonl", rows), fast_model, event)
    limit = (event.stat().st_size + 50_000,) * 2
    full = subprocess.run(
        arguments,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, "the disk is full" in full.stderr) == (1, True)
    assert texts(query()) == texts(POSTS[:5])
    assert texts(add(rows)) == texts(POSTS)


def test_commands_that_start_at_once_add_each_post_once(event, query, fast_model, tmp_path):
    rows = [{"text": post["text"], "created_at": post["created_at"]} for post in POSTS]
    files = [toy.write_jsonl(tmp_path / f"{n}.jsonl", rows[10 * n : 40 + 10 * n]) for n in range(3)]
    running = [subprocess.Popen(classify_command(file, fast_model, event)) for file in files]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert sorted(texts(query())) == sorted(texts(POSTS))
    assert {row["status"] for row in query()} == {"ok"}


def test_another_model_classifies_again_and_the_decisions_stay(add, event, labelled_texts):
    add(POSTS[:10])
    taken = Decision("mark", {"state": "taken", "note": "boat 2"}, [3], "Ana", START)
    with open_event(event) as opened:
        assert [opened.decide([taken]), opened.decide([taken])] == [1, 0]
    labelled_texts.clear()
    add(POSTS[:12])
    assert labelled_texts == texts(POSTS[10:12])
    rows = add(POSTS[12:14], model=FINDERS)
    assert {row["classified_by"].partition("@")[0] for row in rows} == {"finders"}
    assert None not in [row["urgency"] for row in rows]
    with open_event(event) as opened:
        assert opened.decisions() == [taken._replace(number=1)]


def test_since_last_is_since_the_last_page_that_showed_posts(add, report, monkeypatch):
    add(POSTS[5:10])
    assert sum(copy.is_new for copy in copies(report("--since", "last"))) == 5
    add(POSTS[:12])  # Some of them arrive late.
    report("--counts-only")
    report("--redact")
    assert "Nothing is new." in report("--redact", "--since", "last")
    with monkeypatch.context() as patch:
        patch.setattr(report_run, "render_page", None)
        with pytest.raises(TypeError):
            report()
    assert sorted(queue(report("--since", "last"), "new")) == sorted(
        texts(POSTS[:5] + POSTS[10:12])
    )
    assert "Nothing is new." in report("--since", "last")


def test_it_is_reported_where_its_model_is_missing(add, report, fast_model, tmp_path):
    add(POSTS[:5], model=(model := shutil.copytree(fast_model, tmp_path / "model")))
    shutil.rmtree(model)
    assert len(copies(report())) == 5


def test_results_are_added_as_their_posts(add, event, query, fast_model):
    add(POSTS[:2])
    fac_bert.classify(toy.FIXTURES / "files_1" / "results.xlsx", model=fast_model, out=event)
    posts = toy.read_jsonl(toy.FIXTURES / "files_1" / "posts.jsonl")
    assert texts(query()) == texts(POSTS[:2] + posts)
    assert not [name for name in query()[0] if name.startswith("original_")]


def test_dates_in_doubt_are_refused_before_anything_is_stored(add, event, report, tmp_path):
    first, second = ([{"text": "help", "date": day}] for day in ("04/03/2031", "03/06/2031"))
    with pytest.raises(FacBertError, match=r"04/03/2031.*--date-order"):
        add(first)
    assert not event.exists()
    add(first, date_order="day-first")
    rows = add(second, "b.jsonl", date_order="month-first")
    assert [row["post_time"] for row in rows] == ["2031-03-04", "2031-03-06"]
    minutes = [copy.minute for copy in copies(report("--results", tmp_path / "kept.csv"))]
    assert [copy.minute for copy in copies(report(source=tmp_path / "kept.csv"))] == minutes


@pytest.mark.parametrize("id_", [None, "1900000000000000001"])
def test_the_other_date_order_corrects_the_posts_and_adds_none(add, id_):
    rows = [{"id": id_, "text": "help", "date": f"{day}/2031 10:00"} for day in ("03/04", "05/06")]
    add(rows[: 1 if id_ else 2], date_order="month-first")
    found = add(rows[: 1 if id_ else 2], date_order="day-first")
    assert [row["post_time"][:10] for row in found] == ["2031-04-03", "2031-06-05"][: len(found)]
    assert len(found) == (1 if id_ else 2)


def test_columns_that_are_called_as_ours_are_kept(add):
    own = {"text": "a title", "post_source": "radio", "predicted_label": "mine"}
    (row,) = add([own | {"message": "road collapsed"}], text_column="message")
    assert {name: row[f"original_{name}"] for name in own} == own
    assert (row["text"], row["predicted_label"]) == ("road collapsed", "roads")


def test_a_feed_settles_its_own_dates_or_says_that_it_cannot(
    command, event, query, fast_model, monkeypatch
):
    posts = [{"text": "help", "date": f"{day}/04/2031 10:00"} for day in ("02", "13", "03")]
    lines = "".join(json.dumps(post) + "\n" for post in posts)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    errors = command("classify", "-", "--follow", "--model", fast_model, "--out", event)[2]
    assert [row["post_time"] for row in query()] == [None, "2031-04-13T10:00", "2031-04-03T10:00"]
    assert "line 1: the day or the month may be first" in errors


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report absent.sqlite --out r.html", "was not found"),
        ("report flood.sqlite export.jsonl --out r.html", "reported on its own"),
        ("report flood.sqlite --results export.jsonl --out r.html", "is also an input"),
        ("report flood.sqlite --results flood.sqlite --out r.html", "no known format"),
        ("report flood.sqlite --marks export.jsonl --out r.html", "not a file of marks"),
        ("report flood.sqlite --marks a.json --redact --out r.html", "--marks needs"),
        ("report export.jsonl --since last --out r.html", "is for an event"),
        ("classify flood.sqlite --out a.csv", "is an event"),
    ],
)
def test_a_mistake_gets_a_clear_error(add, command, tmp_path, monkeypatch, line, message):
    add(POSTS[:3])
    monkeypatch.chdir(tmp_path)
    status, _, errors = command(*line.split())
    assert (status, message in errors.splitlines()[-1]) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["export.jsonl", "flood.sqlite"]


def test_a_file_is_followed_into_it_and_again_after_a_stop(
    command, event, query, fast_model, tmp_path, monkeypatch
):
    def stop(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("fac_bert.formats.disk.feeds.time.sleep", stop)
    monkeypatch.setattr(stream, "BLOCK_ROWS", 2)
    lines = ["help", "road collapsed", "help", "help", "family stranded"]
    for count in (1, 3, 3, 5):
        (posts := tmp_path / "sms.txt").write_text("".join(f"{line}\n" for line in lines[:count]))
        command("classify", posts, "--follow", "--model", fast_model, "--out", event)
        assert [(row["text"], row["status"]) for row in query()] == [
            (line, "ok") for line in lines[:count]
        ]
