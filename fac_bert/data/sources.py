"""What a `DATA` argument means: a corpus name, a file, a `datasets` folder or a Hub id."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import datasets
from datasets import Dataset, DatasetDict

from fac_bert.data import named
from fac_bert.data.readers import EXTENSIONS, read_file, table_from_arrow
from fac_bert.data.table import ReadOptions, Table
from fac_bert.errors import FacBertError, cause, listing

logger = logging.getLogger(__name__)

Source: TypeAlias = str | os.PathLike[str] | Dataset | DatasetDict
Sources: TypeAlias = Source | Sequence[Source]

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def read_tables(sources: Sources, options: ReadOptions, *, usual_split: str) -> list[Table]:
    """Every source's rows. Of several splits, `options.split` is read, else `usual_split`."""
    each = sources if isinstance(sources, list | tuple) else [sources]
    if not each:
        raise FacBertError("no data was given. Give a file, a corpus name or a dataset.")
    tables = [table for source in each for table in _read(source, options, usual_split)]
    for table in tables:
        if not table.rows:
            raise FacBertError(f"{table.name} has no rows. Give data that has posts in it.")
    return tables


def _read(source: Source, options: ReadOptions, usual_split: str) -> list[Table]:
    if isinstance(source, Dataset | DatasetDict):
        return [_from_dataset("the dataset", source, options, usual_split)]
    if not isinstance(source, str | os.PathLike):
        raise FacBertError(
            f"a {type(source).__name__} is not data that can be read. Give a path or a Dataset."
        )
    name, path = os.fspath(source), Path(source)
    # A name wins over a folder, which may well be the model that was trained on that corpus.
    if isinstance(source, str) and name.lower() in named.NAMES:
        return [read_file(named.corpus_path(name.lower()), options)]
    if os.path.isdir(path) or _is_hub_id(name):
        return _read_repository(name, options, usual_split)
    if not os.path.exists(path):
        raise FacBertError(
            f"{name} was not found. Give a file, a datasets folder, a Hub id (owner/name) "
            f"or a corpus name ({listing(named.NAMES)})."
        )
    return [read_file(path, options)]


def _is_hub_id(name: str) -> bool:
    is_local = os.path.exists(name) or name.lower().endswith(EXTENSIONS)
    return bool(HUB_ID.fullmatch(name)) and not is_local


def _read_repository(name: str, options: ReadOptions, usual_split: str) -> list[Table]:
    try:
        if any(Path(name, marker).is_file() for marker in ("state.json", "dataset_dict.json")):
            return [_from_dataset(name, datasets.load_from_disk(name), options, usual_split)]
        builder = datasets.load_dataset_builder(name)
        if builder.name != "csv":
            builder.download_and_prepare()
            return [_from_dataset(name, builder.as_dataset(), options, usual_split)]
        # `datasets` would read the post "N/A" as missing, and round long ids.
        files = {str(split): list(urls) for split, urls in builder.config.data_files.items()}
        urls = files[_choose_split(name, files, options.split, usual_split)]
        paths = datasets.DownloadManager().download(urls)
    except FacBertError:
        raise
    except Exception as error:  # Each format and transport has errors of its own.
        raise FacBertError(
            f"{name} can't be loaded as a dataset ({cause(error)}). "
            "Check the path or Hub id and the connection, or give a file."
        ) from error
    return [read_file(Path(path), options, url) for url, path in zip(urls, paths, strict=True)]


def _from_dataset(
    name: str, data: Dataset | DatasetDict, options: ReadOptions, usual_split: str
) -> Table:
    if isinstance(data, DatasetDict):
        data = data[_choose_split(name, data, options.split, usual_split)]
    return table_from_arrow(name, data.with_format("arrow")[:], data.features)


def _choose_split(name: str, splits: Iterable[str], chosen: str | None, usual: str) -> str:
    found = list(map(str, splits))
    split = chosen or (found[0] if len(found) == 1 else usual)
    if split not in found:
        raise FacBertError(
            f"{name} has no split {split!r} (found: {listing(found)}). Choose one with --split."
        )
    if len(found) > 1:
        logger.info("%s: reading the split %r of %s.", name, split, listing(found))
    return split
