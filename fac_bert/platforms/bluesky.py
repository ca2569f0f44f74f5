"""Bluesky's posts: from a search, a feed, a thread or an account's records, and from Jetstream."""

import re
from collections.abc import Iterator
from typing import Any

from fac_bert.formats.paths import dig, nested
from fac_bert.formats.table import Row
from fac_bert.platforms.map_links import MAP, decoded, pointed_at, with_map_links
from fac_bert.platforms.posts import NO_POST, joined, post, set_aside
from fac_bert.platforms.times.parsing import utc_time

NAME = "Bluesky"
COLLECTION = "app.bsky.feed.post"
URI = re.compile(rf"at://([^/]+)/{re.escape(COLLECTION)}/([^/]+)")
JETSTREAM = "network.bsky.jetstream."
EDGES = ("Start", "End")  # Of a facet, as `byteStart` or the Python client's `byte_start`.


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
    embed = dig(record, "embed.media") or nested(record.get("embed")) or {}
    links = list(_links(record))
    words = _with_whole_numbers(joined(record.get("text")), links)
    card = [] if words else [dig(embed, "external.title"), dig(embed, "external.description")]
    text, position = with_map_links(
        joined(words, *_descriptions(embed), *card),
        [*(link for _, link in links), dig(embed, "external.uri")],
    )
    is_extended = fields is record and words and text != record["text"]
    return post(
        set_aside(fields, "text") if is_extended else fields,
        text,
        id_=uri,
        time=utc_time(created or fields.get("indexedAt") or fields.get("time_us")),
        author=dig(fields, "author.handle") or (address and address[1]),
        link=address and f"https://bsky.app/profile/{address[1]}/post/{address[2]}",
        position=position,
    )


def _descriptions(embed: Row) -> list[Any]:
    """Of a post's pictures, its gallery or its video."""
    return [each.get("alt") for each in embed.get("images") or embed.get("items") or [embed]]


def _links(record: Row) -> Iterator[tuple[slice, str]]:
    """Each with the bytes of the text that stand for it."""
    for facet in nested(record.get("facets")) or []:
        index = facet.get("index") or {}
        start, end = (index.get(f"byte{e}", index.get(f"byte_{e.lower()}")) for e in EDGES)
        links = (feature.get("uri") for feature in facet.get("features") or [])
        yield from ((slice(_offset(start), _offset(end)), link) for link in links if link)


def _offset(cell: Any) -> int:
    """A table may have stored it as 12.0. Without one, the link still counts."""
    whole = str(cell).removesuffix(".0")
    return int(whole) if whole.isdecimal() and len(whole) < 10 else 0


def _with_whole_numbers(text: str, links: list[tuple[slice, str]]) -> str:
    """The app cuts a link short, and what is left of its numbers would be read as another place."""
    data = text.encode(errors="surrogatepass")
    for span, link in links:
        shown = data[span].decode(errors="replace")
        is_cut = shown.endswith(("...", "…")) and shown.rstrip(".…") in link
        if is_cut and MAP.search(shown) and pointed_at(decoded(shown)):
            text = text.replace(shown, link, 1)
    return text
