"""What the page shows of a line. No post reaches the page any other way."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import regex

from fac_bert.cases.entities import as_typed, spans_as_typed
from fac_bert.cases.history import Step, history_of
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import added_words, is_retweet
from fac_bert.event.decisions import Decisions
from fac_bert.model.processing import LEFT_OUT, Span, merged
from fac_bert.places.names import words_of
from fac_bert.report.contents import Contents
from fac_bert.report.lines import Line
from fac_bert.report.page.case_cards import MAX_FACTS, CaseCard, case_card
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import EPOCH, minute_of

MAX_ADDED_WORDS = 12
PLACEHOLDERS = ("link", "handle", "phone", "email", "address", "position", "name")

_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


# The page's `data.js` takes these apart by position.
class Sent(NamedTuple):
    """A picture or a recording."""

    kind: str
    name: str
    status: str
    has_words: int
    number: int  # Of its post, by which the page finds the file.


class Copy(NamedTuple):
    keys: str
    minute: int | None  # Since 1970.
    source: int
    row: int
    id: str | None
    author: str | None
    link: str | None
    is_new: int
    plea: int  # The same for posts that are one plea. 0 for one that asks nothing, as a retweet.
    plain_key: str
    media: Sent | int  # 0 for none, which is shorter than null.


class Wording(NamedTuple):
    text: str
    kind: int  # The index of its class, or of why it has none, in the table of counts.
    spans: Sequence[Span]  # What made it a call, or else what decided its label.
    need_spans: Sequence[Span]
    place_spans: Sequence[Span]
    is_right_to_left: int
    posts: list[Copy]


class Holders(NamedTuple):
    """The indices of the parts of the page that count a line."""

    places: Sequence[int] = ()  # Rows of the table.
    dots: Sequence[int] = ()
    claims: Sequence[int] = ()
    spellings: Sequence[int] = ()  # Places that a search knows.
    likely: Sequence[int] = ()  # Groups of likely doubles.


Members = Sequence[Sequence[Sequence[int]]]  # For each of those fields, each holder's lines.


class Card(NamedTuple):
    kind: int  # Of its first wording.
    confidence: int | None  # In percent, like the next.
    urgency: int | None
    language: str | None
    added: str  # The tags that only its copies have.
    is_call: int
    news: str  # "new", "again" or nothing.
    needs: list[str]
    where: str
    is_outside: int
    holders: Holders
    history: list[Step]
    case: CaseCard | None
    wordings: list[Wording]


def cards_of(contents: Contents, members: Members) -> list[Card]:
    kinds = {(kind.label, kind.status): index for index, kind in enumerate(contents.kinds)}
    holders = list(map(_by_line, members))
    now = _last_time(contents)
    return [
        card_of(line, kinds, contents.decisions, now, is_redacted=contents.redacted)._replace(
            holders=Holders(*(each.get(index, ()) for each in holders))
        )
        for index, line in enumerate(contents.lines)
    ]


def card_of(
    line: Line,
    kinds: Mapping[tuple[str | None, str], int],
    decisions: Decisions,
    now: datetime | None = None,
    *,
    is_redacted: bool = False,
) -> Card:
    by_text = _wordings(line, kinds)
    indices = {text: at for at, text in enumerate(by_text)}
    return Card(
        kinds[line.lead.label, line.lead.status],
        _percent(line.lead.confidence),
        _percent(line.urgency),
        line.language,
        _added(line, is_redacted),
        int(line.is_call),
        "new" if line.is_new else "again" if line.is_asked_again else "",
        line.needs,
        _where(line),
        int(line.is_outside),
        Holders(),
        history_of((post.number for post in line.posts), decisions),
        case_card(line.case, indices, now) if line.case else None,
        list(by_text.values()),
    )


def members_of(contents: Contents, rows: Sequence[Tally]) -> Members:
    """`rows` are the places that the page lists."""
    naming = {place: list[int]() for place in contents.spellings}
    for index, line in enumerate(contents.lines):
        for place in line.places:
            naming.get(place, []).append(index)
    indices = {line.case: index for index, line in enumerate(contents.lines)}
    return [
        *([each.lines for each in own] for own in (rows, contents.dots, contents.claims)),
        list(naming.values()),
        [sorted(indices[contents.cases[n]] for n in each.members) for each in contents.likely],
    ]


def _by_line(members: Iterable[Sequence[int]]) -> defaultdict[int, list[int]]:
    holders = defaultdict(list)
    for holder, lines in enumerate(members):
        for line in lines:
            holders[line].append(holder)
    return holders


def _last_time(contents: Contents) -> datetime | None:
    """Of the bulk of the posts, since a stray one from another year is no clock."""
    if not (timeline := contents.timeline):
        return None
    return EPOCH + timedelta(minutes=min(timeline.last, timeline.edges[-1]), seconds=59)


def _where(line: Line) -> str:
    """A case's address and town, or else the places that the line names."""
    if not (line.case and (addresses := line.case.values("address"))):
        return as_typed("; ".join(name.lstrip("#") for name in line.place_names))
    town = line.case.town.name if line.case.town else ""
    is_said = "".join(words_of(town)) in "".join(words_of(" ".join(addresses)))
    return "; ".join(addresses[:MAX_FACTS]) + f", {town}" * (not is_said)


def _wordings(line: Line, kinds: Mapping[tuple[str | None, str], int]) -> dict[str, Wording]:
    wordings: dict[str, Wording] = {}
    pleas = {0: 0}  # Numbered within the line.
    for post in line.posts:
        if post.text not in wordings:
            wordings[post.text] = Wording(
                _UNWRITABLE.sub("\ufffd", as_typed(post.text)),
                kinds[post.label, post.status],
                spans_as_typed(post.text, post.urgency_spans or post.spans),
                spans_as_typed(post.text, post.need_spans if line.case else ()),
                spans_as_typed(post.text, merged([*post.place_spans, *post.address_spans])),
                int(_is_right_to_left(post.text)),
                [],
            )
        plea = pleas.setdefault(_plea(post, line), len(pleas))
        wordings[post.text].posts.append(copy_of(post, plea))
    return wordings


def _plea(post: ReportedPost, line: Line) -> int:
    if line.case:
        return line.case.pleas.get(post.number, 0)
    return 0 if is_retweet(post.text) else post.number


def copy_of(post: ReportedPost, plea: int = 0) -> Copy:
    minute = minute_of(post.time) if post.time else None
    plain_key = "" if post.plain_key in post.keys else post.plain_key
    details = (minute, post.file, post.row, post.id, post.author, post.link)
    own = post.media
    sent = Sent(own.kind, own.name, own.status, +own.has_words, post.number) if own else 0
    return Copy(" ".join(post.keys), *details, +post.is_new, plea, plain_key, sent)


def _added(line: Line, is_redacted: bool) -> str:
    lead, *others = dict.fromkeys(post.text for post in line.copies[0])
    added = added_words(lead, others) if others else []
    added = [word for word in added if not (is_redacted and word in PLACEHOLDERS)]
    return ", ".join(added[:MAX_ADDED_WORDS]) + ", …" * (len(added) > MAX_ADDED_WORDS)


def _is_right_to_left(text: str) -> bool:
    """By most of its letters. A browser goes by the first, which is the R of "RT"."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return False
    words = LEFT_OUT.sub("", text)
    return 2 * len(_RIGHT_TO_LEFT.findall(words)) > sum(map(str.isalpha, words))


def _percent(share: float | None) -> int | None:
    return None if share is None else min(99, round(100 * share))  # No model is certain.
