"""The archive of an X account: `tweets.js`, whose long posts are whole in `note-tweet.js`."""

import html
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from fac_bert.formats import readers
from fac_bert.formats.paths import dig
from fac_bert.formats.search import Column, Search
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms import x
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.posts import CUT_COLUMN, post
from fac_bert.platforms.times.parsing import utc_time

NAME = x.NAME
FILES = r"(?:^|/)(?:tweets?(?:-part\d+)?|note-tweet|account)\.js$"
BESIDE = ("note-tweet.js", "account.js")
SAME_START = 20  # Characters. A note has no id of its tweet, and a thread's tweets share a time.


def recognises(example: Row) -> bool:
    is_note = dig(example, "noteTweet.noteTweetId") is not None
    return is_note or (isinstance(example.get("tweet"), dict) and "full_text" in example["tweet"])


def reader(stream: Stream, options: ReadOptions) -> Callable[[Row], list[Row]]:
    notes: defaultdict[str, list[str]] = defaultdict(list)
    handle = None
    for _, _, record in chain.from_iterable(each.records() for each in _with_others(stream)):
        handle = dig(record, "account.username") or handle
        if isinstance(text := dig(record, "noteTweet.core.text"), str):
            notes[_minute(dig(record, "noteTweet.createdAt"))].append(text)

    def rows(record: Row) -> list[Row]:
        if "tweet" in record:
            return [_post(record["tweet"], notes, handle)]
        if "account" in record or "tweet" in stream.head.columns:
            return []
        note = record["noteTweet"]
        id_, time = note["noteTweetId"], utc_time(note.get("createdAt"))
        return [post(note, note["core"]["text"], id_=id_, time=time, author=handle)]

    return rows


def _post(tweet: Row, notes: dict[str, list[str]], handle: str | None) -> Row:
    row = x.as_post(tweet | ({"username": handle} if handle else {}))
    shown = html.unescape(row["text"])
    for note in notes.get(_minute(tweet.get("created_at")), []):
        start = shown.find(html.unescape(note)[:SAME_START])
        if start >= 0 and len(note) > len(x.CUT_END.sub("", shown[start:])):
            return row | {"text": shown[:start] + note}  # A reply's mentions aren't in its note.
    is_cut = len(shown) > x.NEARLY_FULL and x.CUT_END.search(shown[-200:])
    return row | {CUT_COLUMN: True} if is_cut else row


def _with_others(stream: Stream) -> list[Stream]:
    """With the archive's other files, where it has been unzipped."""
    path, search = Path(stream.head.name), Search(Column("text", None, []))
    others = [path.with_name(name) for name in BESIDE if path.suffix == ".js" and name != path.name]
    return [stream, *(readers.open_file(other, search) for other in others if other.is_file())]


def _minute(time: object) -> str:
    return str(utc_time(time))[: len("2031-02-14T09:00")]
