"""What the page shows of a line. No post reaches the page any other way."""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from fac_bert.model.processing import LEFT_OUT, Span
from fac_bert.report.contents import Contents
from fac_bert.report.lines import Line
from fac_bert.report.places.tallies import Tally
from fac_bert.report.posts import Post
from fac_bert.report.reading.results import identity
from fac_bert.report.timeline import minute_of
from fac_bert.report.wording import added_words

MAX_ADDED_WORDS = 12
KEY_BYTES = 9  # No two of a billion posts are likely to share one.
PLACEHOLDERS = ("link", "handle", "phone", "email", "address", "position")

_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


# The page's `data.js` takes these three apart by position.
class Copy(NamedTuple):
    key: str  # By which a mark finds this post again, in a later report.
    minute: int | None  # Since 1970.
    source: int
    row: int
    id: str | None
    author: str | None
    link: str | None
    is_new: int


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
    for index, keys in enumerate(_keys(contents.lines, contents.redacted)):
        line = contents.lines[index]
        wordings = _wordings(line, keys)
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


def _keys(lines: Sequence[Line], is_redacted: bool) -> list[list[str]]:
    """A redacted page's keys are made of what it shows, or a guess at a phone number could be
    checked against them. They also differ from a full page's, whose notes aren't for its readers.
    """
    seeds = [[_seed(post, is_redacted) for post in line.posts] for line in lines]
    sharers = defaultdict(list)
    for index in sorted(range(len(lines)), key=lambda index: lines[index].checksum):
        for seed in set(seeds[index]):
            sharers[seed].append(index)
    # Two pleas may differ only in what was redacted, and one's mark mustn't land on the other.
    ranks = {
        (seed, index): f"{rank} of {len(own)}"
        for seed, own in sharers.items()
        if len(own) > 1
        for rank, index in enumerate(own)
    }
    return [
        [digest(seed + ranks.get((seed, index), "")) for seed in own]
        for index, own in enumerate(seeds)
    ]


def _seed(post: Post, is_redacted: bool) -> str:
    if is_redacted:
        return f"redacted\0{post.text}\0{post.time and minute_of(post.time)}"
    return "\0".join(map(str, identity(post)))


def digest(text: str) -> str:
    hashed = hashlib.blake2b(text.encode(errors="replace"), digest_size=KEY_BYTES)
    return base64.urlsafe_b64encode(hashed.digest()).decode()


def _wordings(line: Line, keys: Sequence[str]) -> list[Wording]:
    wordings: dict[str, Wording] = {}
    for post, key in zip(line.posts, keys, strict=True):
        if post.text not in wordings:
            wordings[post.text] = Wording(
                _UNWRITABLE.sub("\ufffd", post.text),
                post.spans,
                post.need_spans if post.is_call else (),
                post.place_spans,
                int(_is_right_to_left(post.text)),
                [],
            )
        wordings[post.text].posts.append(copy_of(post, key))
    return list(wordings.values())


def copy_of(post: Post, key: str = "") -> Copy:
    minute = minute_of(post.time) if post.time else None
    return Copy(key, minute, post.source, post.row, post.id, post.author, post.link, +post.is_new)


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
