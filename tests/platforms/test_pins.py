"""Pins in a chat's export, and the messages that they belong to."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.pins import Message, with_pins
from fac_bert.platforms.positions import Position
from fac_bert.report.run import write_report
from tests import toy
from tests.platforms.exports import NINE_SECONDS, TRAPPED, lines, parsed
from tests.report.invented import whole

CHATS = Path(__file__).parent / "chats"
A, B = (45.123412, 15.234523), (-33.141907, -70.201188)
LINK = "https://maps.google.com/?q={},{}".format


def placed(table):
    return [(post.text, post.position) for post in parsed(table)]


def whatsapp(messages):
    return "".join(
        f"14/02/2031, {9 + minute // 60:02}:{minute % 60:02} - {sender}: "
        + (f"location: {LINK(*said)}" if isinstance(said, tuple) else said or "<Media omitted>")
        + "\n"
        for minute, sender, said in messages
    )


def telegram(messages):
    rows = [
        {"id": id_, "type": "message", "date_unixtime": str(NINE_SECONDS + 60 * minute)}
        | {"from": sender, "from_id": sender, "text": said}
        for id_, (minute, sender, said) in enumerate(messages)
    ]
    for row in rows:
        if isinstance(said := row["text"], tuple):
            row |= {"text": "", "location_information": {"latitude": said[0], "longitude": said[1]}}
        elif not said:
            row["photo"] = "(File not included. Change data exporting settings to download.)"
    return json.dumps({"id": 1900000101, "type": "private_group", "messages": rows})


def telegram_lines(messages):
    return lines(*json.loads(telegram(messages))["messages"])


each_app = pytest.mark.parametrize(
    ("export", "name"), [(whatsapp, "a.txt"), (telegram, "a.json"), (telegram_lines, "a.jsonl")]
)


@pytest.mark.parametrize(
    ("name", "positions"),
    [
        ("whatsapp_android_pin_after_plea.txt", [A, (45.141907, 15.201188), None, None]),
        ("whatsapp_ios_pin_after_plea.txt", [(45.150233, 15.260914), None]),
        ("telegram_pin_after_plea.json", [A, (45.141907, 15.201188), (45.160071, 15.290082)]),
        ("telegram_hidden_map_link.json", [(45.131502, 15.244871), None]),
    ],
)
def test_each_plea_has_its_senders_position(read, name, positions):
    assert [at for _, at in placed(read((CHATS / name).read_bytes(), name))] == positions


@each_app
@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([(0, "Ann", A), (1, "Ben", "ok"), (2, "Ann", "help")], [("ok", None), ("help", A)]),
        ([(0, "Ann", "help"), (0, "Ben", A)], [("help", None), ("", A)]),
        ([(0, "Ann", "help"), (16, "Ann", A)], [("help", None), ("", A)]),
        ([(0, "Ann", A), (16, "Ann", "help")], [("", A), ("help", None)]),
        ([(0, "Ann", "help"), (1, "Ann", ""), (2, "Ann", A)], [("help", A), ("", None)]),
        ([(0, "Ann", ""), (1, "Ben", ""), (2, "Ann", A)], [("", A), ("", None)]),
        ([(0, "Ann", A), (1, "Ann", "")], [("", A)]),
        ([(0, "Ann", ""), (1, "Ann", A), (14, "Ann", "help")], [("", None), ("help", A)]),
        ([(0, "Ann", "hi"), (30, "Ann", ""), (31, "Ann", A)], [("hi", None), ("", A)]),
        ([(0, "Ann", ""), (16, "Ann", A)], [("", None), ("", A)]),
        ([(0, "Ann", "help"), (2, "Ann", A), (2, "Ann", "ok")], [("help", A), ("ok", None)]),
        ([(0, "Ann", "hi"), (9, "Ann", A), (9, "Ann", "help")], [("hi", None), ("help", A)]),
        ([(0, "Ann", "a"), (0, "Ann", A), (0, "Ann", "b"), (0, "Ann", B)], [("a", A), ("b", B)]),
        ([(0, "Ann", A), (0, "Ann", "a"), (0, "Ann", B), (0, "Ann", "b")], [("a", A), ("b", B)]),
        ([(0, "Ann", "help"), (1, "Ann", A), (2, "Ann", B)], [("help", A), ("", B)]),
        ([(0, "Ann", "help"), (1, "Ann", A), (2, "Ann", A)], [("help", A)]),
        ([(0, "Ann", "help"), (14, "Ann", A), (99, "Ben", "ok")], [("help", A), ("ok", None)]),
    ],
)
def test_a_pin_goes_to_its_senders_message_or_keeps_its_row(read, export, name, messages, expected):
    assert placed(read(export(messages), name)) == expected


@pytest.mark.parametrize(
    "label",
    ["ubicación: ", "\u200eStandort: ", "localisation\xa0: ", "Konum: ", "الموقع: ", ""],
)
def test_the_word_before_the_link_is_in_the_phones_language(read, label):
    chat = whatsapp([(0, "Ann", TRAPPED), (1, "Ann", label + LINK(*B))])
    assert placed(read(chat, "a.txt")) == [(TRAPPED, B)]


@pytest.mark.parametrize(
    ("attachment", "rows"),
    [
        ("PTT-20310214-WA0001.opus (file attached)", 1),
        ("IMG-20310214-WA0001.jpg (file attached)", 1),
        ("STK-20310214-WA0001.webp (file attached)", 2),
        ("This message was deleted", 2),
    ],
)
def test_only_a_picture_or_a_recording_takes_a_pin_in_place_of_words(read, attachment, rows):
    table = read(whatsapp([(0, "Ann", attachment), (1, "Ann", A)]), "a.txt")
    assert (len(table.rows), table.rows[0]["attachment"]) == (rows, attachment)


def test_other_words_before_the_link_are_kept(read):
    named, told = f"Trapped: {LINK(*A)}", f"The shelter for our street is here: {LINK(*B)}"
    chat = whatsapp([(0, "Ann", "help"), (1, "Ann", named), (2, "Ben", "ok"), (3, "Ben", told)])
    assert placed(read(chat, "a.txt")) == [("help", A), (named, A), ("ok", None), (told, None)]


def test_two_senders_of_one_name_keep_their_own_pins(read):
    chat = json.loads(telegram([(0, "Ann", "help"), (1, "Ben", A)]))
    chat["messages"][1]["from"] = "Ann"
    assert placed(read(chat)) == [("help", None), ("", A)]


def test_a_forwarded_pin_is_not_that_of_who_forwarded_it(read):
    chat = json.loads(telegram([(0, "Ann", "help"), (0, "Ann", "a friend"), (1, "Ann", A)]))
    for at in (0, 2):
        chat["messages"][at]["forwarded_from"] = "Ben"
    assert placed(read(chat)) == [("help", A), ("a friend", None)]


@pytest.mark.parametrize("point", [None, {}, "x", {"latitude": 91, "longitude": 1}])
def test_a_pin_that_is_nowhere_gives_no_position(read, point):
    chat = json.loads(telegram([(0, "Ann", "help"), (1, "Ann", A)]))
    chat["messages"][1]["location_information"] = point
    assert placed(read(chat)) == [("help", None), ("", None)]


@each_app
def test_a_later_export_with_the_pin_has_the_same_plea(
    export, name, command, model_folder, tmp_path
):
    messages = [(0, "Ben", "ok"), (0, "Ann", TRAPPED), (1, "Ann", A), (2, "Eve", "hello")]
    out = tmp_path / "results.csv"
    for count in (2, 4):
        (path := tmp_path / name).write_text(export(messages[:count]))
        assert command("classify", path, "--model", model_folder, "--out", out, "--update")[0] == 0
    assert read_file(out, ReadOptions()).texts(None) == ["ok", TRAPPED, "hello"]


PLEA, PIN, OTHER = (1, "Ann", TRAPPED), (2, "Ann", A), (0, "Ben", "ok")


@each_app
@pytest.mark.parametrize(
    "exports",
    [
        ([OTHER, PLEA], [PIN]),
        ([PIN], [OTHER, PLEA]),
        ([OTHER, PLEA], [OTHER, PLEA, PIN]),
        ([OTHER, PLEA, PIN], [OTHER, PLEA]),
        ([OTHER, (0, "Ann", A)], [OTHER, (0, "Ann", A), PLEA]),
    ],
)
@pytest.mark.parametrize("urgency", [0.9, 0.01])
def test_a_plea_and_its_pin_in_two_exports_are_one_case_at_the_pin(
    read, export, name, exports, urgency, tmp_path
):
    def answered(row):
        result = whole(row["text"] or "x", urgency if row["text"] == TRAPPED else 0.01)
        return (result if row["text"] else dict.fromkeys(result) | {"status": "empty"}) | row

    paths = [
        toy.write_jsonl(tmp_path / f"{at}.jsonl", [*map(answered, read(export(own), name).rows)])
        for at, own in enumerate(exports)
    ]
    write_report(paths, out=tmp_path / "r.html", cases=(cases := tmp_path / "cases.jsonl"))
    found = [json.loads(line) for line in cases.read_text().splitlines()]
    if urgency > 0.5:
        assert [(c["post"], c["latitude"], c["longitude"]) for c in found] == [(TRAPPED, *A)]
    else:  # A pin that is shown as a possible call has its words with it.
        assert all(len(case["post_ids"]) == 2 for case in found)


SAID = st.sampled_from(["help", "", Position(*A), Position(*B)])


@given(st.lists(st.tuples(st.none() | st.integers(0, 4000), st.sampled_from("ab"), SAID)))
def test_no_words_and_no_pin_is_lost_or_given_to_another(chat):
    messages = [
        Message({"text": said}, sender, at)
        if isinstance(said, str)
        else Message({"text": ""}, sender, at, said, is_pin=True)
        for at, sender, said in chat
    ]
    kept = list(with_pins(messages))
    assert [m for m in kept if not m.is_pin] == [m for m in messages if not m.is_pin]
    assert {
        (m.sender, (m.row["post_latitude"], m.row["post_longitude"])) for m in kept if m.position
    } == {(sender, said) for _, sender, said in chat if not isinstance(said, str)}
