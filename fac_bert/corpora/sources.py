"""What a `DATA` argument means: a corpus name, a file, `-`, a folder or a Hub id."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

from fac_bert.corpora import named
from fac_bert.corpora.annotations import with_answers
from fac_bert.corpora.files import open_file, open_folder
from fac_bert.errors import FacBertError, cause, listing, require_extra
from fac_bert.formats.media.kinds import kind_of
from fac_bert.formats.readers import INPUT_EXTENSIONS, arrow_head
from fac_bert.formats.stream import ARROW_BATCH_ROWS, Stream, arrow_records
from fac_bert.formats.table import Table
from fac_bert.platforms.chosen import with_chosen_columns
from fac_bert.platforms.columns import ReadOptions, usual_names

if TYPE_CHECKING:
    from datasets import Dataset, DatasetDict

logger = logging.getLogger(__name__)

Source: TypeAlias = Union[str, os.PathLike[str], "Dataset", "DatasetDict"]
Sources: TypeAlias = Source | Sequence[Source]

HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def each_source(sources: Sources) -> list[Any]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def read_tables(sources: Sources, options: ReadOptions, *, usual_split: str) -> list[Table]:
    """Whole tables, in which an annotation tool's answers are `label` and `rationale`."""
    streams = open_streams(sources, options, usual_split=usual_split)
    return [with_answers(stream.whole(), options) for stream in streams]


def open_streams(sources: Sources, options: ReadOptions, *, usual_split: str) -> list[Stream]:
    """Every source's rows. Of several splits, `options.split` is read, else `usual_split`."""
    each = each_source(sources)
    if not each:
        raise FacBertError("no data was given. Give a file, a corpus name or a dataset.")
    streams = [stream for source in each for stream in _open(source, options, usual_split)]
    for stream in streams:
        if not stream.count:
            raise FacBertError(f"{stream.head.name} has no rows. Give data that has posts in it.")
    return streams


def is_dataset(value: object) -> bool:
    """Whoever has a dataset has imported `datasets`. Others are spared the second it takes."""
    datasets = sys.modules.get("datasets")
    return datasets is not None and isinstance(value, datasets.Dataset | datasets.DatasetDict)


def _open(source: Source, options: ReadOptions, usual_split: str) -> list[Stream]:
    if is_dataset(source):
        return [_from_dataset("the dataset", source, options, usual_split)]
    if not isinstance(source, str | os.PathLike):
        raise FacBertError(
            f"a {type(source).__name__} is not data that can be read. Give a path or a Dataset."
        )
    name, path = os.fspath(source), Path(source)
    if source == "-":
        return [open_file(None, options)]
    # A name wins over a folder, which may well be the model that was trained on that corpus.
    if isinstance(source, str) and name.lower() in named.NAMES:
        return named.open_corpus(name.lower(), replace(options, format=None))
    if os.path.isdir(path) and (streams := open_folder(path, options)):
        return streams
    if os.path.isdir(path) or _is_hub_id(name):
        return _open_repository(name, options, usual_split)
    if not os.path.exists(path):
        raise FacBertError(
            f"{name} was not found. Give a file, a folder, a Hub id (owner/name) "
            f"or a corpus name ({listing(named.NAMES)})."
        )
    return [open_file(path, options)]


def _is_hub_id(name: str) -> bool:
    is_local = os.path.exists(name) or name.lower().endswith(INPUT_EXTENSIONS) or kind_of(name)
    return bool(HUB_ID.fullmatch(name)) and not is_local


def _open_repository(name: str, options: ReadOptions, usual_split: str) -> list[Stream]:
    job = f"{name} is no file of posts, and to read it as a dataset's folder or Hub id"
    require_extra("train", job, only=["datasets"])
    import datasets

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
    return [open_file(Path(path), options, url) for url, path in zip(urls, paths, strict=True)]


def _from_dataset(name: str, data: Any, options: ReadOptions, usual_split: str) -> Stream:
    if isinstance(data, dict):
        data = data[_choose_split(name, data, options.split, usual_split)]
    arrow = data.with_format("arrow")
    classes = {key: kind.names for key, kind in data.features.items() if hasattr(kind, "names")}
    head = arrow_head(name, arrow[:0].schema, classes)
    head.usual_names = usual_names(head.columns)
    stream = Stream(head, len(data), lambda: arrow_records(arrow.iter(ARROW_BATCH_ROWS)))
    return with_chosen_columns(stream, options)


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
