"""Bluesky's posts: from a search, a feed, a thread or an account's records, and from Jetstream."""

import re
from collections.abc import Iterator
from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.posts import NO_POST, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Bluesky"
COLLECTION = "app.bsky.feed.post"
URI = re.compile(rf"at://([^/]+)/{re.escape(COLLECTION)}/([^/]+)")
JETSTREAM = "network.bsky.jetstream."


def recognises(example: Row) -> bool:
    return _is_event(example) or _is_post(example) or _is_post(dig(example, "thread.post"))


def rows(record: Row) -> list[Row]:
    if _is_event(record):
        event = record.get("payload") or record
        commit = event.get("commit") or event
        # Likes, follows, deletions and changes to an account come down the same pipe.
        if commit.get("collection") != COLLECTION or not commit.get("record"):
            return [NO_POST]
        uri = f"at://{event['did']}/{COLLECTION}/{commit['rkey']}"
        return [_post(record, commit["record"], uri)]
    return list(_views(record.get("thread") or record))


def _is_event(record: Row) -> bool:
    is_newer = str(dig(record, "payload.$type")).startswith(JETSTREAM)
    has_kind = "time_us" in record or record.get("kind") in ("commit", "identity", "account")
    return is_newer or ("did" in record and has_kind)


def _is_post(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    view = value["post"] if isinstance(value.get("post"), dict) else value
    has_record = any(isinstance(view.get(key), dict) for key in ("record", "value"))
    return COLLECTION in (view.get("$type"), dig(view, "record.$type")) or (
        has_record and bool(URI.match(str(view.get("uri"))))
    )


def _views(item: Row) -> Iterator[Row]:
    """A feed's item has a post, and a thread's also has those above and below it."""
    if item.get("notFound") or item.get("blocked"):
        yield NO_POST
        return
    if isinstance(item.get("parent"), dict):
        yield from _views(item["parent"])
    if isinstance(item.get("post"), dict):
        around = {
            key: cell for key, cell in item.items() if key not in ("post", "parent", "replies")
        }
        view = around | item["post"]
    else:
        view = item
    yield _post(view, view.get("record") or view.get("value") or view, view.get("uri"))
    for reply in item.get("replies") or []:
        yield from _views(reply)


def _post(fields: Row, record: Row, uri: str | None) -> Row:
    address = URI.fullmatch(uri or "")
    created = record.get("createdAt") or record.get("created_at")  # The Python client's spelling.
    return post(
        fields,
        joined(record.get("text")) or _shown_in(record.get("embed") or {}),
        id_=uri,
        time=utc_time(created or fields.get("indexedAt") or fields.get("time_us")),
        author=dig(fields, "author.handle") or (address and address[1]),
        link=address and f"https://bsky.app/profile/{address[1]}/post/{address[2]}",
    )


def _shown_in(embed: Row) -> str:
    """What describes the pictures or the link of a post that has no words."""
    embed = embed.get("media") or embed
    descriptions = [image.get("alt") for image in embed.get("images") or [embed]]
    return joined(*descriptions, dig(embed, "external.title"), dig(embed, "external.description"))
