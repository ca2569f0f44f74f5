import csv
import io
import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import fac_bert
from fac_bert.formats.disk import feeds
from fac_bert.inference.labelling import Labeller
from tests import toy

POSTS = [{"id": 900 + n, "text": f"{row['text']} {n}"} for n, row in enumerate(toy.posts(12))]
JETSTREAM = {"did": "did:plc:teska", "time_us": 1928826000000000, "kind": "commit"}
STUCK_SECONDS = 120  # Only so that a run that never answers fails, and doesn't hang.


def lines(posts):
    return "".join(json.dumps(post) + "\n" for post in posts)


def texts(rows):
    return [row["text"] for row in rows]


def csv_rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


@pytest.fixture
def piped(command, fast_model, monkeypatch):
    def piped(content, *flags, model=fast_model):
        data = content if isinstance(content, bytes) else content.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return command("classify", "-", "--follow", "--model", model, *flags)

    return piped


@pytest.fixture
def followed(command, fast_model, monkeypatch):
    """Follows a file. Whenever it is read up, it gets the next content, and at last Ctrl+C."""

    def followed(path, contents, *flags):
        path.write_text(contents[0])
        waiting = iter(contents[1:])

        def idle(_):
            if (content := next(waiting, None)) is None:
                raise KeyboardInterrupt
            path.write_text(content)

        with monkeypatch.context() as patch:
            patch.setattr(feeds.time, "sleep", idle)
            return command("classify", path, "--follow", "--model", fast_model, *flags)

    return followed


@contextmanager
def running(model, *flags):
    arguments = [sys.executable, "-m", "fac_bert", "classify", "-", "--follow", "--model", model]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*arguments, *flags], bufsize=0, **pipes) as process:
        (watchdog := threading.Timer(STUCK_SECONDS, process.kill)).start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def test_each_post_is_answered_before_the_next_is_sent(fast_model):
    with running(fast_model) as process:
        for text, label in [("road collapsed", b"roads"), ("family stranded", b"rescue")] * 2:
            process.stdin.write(f"{text}\n".encode())
            assert process.stdout.readline().startswith(label)
            assert process.stdout.readline() == f"  [[{text}]]\n".encode()
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 128 + signal.SIGTERM
        assert b"Posts: 4 answered." in process.stderr.read()


def test_a_reader_that_leaves_ends_the_run_without_an_error(fast_model):
    with running(fast_model, "--out", "-") as process:
        process.stdin.write(lines(POSTS[:1]).encode())
        assert json.loads(process.stdout.readline())["id"] == 900
        process.stdout.close()
        process.stdin.write(lines(POSTS[1:]).encode())
        assert process.wait() == 0
        assert not re.search(b"rror|Traceback", process.stderr.read())


def test_following_gives_the_rows_of_an_ordinary_run_and_batches_what_waits(
    piped, fast_model, monkeypatch
):
    expected = fac_bert.classify(POSTS, model=fast_model, probabilities=True, prefix="m_")
    sizes, start = [], Labeller._start
    monkeypatch.setattr(Labeller, "_start", lambda s, t, p: sizes.append(len(t)) or start(s, t, p))
    status, out, _ = piped(lines(POSTS), "--out", "-", "--probabilities", "--prefix", "m_")
    assert (status, list(map(json.loads, out.splitlines()))) == (0, expected)
    assert sizes[-1] == len(POSTS)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"id": 1, "text": "cut', "not a JSON object"),
        (b"connection lost", "not a JSON object"),
        (b'{"a": ' + b"[" * 5000, "at most 100 levels"),
        (b'{"id": 1}', "no text column"),
        (b'{"text": ["a"]}', "holds a list"),
        (b'{"text": "\xff"}', "not utf-8"),
        (b'{"text": "a", "status": "new"}', "--prefix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_reported_and_the_run_goes_on(piped, bad, reason):
    content = lines(POSTS[:1]).encode() + bad + b"\n" + lines(POSTS[1:3]).encode()
    status, out, errors = piped(content, "--out", "-")
    assert (status, texts(map(json.loads, out.splitlines()))) == (0, texts(POSTS[:3]))
    assert re.search(f"warning: Skipped standard input, line 2: .*{reason}", errors)
    assert "Skipped 1 bad line(s)." in errors


def test_the_feeds_of_the_manual_are_read(piped):
    record = {"$type": "app.bsky.feed.post", "text": "road collapsed"}
    post = {"operation": "create", "collection": record["$type"], "rkey": "3k", "record": record}
    deletion = {"operation": "delete", "collection": record["$type"], "rkey": "3j"}
    identity = JETSTREAM | {"kind": "identity", "identity": {"did": "did:plc:teska"}}
    toot = {"id": "1", "content": "<p>family stranded</p>", "account": {"acct": "ana"}}
    events = [JETSTREAM | {"commit": deletion}, JETSTREAM | {"commit": post}, identity, toot]
    _, out, errors = piped(lines(events), "--out", "-")
    assert texts(map(json.loads, out.splitlines())) == ["road collapsed", "family stranded"]
    assert "warning" not in errors


def test_a_sheet_gains_the_column_that_a_later_post_brings(followed, tmp_path):
    later = [*POSTS[:2], POSTS[2] | {"town": "=Teska"}, POSTS[3]]
    (out := tmp_path / "out.csv").touch(0o600)
    contents = [lines(later[:count]) for count in (2, 3, 4)]
    assert followed(tmp_path / "a.jsonl", contents, "--out", out)[0] == 130
    assert texts(csv_rows(out)) == texts(later)
    assert [row["town"] for row in csv_rows(out)] == ["", "", "'=Teska", ""]
    assert out.stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "out.csv"]


def test_a_file_that_is_exported_again_has_each_post_answered_once(followed, tmp_path):
    exports = [lines(POSTS[:4]), lines(POSTS[4:6] + POSTS[:4]), "", lines(POSTS[7::-1])]
    _, out, _ = followed(tmp_path / "a.jsonl", exports, "--out", "-")
    assert texts(map(json.loads, out.splitlines())) == texts([*POSTS[:6], POSTS[7], POSTS[6]])


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_second_run_goes_on_where_a_killed_one_stopped(followed, tmp_path, name):
    posts, out = tmp_path / "a.txt", tmp_path / name
    followed(posts, ["help\nroad collapsed\nhelp\n"], "--out", out)
    out.write_bytes(out.read_bytes()[:-20])
    backlog = "help\nroad collapsed\nhelp\nfamily stranded\n"
    _, _, errors = followed(posts, [backlog, backlog + "help\n"], "--out", out)
    rows = csv_rows(out) if name == "out.csv" else toy.read_jsonl(out)
    assert texts(rows) == [*backlog.splitlines(), "help"]
    assert "Posts: 3 answered, 2 known already." in errors


def test_a_pipe_repeats_no_known_post_but_bare_words_may_be_a_new_plea(piped, tmp_path):
    out = tmp_path / "out.jsonl"
    for count in (2, 3):
        piped(lines([*POSTS[:count], {"text": "help"}]), "--out", out)
    piped("help\n", "--out", out, "--update")
    assert texts(toy.read_jsonl(out)) == [*texts(POSTS[:2]), "help", POSTS[2]["text"], "help"]
    other = toy.FIXTURES / "format_3" / "student"
    assert "results of another model" in piped("help\n", "--out", out, model=other)[2]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("id,text\n1,help\n", "", "looks like a table.*--update"),
        ("14/02/2031, 09:00 - Ana: help\n14/02/2031, 09:01 - Bo: where\n", "", "like a chat"),
        ('[\n {"text": "help"}\n]\n', "", "JSON document.*jq -c"),
        (b"\x1f\x8b\x08\x00", "", "is packed"),
        ('{"body_en": "help"}\n', "", "no line of standard input could be read"),
        ("help\n", "--out a.xlsx", r"End it in \.csv, \.tsv, \.jsonl"),
        ("help\n", "--format parquet", "can't be followed"),
        ("help\n", "--encoding morse", "morse is unknown"),
        ("help\n", "--engine ray", "Ray can't"),
    ],
)
def test_what_cannot_be_followed_is_refused(piped, content, flags, message):
    status, out, errors = piped(content, *flags.split())
    assert (status, out) == (1, "")
    assert re.fullmatch(f"error: .*{message}.*", errors.splitlines()[-1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.txt b.txt", "reads one file"),
        ("--text help", "reads one file"),
        ("a.csv", "can't be followed"),
        ("absent.txt", "No such file"),
        ("a.jsonl --out a.jsonl", "is also an input"),
    ],
)
def test_a_mistaken_source_is_refused(command, fast_model, tmp_path, monkeypatch, line, message):
    monkeypatch.chdir(tmp_path)
    toy.write_jsonl(tmp_path / "a.jsonl", POSTS)
    status, _, errors = command("classify", *line.split(), "--follow", "--model", fast_model)
    assert status == 1
    assert re.fullmatch(f"error: .*{message}.*\n", errors)
