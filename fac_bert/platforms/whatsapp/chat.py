"""A chat's text file, from Android or iOS, as a row for each message."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats import limits
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Lines, Row
from fac_bert.platforms.posts import made_id, post
from fac_bert.platforms.whatsapp.stamps import NO_MARKS, Stamp, date_orders, read_stamp, time_of

logger = logging.getLogger(__name__)

NAME = "WhatsApp"
FILES = r"(?:^|/)(?:_chat|[^/]*whatsapp[^/]*)\.txt$"
TITLE_LINES = 5  # That may stand above the first message.
APP_MARK = "\u200e"  # iOS puts it before the words that the app wrote, in any language.
SENDER = re.compile(r"(.{1,100}?):(?: |\n|\Z)")
QUOTES = re.compile('["“”«»„]')
ATTACHMENT = re.compile(  # Android's words for one, in the phone's language.
    r"\u200e?(?:<[^<>]{0,30}(?:\b(?:multi)?m[eéí]d[iy]|\bomit|мед[иі]|الوسائط)[^<>]{0,30}>"
    r"|[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()]+\)|.{1,200}\.\w+ \(file attached\)"
    r"|This message was deleted|You deleted this message)(?:\n|\Z)",
    re.IGNORECASE,
)
EDITED = re.compile(
    r" ?(?:\u200e<[^<>:]{1,60}>|<[^<>]{0,40}\b(?:edit[eóa]|modifi|bearbeitet)[^<>]{0,20}>)\Z"
)


class Entry(NamedTuple):
    line: int
    stamp: Stamp | None  # None for what stands above the first.
    text: str
    has_attachment: bool


def open_chat(name: str, lines: Lines) -> Stream | None:
    """None for a file that is no such chat."""
    top = islice(filter(str.strip, lines()), TITLE_LINES + 1)
    if (first := next(filter(None, map(read_stamp, top)), None)) is None:
        return None

    def entries() -> Iterator[Entry]:
        return _entries(name, lines, first.style)

    kinds = Counter(_kind(entry) for entry in entries())
    # One line with a date may well be a post among others.
    is_alone = kinds.total() == 1 and "\n" not in next(entries()).text
    if not kinds["message"] or (kinds["message"] + kinds["notice"] < 2 and not is_alone):
        return None
    orders = date_orders(entry.stamp for entry in entries() if entry.stamp)
    stream = survey(name, lambda: _records(entries(), orders))
    logger.log(
        logging.WARNING if kinds["notice"] > kinds["message"] else logging.INFO,
        "Reading %s as a WhatsApp chat%s. --format lines reads a post on each line.",
        *(name, f", without its {kinds['notice']:,} notice(s)" * bool(kinds["notice"])),
    )
    return stream


def _entries(name: str, lines: Lines, style: object) -> Iterator[Entry]:
    number, stamp, parts, size, has_attachment = 1, None, list[str](), 0, False
    for index, line in enumerate(lines(), 1):
        line = line.rstrip("\r\n")
        # A stamp in another style was typed or pasted into a message.
        if (new := read_stamp(line)) and new.style == style:
            if stamp or "".join(parts).strip():
                yield Entry(number, stamp, "\n".join(parts).rstrip(), has_attachment)
            number, stamp, parts, size = index, new, [], 0
            has_attachment, line = line.startswith(f"{APP_MARK}["), line[new.length :]
        parts.append(line)
        if (size := size + len(line) + 1) > limits.LINE_CHARACTERS:
            raise FacBertError(
                f"{name}, line {number}: a message of more than {limits.LINE_CHARACTERS:,} "
                "characters. If this is no WhatsApp chat, give --format lines."
            )
    yield Entry(number, stamp, "\n".join(parts).rstrip(), has_attachment)


def _sender_and_text(entry: Entry) -> tuple[str | None, str]:
    match = SENDER.match(entry.text) if entry.stamp else None
    # A notice may quote a group's name, and that may have a colon in it.
    if match is None or len(QUOTES.findall(match[1])) % 2:
        return None, entry.text
    return " ".join(match[1].translate(NO_MARKS).split()), entry.text[match.end() :]


def _kind(entry: Entry) -> str:
    sender, text = _sender_and_text(entry)
    if entry.stamp is None or (sender is None and "\n" in text):
        return "other"  # It may be someone's words, so it gets a row.
    is_marked = text.startswith(APP_MARK) and not entry.has_attachment
    # A location and a poll are marked too, and so is an attachment in some versions.
    has_content = (
        "\n" in text or "://" in text or ATTACHMENT.match(text) or text.endswith((">", "omitted"))
    )
    return "notice" if sender is None or (is_marked and not has_content) else "message"


def _records(entries: Iterator[Entry], orders: list[str]) -> Iterator[Record]:
    said, minute = Counter[str](), None
    for entry in entries:
        if _kind(entry) == "notice":
            continue
        stamp, (sender, whole) = entry.stamp, _sender_and_text(entry)
        text, attachment = _without_attachment(whole, entry.has_attachment)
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


def _without_attachment(text: str, is_marked: bool) -> tuple[str, str | None]:
    """What the person wrote, and what the app wrote in place of a picture or a file."""
    if edited := EDITED.search(text, max(len(text) - 80, 1)):
        text = text[: edited.start()]
    if match := ATTACHMENT.match(text):
        return text[match.end() :], match[0].translate(NO_MARKS).strip()
    caption, mark, attachment = text.rpartition(APP_MARK)
    if mark and (is_marked or attachment.endswith((">", "omitted"))):
        return caption.strip(f" \n{APP_MARK}"), attachment
    return text.removeprefix(APP_MARK), None
