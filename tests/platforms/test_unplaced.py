"""A reader never drops words in silence: they are in a post's text, or a note names their field."""

import csv
import io
import json
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import parse_qsl
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fac_bert.formats.arriving import Line
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.gateways import known
from fac_bert.platforms.gateways.plain import posts_of_json
from fac_bert.platforms.live import LiveReader
from tests.platforms.exports import NINE, NINE_SECONDS, TRAPPED, lines

FOLDER = Path(__file__).parent
NOW = datetime(2031, 2, 14, 9, 30, tzinfo=UTC)
NOTE = "in no post's text"
FILES = [
    path
    for folder in ("cases", "chats", "feeds", "forms")
    for path in sorted((FOLDER / folder).iterdir())
    if not path.name.startswith(("label_studio", "hxl_labelled"))  # Their text is as labelled.
]
TWEET = {"id": "19000000001", "text": TRAPPED, "edit_history_tweet_ids": ["19000000001"]}
OTHER_RECORDS = {
    "x_page": [{"data": [TWEET], "meta": {"result_count": 1}}],
    "x_notice": [TWEET, {"delete": {"status": {"id": 7}}}],
    "facebook": [{"timestamp": NINE_SECONDS, "data": [{"post": TRAPPED}], "attachments": []}],
    "content_library": [{"id": "7", "creation_time": NINE, "mcl_url": "", "text": TRAPPED}],
    "reddit_listing": [{"kind": "t1", "data": {"id": "a", "body": TRAPPED, "parent_id": "b"}}],
    "telegram_service": [
        {"id": 1, "type": kind, "date_unixtime": str(NINE_SECONDS), "text": TRAPPED}
        for kind in ("message", "service", "unsupported")
    ],
    "jetstream": [
        {"did": "did:plc:a", "kind": "commit", "commit": commit | {"rkey": "1"}}
        for commit in (
            {"collection": "app.bsky.feed.post", "record": {"text": TRAPPED}},
            {"collection": "app.bsky.feed.like", "record": {"createdAt": NINE}},
        )
    ],
}
PAGES = ("results", "posts", "feed")  # What is beside these in a reply is in no record.
# Profiles, posts that are only quoted, and what an app has added.
OF_OTHERS = {
    *("user", "author", "account", "from", "chat", "participants", "reactions", "entities"),
    *("retweeted_status", "quoted_status", "external", "card", "application", "mentions"),
    *("contact", "form"),
}
WORDED = {
    *("text", "full_text", "content", "body", "selftext", "title", "alt", "description", "post"),
    *("spoiler_text", "share_text", "place_name", "address", "Body", "message", "what_happened"),
}
WORDS = st.sampled_from(
    [
        "zorvak is trapped upstairs",
        "send zorvak",
        "ZORVAK NEEDS INSULIN",
        "Please Help Zorvak Is Hurt",
        "zorvak 我们被困在屋顶上",
        "zorvak لا يستطيع الخروج",
    ]
)
SHAPES = st.sampled_from(
    [lambda w: w, lambda w: [w], lambda w: {"text": w}, lambda w: {"items": [{"value": w}]}]
)
quick = settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])


def records_of(name):
    if name in OTHER_RECORDS:
        return json.loads(json.dumps(OTHER_RECORDS[name]))
    text = next(FOLDER.glob(f"*/{name}")).read_text()
    if name.endswith(".form"):
        return [dict(parse_qsl(text, keep_blank_values=True))]
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in text.splitlines()]
    whole = json.loads(text[text.index("[") :] if name.endswith(".js") else text)
    page = next((whole[key] for key in PAGES if key in whole), whole)
    return page if isinstance(page, list) else [page]


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = [cell for name, cell in value.items() if name not in OF_OTHERS]
    for each in value if isinstance(value, list) else []:
        yield from objects_in(each)


def plant(records, data):
    """In a field that has words, or in a new one, which may take the place of all those."""
    target = data.draw(st.sampled_from(list(objects_in(records))))
    worded = sorted(name for name in WORDED if isinstance(target.get(name), str))
    name, words = data.draw(st.sampled_from(["novel", *worded])), data.draw(WORDS)
    if name == "novel" and data.draw(st.booleans()):
        target |= dict.fromkeys(worded, "")
    target[name] = data.draw(SHAPES)(words) if name == "novel" else words
    return name


def assert_accounted_for(texts, field, caplog):
    kinds = (NOTE, "aren't part of the text", "has no text column")
    notes = [message for message in caplog.messages if any(kind in message for kind in kinds)]
    assert "zorvak" in " ".join(texts).lower() or any(field in note for note in notes)


def named(*suffixes):
    return [path.name for path in FILES if path.suffix in suffixes]


@pytest.mark.parametrize("name", [*named(".json", ".jsonl", ".js"), *OTHER_RECORDS])
@quick
@given(st.data())
def test_in_an_export(read, caplog, name, data):
    caplog.clear()
    field = plant(records := records_of(name), data)
    assert_accounted_for(read(lines(*records), "a.jsonl").texts(None), field, caplog)


@pytest.mark.parametrize("name", [*named(".jsonl"), "mastodon_alt_text.json", *OTHER_RECORDS])
@quick
@given(st.data())
def test_in_a_live_feed(caplog, name, data):
    caplog.clear()
    field = plant(records := records_of(name), data)
    feed = [Line(at, json.dumps(record)) for at, record in enumerate(records, 1)]
    posts = LiveReader("feed.jsonl", ReadOptions(), lambda *_: None).read(feed)
    assert_accounted_for([post.text for post in posts], field, caplog)


@pytest.mark.parametrize("name", named(".csv"))
@quick
@given(st.data())
def test_in_a_platforms_table(read, caplog, name, data):
    caplog.clear()
    content = next(FOLDER.glob(f"*/{name}")).read_text("utf-8-sig")
    rows = list(csv.reader(io.StringIO(content), delimiter=max(",;", key=content.count)))
    cells = ["novel", *[""] * (len(rows) - 2), data.draw(WORDS)]
    csv.writer(file := io.StringIO()).writerows([*r, c] for r, c in zip(rows, cells, strict=True))
    assert_accounted_for(read(file.getvalue(), name).texts(None), "novel", caplog)


@pytest.mark.parametrize(
    ("gateway", "name"),
    [
        ("twilio", "twilio_sms.form"),
        ("twilio", "twilio_whatsapp_location.form"),
        ("africastalking", "africas_talking_sms.form"),
        ("smssync", "smssync.form"),
        ("telegram", "telegram_update_text.json"),
        ("telegram", "telegram_update_location.json"),
        ("kobo", "kobo_rest_service.json"),
    ],
)
@quick
@given(st.data())
def test_from_a_gateway(caplog, gateway, name, data):
    caplog.clear()
    known.posts_of(gateway, json.dumps(*(records := records_of(name))).encode(), "json", NOW)
    assert not caplog.messages
    field = plant(records, data)
    posts = known.posts_of(gateway, json.dumps(*records).encode(), "json", NOW)
    assert_accounted_for([post.text for post in posts], field, caplog)


def test_from_a_program(caplog):
    posts = posts_of_json({"text": TRAPPED, "novel": "zorvak is hurt"}, NOW, "sent to the desk")
    assert_accounted_for([post.text for post in posts], "novel", caplog)


@pytest.mark.parametrize(
    ("update", "texts"),
    [
        ({"message": {"novel": {"text": TRAPPED}}}, [TRAPPED]),
        ({"guest_message": {"text": TRAPPED}}, [TRAPPED]),
        ({"message": {"checklist": {"title": "a", "tasks": [{"text": "b"}]}}}, ["a\n\nb"]),
        ({"message": {"pinned_message": {"text": TRAPPED}}}, []),
        ({"message": {"new_chat_title": "help for the east bank"}}, []),
    ],
)
def test_a_bots_message_of_any_kind_is_read_by_its_words(update, texts):
    body = json.dumps({"update_id": 1} | update).encode()
    assert [post.text for post in known.posts_of("telegram", body, "json", NOW)] == texts


@pytest.mark.parametrize(
    "message",
    [
        "<sms type='1' body='ok' novel={}/>",
        "<sms type='9' subject={}/>",
        "<novel text={}/>",
        "<mms><parts><part ct='text/plain' text={}/></parts></mms>",
        "<mms><parts><novel ct='text/html' text={}/></parts></mms>",
    ],
)
@quick
@given(WORDS)
def test_in_a_phones_backup(read, caplog, message, words):
    caplog.clear()
    backup = f"<smses>\n{message.format(quoteattr(words))}\n</smses>"
    assert_accounted_for(read(backup, "a.xml").texts(None), "novel", caplog)


@pytest.mark.parametrize("stamp", ["14/02/2031, 09:00 - ", "[14/02/2031, 09:00:00] "])
@pytest.mark.parametrize(
    "said",
    [
        *("{}", "\u200e{}", "<{}>", "ok\n{}", "<Media omitted>\n{}", "{} \u200eimage omitted"),
        *("POLL:\nWho?\nOPTION: {} (0 votes)", "{} <This message was edited>"),
        "{}: https://maps.google.com/?q=45.1,15.2",
        "{}\nlocation: https://maps.google.com/?q=45.1,15.2",
    ],
)
@quick
@given(WORDS)
def test_in_a_whatsapp_chat(read, stamp, said, words):
    chat = f"{stamp}Ben: ok\n{stamp}Ann: {said.format(words)}\n{stamp}Ben: ok\n"
    assert any(words in text for text in read(chat, "a.txt").texts(None))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_an_ordinary_export_has_no_such_note(read, caplog, path):
    read(path.read_bytes(), path.name)
    assert NOTE not in caplog.text


def test_the_note_counts_each_field_and_a_feed_names_it_once(read, caplog):
    records = [TWEET | {"novel": {"note": f"word number {n} here"}} for n in range(3)]
    read(lines(*records), "a.jsonl")
    feed = [Line(at, json.dumps(record)) for at, record in enumerate(records, 1)]
    LiveReader("feed.jsonl", ReadOptions(), lambda *_: None).read(feed)
    counts = [message.rpartition(": ")[2] for message in caplog.messages if NOTE in message]
    assert counts == ["'novel.note' (3).", "'novel.note' (1)."]
