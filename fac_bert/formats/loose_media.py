"""Pictures and recordings that come with no export: alone, in a folder or in a zip."""

import logging
import os
import zipfile
from functools import partial
from pathlib import Path

from fac_bert.errors import listing, reading
from fac_bert.formats.archives import HIDDEN, ZIP_DAMAGE
from fac_bert.formats.media.attached import Load, content_of, zipped_media
from fac_bert.formats.media.kinds import kind_of
from fac_bert.formats.readers import TEXT_EXTENSIONS

logger = logging.getLogger(__name__)

TABLES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".arrow", ".gz")
DATASET_FILES = {"README.md", "state.json", "dataset_dict.json"}
SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def loose_media(path: Path, name: str) -> dict[str, Load]:
    """In the order of their names. Nothing, if `path` is something else."""
    with reading(name):
        if path.is_dir():
            files = _in_folder(path, name)
        elif kind_of(name) and path.is_file():
            files = {os.path.basename(name): partial(content_of, path)}
        else:
            files = _in_zip(path, name) if name.lower().endswith(".zip") else {}
    return dict(sorted(files.items()))


def _in_folder(folder: Path, name: str) -> dict[str, Load]:
    paths = {each.relative_to(folder).as_posix(): each for each in folder.rglob("*")}
    names = [each for each, path in paths.items() if not HIDDEN.search(each) and path.is_file()]
    media = list(filter(kind_of, names))
    tables = [each for each in names if each.lower().endswith(TABLES)]
    # A dataset's card may have pictures, and a folder of pictures may have their results.
    if not media or len(tables) > len(media) or (tables and DATASET_FILES.intersection(names)):
        return {}
    _tell_of_others(name, names)
    return {each: partial(content_of, paths[each]) for each in media}


def _in_zip(path: Path, name: str) -> dict[str, Load]:
    try:
        archive = zipfile.ZipFile(path) if path.is_file() else None
    except ZIP_DAMAGE:  # The reader of exports words the refusal.
        return {}
    names = [each for each in archive.namelist() if not HIDDEN.search(each)] if archive else []
    if not archive or any(each.lower().endswith(TEXT_EXTENSIONS) for each in names):
        return {}
    if files := zipped_media(name, archive, path.stat().st_size):
        _tell_of_others(name, [each for each in names if not each.endswith("/")])
    return files


def _tell_of_others(name: str, names: list[str]) -> None:
    others = [each for each in names if not (kind_of(each) or each.lower().endswith(SYSTEM_FILES))]
    if others:
        logger.warning(
            "%s: %s file(s) are neither pictures nor recordings, and are left out (%s).",
            *(name, f"{len(others):,}", listing(sorted(others))),
        )
