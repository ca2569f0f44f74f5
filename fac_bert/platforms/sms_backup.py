"""The XML file of the Android app SMS Backup & Restore, as a row for each received message."""

import logging
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element

from fac_bert.errors import FacBertError
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Lines, Row
from fac_bert.formats.xml_files import children
from fac_bert.platforms.posts import joined, made_id, post
from fac_bert.platforms.times.parsing import utc_time
from fac_bert.platforms.unplaced import Unplaced

logger = logging.getLogger(__name__)

NAME = "SMS Backup & Restore"
TOP_LINES, TOP_CHARACTERS = 30, 4000  # Room for the comments that the app puts above the root.
ROOT = re.compile(r"\s*(?:<[?!][^>]*>\s*)*<smses[\s>/]")
OWN_BOXES = frozenset("23456")  # Sent, draft, outbox, failed and queued.
REPORTS = ("134", "136")  # The types of MMS that only say that another was delivered or read.
FROM = "137"  # The type of the sender's address, among those of a group.
BLANKS = ("", "null", "(Unknown)")
LAYOUT, WORDS = "application/smil", "text/plain"


def open_backup(name: str, lines: Lines) -> Stream | None:
    """None for a file that is no such backup."""
    if not ROOT.match("".join(line[:TOP_CHARACTERS] for line in islice(lines(), TOP_LINES))):
        return None
    counts, unplaced = Counter[str](), Unplaced()
    stream = survey(name, lambda: _records(name, lines, counts, unplaced))
    if not stream.count:
        raise FacBertError(f"{name} has no received messages. Back up the phone's messages again.")
    own = f", without {counts['own']:,} sent message(s), draft(s) or report(s)"
    logger.info("Reading %s as %s data%s.", name, NAME, own * bool(counts["own"]))
    unplaced.tell(name)
    return stream


def _records(name: str, lines: Lines, counts: Counter[str], unplaced: Unplaced) -> Iterator[Record]:
    for line, message in children(name, lines):
        box = message.get("msg_box" if message.tag == "mms" else "type")
        if box in OWN_BOXES or message.get("m_type") in REPORTS:
            counts["own"] += 1
            continue
        try:
            row = _post(message)
        except ValueError as error:
            problem = f"{name}, line {line}: a message's text is damaged. Export it again."
            raise FacBertError(problem) from error
        unplaced.add({message.tag: _fields(message)}, [row], known=["attachment"])
        yield line, len(row["text"]), row


def _fields(message: Element) -> list[Row]:
    """Its attributes, and those of all that it holds."""
    return [message.attrib, *({each.tag: each.attrib} for each in message.iterfind(".//*"))]


def _post(message: Element) -> Row:
    parts = [(part.get("ct", "").lower(), part) for part in message.iter("part")]
    text = joined(
        *(_cell(message, name) for name in ("subject", "sub", "body")),
        *(_words(part) for kind, part in parts if kind.startswith(WORDS)),
    )
    files = [
        _cell(part, "name") or _cell(part, "cl") or kind
        for kind, part in parts
        if not kind.startswith((WORDS, LAYOUT))
    ]
    senders = (_cell(each, "address") for each in message.iter("addr") if each.get("type") == FROM)
    sender, date = next(senders, None) or _cell(message, "address"), _cell(message, "date")
    fields: Row = {
        "address": sender,
        **{name: _cell(message, name) for name in ("contact_name", "readable_date")},
        "attachment": ", ".join(files) or None,
    }
    return post(
        fields, text, id_=made_id(date, sender, text), time=date and utc_time(date), author=sender
    )


def _words(part: Element) -> str:
    """Some phones store the text as they do a picture."""
    return _cell(part, "text") or b64decode(_cell(part, "data") or "").decode(errors="replace")


def _cell(element: Element, name: str) -> str | None:
    return None if (cell := element.get(name, "")) in BLANKS else cell
