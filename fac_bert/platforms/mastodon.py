"""Mastodon's statuses, with their HTML as a column of text."""

from html.parser import HTMLParser

from fac_bert.formats.paths import dig, nested
from fac_bert.formats.table import Row
from fac_bert.platforms.map_links import with_map_links
from fac_bert.platforms.posts import NO_POST, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Mastodon"
POST_EVENTS = ("update", "status.update")
EVENTS = (*POST_EVENTS, "delete", "notification", "conversation", "announcement")
BLOCKS = {"p", "blockquote", "pre", "ul", "ol", "div", "h1", "h2", "h3", "h4", "h5", "h6"}


def recognises(example: Row) -> bool:
    if _is_event(example):
        return True
    account = example.get("account")
    has_handle = isinstance(account, dict) and "acct" in account
    return "content" in example and (has_handle or "spoiler_text" in example or "reblog" in example)


def rows(status: Row) -> list[Row]:
    if _is_event(status):
        if status["event"] not in POST_EVENTS:
            return [NO_POST]
        status = nested(status["payload"])  # The server sends it as JSON inside a string.
    boosted = nested(status.get("reblog"))
    original = (
        boosted if boosted and isinstance(boosted, dict) else status
    )  # A boost has no content.
    content, media = _parsed(original.get("content") or ""), original.get("media_attachments")
    descriptions = [dig(each, "description") for each in _items(media)]
    # A content warning is plain text, and often names the emergency.
    text = joined(original.get("spoiler_text"), content.text, *descriptions)
    text, position = with_map_links(text, content.links)
    row = post(
        status,
        text,
        id_=status.get("id"),
        time=utc_time(status.get("created_at")),
        author=dig(status, "account.acct"),
        link=original.get("url") or original.get("uri"),
        position=position,
    )
    return [row]


def _items(cell: object) -> list[object]:
    return items if isinstance(items := nested(cell), list) else []


def _is_event(record: Row) -> bool:
    """Of the streaming API."""
    return record.keys() - {"stream"} == {"event", "payload"} and record["event"] in EVENTS


def html_to_text(html: str) -> str:
    return _parsed(html).text


def _parsed(html: str) -> "_Text":
    parser = _Text()
    # Servers send no declarations, and the parser raises on those that it doesn't know.
    parser.feed(html.replace("<![", "&lt;!["))
    parser.close()
    return parser


class _Text(HTMLParser):
    """Keeps the spans that hide the ends of a link, so that the link stays whole."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.links: list[str | None] = []  # Other servers let people put one behind words.
        self._gap = ""

    @property
    def text(self) -> str:
        return "".join(self.parts).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.links += [value for name, value in attrs if name == "href"]
        if tag == "br":
            self.parts.append("\n")
        else:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in BLOCKS:
            self._gap = "\n\n"
        elif tag == "li":
            self._gap = self._gap or "\n"

    def handle_data(self, data: str) -> None:
        if data.strip() or not self._gap:
            self.parts += [self._gap, data]
            self._gap = ""
