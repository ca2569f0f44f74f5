"""A chat's text file, from Android or iOS, as a row for each message."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Lines, Row
from fac_bert.platforms.posts import made_id, post
from fac_bert.platforms.whatsapp.stamps import (
    NO_MARKS,
    Stamp,
    date_orders,
    moment,
    read_stamp,
    time_of,
)

logger = logging.getLogger(__name__)

NAME = "WhatsApp"
FILES = r"(?:^|/)(?:_chat|[^/]*whatsapp[^/]*)\.txt$"
TITLE_LINES = 5  # That may stand above the first message.
APP_MARK = "\u200e"  # iOS puts it before the words that the app wrote, in any language.
SENDER = re.compile(r"(.{1,100}?):(?:\s|\Z)")
QUOTES = re.compile('["“”«»„]')
ATTACHMENT = re.compile(  # Android's words for one, in the phone's language.
    r"\u200e?(?:<[^<>]{0,30}(?:\b(?:multi)?m[eéí]d[iy]|\bomit|мед[иі]|الوسائط)[^<>]{0,30}>"
    r"|[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()]+\)|.{1,200}\.\w+ \(file attached\)"
    r"|This message was deleted|You deleted this message)(?:\n|\Z)",
    re.IGNORECASE,
)
ATTACHMENT_ENDS = (">", "omitted")  # On iOS.
EDITED = re.compile(
    r" ?(?:\u200e<[^<>:]{1,60}>|<[^<>]{0,40}\b(?:edit[eóa]|modifi|bearbeitet)[^<>]{0,20}>)\Z"
)


class Entry(NamedTuple):
    line: int
    stamp: Stamp | None  # None for what stands above the first.
    whole: str  # Its lines, with the stamp.
    sender: str | None
    text: str


def open_chat(name: str, lines: Lines, *, is_named: bool = False) -> Stream | None:
    """None for a file that is no such chat."""
    top = islice(filter(str.strip, lines()), TITLE_LINES + 1)
    if (first := next(filter(None, map(read_stamp, top)), None)) is None:
        return None
    entries = partial(_entries, name, lines, first.style)
    start = list(islice(entries(), 3))
    # One line with a date may well be a post among others.
    has_others = len(start) > 1 or "\n" in start[0].text
    is_lone = has_others and sum(entry.stamp is not None for entry in start) < 2
    if (is_lone and not is_named) or not any(entry.sender for entry in entries()):
        return None
    orders = date_orders(entry.stamp for entry in entries() if entry.stamp and entry.sender)
    counts = Counter[str]()
    stream = survey(name, lambda: _records(_with_typed_dates(entries(), orders), orders, counts))
    logger.log(
        logging.WARNING if counts["notices"] > stream.count else logging.INFO,
        "Reading %s as a WhatsApp chat%s. --format lines reads a post on each line.",
        *(name, f", without {counts['notices']:,} notice(s)" * bool(counts["notices"])),
    )
    if counts["pasted"]:
        logger.warning(
            "%s: %d line(s) look like messages from another phone, and are read as pasted into "
            "the message above. If two exports were joined, give them as two files.",
            *(name, counts["pasted"]),
        )
    return stream


def _entries(name: str, lines: Lines, style: object) -> Iterator[Entry]:
    number, stamp, parts, size = 1, None, list[str](), 0
    for index, line in enumerate(lines(), 1):
        # A stamp in another style was typed or pasted into a message.
        if (new := read_stamp(line)) and new.style == style:
            if "".join(parts).strip():
                yield _entry(number, stamp, parts)
            number, stamp, parts, size = index, new, [], 0
        parts.append(line.rstrip("\r\n"))
        if (size := size + len(line)) > limits.LINE_CHARACTERS:
            raise FacBertError(
                f"{name}, line {number}: a message of more than {limits.LINE_CHARACTERS:,} "
                "characters. If this is no WhatsApp chat, give --format lines."
            )
    yield _entry(number, stamp, parts)


def _entry(number: int, stamp: Stamp | None, lines: list[str]) -> Entry:
    whole = "\n".join(lines).rstrip()
    text = whole[stamp.length :] if stamp else whole
    match = SENDER.match(text) if stamp else None
    # A notice may quote a group's name, and that may have a colon in it.
    if match is None or len(QUOTES.findall(match[1])) % 2:
        return Entry(number, stamp, whole, None, text)
    sender = " ".join(match[1].translate(NO_MARKS).split())
    return Entry(number, stamp, whole, sender, text[match.end() :])


def _with_typed_dates(entries: Iterator[Entry], orders: list[str]) -> Iterator[Entry]:
    """What looks like a notice but is out of order in time is a line of the message above."""
    above: Entry | None = None
    waiting: list[Entry] = []
    for below in chain(entries, [None]):
        if below and above and below.sender is None:
            waiting.append(below)
            continue
        if above:
            for entry in waiting:
                times = [each and moment(each.stamp, orders) for each in (above, entry, below)]
                known = list(filter(None, times))
                if above.sender and times[1] and known != sorted(known):
                    above = above._replace(text=f"{above.text}\n{entry.whole}")
                else:
                    yield above
                    above = entry
            yield above
        above, waiting = below, []


def _is_notice(entry: Entry) -> bool:
    text = entry.text
    if entry.stamp is None or "\n" in text:  # It may be someone's words, so it gets a row.
        return False
    is_marked = text.startswith(APP_MARK) and not _has_attachment(entry)
    # A location is marked too, and so is an attachment in some versions.
    has_content = "://" in text or ATTACHMENT.match(text) or text.endswith(ATTACHMENT_ENDS)
    return entry.sender is None or (is_marked and not has_content)


def _has_attachment(entry: Entry) -> bool:
    return entry.whole.startswith(f"{APP_MARK}[")


def _records(entries: Iterator[Entry], orders: list[str], counts: Counter[str]) -> Iterator[Record]:
    said, minute = Counter[str](), None
    for entry in entries:
        if _is_notice(entry):
            counts["notices"] += 1
            continue
        stamp, sender = entry.stamp, entry.sender
        text, attachment = _without_attachment(entry.text, _has_attachment(entry))
        counts["pasted"] += sum(map(_is_message, text.split("\n")[1:]))
        fields: Row = {"date": stamp and stamp.date, "time": stamp and stamp.time, "sender": sender}
        when = stamp and (stamp.numbers, stamp.clock or stamp.time)
        if when != minute:
            said, minute = Counter(), when
        said[same := made_id(when, sender, text)] += 1  # One may send the same twice in a minute.
        row = post(
            fields | {"attachment": attachment},
            text,
            id_=made_id(same, said[same]),
            time=stamp and time_of(stamp, orders),
            author=sender,
        )
        yield entry.line, len(entry.text), row


def _is_message(line: str) -> bool:
    return bool((stamp := read_stamp(line)) and SENDER.match(line, stamp.length))


def _without_attachment(text: str, is_marked: bool) -> tuple[str, str | None]:
    """What the person wrote, and what the app wrote in place of a picture or a file."""
    if edited := EDITED.search(text, max(len(text) - 80, 1)):
        text = text[: edited.start()]
    if match := ATTACHMENT.match(text):
        return text[match.end() :], match[0].translate(NO_MARKS).strip()
    caption, mark, attachment = text.rpartition(APP_MARK)
    if mark and (is_marked or attachment.endswith(ATTACHMENT_ENDS)):
        return caption.strip(f" \n{APP_MARK}"), attachment
    return text.removeprefix(APP_MARK), None
