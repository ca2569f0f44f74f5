import logging
from pathlib import Path

import pytest

from fac_bert import FacBertError
from fac_bert.platforms.sms_backup import open_backup

BACKUP = (Path(__file__).parent / "chats" / "sms_backup_and_restore.xml").read_text("utf-8")


def rows(xml):
    return open_backup("sms.xml", lambda: xml.splitlines(keepends=True)).whole().rows


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
def test_a_backup_gives_the_received_messages(line_end, caplog):
    caplog.set_level(logging.INFO, "fac_bert")
    found = rows(BACKUP.replace("\n", line_end))
    assert [row["text"] for row in found] == [
        "Please help 🙏 three of us are trapped in the attic\n12 Mill Road",
        "We need water & baby food at the school",
        "This is our street, my neighbour is hurt and needs an ambulance",
    ]
    assert [(row["post_author"], row["post_time"], row["attachment"]) for row in found] == [
        ("+447700900123", "2031-02-14T09:00:00+00:00", None),
        ("+447700900456", "2031-02-14T09:03:20+00:00", None),
        ("+447700900789", "2031-02-14T09:06:40+00:00", "photo.gif"),
    ]
    assert "without 1 sent" in caplog.text


def test_a_backup_is_recognised_and_other_xml_is_refused(read):
    for name, options in (("a.xml", {}), ("a.txt", {}), ("backup", {"format": "raw"})):
        assert read(BACKUP, name, **options).rows == rows(BACKUP)
    with pytest.raises(FacBertError, match="XML of a kind that isn't read"):
        read("<calls/>", "calls.xml")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("a&#xD83C;&#xDD98;&#127384;", "a🆘🆘"),
        ("a&#55357;b&#9999999;", "a\ufffdb\ufffd"),
        ("a&#0;b\x1bc", "a b c"),
        ("&#60;a&#38;&amp;#0;", "<a&&#0;"),
    ],
)
def test_characters_that_xml_forbids_lose_no_message(body, text):
    assert rows(f'<smses><sms type="1" body="{body}"/></smses>')[0]["text"] == text


def test_a_groups_message_has_its_sender_subject_and_stored_text():
    (row,) = rows(
        '<smses><mms msg_box="1" address="1~2" sub="SOS"><parts>'
        '<part ct="text/plain" text="null" data="cm9vZg=="/></parts><addrs>'
        '<addr address="1" type="151"/><addr address="2" type="137"/></addrs></mms>'
        '<mms msg_box="2"/><mms msg_box="1" m_type="134"/></smses>'
    )
    assert (row["text"], row["post_author"]) == ("SOS\n\nroof", "2")


@pytest.mark.parametrize(
    ("xml", "problem"),
    [
        (BACKUP[:1200], "cut short"),
        ('<smses><sms body="&unknown;"/></smses>', "damaged"),
        ('<smses><mms><part ct="text/plain" data="a"/></mms></smses>', "damaged"),
        ('<smses count="0"/>', "no received messages"),
    ],
)
def test_a_backup_that_cannot_be_read_says_why(xml, problem):
    with pytest.raises(FacBertError, match=problem):
        rows(xml)


@pytest.mark.parametrize("text", ["<calls/>", "we saw <smses> here", ""])
def test_another_file_is_no_backup(text):
    assert open_backup("a.xml", lambda: [text]) is None
