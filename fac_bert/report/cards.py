"""What the page shows of a line. No post reaches the page any other way, so redaction is here."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import regex

from fac_bert.report.folding import added_words
from fac_bert.report.lines import Line
from fac_bert.report.posts import Post
from fac_bert.report.redaction import redact
from fac_bert.report.timeline import minute_of
from processing_fac_bert import LEFT_OUT, Span

MAX_ADDED_WORDS = 12

_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


# The page's script takes both of these apart by position.
class Wording(NamedTuple):
    text: str
    spans: Sequence[Span]
    posts: int
    minutes: list[int]  # Of the posts that have a time, since 1970.
    source: int
    row: int  # Of the first.
    is_right_to_left: int


class Card(NamedTuple):
    kind: int  # The place of its class, or of why it has none, in the table of counts.
    confidence: int | None  # In percent, like the next.
    urgency: int | None
    language: str | None
    added: str  # The words that only its copies have.
    wordings: list[Wording]


def card_of(line: Line, kind: int, *, redacted: bool) -> Card:
    copies: defaultdict[str, list[Post]] = defaultdict(list)
    for post in line.posts:
        copies[post.text].append(post)
    wordings = [_wording(posts, redacted) for posts in copies.values()]
    others = [wording.text for wording in wordings[1:]]
    added = added_words(wordings[0].text, others) if others else []
    if redacted:
        added = [word for word in added if word not in ("link", "handle", "phone", "email")]
    return Card(
        kind,
        _percent(line.lead.confidence),
        _percent(line.urgency),
        line.language,
        ", ".join(added[:MAX_ADDED_WORDS]) + ", …" * (len(added) > MAX_ADDED_WORDS),
        wordings,
    )


def _wording(posts: list[Post], redacted: bool) -> Wording:
    first = posts[0]
    text, spans = redact(first.text, first.spans) if redacted else (first.text, first.spans)
    minutes = sorted(minute_of(post.time) for post in posts if post.time)
    text, direction = _UNWRITABLE.sub("\ufffd", text), int(_is_right_to_left(first.text))
    return Wording(text, spans, len(posts), minutes, first.source, first.row, direction)


def _is_right_to_left(text: str) -> bool:
    """By most of its letters. A browser goes by the first, which is the R of "RT"."""
    if text.isascii():
        return False
    words = LEFT_OUT.sub("", text)
    return 2 * len(_RIGHT_TO_LEFT.findall(words)) > sum(map(str.isalpha, words))


def _percent(share: float | None) -> int | None:
    return None if share is None else min(99, round(100 * share))  # No model is certain.
