"""Pictures and recordings that come with no export: alone, in a folder or in a zip."""

import logging
import os
import zipfile
from collections.abc import Mapping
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
RESULTS_SIGN, SIGN_BYTES = b"media_status", 2**16


def loose_media(path: Path, name: str) -> dict[str, Load]:
    """A file alone, or those of a zip that has no export, in the order of their names."""
    with reading(name):
        if kind_of(name) and path.is_file():
            return {os.path.basename(name): partial(content_of, path)}
        archive = _archive(path, name)
    names = _zipped_names(archive)
    if not archive or any(each.lower().endswith(TEXT_EXTENSIONS) for each in names):
        return {}
    if files := zipped_media(name, archive, path.stat().st_size):
        _tell_of_others(name, names)
    return dict(sorted(files.items()))


def media_in_zip(path: Path, name: str) -> list[str]:
    with reading(name):
        return list(filter(kind_of, _zipped_names(_archive(path, name))))


def files_in(folder: Path) -> dict[str, Path]:
    """At any depth, in the order of their names, without the hidden ones."""
    with reading(str(folder)):
        paths = {each.relative_to(folder).as_posix(): each for each in folder.rglob("*")}
        return {n: paths[n] for n in sorted(paths) if not HIDDEN.search(n) and paths[n].is_file()}


def is_dataset(folder: Path, files: Mapping[str, Path]) -> bool:
    """A dataset's card may have pictures, and a folder of pictures may have their results."""
    with reading(str(folder)):
        tables = [n for n in files if n.lower().endswith(TABLES) and not _is_results(files[n])]
    is_marked = not DATASET_FILES.isdisjoint(files)
    return bool(tables) and (is_marked or len(tables) >= sum(map(bool, map(kind_of, files))))


def media_among(name: str, files: Mapping[str, Path]) -> dict[str, Load]:
    found: dict[str, Load] = {n: partial(content_of, files[n]) for n in files if kind_of(n)}
    if found:
        _tell_of_others(name, list(files))
    return found


def _is_results(path: Path) -> bool:
    with path.open("rb") as file:
        return RESULTS_SIGN in file.read(SIGN_BYTES)


def _archive(path: Path, name: str) -> zipfile.ZipFile | None:
    try:
        return zipfile.ZipFile(path) if name.lower().endswith(".zip") and path.is_file() else None
    except ZIP_DAMAGE:  # The reader of exports words the refusal.
        return None


def _zipped_names(archive: zipfile.ZipFile | None) -> list[str]:
    names = archive.namelist() if archive else []
    return [each for each in names if not (HIDDEN.search(each) or each.endswith("/"))]


def _tell_of_others(name: str, names: list[str]) -> None:
    others = [each for each in names if not (kind_of(each) or each.lower().endswith(SYSTEM_FILES))]
    if others:
        logger.warning(
            "%s: %s file(s) are neither pictures nor recordings, and are left out (%s).",
            *(name, f"{len(others):,}", listing(sorted(others))),
        )
