"""Giving posts the words of their pictures and recordings."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fac_bert.errors import listing
from fac_bert.event.file import media as stored
from fac_bert.event.file.event import Event
from fac_bert.formats.media import pictures, speech
from fac_bert.formats.media.attached import Attached
from fac_bert.formats.media.errors import NotInstalledError, UnreadableError
from fac_bert.formats.media.kinds import PICTURE, RECORDING
from fac_bert.formats.table import Row
from fac_bert.platforms.media import BY_MACHINE, NO_WORDS, NOT_READ, Media, media_of
from fac_bert.platforms.parsed import Post

logger = logging.getLogger(__name__)

ENGINES = {PICTURE: pictures, RECORDING: speech}  # The quicker first.
ABSENT = "its file isn't there. Give the export's whole zip or folder."


class Transcript(NamedTuple):
    media: Media
    text: str
    is_final: bool  # Else a later run may have what reads it.


class Transcriber:
    """It keeps count for `tell`. A file that fails stops nothing: its status has the reason."""

    def __init__(self) -> None:
        self._names: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._known: dict[tuple[Attached | None, str], Transcript] = {}

    def __call__(self, media: Media) -> Transcript:
        media, words, is_final = media.with_checksum(), "", True
        try:
            if media.load is None:
                raise UnreadableError(ABSENT)
            (engine := ENGINES[media.kind]).check()
            words = engine.read(media.load()).strip()
            status = BY_MACHINE[media.kind] if words else NO_WORDS
        except (NotInstalledError, UnreadableError) as error:
            status, is_final = f"{NOT_READ}: {error}", isinstance(error, UnreadableError)
        self._names[media.kind, status].append(media.name)
        return Transcript(replace(media, status=status), media.text_with(words), is_final)

    def row(self, row: Row, attached: Attached | None) -> Row:
        """A stream may be read twice, and its files are read once."""
        if (media := media_of(row, attached)) is None or media.is_read:
            return row
        if (key := (attached, f"{media.name}\0{media.caption}")) not in self._known:
            self._known[key] = self(media)
        found = self._known[key]
        return row | found.media.cells() | {"text": found.text}

    def fill(self, event: Event) -> Iterator[int]:
        """Reads what waits in an event. Yields each post, which then lacks its answer."""
        for kind in ENGINES:
            after = 0
            while found := stored.next_unread(event, kind, after):
                after, number, media = found
                stored.keep_words(event, number, *self(media))
                yield number

    def tell(self) -> None:
        read = Counter[str]()
        for (kind, status), names in self._names.items():
            if status.startswith(NOT_READ):
                count = f"{len(names):,}"
                logger.warning("%s %s(s) (%s) are %s", count, kind, listing(names[:3]), status)
            else:
                read[f"{kind}(s) {'with no words' if status == NO_WORDS else status}"] += len(names)
        if read:
            logger.info("%s.", listing(f"{count:,} {what}" for what, count in read.items()))
        self._names.clear()


def store_media(
    event: Event, posts: Sequence[tuple[int, Post]], between: Callable[[], None] = lambda: None
) -> list[tuple[int, str]]:
    """Copies the files of posts that the event has, one by one so that other work can go on.

    Returns the posts that have got their words from results, and so lack an answer.
    """
    failing, reworded = Transcriber(), []
    for number, post in posts:
        if (media := post.media) is None or stored.has_content(event, number):
            continue
        try:
            content = media.load() if media.load else None
        except UnreadableError:
            content = None
        if stored.attach(event, number, media, content):
            if media.is_read:  # It comes from results.
                is_new = stored.keep_words(event, number, media, post.text, True)
                reworded += [(number, post.text)] * is_new
            elif content is None:
                stored.keep_words(event, number, *failing(media))
        between()
    failing.tell()
    return reworded
