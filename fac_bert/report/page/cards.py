"""What the page shows of a line. No post reaches the page any other way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import added_words, is_retweet
from fac_bert.model.processing import LEFT_OUT, Span
from fac_bert.report.contents import Contents
from fac_bert.report.lines import Line
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import minute_of

MAX_ADDED_WORDS = 12
PLACEHOLDERS = ("link", "handle", "phone", "email", "address", "position")

_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


# The page's `data.js` takes these three apart by position.
class Copy(NamedTuple):
    keys: str
    minute: int | None  # Since 1970.
    source: int
    row: int
    id: str | None
    author: str | None
    link: str | None
    is_new: int
    is_retweet: int
    plain_key: str


class Wording(NamedTuple):
    text: str
    spans: Sequence[Span]
    need_spans: Sequence[Span]
    place_spans: Sequence[Span]
    is_right_to_left: int
    posts: list[Copy]


class Card(NamedTuple):
    kind: int  # The index of its class, or of why it has none, in the table of counts.
    confidence: int | None  # In percent, like the next.
    urgency: int | None
    language: str | None
    added: str  # The tags that only its copies have.
    is_call: int
    news: str  # "new", "again" or nothing.
    needs: list[str]
    where: str
    places: list[int]  # The indices of the rows, dots and tolls that count it.
    dots: list[int]
    claims: list[int]
    wordings: list[Wording]


def cards_of(contents: Contents, rows: Sequence[Tally]) -> list[Card]:
    """`rows` are the places that the page lists."""
    kinds = {(kind.label, kind.status): index for index, kind in enumerate(contents.kinds)}
    places, dots, claims = (
        _by_line(each.lines for each in counted)
        for counted in (rows, contents.dots, contents.claims)
    )
    cards = []
    for index, line in enumerate(contents.lines):
        wordings = _wordings(line)
        cards.append(
            Card(
                kinds[line.lead.label, line.lead.status],
                _percent(line.lead.confidence),
                _percent(line.urgency),
                line.language,
                _added(wordings, contents.redacted),
                int(line.is_call),
                "new" if line.is_new else "again" if line.is_asked_again else "",
                line.needs,
                "; ".join(name.lstrip("#") for name in line.place_names),
                places[index],
                dots[index],
                claims[index],
                wordings,
            )
        )
    return cards


def _by_line(members: Iterable[Sequence[int]]) -> defaultdict[int, list[int]]:
    holders = defaultdict(list)
    for holder, lines in enumerate(members):
        for line in lines:
            holders[line].append(holder)
    return holders


def _wordings(line: Line) -> list[Wording]:
    wordings: dict[str, Wording] = {}
    for post in line.posts:
        if post.text not in wordings:
            wordings[post.text] = Wording(
                _UNWRITABLE.sub("\ufffd", post.text),
                post.spans,
                post.need_spans if post.is_call else (),
                post.place_spans,
                int(_is_right_to_left(post.text)),
                [],
            )
        wordings[post.text].posts.append(copy_of(post))
    return list(wordings.values())


def copy_of(post: ReportedPost) -> Copy:
    minute = minute_of(post.time) if post.time else None
    plain_key = "" if post.plain_key in post.keys else post.plain_key
    details = (minute, post.file, post.row, post.id, post.author, post.link)
    return Copy(" ".join(post.keys), *details, +post.is_new, +is_retweet(post.text), plain_key)


def _added(wordings: Sequence[Wording], is_redacted: bool) -> str:
    others = [wording.text for wording in wordings[1:]]
    added = added_words(wordings[0].text, others) if others else []
    added = [word for word in added if not (is_redacted and word in PLACEHOLDERS)]
    return ", ".join(added[:MAX_ADDED_WORDS]) + ", …" * (len(added) > MAX_ADDED_WORDS)


def _is_right_to_left(text: str) -> bool:
    """By most of its letters. A browser goes by the first, which is the R of "RT"."""
    if text.isascii():
        return False
    words = LEFT_OUT.sub("", text)
    return 2 * len(_RIGHT_TO_LEFT.findall(words)) > sum(map(str.isalpha, words))


def _percent(share: float | None) -> int | None:
    return None if share is None else min(99, round(100 * share))  # No model is certain.
