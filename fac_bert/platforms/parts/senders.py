"""Who sent a row, where it may be an SMS. A thread on a social network has numbers too."""

import re
from collections.abc import Callable, Hashable, Sequence

from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.columns import DETAIL_COLUMNS, has_details
from fac_bert.platforms.parsed import NOBODY
from fac_bert.vocabulary import listed

PHONE = re.compile(r"(?:[a-z]+:)?\+?(?:[ ().-]*\d){7,15}")  # As in "tel:+1555…".
SENDERS = re.compile(  # The names that tables of SMS have for them, with only their letters.
    r"(?:message|sms)?(?:from|sender|originator)(?:number|phone|address|name)?|msisdn|urn"
    r"|(?:contact)?(?:phone|telephone|mobile)(?:number|no)?|contact(?:number|name|urn)?"
)
# These count only with a phone number in them.
VAGUE_NAMES = listed("address, number, source, author, user, name, postauthor")
RECIPIENTS = listed("to, tonumber, recipient, direction")  # A gateway's log has its replies too.
OF_NETWORKS = re.compile(r"tweet|screenname|permalink|subreddit|followers|handle")
PLATFORMS_OWN = ("address", "contact")  # Of a phone's backup, and of Ushahidi.


def sender_finder(columns: Sequence[str]) -> Callable[[Row], Hashable] | None:
    """None for a table that has no senders of SMS. What it gives is None for such a row."""
    letters = {name: plain_name(name).replace("_", "") for name in columns}
    if has_details(columns):
        own = [name for name in columns if letters[name] in PLATFORMS_OWN]
        return (lambda row: _author(row, own)) if own else None
    named = [name for name in columns if SENDERS.fullmatch(letters[name])]
    numbered = [*named, *(name for name in columns if letters[name] in VAGUE_NAMES)]
    recipients = [name for name in columns if letters[name] in RECIPIENTS]

    def sender(row: Row) -> Hashable:
        phones = (cell for name in numbered if PHONE.fullmatch(cell := _text(row, name)))
        names = (cell for name in named if (cell := _text(row, name)))
        found = re.sub(r"\D", "", next(phones, "")) or next(names, "")
        if not found or NOBODY.fullmatch(found):
            return None
        return found, *(_text(row, name) for name in recipients)

    return sender if numbered and not any(map(OF_NETWORKS.search, letters.values())) else None


def _author(row: Row, own: Sequence[str]) -> str | None:
    author = _text(row, DETAIL_COLUMNS["author"])
    is_sender = author and any(_text(row, name) == author for name in own)
    return author if is_sender and not NOBODY.fullmatch(author) else None


def _text(row: Row, name: str) -> str:
    return "" if is_missing(cell := row.get(name)) else str(cell).strip().casefold()
