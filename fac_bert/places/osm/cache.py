"""An extract's index in the user's cache, where it is made on first use."""

import hashlib
import logging
import os
import sqlite3
from importlib.resources import files
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from fac_bert import __version__
from fac_bert.errors import FacBertError, cause, reading, require_extra
from fac_bert.formats.disk import partial
from fac_bert.formats.disk.checksums import checksum
from fac_bert.formats.disk.replacing import replacing, writing
from fac_bert.places.osm.indexing import write_index
from fac_bert.places.osm.street_map import StreetMap

logger = logging.getLogger(__name__)

FORMAT = 1  # Raise it when the index's tables or keys change.


def open_extract(path: Path) -> StreetMap:
    """One process makes the index, and again if a byte of it or of the extract changes."""
    with reading(str(path)):
        made_from = f"{FORMAT} {__version__} {_words_checksum()} {checksum(path)}"
    with writing(Path("the cache (HF_HOME)")):
        # Named for the path, so that a newer download takes the place of the older one's index.
        name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
        index = cached_assets_path("fac-bert", "osm", name) / "index.sqlite"
        if not _is_whole(index, made_from):
            with FileLock(index.with_suffix(".lock")):
                if not _is_whole(index, made_from):  # Another command may have made it meanwhile.
                    _make(path, index, made_from)
    return StreetMap(index)


def _words_checksum() -> str:
    words = files("fac_bert.places.addresses").joinpath("words.toml").read_bytes()
    return hashlib.sha256(words).hexdigest()


def _is_whole(index: Path, made_from: str) -> bool:
    try:
        recorded, _, own = index.with_suffix(".txt").read_text(encoding="ascii").rpartition(" ")
        return recorded == made_from and own == checksum(index)
    except (OSError, ValueError):
        return False


def _make(extract: Path, index: Path, made_from: str) -> None:
    require_extra("osm", "a street map")
    from fac_bert.places.osm.reading import read_extract

    logger.info("Indexing %s in %s. That is done once.", extract, index.parent)
    try:
        with replacing(index) as new, partial.building(index.with_name("nodes")) as nodes:
            write_index(read_extract(extract, nodes), new)
    except sqlite3.OperationalError as error:
        raise FacBertError(
            f"the index of {extract} can't be written in {index.parent} ({cause(error)}). "
            "Free some space, or use the extract of a smaller area."
        ) from error
    with replacing(index.with_suffix(".txt")) as record:
        record.write_text(f"{made_from} {checksum(index)}", encoding="ascii")
