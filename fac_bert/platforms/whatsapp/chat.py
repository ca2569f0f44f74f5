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
from fac_bert.platforms.media import with_media
from fac_bert.platforms.pins import Message, with_pins
from fac_bert.platforms.posts import made_id, post
from fac_bert.platforms.whatsapp.app_words import (
    APP_MARK,
    ATTACHMENT,
    NO_MEDIA,
    file_in,
    is_in_quotes,
    is_ios_notice,
    without_attachment,
)
from fac_bert.platforms.whatsapp.locations import read_location
from fac_bert.platforms.whatsapp.stamps import (
    NO_MARKS,
    Stamp,
    date_orders,
    moment,
    read_stamp,
    seconds_of,
    time_of,
)

logger = logging.getLogger(__name__)

NAME = "WhatsApp"
FILES = r"(?:^|/)(?:_chat|[^/]*whatsapp[^/]*)\.txt$"
TITLE_LINES = 5  # That may stand above the first message.
SENDER = re.compile(r"(.{1,100}?):(?:\s|\Z)")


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
    if match is None or is_in_quotes(match[1], text[match.end() :].partition("\n")[0]):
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
    if entry.sender is None:
        return True
    return is_ios_notice(text, entry.sender) and not (
        _has_attachment(entry) or ATTACHMENT.match(text)
    )


def _has_attachment(entry: Entry) -> bool:
    return entry.whole.startswith(f"{APP_MARK}[")


def _records(entries: Iterator[Entry], orders: list[str], counts: Counter[str]) -> Iterator[Record]:
    for message in with_pins(_messages(entries, orders, counts)):
        row = message.row
        yield message.line, len(row["text"]) + len(row["attachment"] or ""), row


def _messages(
    entries: Iterator[Entry], orders: list[str], counts: Counter[str]
) -> Iterator[Message]:
    said, minute = Counter[str](), None
    for entry in entries:
        if _is_notice(entry):
            counts["notices"] += 1
            continue
        stamp, sender = entry.stamp, entry.sender
        text, attachment = without_attachment(entry.text, is_marked=_has_attachment(entry))
        counts["pasted"] += sum(map(is_message, text.split("\n")[1:]))
        fields: Row = {"date": stamp and stamp.date, "time": stamp and stamp.time, "sender": sender}
        when = stamp and (stamp.numbers, stamp.clock or stamp.time)
        if when != minute:
            said, minute = Counter(), when
        said[same := made_id(when, sender, text)] += 1  # One may send the same twice in a minute.
        is_marked = entry.text.startswith(APP_MARK)
        # iOS may mark a location's line as it does a picture's.
        location = read_location(words := text or attachment or "", is_marked=is_marked)
        if location and location.is_bare:
            text, attachment = "", attachment or words.translate(NO_MARKS)
        row = post(
            fields | {"attachment": attachment},
            text,
            id_=made_id(same, said[same]),
            time=stamp and time_of(stamp, orders),
            author=sender,
        )
        yield Message(
            with_media(row, file_in(attachment)),
            sender,
            stamp and seconds_of(stamp, orders),
            position=location.position if location else None,
            is_pin=location is not None,
            # It may be a notice in a language that isn't known, as "Ann joined" is from Ann.
            takes_pin=not (is_marked and sender and sender.lstrip("~ ") in text),
            has_media=attachment is not None and not NO_MEDIA.search(attachment),
            line=entry.line,
        )


def is_message(line: str) -> bool:
    return bool((stamp := read_stamp(line)) and SENDER.match(line, stamp.length))
