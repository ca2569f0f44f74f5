"""Invented exports, and what is read from them."""

import io
import json
import zipfile
from pathlib import Path

from fac_bert.event.jobs.files import post_files
from fac_bert.formats.stream import stream_of
from fac_bert.platforms.columns import DETAIL_COLUMNS, ReadOptions, detail_finder
from fac_bert.platforms.times.dating import refuse_doubts

CASES = Path(__file__).parent / "cases"
TRAPPED = "Two families are trapped on the depot roof"
BRIDGE = "The ferry bridge has collapsed and power lines are down"
KILLED = "Nine people were killed in the landslide"
NINE = "2031-02-14T09:00:00+00:00"
NINE_SECONDS = 1928826000


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def details(table, role):
    return list(map(detail_finder(table.columns, role), table.rows))


def parsed(table, **options):
    (file,) = post_files([stream_of(table)], ReadOptions(**options))
    refuse_doubts([file.dating])
    return [post for block in file.blocks() for post in block]


def posts(table):
    """Each post's text, id, time, author and link."""
    found = [details(table, role) for role in DETAIL_COLUMNS]
    return list(zip(table.texts(None), *found, strict=True))
