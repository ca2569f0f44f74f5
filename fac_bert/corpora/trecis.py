"""TREC-IS's posts and their labels. The track publishes labels and ids, but no texts."""

import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fac_bert.corpora.files import read_file
from fac_bert.errors import FacBertError
from fac_bert.formats.search import plain_name
from fac_bert.formats.stream import Stream, stream_of
from fac_bert.formats.table import Table
from fac_bert.platforms.columns import ReadOptions

logger = logging.getLogger(__name__)

FILE_NAME = "trecis_2018_2019.csv.gz"
COLUMNS = ("event_id", "text", "priority")
PRIORITIES = ("low", "medium", "high", "critical")
TERMS = (
    "Its labels are from the TREC Incident Streams track (McCreadie, Buntain and Soboroff), which "
    "asks for a citation. Its texts are under Twitter's terms, and may not be passed on."
)
# The track's test events of 2019. No model here learns from them, so all can be scored on them.
HELD_OUT_EVENTS = frozenset(
    """albertaWildfires2019 coloradoStemShooting2019 cycloneKenneth2019 earthquakeBohol2013
    earthquakeCalifornia2014 fireYMM2016 floodChoco2019 hurricaneFlorence2018
    philippinesEarthquake2019 sandiegoSynagogueShooting2019 shootingDallas2017
    southAfricaFloods2019""".split()  # noqa: SIM905
)


def read_posts(name: str = "priority", columns: Sequence[str] = COLUMNS) -> Table:
    folder = os.environ.get("FAC_BERT_DATA")
    paths = (
        [Path(folder).expanduser() / part / FILE_NAME for part in ("trecis", "")] if folder else []
    )
    if found := next(filter(Path.is_file, paths), None):
        table = read_file(found, ReadOptions())
        if set(columns) <= set(table.columns):
            return table
    raise FacBertError(
        f"{name} can't be downloaded: TREC-IS gives its texts only to those who ask the track. "
        f"Save them as {FILE_NAME}, with the columns {', '.join(columns)}, in a folder, and set "
        "FAC_BERT_DATA to that folder."
    )


def priority_corpus() -> list[Stream]:
    """A stream for each event."""
    posts, events = read_posts(), defaultdict(list)
    logger.info("Reading priority. %s", TERMS)
    for row in posts.rows:
        event, label = row["event_id"], plain_name(row["priority"])
        if event not in HELD_OUT_EVENTS and label in PRIORITIES:
            events[event].append({"event_id": event, "text": row["text"], "label": label})
    if not events:
        raise FacBertError(f"{posts.name} has no post to train on. Add events from before 2019.")
    columns = ["event_id", "text", "label"]
    return [stream_of(Table(f"priority ({e})", columns, rows)) for e, rows in events.items()]
