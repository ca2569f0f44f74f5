"""A file or a folder of posts, whichever platform or annotation tool wrote it."""

import logging
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from fac_bert.corpora import label_studio
from fac_bert.errors import FacBertError, listing, reading
from fac_bert.formats import loose_media as loose
from fac_bert.formats.media.kinds import kind_of
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table
from fac_bert.platforms import telegram
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.media import FILE, media_stream
from fac_bert.platforms.reading import open_posts
from fac_bert.platforms.whatsapp import chat

logger = logging.getLogger(__name__)

DECORATION = re.compile(  # Of an export's files, those that nobody sent as a message.
    r"_thumb\.\w+$|(?:^|/)(?:stickers|profile_pictures)/|(?:^|/)STK-\d|-STICKER-"
)
TOP_BYTES = 4096


def open_file(path: Path | None, options: ReadOptions, name: str | None = None) -> Stream:
    if path is None:
        return open_posts(None, options, name, [label_studio])
    shown = name or str(path)
    if files := loose.loose_media(path, shown):
        return media_stream(shown, files)
    stream = open_posts(path, options, name, [label_studio])
    if left := _of_no_post(loose.media_in_zip(path, shown), [stream]):
        logger.warning(
            "%s: %s picture(s) or recording(s) are of no post, and aren't read (%s). To read "
            "them, give them in a folder.",
            *(shown, f"{len(left):,}", listing(left[:3])),
        )
    return stream


def open_folder(folder: Path, options: ReadOptions) -> list[Stream]:
    """Its chats, and its other pictures and recordings. Nothing, if it has neither."""
    files = loose.files_in(folder)
    with reading(str(folder)):
        chats = [name for name, path in files.items() if _is_chat(path)]
    if not chats and any(path.name == "messages.html" for path in files.values()):
        raise FacBertError(f"{folder} is an export as HTML, which isn't read. Export it as JSON.")
    if not chats and loose.is_dataset(folder, files):
        return []
    streams = [open_file(files[name], options) for name in chats]
    media = list(filter(kind_of, files))
    taken = {*chats, *media} - {*_of_no_post(media, streams)} if chats else set()
    rest = loose.media_among(str(folder), {n: files[n] for n in files if n not in taken})
    return streams + [media_stream(str(folder), rest)] * bool(rest)


def read_file(path: Path, options: ReadOptions) -> Table:
    return open_file(path, options).whole()


def _is_chat(path: Path) -> bool:
    if path.suffix.lower() != ".txt":
        return bool(re.search(telegram.FILES, path.name, re.IGNORECASE))
    with path.open("rb") as file:
        top = file.read(TOP_BYTES).decode("utf-8-sig", "replace").splitlines()
    return any(map(chat.is_message, top[: chat.TITLE_LINES + 1]))


def _of_no_post(names: Iterable[str], streams: Sequence[Stream]) -> list[str]:
    if not (names := [name for name in names if not DECORATION.search(name)]):
        return []
    rows = (row for each in streams if FILE in each.head.columns for _, _, row in each.records())
    named = {_base(row[FILE]) for row in rows if row.get(FILE)}
    return [name for name in names if _base(name) not in named]


def _base(name: object) -> str:
    return unicodedata.normalize("NFC", posixpath.basename(str(name)))
