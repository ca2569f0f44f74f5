"""Pictures, recordings and bare pins in a report."""

import base64

import pytest

import fac_bert
from fac_bert.report import media as carrying
from fac_bert.report.run import write_report
from tests import media, toy
from tests.app.desks import MODEL
from tests.media import FILES, SHOT, TEXTS, TYPED, VOICE, chat_zip, zipped
from tests.report import pages
from tests.report.invented import whole

pytestmark = pytest.mark.usefixtures("media_engine")
PIN = "14/02/2031, 09:03 - Bo: location: https://maps.google.com/?q=45.123412,15.234523\n"


@pytest.fixture
def page_of(tmp_path):
    def page_of(source, **options):
        write_report(source, out=tmp_path / "r.html", model=MODEL, **options)
        return (tmp_path / "r.html").read_text("utf-8")

    return page_of


@pytest.fixture
def spoken_case(tmp_path, monkeypatch):
    """The voice note is in a case, whatever the tiny model makes of it."""
    monkeypatch.setattr("fac_bert.cases.messages.Content.may_be_call", True)
    return zipped(tmp_path / "a.zip", {"_chat.txt": media.CHAT + PIN} | FILES)


def test_typed_posts_are_reported_before_any_file_is_read(page_of, tmp_path, media_engine):
    first = []
    media_engine.before_each = lambda: first.append((tmp_path / "r.html").read_text("utf-8"))
    last = page_of(chat_zip(tmp_path))
    assert {each.text for each in pages.wordings(first[0])} == {"please share", "", TYPED}
    assert "1 recording(s) are not read yet." in first[0]
    assert {each.text for each in pages.wordings(last)} == set(TEXTS)
    assert "are not read" not in last


def test_without_the_extra_each_is_listed_as_not_read_with_the_command(
    page_of, tmp_path, media_engine
):
    media_engine.is_installed = False
    html = page_of(chat_zip(tmp_path))
    assert sorted(pages.queue(html, "unread")) == ["", "please share"]
    assert "1 recording(s) are not read: run `pip install a-reader`." in html


def test_two_exports_of_a_chat_are_one_whichever_has_the_files(page_of, tmp_path):
    (without := tmp_path / "chat.txt").write_text(media.CHAT_WITHOUT_MEDIA)
    for sources in ([without, chat_zip(tmp_path)], [chat_zip(tmp_path), without]):
        html = page_of(sources)
        assert sorted(each.text for each in pages.wordings(html)) == sorted(TEXTS)
        assert len(pages.copies(html)) == 3


def test_a_report_carries_its_cases_files_while_there_is_room(page_of, spoken_case, monkeypatch):
    def carried():
        addresses = pages.embedded(page_of(spoken_case))["media"].values()
        return sorted(base64.b64decode(each.partition(",")[2]).decode() for each in addresses)

    assert carried() == sorted(FILES.values())
    monkeypatch.setattr(carrying, "CARRIED_BYTES", len(FILES[SHOT]))
    assert carried() == [FILES[SHOT]]


@pytest.mark.parametrize("flag", ["redact", "counts_only"])
def test_a_shared_report_has_neither_the_files_nor_their_names(page_of, spoken_case, flag):
    html = page_of(spoken_case, **{flag: True})
    assert [each for each in (SHOT, VOICE, ";base64,", "media-src") if each in html] == []
    assert ("heard by a machine" in html) == (flag == "redact")


def test_a_case_says_that_a_machine_read_it(page_of, spoken_case, tmp_path):
    page_of(spoken_case, cases=tmp_path / "c.jsonl")
    told = {case["post"]: case["machine_read"] for case in toy.read_jsonl(tmp_path / "c.jsonl")}
    assert told == dict(zip(TEXTS, (True, True, False), strict=True))


@pytest.mark.parametrize(
    ("text", "position", "is_case"),
    [
        ("", (45.123412, 15.234523), True),
        ("https://maps.google.com/?q=45.123412,15.234523", (None, None), True),
        ("https://example.org/sunset", (45.123412, 15.234523), False),
        ("", (None, None), False),
    ],
)
def test_a_pin_with_no_words_is_a_possible_call(report, text, position, is_case):
    pin = {"text": text, "status": "empty", "latitude": position[0], "longitude": position[1]}
    html, _ = report([whole("Lovely [sunset] tonight", 0.02), pin])
    assert pages.queue(html, "possible") == [text] * is_case


def test_a_redacted_report_does_not_name_a_lone_file(page_of, tmp_path):
    (shot := tmp_path / "9 Oak.png").write_text(TYPED)
    assert "Oak" not in page_of(shot, redact=True)


def test_a_case_keeps_its_id_when_an_earlier_recording_joins_it(
    tmp_path, media_engine, monkeypatch
):
    monkeypatch.setattr(
        "fac_bert.cases.messages.Content.may_be_call", property(lambda c: bool(c.post.text))
    )
    chat = f"14/02/2031, 09:00 - Bo: {VOICE} (file attached)\n14/02/2031, 09:01 - Bo: roof gone\n"
    source, event = (
        zipped(tmp_path / "a.zip", {"_chat.txt": chat, VOICE: "help"}),
        tmp_path / "e.db",
    )
    found = []
    for media_engine.is_installed in (False, True):
        fac_bert.classify(source, model=MODEL, out=event)
        write_report(event, out=tmp_path / "r.html", cases=tmp_path / "c.jsonl")
        found += [
            (case["id"], len(case["post_ids"])) for case in toy.read_jsonl(tmp_path / "c.jsonl")
        ]
    assert found == [("C2", 1), ("C2", 2)]
