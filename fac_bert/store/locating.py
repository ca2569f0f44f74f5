"""Finding a model's files, in a folder or on the Hub, without importing torch."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, snapshot_download

from fac_bert.errors import FacBertError, cause
from fac_bert.model.folder import CONFIG_FILE, PACK_FOLDER

BUILTIN = "builtin"
PACK = Path(__file__).parent / BUILTIN / PACK_FOLDER  # It has that model's config and record.
EXPORT_TYPE = "fac-bert-onnx"
REMEDY = "Give the folder that `fac-bert train` wrote, such a model's Hub id, or builtin."

ModelSource = str | os.PathLike[str]


def is_builtin(source: ModelSource) -> bool:
    """A folder of that name wins, as it does over a Hub id."""
    return os.fspath(source) == BUILTIN and not os.path.isdir(BUILTIN)


def _own_files(source: ModelSource) -> ModelSource:
    """Where to read about a model. For the built-in one, that needs no download."""
    return PACK if is_builtin(source) else source


def model_file(source: ModelSource, name: str) -> str:
    source = _own_files(source)
    if os.path.exists(source):
        return os.path.join(source, name)
    return hf_hub_download(os.fspath(source), name)


def at_revision(source: ModelSource, revision: str | None, token: str | bool | None) -> ModelSource:
    """A Hub model's folder in the cache, if it is wanted at a revision or with a token."""
    if os.path.exists(_own_files(source)):
        if revision is not None:
            where = "comes with fac-bert" if is_builtin(source) else "is a folder"
            raise FacBertError(f"--revision is for a model on the Hub, and {source} {where}.")
        return source
    if revision is None and token is None:
        return source
    return _snapshot(source, revision=revision, token=token)


def local_folder(source: ModelSource, needed: Sequence[str]) -> Path:
    """A folder that has those of the model's files that match `needed`."""
    own = _own_files(source)
    return Path(own if os.path.exists(own) else _snapshot(source, allow_patterns=list(needed)))


def _snapshot(source: ModelSource, **options: Any) -> str:
    try:
        name, skipped = os.fspath(source), ["*/*", "*.bin", "*.pt"]
        return str(snapshot_download(name, ignore_patterns=skipped, **options))
    except Exception as error:  # Each transport has errors of its own.
        raise unloadable(source, error) from error


def read_config(source: ModelSource) -> dict[str, Any]:
    name = os.fspath(_own_files(source))
    if os.path.exists(name) and not os.path.isfile(os.path.join(name, CONFIG_FILE)):
        raise FacBertError(f"{name} is not a fac-bert model: it has no config.json. {REMEDY}")
    if not os.path.exists(name) and (name.count("/") != 1 or name.startswith((".", "/"))):
        raise FacBertError(f"the model {name} was not found. {REMEDY}")
    try:
        return {**json.loads(Path(model_file(name, CONFIG_FILE)).read_bytes())}
    except Exception as error:  # Each transport has errors of its own.
        raise unloadable(source, error) from error


def unloadable(source: ModelSource, error: Exception) -> FacBertError:
    return FacBertError(f"{source} can't be loaded as a fac-bert model ({cause(error)}). {REMEDY}")


def is_export(source: ModelSource) -> bool:
    return read_config(source).get("model_type") == EXPORT_TYPE


def read_labels(source: ModelSource) -> list[str]:
    """The labels of a model or an export, in the order of its logits."""
    config = read_config(source)
    try:
        if config.get("model_type") == EXPORT_TYPE:
            return list(config["settings"]["labels"])
        return [config["id2label"][key] for key in sorted(config["id2label"], key=int)]
    except (KeyError, TypeError, ValueError) as error:
        problem = f"it names no labels, and its type is {config.get('model_type')!r}"
        raise unloadable(source, ValueError(problem)) from error


def read_finders(source: ModelSource) -> list[str]:
    """What a model or an export finds beside the label."""
    config = read_config(source)
    return config.get("settings", config).get("finders") or []


def public_name(source: ModelSource) -> str:
    """A Hub id, or a folder's name without its path."""
    name = os.fspath(source)
    if not os.path.exists(name):
        return name
    folder = Path(os.path.abspath(name))
    if folder.parent.name == "snapshots" and folder.parents[1].name.startswith("models--"):
        return "/".join(folder.parents[1].name.split("--")[1:])  # From `at_revision`.
    return folder.name
