"""A file of posts, whichever platform or annotation tool wrote it."""

from pathlib import Path

from fac_bert.corpora import label_studio
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.reading import open_posts


def open_file(path: Path | None, options: ReadOptions, name: str | None = None) -> Stream:
    return open_posts(path, options, name, [label_studio])


def read_file(path: Path, options: ReadOptions) -> Table:
    return open_file(path, options).whole()
