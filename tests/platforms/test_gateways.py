"""Gateways' messages, through a real event. The bodies are invented."""

import json
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fac_bert import FacBertError
from fac_bert.event.file.event import open_event
from fac_bert.event.intake import Intake
from fac_bert.platforms.gateways.known import GATEWAYS, posts_of
from fac_bert.platforms.gateways.plain import posts_of_json
from fac_bert.platforms.gateways.twilio import is_signed

FOLDER = Path(__file__).with_name("webhooks")
NOW = datetime(2031, 2, 14, 9, 30, tzinfo=UTC)
SENT = datetime(2031, 2, 14, 9, 0, tzinfo=UTC)
SAMPLES = {  # Each one's gateway, and the field of its id.
    "twilio_sms.form": ("twilio", "MessageSid"),
    "twilio_whatsapp_media.form": ("twilio", "MessageSid"),
    "twilio_whatsapp_location.form": ("twilio", "MessageSid"),
    "africas_talking_sms.form": ("africastalking", "id"),
    "telegram_update_text.json": ("telegram", "update_id"),
    "telegram_update_location.json": ("telegram", "update_id"),
    "smssync.form": ("smssync", "message_id"),
    "kobo_rest_service.json": ("kobo", "_id"),
}
ANN = {"id": 7000101, "first_name": "Ann", "last_name": "Demo"}
PIN = {"latitude": 45.1, "longitude": 15.2}


def sample(name):
    text = (FOLDER / name).read_text()
    return json.loads(text) if name.endswith(".json") else dict(parse_qsl(text, True))


def update(number, kind="message", **content):
    return {"update_id": number, kind: {"message_id": 4, "from": ANN, "date": 1928826000} | content}


@pytest.fixture
def event(tmp_path):
    with open_event(tmp_path / "flood.sqlite", create=True) as event:
        event.database.execute("PRAGMA synchronous = OFF")
        yield event


@pytest.fixture
def send(event):
    """Returns the posts that were new. Each request has an `Intake` of its own."""

    def send(name, body, minutes=0):
        now = NOW + timedelta(minutes=minutes)
        if name == "api":
            posts = posts_of_json(body, now, "api")
        elif isinstance(body, bytes):
            posts = posts_of(name, body, "", now)
        else:
            posts = posts_of(name, json.dumps(body).encode(), "application/json", now)
        return [entry.post for entry in Intake(event).add(posts, in_order=False) if entry]

    return send


@pytest.mark.parametrize(
    ("name", "start", "author", "contact", "time", "position"),
    [
        ("twilio_sms.form", "Three of us", None, "+447700900123", NOW, None),
        ("twilio_whatsapp_media.form", "Our street now 🙏", "Senka", "+447700900456", NOW, None),
        (
            "twilio_whatsapp_location.form",
            "",
            "Senka",
            "+447700900456",
            NOW,
            (45.150233, 15.260914),
        ),
        ("africas_talking_sms.form", "We need drinking", None, "+447700900789", SENT, None),
        ("telegram_update_text.json", "Please", "Mirela", "Telegram account 7000101", SENT, None),
        ("smssync.form", "My father needs", None, "+447700900321", SENT, None),
        ("kobo_rest_service.json", "The stairs", None, None, SENT, (45.131502, 15.244871)),
    ],
)
def test_a_message_keeps_its_details(send, name, start, author, contact, time, position):
    gateway, id_field = SAMPLES[name]
    (post,) = send(gateway, (FOLDER / name).read_bytes())
    assert post.text.startswith(start)
    assert "\n" not in post.text
    assert post.id == str(sample(name)[id_field])
    assert (post.author, post.contact) == (author, contact)
    assert (post.time, post.position) == (time, position)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_retry_adds_nothing_and_another_message_with_its_words_does(send, name):
    gateway, id_field = SAMPLES[name]
    for id_ in (sample(name)[id_field], "0", "1", "7", "ab"):
        body = sample(name) | {id_field: id_}
        assert [len(send(gateway, body, minutes)) for minutes in (0, 0, 11, 3000)] == [1, 0, 0, 0]


@pytest.mark.parametrize("name", SAMPLES)
def test_another_gateways_body_is_refused_in_one_line(name):
    for gateway in GATEWAYS.keys() - {SAMPLES[name][0]}:
        with pytest.raises(FacBertError, match=rf"\A.*not a message from {gateway}.*\Z"):
            posts_of(gateway, (FOLDER / name).read_bytes(), "", NOW)


def test_a_message_with_no_id_and_no_time_is_a_retry_for_hours_but_not_for_ever(send):
    body = {"what_happened": "The stairs are gone"}
    assert [len(send("kobo", body, m)) for m in (0, 1, 111, 600, 601)] == [1, 0, 0, 1, 0]
    assert send("kobo", body | {"floor": "2"}, 601)


@pytest.mark.parametrize("form", ["form", "json", "xml"])
def test_smssync_is_read_in_each_form_and_its_secret_is_not_stored(send, event, form):
    fields = sample("smssync.form") | {"authToken": "invented-secret", "secretary": "Ann"}
    xml = "".join(f"<{name}>{cell}</{name}>" for name, cell in fields.items())
    bodies = {"form": urlencode(fields), "json": json.dumps(fields), "xml": f"<sms>{xml}</sms>"}
    (post,) = send("smssync", bodies[form].encode())
    assert (post.text, post.time, post.fields["secretary"]) == (fields["message"], SENT, "Ann")
    assert b"invented-secret" not in event.path.read_bytes()


def test_telegram_reads_captions_edits_channels_venues_and_bare_media(send):
    venue = {"title": "Mill School", "address": "3 Mill Road", "location": PIN}
    channel = {"id": -1001, "title": "Teska alerts"}
    bodies = [
        update(1, photo=[{"file_id": "a"}], caption="roof gone"),
        update(2, "edited_message", text="roof gone, 3 of us"),
        update(3, "channel_post", text="bridge shut", sender_chat=channel),
        update(4, venue=venue),
        update(5, voice={"file_id": "b"}),
    ]
    assert [(p.text, p.author, p.position) for body in bodies for p in send("telegram", body)] == [
        ("roof gone", "Ann Demo", None),
        ("roof gone, 3 of us", "Ann Demo", None),
        ("bridge shut", "Teska alerts", None),
        ("Mill School\n\n3 Mill Road", "Ann Demo", (45.1, 15.2)),
        ("", "Ann Demo", None),
    ]


def test_a_live_location_is_a_new_post_only_once_it_has_moved(send):
    pins = [PIN | {"latitude": latitude} for latitude in (45.1, 45.10001, 45.11)]
    bodies = [update(n, "edited_message", location=pin) for n, pin in enumerate(pins)]
    assert [len(send("telegram", body)) for body in bodies] == [1, 0, 1]


def test_a_notice_is_taken_and_is_no_post(send):
    assert send("telegram", {"update_id": 1, "callback_query": {"id": "4"}}) == []
    assert send("telegram", update(2, new_chat_members=[ANN])) == []
    assert send("twilio", b"MessageSid=SM1&MessageStatus=delivered&From=%2B447700900001") == []


KOBO = {
    "_id": 9,
    "text": "Trapped!",
    "kind": "option_1",
    "hurt": "yes",
    "photo": "IMG 2031.jpg",
    "home/phone": "+44 7700 900222",
    "home/where": "45.5 15.5 0 0",
    "people": [{"people/state": "my aunt is hurt"}, {"people/state": "屋顶上有人"}],
    "_geolocation": [None, None],
}
KOBO_XML = """<?xml version="1.0"?><aForm xmlns="urn:x"><formhub><uuid>3fc</uuid></formhub>
<end>2031-02-14T12:00:00.000+03:00</end><text>Trapped!</text><kind>option_1</kind>
<home><phone>+44 7700 900222</phone><where>45.5 15.5 0 0</where></home>
<people><state>my aunt is hurt</state></people><people><state>屋顶上有人</state></people>
<__version__>vOne</__version__><meta><instanceID>uuid:16c222aa</instanceID></meta></aForm>"""


@pytest.mark.parametrize(
    "body", [KOBO, {"project": "Flood line", "data": [KOBO]}, KOBO_XML.encode()], ids=range(3)
)
def test_kobo_reads_every_answer_of_free_text(send, body):
    (post,) = send("kobo", body)
    assert post.text == "Trapped!\n\nmy aunt is hurt\n\n屋顶上有人"
    assert (post.contact, post.position) == ("+44 7700 900222", (45.5, 15.5))
    assert post.id in ("9", "16c222aa")


@pytest.mark.parametrize(
    "body",
    [
        b'<!DOCTYPE a [<!ENTITY b "help">]><a><said>&b;</said></a>',
        b"<a>" * 5000 + b"</a>" * 5000,
        b'{"a":' * 100 + b'"help"' + b"}" * 100,
        b"[" * 100_000,
        b"",
    ],
    ids=range(5),
)
def test_a_body_that_is_empty_or_would_blow_up_is_refused(body):
    with pytest.raises(FacBertError):
        posts_of("kobo", body, "", NOW)


def test_twilios_own_signatures_hold_with_or_without_the_port_and_no_others():
    known = sample("twilio_signatures.json")
    url, token = known["url"], known["auth_token"]
    for name, signature in known["X-Twilio-Signature"].items():
        body = (FOLDER / name).read_bytes()
        assert is_signed(url, body, signature, token)
        assert is_signed(url.replace(".org", ".org:443"), body, signature, token)
        assert not is_signed(f"{url}?a=1", body, signature, token)
        assert not is_signed(url, body + b"&Blank=", signature, token)
        assert not is_signed(url, body, signature, "another")
        assert not is_signed(url, body, "é", token)
        assert not is_signed("https://a:port/", body, signature, token)


@pytest.mark.parametrize("id_", [7, "1", "007", " a ", "1.23457E+17", "7.0", 2**70])
def test_a_programs_id_stays_as_given_and_finds_its_retry(send, id_):
    (post,) = send("api", {"text": "help", "id": id_, "phone": "+447700900123", "team": "b", **PIN})
    assert (post.id, post.contact, post.fields["team"]) == (str(id_), "+447700900123", "b")
    assert (post.time, post.position) == (NOW, (45.1, 15.2))
    assert not send("api", [{"text": "help", "id": id_, "phone": "+447700900123", **PIN}], 20)


def test_without_an_id_only_the_same_sender_makes_a_retry(send):
    for time in ({}, {"created_at": "2031-02-14T09:00:00Z"}):
        authors = [None, None, "Unknown", "Unknown", "ann", "ben", "ann"]
        added = [len(send("api", {"text": "help", "author": a} | time)) for a in authors]
        assert added == [1, 1, 1, 1, 1, 1, 0]
    twice = [{"text": "hello", "author": "ann"}] * 2
    assert [len(send("api", twice, minutes)) for minutes in (0, 5)] == [2, 0]


@pytest.mark.parametrize(
    ("item", "said"),
    [
        ("help", "not an object"),
        (PIN, "no text"),
        ({"text": 5}, "no text"),
        ({"text": " "}, "text is empty"),
        ({"text": "a", "latitude": 45.1}, "position"),
        ({"text": "a", "latitude": 91, "longitude": 0}, "position"),
        ({"text": "a", "latitude": "nan", "longitude": "nan"}, "position"),
        ({"text": "a", "created_at": "03/04/2031 09:00"}, "two ways"),
        ({"text": "a", "created_at": "soon"}, "created_at"),
        ({"text": "a", "id": [1]}, "its id"),
    ],
)
def test_a_wrong_item_is_named(item, said):
    with pytest.raises(FacBertError, match=f"item 2 of the list .*{said}"):
        posts_of_json([{"text": "", **PIN}, item], NOW, "api")


NAMES = st.text(max_size=3) | st.sampled_from(
    [
        *sorted({field for name in SAMPLES for field in sample(name)}),
        *("edited_message", "location", "venue", "contact", "chat", "meta", "edit_date"),
        *("created_at", "author", "phone", "post_time", "post_latitude", *PIN),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=6,
)


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(SAMPLES)), st.dictionaries(NAMES, VALUES, max_size=4), st.binary())
def test_any_body_gives_posts_or_an_error_of_ours(send, name, changes, noise):
    gateway, fields = SAMPLES[name][0], sample(name)
    for to, body in [
        (gateway, noise),
        (gateway, b"<a><from>" + noise + b"</from><message/></a>"),
        (gateway, (FOLDER / name).read_bytes() + noise),
        (gateway, fields | changes),
        ("telegram", {"update_id": 1, "edited_message": {"location": PIN} | changes}),
        ("api", {"text": "help", "author": "ann"} | changes | {"phone": "1"}),
    ]:
        with suppress(FacBertError):
            send(to, body)
            assert send(to, body, 5) == []
