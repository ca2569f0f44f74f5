"""Pictures and recordings at the desk."""

import io
import wave

import pytest
from PIL import Image
from playwright.sync_api import expect

import fac_bert
from tests.app.desks import ELM, MODEL, eventually
from tests.media import CHAT_WITHOUT_MEDIA, FILES, SHOT, TEXTS, TYPED, VOICE, chat_zip

pytestmark = pytest.mark.usefixtures("media_engine")


def texts(desk):
    return {post.text for post in desk.office.desk.screen.posts()}


def test_typed_posts_are_shown_while_a_file_is_being_read(desks, tmp_path, media_engine):
    desk = desks.start()
    desk.settle()
    media_engine.may_go_on.clear()
    desk.load("chat.zip", chat_zip(tmp_path).read_bytes())
    desk.ask("POST", "/api/posts", json={"text": "later words"})
    eventually(lambda: texts(desk) == {"please share", "", TYPED, "later words"})
    media_engine.may_go_on.set()
    eventually(lambda: texts(desk) == {*TEXTS, "later words"})
    assert len(desk.office.desk.screen.posts()) == 4


def test_a_file_that_waited_is_read_when_the_desk_starts_again(desks, media_engine):
    desk = desks.start()
    desk.settle()
    media_engine.is_installed = False
    desk.load(VOICE, FILES[VOICE].encode())
    eventually(lambda: "pip install a-reader" in desk.ask("GET", "/").text)
    desk.stop()
    media_engine.is_installed = True
    desk.start()
    eventually(lambda: texts(desk) == {FILES[VOICE]})


def test_a_file_is_served_as_its_kind_and_in_parts(desks):
    desk = desks.start(ELM)
    desk.settle()
    desk.load(SHOT, b"<script>alert(1)</script>")
    answer = desk.ask("GET", "/api/media/2", headers={"Range": "bytes=1-6"})
    assert (answer.status_code, answer.text) == (206, "script")
    assert answer.headers["content-type"] == "image/jpeg"
    statuses = [desk.ask("GET", f"/api/media/{n}").status_code for n in (1, 3, 10**30)]
    assert statuses == [404, 404, 422]
    eventually(lambda: not list(desk.office.scratch.iterdir()))


def test_the_page_shows_the_picture_and_plays_the_recording(
    desks, page, media_engine, monkeypatch, tmp_path
):
    monkeypatch.setattr(media_engine, "read", lambda content: f"{TYPED} {len(content)}")
    Image.new("RGB", (300, 200), "white").save(tmp_path / "shot.png")
    with wave.open(sound := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32_000))
    (tmp_path / "note.wav").write_bytes(sound.getvalue())
    page.goto(desks.start(ELM).link)
    page.get_by_role("button", name="Add files").click()
    page.locator("#files").set_input_files([tmp_path / "shot.png", tmp_path / "note.wav"])
    for name in ("shot.png", "note.wav"):
        page.get_by_role("group", name=name).get_by_role("button", name="Add 1 post").click()
        expect(page.get_by_role("group", name=name)).to_contain_text("Added 1 post")
    page.keyboard.press("Escape")
    page.locator("[data-queue=all]").click()
    shot, note = (
        page.locator("#list > .post", has_text=f"{v} by a machine") for v in ("read", "heard")
    )
    expect(shot.locator(".text")).to_contain_text(TYPED)
    expect(shot.locator("img")).to_have_js_property("naturalWidth", 300)
    note.locator("audio").evaluate("(audio) => audio.play()")
    expect(note.locator("audio")).to_have_js_property("duration", 2)
    assert page.errors + page.blocked == []


def test_words_that_dropped_results_bring_are_answered(desks, tmp_path):
    desk = desks.start()
    desk.settle()
    desk.load("chat.txt", CHAT_WITHOUT_MEDIA.encode())
    eventually(lambda: texts(desk) == {"please share", "", TYPED})
    fac_bert.classify(chat_zip(tmp_path), model=MODEL, out=tmp_path / "r.csv")
    desk.load("r.csv", (tmp_path / "r.csv").read_bytes())
    eventually(lambda: texts(desk) == set(TEXTS))
