"""Mastodon's statuses, with their HTML as a column of text."""

from html.parser import HTMLParser

from fac_bert.formats.table import Row

NAME = "Mastodon"
BLOCKS = {"p", "blockquote", "pre", "ul", "ol", "div", "h1", "h2", "h3", "h4", "h5", "h6"}


def recognises(example: Row) -> bool:
    account = example.get("account")
    has_handle = isinstance(account, dict) and "acct" in account
    return "content" in example and (has_handle or "spoiler_text" in example or "reblog" in example)


def rows(status: Row) -> list[Row]:
    if status.get("text"):  # Results that are read back, whose spans belong to this text.
        return [status]
    original = status.get("reblog") or status  # A boost has no content of its own.
    # A content warning is plain text, and often names the emergency.
    parts = [original.get("spoiler_text"), html_to_text(original.get("content") or "")]
    return [status | {"text": "\n\n".join(filter(None, parts))}]


def html_to_text(html: str) -> str:
    parser = _Text()
    # Servers send no declarations, and the parser raises on those that it doesn't know.
    parser.feed(html.replace("<![", "&lt;!["))
    parser.close()
    return "".join(parser.parts).strip()


class _Text(HTMLParser):
    """Keeps the spans that hide the ends of a link, so that the link stays whole."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._gap = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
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
