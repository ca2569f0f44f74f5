"""A row of results gets the position or the words that only a later export has."""

import io
import json

import openpyxl
import pytest

import fac_bert
from fac_bert.corpora.files import read_file
from fac_bert.formats.disk import feeds
from fac_bert.formats.writers import EXTENSIONS, TEXT_EXTENSIONS
from fac_bert.platforms.columns import ReadOptions
from tests import media, toy
from tests.media import FILES, SHOT, TEXTS, VOICE, chat_zip
from tests.report.pages import queue

PLEA, OTHER, LATER = "two people trapped", "road collapsed", "family stranded"
FIRST = f"[14/03/2031, 08:00:00] Bo: {OTHER}\n[14/03/2031, 09:00:00] Ana: {PLEA}\n"
PIN = "[14/03/2031, 09:01:00] Ana: Location: https://maps.google.com/?q=-45.123412,15.234523\n"
NEXT = f"[14/03/2031, 10:00:00] Cy: {LATER}\n"
PLACE, NOWHERE = (-45.123412, 15.234523), (None, None)
POSTS = [{"id": f"message-{n}", "text": text} for n, text in enumerate([OTHER, PLEA, LATER])]
PLACED = POSTS[1] | {"lat": PLACE[0], "lon": PLACE[1]}
WAYS = ["update", "since", "beside"]


def rows_of(path):
    return read_file(path, ReadOptions(text_column="text")).rows


def column(path, name):
    return [row.get(name) or None for row in rows_of(path)]


def places(path, names=("post_latitude", "post_longitude")):
    cells = zip(*(column(path, name) for name in names), strict=True)
    return [tuple(cell and float(cell) for cell in pair) for pair in cells]


@pytest.fixture
def chat(tmp_path):
    def chat(content, name="chat.txt"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return chat


@pytest.fixture
def run(command, fast_model):
    def run(*arguments):
        status, _, errors = command(*arguments, "--model", fast_model)
        assert status == 0, errors
        return errors

    return run


@pytest.fixture
def grow(run, tmp_path):
    """Adds exports to results, in one of the `WAYS`."""

    def grow(out, *exports, way="update"):
        if way == "update":
            return run("classify", *exports, "--out", out, "--update")
        flags = {"since": ["--since", out], "beside": [out]}[way]
        return run("report", *exports, *flags, "--out", tmp_path / "r.html", "--results", out)

    return grow


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("more", ["", NEXT])
def test_a_row_gets_its_pin(grow, chat, tmp_path, extension, way, more):
    grow(out := tmp_path / f"r{extension}", chat(FIRST))
    before = rows_of(out)
    assert "1 got a position" in grow(out, chat(FIRST + PIN + more), way=way)
    assert places(out) == [NOWHERE, PLACE, *[NOWHERE] * bool(more)]
    for old, row in zip(before, rows_of(out), strict=False):
        assert old.items() <= row.items()
    written = out.stat().st_mtime_ns
    assert "got a position" not in grow(out, chat(FIRST + PIN + more), way=way)
    assert out.stat().st_mtime_ns == written


def test_a_pin_needs_no_second_answer(grow, chat, tmp_path, labelled_texts):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    grow(out, chat(FIRST + PIN))
    assert labelled_texts == [OTHER, PLEA]


def test_results_first_and_then_the_export_give_the_row_its_pin(run, grow, chat, tmp_path):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    run("report", out, chat(FIRST + PIN), "--out", tmp_path / "r.html", "--results", out)
    assert places(out) == [NOWHERE, PLACE]


def test_an_event_gives_its_results_the_pin(run, grow, chat, event, tmp_path):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    for content in (FIRST, FIRST + PIN):
        run("classify", chat(content), "--out", event)
    grow(out, event, way="since")
    assert places(out) == [NOWHERE, PLACE]


@pytest.mark.parametrize("extension", [".csv", ".parquet"])
def test_two_exports_in_one_run_give_one_row_with_the_pin(run, grow, chat, tmp_path, extension):
    chats = chat(FIRST, "a.txt"), chat(FIRST + PIN, "b.txt")
    grow(updated := tmp_path / f"a{extension}", *chats)
    kept = tmp_path / f"b{extension}"
    run("report", *chats, "--out", tmp_path / "r.html", "--results", kept)
    assert places(updated) == places(kept) == [NOWHERE, PLACE]


def test_a_post_that_one_export_repeats_with_its_position_keeps_it(grow, add, query, tmp_path):
    grow(out := tmp_path / "r.csv", toy.write_jsonl(tmp_path / "a.jsonl", [*POSTS, PLACED]))
    assert places(out, ("lat", "lon")) == [NOWHERE, PLACE, NOWHERE]
    add([*POSTS, PLACED])
    assert [row["latitude"] for row in query("SELECT * FROM posts")] == [None, PLACE[0], None]


def test_the_pin_finds_its_row_in_a_sheet_that_people_have_worked_in(grow, chat, tmp_path):
    grow(out := tmp_path / "r.xlsx", chat(FIRST))
    sheet = (book := openpyxl.load_workbook(out)).active
    header, other, plea = ([cell.value for cell in row] for row in sheet.rows)
    typed = ["by phone" if name == "text" else None for name in header]
    sheet.delete_rows(1, 3)
    sheet["A1"] = "Flood"
    for number, row in enumerate([[*header, "crew"], typed, [], [*plea, "Di"], other], 3):
        for at, cell in enumerate(row, 1):
            sheet.cell(number, at, cell)
    book.save(out)
    grow(out, chat(FIRST + PIN))
    assert column(out, "text") == ["by phone", PLEA, OTHER]
    assert (places(out), column(out, "crew")) == ([NOWHERE, PLACE, NOWHERE], [None, "Di", None])
    assert openpyxl.load_workbook(out).active["A1"].value == "Flood"


@pytest.mark.parametrize(("typed", "is_told"), [("45.5,15.5", False), ("the church,", True)])
def test_what_a_person_typed_for_a_position_stays(grow, chat, tmp_path, typed, is_told):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    ends = ("post_latitude,post_longitude", ",", typed)
    lines = zip(out.read_text().splitlines(), ends, strict=True)
    out.write_text(content := "".join(f"{line},{end}\n" for line, end in lines))
    assert ("something else is typed" in grow(out, chat(FIRST + PIN))) == is_told
    assert out.read_text() == content


def test_a_call_is_new_when_its_pin_is(grow, chat, tmp_path):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    for expected in ([PLEA], []):
        grow(out, chat(FIRST + PIN), way="since")
        assert queue((tmp_path / "r.html").read_text(), "new") == expected


def test_known_words_from_another_spot_are_new(grow, chat, tmp_path):
    grow(out := tmp_path / "r.csv", chat(FIRST))
    second = f"[14/03/2031, 09:00:30] Ana: {PLEA}\n{PIN}".replace("Ana", "Di")
    grow(out, chat(FIRST + second), way="since")
    assert queue((tmp_path / "r.html").read_text(), "new") == [PLEA]


@pytest.mark.parametrize("extension", TEXT_EXTENSIONS)
@pytest.mark.parametrize("is_one_run", [True, False])
def test_a_feed_gives_a_row_its_position(run, tmp_path, monkeypatch, extension, is_one_run):
    out, posts = tmp_path / f"r{extension}", [*POSTS[:2], PLACED, POSTS[2]]
    for part in [posts] if is_one_run else [posts[:2], posts[2:]]:
        data = "".join(json.dumps(post) + "\n" for post in part).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        run("classify", "-", "--follow", "--out", out)
    assert places(out, ("lat", "lon")) == [NOWHERE, PLACE, NOWHERE]


def test_a_feed_finds_the_row_in_a_file_that_was_sorted_and_goes_on(
    command, fast_model, tmp_path, monkeypatch
):
    feed, out = toy.write_jsonl(tmp_path / "feed.jsonl", POSTS[:2]), tmp_path / "r.csv"
    waiting = [POSTS[2], PLACED]

    def idle(_):
        if not waiting:
            raise KeyboardInterrupt
        if waiting[-1] is PLACED:
            header, *lines = out.read_text().splitlines(keepends=True)
            out.write_text(header + "".join(lines[::-1]))
        with feed.open("a") as file:
            file.write(json.dumps(waiting.pop()) + "\n")

    with monkeypatch.context() as patch:
        patch.setattr(feeds.time, "sleep", idle)
        command("classify", feed, "--follow", "--model", fast_model, "--out", out)
    assert column(out, "text") == [PLEA, OTHER, LATER]
    assert places(out, ("lat", "lon")) == [PLACE, NOWHERE, NOWHERE]


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("lacking", ["the files", "the extra"])
def test_a_row_gets_its_words_and_their_answer(
    grow, chat, tmp_path, fast_model, media_engine, extension, way, lacking
):
    out, export = tmp_path / f"r{extension}", chat_zip(tmp_path)
    media_engine.is_installed = False
    grow(out, chat(media.CHAT_WITHOUT_MEDIA) if lacking == "the files" else export)
    media_engine.is_installed = True
    assert "2 got the words" in grow(out, export, way=way)
    assert column(out, "text") == TEXTS
    assert column(out, "media_file") == [SHOT, VOICE, None]
    assert column(out, "media_status") == ["read by a machine", "heard by a machine", None]
    fac_bert.classify(TEXTS, model=fast_model, out=(plain := tmp_path / f"plain{extension}"))
    for name in ("status", "predicted_label", "rationale_text", "rationale_spans"):
        assert column(out, name) == column(plain, name)
    media_engine.files.clear()
    written = out.stat().st_mtime_ns
    grow(out, export)
    grow(out, chat(media.CHAT_WITHOUT_MEDIA))
    assert (media_engine.files, out.stat().st_mtime_ns) == ([], written)


def test_a_row_says_why_it_is_still_not_read(grow, chat, tmp_path, media_engine):
    grow(out := tmp_path / "r.csv", chat(media.CHAT_WITHOUT_MEDIA))
    media_engine.is_installed = False
    assert "pip install a-reader" in grow(out, chat_zip(tmp_path))
    assert column(out, "media_status") == ["not read: run `pip install a-reader`."] * 2 + [None]
    written = out.stat().st_mtime_ns
    grow(out, chat_zip(tmp_path))
    assert out.stat().st_mtime_ns == written


@pytest.mark.parametrize("way", WAYS)
def test_words_that_a_person_heard_and_typed_stay(grow, tmp_path, media_engine, way):
    media_engine.is_installed = False
    grow(out := tmp_path / "r.jsonl", chat_zip(tmp_path))
    rows = rows_of(out)
    rows[1]["text"] = "the school road is out"
    toy.write_jsonl(out, rows)
    media_engine.is_installed = True
    grow(out, chat_zip(tmp_path), way=way)
    assert column(out, "text") == [TEXTS[0], "the school road is out", TEXTS[2]]


def test_two_exports_in_one_run_give_one_row_with_the_words(grow, chat, tmp_path, media_engine):
    grow(out := tmp_path / "r.csv", chat(media.CHAT_WITHOUT_MEDIA), chat_zip(tmp_path))
    assert (column(out, "text"), column(out, "status")) == (TEXTS, ["ok"] * 3)
    assert media_engine.files == list(FILES.values())


@pytest.mark.usefixtures("media_engine")
def test_a_post_is_new_when_its_words_are(grow, chat, tmp_path):
    grow(out := tmp_path / "r.csv", chat(media.CHAT_WITHOUT_MEDIA))
    for expected in (TEXTS[:2], []):
        grow(out, chat_zip(tmp_path), way="since")
        assert sorted(queue((tmp_path / "r.html").read_text(), "new")) == expected
