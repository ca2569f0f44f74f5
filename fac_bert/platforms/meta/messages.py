"""A conversation on Messenger or Instagram, from an account's download."""

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.meta.encoding import mended
from fac_bert.platforms.posts import NO_POST, joined, made_id, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Messenger or Instagram"
# Encrypted conversations are downloaded apart, each in a file named for the other person.
FILES = r"(?:^|/)message(?:_\d+)?\.json$|^[^/]+_\d+\.json$"
NOTICES = ("Call", "Subscribe", "Unsubscribe")


def recognises(example: Row) -> bool:
    messages = example.get("messages")
    if not isinstance(messages, list):
        return "sender_name" in example and "timestamp_ms" in example
    first = next(iter(messages), None)
    if not isinstance(first, dict):
        return "participants" in example
    has_own_names = bool(first.keys() & {"sender_name", "senderName", "timestamp_ms"})
    return recognises(first) or (has_own_names and "participants" in example)


def rows(record: Row) -> list[Row]:
    title = record.get("threadName") or mended(record.get("title"))
    return [_post(message, title) for message in record.get("messages", [record])]


def _post(message: Row, title: str | None) -> Row:
    if "call_duration" in message or message.get("type") in NOTICES:
        return NO_POST
    if "senderName" not in message:  # The encrypted conversations' files are right as they are.
        message = mended(message)
    sender = message.get("sender_name") or message.get("senderName")
    time = message.get("timestamp_ms") or message.get("timestamp")
    text = joined(message.get("content"), message.get("text"), dig(message, "share.share_text"))
    return post(
        message | ({"chat_name": title} if title else {}),
        text,
        id_=made_id(sender, time, text),
        time=utc_time(time),
        author=sender,
    )
