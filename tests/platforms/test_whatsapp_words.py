"""A person's words are never taken for the app's."""

from pathlib import Path

import pytest

CHATS = Path(__file__).parent / "chats"
ANDROID, IOS = "14/02/2031, 09:00 - ", "[14/02/2031, 09:00:00] "
each_phone = pytest.mark.parametrize("stamp", [ANDROID, IOS], ids=["android", "ios"])


@pytest.fixture
def rows(read):
    """Of the lines below a first message. A "^" is the mark U+200E."""

    def rows(stamp, *lines):
        chat = "".join(f"{stamp}{line}\n" for line in ("Eve: hello", *lines))
        return read(chat.replace("^", "\u200e"), "a.txt").rows[1:]

    return rows


@pytest.mark.parametrize(
    ("name", "at", "sender", "text"),
    [
        ("direction_mark", 1, "Samir", "We are trapped on the second floor, please send help"),
        ("angle_brackets", 0, "Mirela", "<need medicine for my mother>"),
        ("quote_in_name", 1, 'Davor 3" pump', "Two people are trapped in the garage, we need help"),
    ],
)
def test_a_plea_that_looks_like_the_apps_words_has_its_row(read, name, at, sender, text):
    found = read((CHATS / f"whatsapp_{name}.txt").read_bytes(), "a.txt").rows
    assert (len(found), found[at]["post_author"], found[at]["text"]) == (3, sender, text)


@each_phone
@pytest.mark.parametrize("mark", ["", "^"])
@pytest.mark.parametrize(
    "text",
    [
        "This is Samir, we are trapped",
        "My father left",
        "The flood removed our roof",
        "Video call me, we are trapped",
        "our street was omitted",
        "نحن محاصرون",
        "<need medicine for my mother>",
        "<tell the media about us>",
        "<do not omit our street>",
        "<necesito un médico>",
        "<нужны медикаменты>",
        "<SOS: roof>",
        "help <address edited: 4 Mill Road>",
    ],
)
def test_typed_words_are_the_text(rows, stamp, mark, text):
    found = rows(stamp, f"Samir: {mark}{text}")
    assert [(row["text"], row["attachment"]) for row in found] == [(text, None)]


@pytest.mark.parametrize(
    "words",
    [
        "<Media omitted>",
        "<Video note omitted>",
        "<Médias omis>",
        "<Medien ausgeschlossen>",
        "<Mídia oculta>",
        "<Arquivo de mídia oculto>",
        "<Media omessi>",
        "<Medya dahil edilmedi>",
        "<Media tidak disertakan>",
        "<Без медиафайлов>",
        "<تم استبعاد الوسائط>",
        "live location shared",
    ],
)
def test_androids_words_for_a_file_are_an_attachment(rows, words):
    assert [(r["text"], r["attachment"]) for r in rows(ANDROID, f"Ann: {words}")] == [("", words)]


@pytest.mark.parametrize(
    "line",
    [
        "Ben: ^Ben left",
        "~\u202fBen: ^~\u202fBen joined using this group's invite link",
        "Flood: ^Ann changed the group name to “Flood: help”",
        "Flood: ^Los mensajes y las llamadas están cifrados de extremo a extremo.",
        "Ben: ^Missed voice call. ^Tap to call back",
        "Ben: ^This message was deleted.",
    ],
)
def test_ioss_known_notices_get_no_row(rows, line):
    assert rows(IOS, line) == []


@each_phone
@pytest.mark.parametrize("sender", ['Davor 3" pump', '"Davor', 'Davor"', "«Ana", "Ana „Nena“ V"])
@pytest.mark.parametrize("text", ["help", 'she said "help": come'])
def test_a_senders_name_may_have_any_quotes(rows, stamp, sender, text):
    found = rows(stamp, f"{sender}: {text}")
    assert [(row["post_author"], row["text"]) for row in found] == [(sender, text)]


def test_inches_in_a_name_and_its_message_are_no_quotation(rows):
    assert rows(ANDROID, 'Davor 3" pump: need a 2" hose')[0]["text"] == 'need a 2" hose'


@pytest.mark.parametrize(
    "line",
    [
        'Davor 3" pump changed the group name from "Teska" to "Teska: help"',
        'Ilka changed the group name from "Teska: a" to "Teska: b"',
        "Ilka hat die Gruppe „Teska: Hilfe“ erstellt.",
        "Ilka a créé le groupe « Teska: aide »",
        "Ilka创建了群组“Teska: 帮助”",
    ],
)
def test_a_colon_in_a_groups_name_makes_no_sender(rows, line):
    assert rows(ANDROID, line) == []
