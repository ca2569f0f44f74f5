"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.map_links import with_map_links
from fac_bert.platforms.media import with_media
from fac_bert.platforms.pins import Message, with_pins
from fac_bert.platforms.positions import POSITION_COLUMNS, Position, position_of
from fac_bert.platforms.posts import NO_POST, joined, post
from fac_bert.platforms.times.parsing import read_time, utc_time

NAME = "Telegram"
FILES = r"(?:^|/)result\.json$"
CHAT_LISTS = ("chats.list", "left_chats.list")
LINKED_CHATS = ("_channel", "_supergroup")  # The ends of the types whose messages have a link.
CHAT_TYPES = (*LINKED_CHATS, "personal_chat", "bot_chat", "private_group", "saved_messages")
# A channel's admins sign their posts, and a forwarded pin is where its first sender was.
SENDER_FIELDS = ("from_id", "from", "author", "forwarded_from", "chat_id")
PIN = "location_information"
LINKED_FIELDS = ("text", "rich_message", "todo_list")


def recognises(example: Row) -> bool:
    if _is_account(example):
        return True
    messages = example.get("messages")
    if not isinstance(messages, list):
        return _is_message(example)
    first = next(iter(messages), None)
    is_chat = "id" in example and str(example.get("type")).endswith(CHAT_TYPES)
    return is_chat or (isinstance(first, dict) and _is_message(first))


def rows(record: Row) -> list[Row]:
    if "messages" in record:
        chats = [record]
    elif _is_account(record):
        chats = [chat for path in CHAT_LISTS for chat in dig(record, path) or []]
    else:
        chats = [{"messages": [record]}]
    return [row for chat in chats for row in _posts(chat)]


def with_pins_given(posts: Stream) -> Stream:
    """For a file with a message in each record, whose pins `rows` can't pair."""

    def records() -> Iterator[Record]:
        messages = (_message(row, line, size) for line, size, row in posts.records())
        return ((each.line, each.size, each.row) for each in with_pins(messages))

    return posts.remade(records)


def _posts(chat: Row) -> list[Row]:
    every = chat.get("messages") or []
    posts = [_post(message, chat) for message in every if message.get("type") != "service"]
    notices = [NO_POST] * (len(every) - len(posts))
    if any(PIN in row for row in posts):  # Times are slow to read, and matter only beside a pin.
        posts = [message.row for message in with_pins(map(_message, posts))]
    return posts + notices


def _message(row: Row, line: int = 0, size: int = 0) -> Message:
    pin, time = _pin(row), read_time(row.get("post_time") or "")
    return Message(
        row,
        _sender(row),
        time.seconds if time else None,
        pin or position_of(*map(row.get, POSITION_COLUMNS)),
        is_pin=pin is not None,
        has_media=bool(_file(row)),
        line=line,
        size=size,
    )


def _file(message: Row) -> Any:
    """Its name, or the app's remark that the export leaves it out."""
    is_decoration = message.get("media_type") in ("sticker", "animation")
    return None if is_decoration else message.get("photo") or message.get("file")


def _pin(message: Row) -> Position | None:
    if not isinstance(point := message.get(PIN), dict):
        return None
    return position_of(point.get("latitude"), point.get("longitude"))


def _sender(message: Row) -> str | None:
    is_known = message.get("from_id") or message.get("from")
    return str([message.get(name) for name in SENDER_FIELDS]) if is_known else None


def _is_account(record: Row) -> bool:
    lists = [each for path in CHAT_LISTS if isinstance(each := dig(record, path), list)]
    return any(isinstance(dig(chat, "messages"), list) for each in lists for chat in each)


def _is_message(row: Row) -> bool:
    if isinstance(row.get("text_entities"), list):
        return True
    has_kind = row.get("type") in ("message", "service", "unsupported") and "id" in row
    has_pieces = "date" in row and isinstance(row.get("text"), list)
    return has_kind and (has_pieces or bool({"date_unixtime", "from_id", "actor_id"} & row.keys()))


def _post(message: Row, chat: Row) -> Row:
    pieces, chat_id, id_ = message.get("text"), chat.get("id"), message.get("id")
    text = _text(pieces) or joined(
        *_paragraphs(message.get("rich_message")),
        _text(dig(message, "poll.question")),
        _text(dig(message, "todo_list.title")),
        *map(_text, dig(message, "todo_list.answers") or []),
        message.get("place_name"),
        message.get("address"),
    )
    links = list(_hidden_links([message.get(name) for name in LINKED_FIELDS]))
    text, position = with_map_links(text, links) if links else (text, None)
    fields = {"chat_name": chat.get("name"), "chat_id": chat_id} if chat_id is not None else {}
    if isinstance(pieces, list):  # Older exports have nowhere else the links that pieces hide.
        fields["text_entities"] = pieces
    has_link = chat_id is not None and str(chat.get("type")).endswith(LINKED_CHATS)
    row = post(
        message | {name: cell for name, cell in fields.items() if name not in message},
        text,
        id_=id_ if chat_id is None else f"{chat_id}/{id_}",  # Each chat counts from 1.
        # `date` is in the zone of the computer that exported it.
        time=utc_time(message.get("date_unixtime")) or message.get("date"),
        author=message.get("from") or message.get("from_id"),
        link=f"https://t.me/c/{chat_id}/{id_}" if has_link else None,
        position=position,
    )
    return with_media(row, _file(message))


def _hidden_links(part: Any) -> Iterator[str]:
    if isinstance(part, dict):
        if isinstance(link := part.get("href"), str):
            yield link
        part = list(part.values())
    for each in part if isinstance(part, list) else []:
        if isinstance(each, list | dict):
            yield from _hidden_links(each)


def _text(pieces: Any) -> str:
    if isinstance(pieces, list):
        return "".join(map(_text, pieces))
    return _text(pieces.get("text")) if isinstance(pieces, dict) else str(pieces or "")


def _paragraphs(part: Any) -> Iterator[str]:
    """A rich message has its text in blocks, which lists, quotes and tables nest."""
    if isinstance(part, dict):
        yield _text(part.get("text"))
        part = [value for key, value in part.items() if key != "text"]
    for each in part if isinstance(part, list) else []:
        yield from _paragraphs(each)
