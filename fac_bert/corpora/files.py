"""A file of posts, whichever platform or annotation tool wrote it."""

import re
from pathlib import Path

from fac_bert.corpora import label_studio
from fac_bert.errors import reading
from fac_bert.formats.loose_media import loose_media
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table
from fac_bert.platforms import telegram
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.media import media_stream
from fac_bert.platforms.reading import open_posts
from fac_bert.platforms.whatsapp import chat

CHATS = re.compile(f"{chat.FILES}|{telegram.FILES}", re.IGNORECASE)


def open_file(path: Path | None, options: ReadOptions, name: str | None = None) -> Stream:
    if path and (files := loose_media(path, name or str(path))):
        return media_stream(name or str(path), files)
    return open_posts(path, options, name, [label_studio])


def open_folder(folder: Path, options: ReadOptions) -> list[Stream]:
    """Its chats if it is an unzipped export, or else its pictures and recordings, or nothing."""
    with reading(str(folder)):
        chats = [path for path in sorted(folder.iterdir()) if CHATS.search(path.name)]
    if chats:
        return [open_file(path, options) for path in chats]
    files = loose_media(folder, str(folder))
    return [media_stream(str(folder), files)] if files else []


def read_file(path: Path, options: ReadOptions) -> Table:
    return open_file(path, options).whole()
