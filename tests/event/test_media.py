"""Pictures and recordings as posts, in files of results and in an event."""

import json

import pytest

import fac_bert
from fac_bert.errors import FacBertError
from fac_bert.event.file.event import open_event
from fac_bert.event.jobs import filling
from fac_bert.formats import limits
from tests import media, toy
from tests.media import FILES, SHOT, TEXTS, TYPED, VOICE, chat_zip, zipped

pytestmark = pytest.mark.usefixtures("media_engine")
STATUSES = ["read by a machine", "heard by a machine", None]


@pytest.fixture
def classify(fast_model):
    return lambda source, **options: fac_bert.classify(source, model=fast_model, **options)


def column(rows, name):
    return [row.get(name) for row in rows]


def folder_of(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(content, encoding="utf-8")
    return path


def test_a_chats_files_keep_their_senders_and_get_the_answers_of_their_words(classify, tmp_path):
    rows = classify(chat_zip(tmp_path))
    assert column(rows, "text") == TEXTS
    assert column(rows, "post_author") == ["Ana", "Bo", "Cy"]
    assert rows[1]["post_time"].startswith("2031-02-14T09:01")
    assert column(rows, "media_status") == STATUSES
    assert column(rows, "media_file") == [SHOT, VOICE, None]
    assert column(rows, "rationale_text") == column(classify(TEXTS), "rationale_text")


def test_an_iphones_files_are_found_and_its_stickers_left(classify, tmp_path):
    names = ["00000012-PHOTO-2031-02-14-09-00-00.jpg", "00000013-STICKER-2031-02-14-09-01-00.webp"]
    chat = "".join(
        f"\u200e[14/02/2031, 09:0{at}:00] Ana: \u200e<adjunto: {name}>\n"
        for at, name in enumerate(names)
    )
    rows = classify(zipped(tmp_path / "a.zip", {"_chat.txt": chat} | dict.fromkeys(names, TYPED)))
    assert column(rows, "text") == [TYPED, ""]


def telegram(*files):
    messages = [
        {"id": at, "type": "message", "date_unixtime": "1928826000", "from": "Ana", "text": ""}
        | {"text_entities": [], key: name}
        for at, (key, name) in enumerate(files, 1)
    ]
    return json.dumps({"name": "Flood", "type": "private_group", "id": 7, "messages": messages})


@pytest.mark.parametrize("given", ["zip", "folder", "json"])
def test_a_telegram_export_is_read_zipped_or_not(classify, tmp_path, given):
    result = telegram(("photo", "photos/a.jpg"), ("file", "voice_messages/b.ogg"))
    files = {"result.json": result, "photos/a.jpg": "one", "voice_messages/b.ogg": "two"}
    sources = {
        "zip": zipped(tmp_path / "a.zip", {f"Export/{n}": own for n, own in files.items()}),
        "folder": folder_of(tmp_path / "Export", files),
        "json": tmp_path / "Export" / "result.json",
    }
    rows = classify(sources[given])
    assert (column(rows, "text"), column(rows, "post_author")) == (["one", "two"], ["Ana"] * 2)


def test_no_file_outside_the_exports_folder_is_opened(classify, tmp_path, media_engine):
    secret = folder_of(tmp_path, {"secret.jpg": "private"}) / "secret.jpg"
    names = ["../secret.jpg", str(secret), "link.jpg", "https://example.org/a.jpg", "a\0.jpg"]
    export = folder_of(tmp_path / "e", {"result.json": telegram(*(("photo", n) for n in names))})
    (export / "link.jpg").symlink_to(secret)
    statuses = column(classify(export), "media_status")
    assert [status.startswith("not read: its file isn't there") for status in statuses] == [1] * 5
    assert media_engine.files == []


@pytest.mark.parametrize("pack", [folder_of, zipped])
def test_a_folder_has_a_row_for_each_file_in_the_order_of_their_names(
    classify, tmp_path, caplog, pack
):
    files = {"c.OPUS": "three", "a.png": "one", "d.jpg": "damaged", "b.jpg": " ", "e.mp4": "video"}
    rows = classify(pack(tmp_path / "calls.zip", files | {".DS_Store": "", "Thumbs.db": ""}))
    assert column(rows, "media_file") == ["a.png", "b.jpg", "c.OPUS", "d.jpg"]
    assert column(rows, "text") == ["one", "", "three", ""]
    assert column(rows, "media_status")[1::2] == ["no words found", "not read: it is damaged."]
    assert "left out (e.mp4)" in caplog.text
    assert "(d.jpg) are not read: it is damaged." in caplog.text


def test_a_folder_is_read_again_with_its_results_in_it(classify, tmp_path):
    folder = folder_of(tmp_path / "calls", {"a.png": TYPED})
    classify(folder, out=folder / "results.csv")
    assert column(classify(folder), "text") == [TYPED]


def test_a_dataset_with_pictures_in_its_card_is_still_a_dataset(classify, tmp_path):
    files = {"README.md": "", "a.png": "", "b.png": "", "test.csv": f"text\n{TYPED}\n"}
    assert column(classify(folder_of(tmp_path / "set", files)), "text") == [TYPED]


def test_a_file_past_the_limit_is_not_read_and_the_others_are(classify, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MEDIA_BYTES", len(FILES[SHOT]))
    rows = classify(chat_zip(tmp_path))
    assert column(rows, "text") == [TEXTS[0], "", TYPED]
    assert "larger than the limit" in rows[1]["media_status"]


def test_a_zip_that_unpacks_out_of_proportion_is_refused(classify, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ZIPPED_MEDIA_BYTES", 10_000)
    with pytest.raises(FacBertError, match="MB of pictures and recordings, over the limit"):
        classify(zipped(tmp_path / "a.zip", {"_chat.txt": media.CHAT, SHOT: "a" * 100_000}))


def test_an_event_answers_typed_posts_before_it_reads_any_file(
    classify, event, query, tmp_path, media_engine
):
    seen = []
    media_engine.before_each = lambda: seen.append(column(query(), "status"))
    classify(chat_zip(tmp_path), out=event)
    assert seen == [["ok", "empty", "ok"]] * 2
    rows = query()
    assert (column(rows, "text"), column(rows, "media_status")) == (TEXTS, STATUSES)
    assert column(rows, "rationale_text") == column(classify(TEXTS), "rationale_text")


@pytest.mark.parametrize("order", ["without with", "with without", "with with", "without results"])
def test_exports_with_and_without_media_are_the_same_posts(
    classify, event, query, tmp_path, media_engine, order
):
    (without := tmp_path / "chat.txt").write_text(media.CHAT_WITHOUT_MEDIA)
    sources = {"without": without, "with": chat_zip(tmp_path), "results": tmp_path / "r.csv"}
    classify(sources["with"], out=sources["results"])
    media_engine.files.clear()
    for name in order.split():
        classify(sources[name], out=event)
    assert column(query(), "text") == TEXTS
    assert column(query(), "status") == ["ok"] * 3
    assert len(media_engine.files) == (0 if "results" in order else 2)


def test_one_picture_under_two_names_is_one_post(classify, event, query, tmp_path):
    files = {"a.png": TYPED, "copy of a.png": TYPED, "b.png": " ", "c.png": "  "}
    classify(folder_of(tmp_path / "calls", files), out=event)
    assert column(query(), "media_file") == ["a.png", "b.png", "c.png"]


def test_an_event_reads_its_files_once_the_extra_is_there_and_they_are_then_new(
    classify, add, event, query, report, tmp_path, media_engine, command
):
    media_engine.is_installed = False
    classify(source := chat_zip(tmp_path), out=event)
    source.unlink()
    page = report()
    assert "1 picture(s) are not read: run `pip install a-reader`." in page
    assert "Not read: picture or recording" in page
    media_engine.is_installed = True
    assert column(add([{"text": "lovely pizza"}]), "text") == [*TEXTS, "lovely pizza"]
    for new in (3, 0):
        errors = command("report", event, "--since", "last", "--out", tmp_path / "r.html")[2]
        assert f", {new} new." in errors


def test_a_captions_late_answer_does_not_replace_that_of_the_whole_text(
    classify, event, query, tmp_path
):
    classify(chat_zip(tmp_path), out=event)
    before = query()
    with open_event(event) as opened:
        late = {"status": "empty", "classified_by": before[0]["classified_by"]}
        opened.keep([1, 3], [late, late], ["please share", TYPED])
    assert column(query(), "status") == ["ok", "ok", "empty"]


def test_a_users_own_columns_of_those_names_are_left_alone(classify, tmp_path, media_engine):
    row = {"text": TYPED, "media_file": "a.jpg", "media_status": "approved", "media_caption": "x"}
    folder_of(tmp_path, {"a.jpg": "one"})
    [result] = classify(toy.write_jsonl(tmp_path / "posts.jsonl", [row]))
    assert (result.items() >= row.items(), media_engine.files) == (True, [])


def test_a_file_that_a_later_export_brings_is_new_since_the_last_report(
    classify, event, command, tmp_path
):
    (without := tmp_path / "chat.txt").write_text(media.CHAT_WITHOUT_MEDIA)
    for source, new in ((without, 3), (chat_zip(tmp_path), 2), (without, 0)):
        classify(source, out=event)
        errors = command("report", event, "--since", "last", "--out", tmp_path / "r.html")[2]
        assert f", {new} new." in errors


def test_a_lone_file_is_not_a_strangers_empty_row(classify, tmp_path):
    (posts := tmp_path / "posts.csv").write_text("author,text\nBob,\n")
    for source in (posts, folder_of(tmp_path / "calls", {"a.ogg": TYPED})):
        classify(source, out=tmp_path / "r.jsonl", update=True)
    rows = toy.read_jsonl(tmp_path / "r.jsonl")
    assert (column(rows, "author"), column(rows, "text")) == (["Bob", None], ["", TYPED])


def test_words_that_a_person_has_typed_for_an_unread_file_stay(
    classify, event, query, tmp_path, media_engine
):
    media_engine.is_installed = False
    rows = classify(chat_zip(tmp_path))
    rows[1]["text"] = "roof gone"
    edited = toy.write_jsonl(tmp_path / "edited.jsonl", rows)
    assert classify(edited, prefix="x_")[1]["text"] == "roof gone"
    media_engine.is_installed = True
    for source in (edited, chat_zip(tmp_path)):
        classify(source, out=event)
    assert column(query(), "text") == [TEXTS[0], "roof gone", TYPED]


@pytest.mark.parametrize("name", ["flood.sqlite", "r.jsonl"])
def test_two_pictures_of_one_sender_and_minute_in_two_chats_are_two_posts(
    classify, query, tmp_path, name
):
    chat = f"14/02/2031, 09:00 - Ana: {SHOT} (file attached)\n"
    for words in ("one", "two", "one", "two"):
        source = zipped(tmp_path / f"{words}.zip", {"_chat.txt": chat, SHOT: words})
        classify(source, out=tmp_path / name, update=True)
    rows = toy.read_jsonl(tmp_path / name) if name == "r.jsonl" else query()
    assert column(rows, "text") == ["one", "two"]
    classify(toy.write_jsonl(tmp_path / "both.jsonl", rows), out=tmp_path / "again.db", prefix="")
    assert column(query(path=tmp_path / "again.db"), "text") == ["one", "two"]


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("14/02/2031, 09:00 - Ana: {} (archivo adjunto)", "Captura 1.png", "one"),
        ("14/02/2031, 09:00 - Ana: \u200f{} (الملف مرفق)", SHOT, "one"),
        ("[14/02/2031, 09:00:00] Ana: \u200f<مرفق: {}>", "00000012-PHOTO.jpg", "one"),
        ("[14/02/2031, 09:00:00] Ana: \u200e<attached: {}>\nsee", "00000012-a.jpg", "see\n\none"),
    ],
)
def test_a_files_line_is_known_however_the_phone_writes_it(classify, tmp_path, line, name, text):
    chat = f"{line.format(name)}\n" * 2
    rows = classify(zipped(tmp_path / "a.zip", {"_chat.txt": chat, name: "one"}))
    assert column(rows, "text") == [text] * 2


def test_files_of_no_post_are_named_in_a_zip_and_read_in_a_folder(classify, tmp_path, caplog):
    files = {"chat/Vecinos.txt": media.CHAT, "chat/._Vecinos.txt": media.CHAT, "b.png": "other"}
    files |= {f"chat/{name}": words for name, words in FILES.items()} | {"chat/a_thumb.jpg": "x"}
    assert column(classify(zipped(tmp_path / "a.zip", files)), "text") == TEXTS
    assert "1 picture(s) or recording(s) are of no post, and aren't read (b.png)" in caplog.text
    assert column(classify(folder_of(tmp_path / "all", files)), "text") == [*TEXTS, "other"]


def test_a_folder_of_posts_with_a_logo_is_read_as_its_posts(classify, tmp_path):
    folder = folder_of(tmp_path / "set", {"logo.png": "logo", "test.csv": f"text\n{TYPED}\n"})
    assert column(classify(folder), "text") == [TYPED]


def test_an_export_as_html_is_refused(classify, tmp_path):
    with pytest.raises(FacBertError, match="Export it as JSON"):
        classify(folder_of(tmp_path / "e", {"messages.html": "", "photos/a.jpg": "one"}))


def test_a_run_stopped_among_the_typed_posts_has_kept_the_files(
    classify, add, event, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(filling.Filler, "finish", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            classify(chat_zip(tmp_path), out=event)
    assert column(add([{"text": "lovely pizza"}]), "text") == [*TEXTS, "lovely pizza"]


def test_a_command_leaves_the_answers_of_a_model_that_came_after_it(
    classify, event, query, tmp_path, media_engine
):
    other = toy.FIXTURES / "format_5" / "finders_export"

    def change_the_model():
        media_engine.before_each = lambda: None
        fac_bert.classify(["lovely pizza"], model=other, out=event)

    media_engine.before_each = change_the_model
    classify(chat_zip(tmp_path), out=event)
    assert {name.split("@")[0] for name in column(query(), "classified_by")} == {other.name}


def test_the_terminal_says_which_file_a_machine_took_the_words_from(command, fast_model, tmp_path):
    output = command("classify", chat_zip(tmp_path), "--model", fast_model)[1]
    assert f"{VOICE}: heard by a machine" in output
