"""The folder that a model is saved in. Nothing is replaced unasked, and other files stay."""

import json
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from configuration_fac_bert import FacBertConfig
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.disk.partial import building, remove
from fac_bert.formats.disk.replacing import exchange, replacing, writing
from fac_bert.formats.writers import check_destination
from fac_bert.model.folder import (
    CONFIG_FILE,
    DISTILLATION_FILE,
    MARKED_FILES,
    MODEL_FILES,
    PACK_FOLDER,
    PACKED_ENCODER_FILE,
    PHASE1_FOLDER,
    RECORD_FILE,
    RECORD_KEYS,
    is_users_own,
    matching,
)
from fac_bert.store.locating import ModelSource, is_export, model_file

logger = logging.getLogger(__name__)

UNFINISHED_FOLDER = "unfinished-model"  # Where a run works while the one that it replaces stays.


def holds_model(folder: Path) -> bool:
    try:
        return bool(
            FacBertConfig.from_json_file(folder / CONFIG_FILE).architectures == ["FacBertModel"]
        )
    except (OSError, ValueError, TypeError):
        return False


def model_files(folder: Path, keep: Path | None = None) -> list[Path]:
    found = matching(folder, MODEL_FILES)
    if (folder / PACK_FOLDER / PACKED_ENCODER_FILE).is_file():  # Else it is a user's own folder.
        found.append(folder / PACK_FOLDER)
    ours = (path for path in found if not (path.name in MARKED_FILES and is_users_own(path)))
    return [path for path in ours if keep is None or path.resolve() != keep.resolve()]


def check_model_folder(folder: Path, *, overwrite: bool, keep: Path | None = None) -> None:
    if folder.exists() and not folder.is_dir():
        raise FacBertError(f"{folder} is a file. Give a folder to save the model in.")
    found = model_files(folder, keep)
    is_ours = any(holds_model(f) or read_record(f) for f in (folder, folder / PHASE1_FOLDER))
    if found and not (is_ours or _holds_export(folder)):
        raise FacBertError(
            f"{folder} has files that a model would replace ({listing(f.name for f in found)}), "
            "and is not a fac-bert model. Choose another folder."
        )
    if found and not overwrite:
        raise FacBertError(
            f"{folder} already holds a model. Choose another folder, or pass --overwrite."
        )


def check_derived_folder(folder: Path, source: ModelSource, *, overwrite: bool) -> None:
    """For a student or an export, which must not replace the model that it is made from."""
    replaced = [folder, *model_files(folder)] if folder.is_dir() else []
    kept = [path for path in (Path(source), Path(source, PHASE1_FOLDER)) if path.is_dir()]
    if any(path.is_dir() and path.samefile(own) for path in replaced for own in kept):
        raise FacBertError(f"{folder} holds the model itself, which would be lost. Choose another.")
    check_model_folder(folder, overwrite=overwrite)


def _holds_export(folder: Path) -> bool:
    try:
        return is_export(folder)
    except FacBertError:
        return False


@contextmanager
def staged(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """Where to build a model, so that a failed training leaves `folder` as it was."""
    check_destination(folder / RECORD_FILE, [])
    with writing(folder), building(folder / "training") as staging:
        staging.mkdir()
        yield staging
        if model_files(folder) and not overwrite:
            kept = staging.rename(folder / f"training-{secrets.token_hex(4)}")
            raise FacBertError(
                f"another model was saved in {folder} meanwhile. This one is in {kept}."
            )
        install(staging, folder)


def install(new: Path, folder: Path, keep: Path | None = None) -> None:
    """Put the whole model in `new` in the place of the one in `folder`."""
    old, moves = model_files(folder, keep), {}
    # The config goes last, so that the folder is a model only when it is whole.
    waiting = sorted(new.iterdir(), key=lambda path: path.name != CONFIG_FILE)
    while waiting:
        target = folder / (path := waiting.pop()).relative_to(new)
        if is_users_own(target):
            logger.warning("%s is your own, so it was not replaced.", target)
        elif target.is_dir() and target not in old:  # Such as a logger's, with earlier runs.
            waiting += path.iterdir()
        else:
            moves[path] = target
    with writing(folder):
        exchange(old, moves)
    remove(new)


def write_record(folder: Path, record: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / RECORD_FILE) as temporary:
        temporary.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def read_record(folder: Path) -> dict[str, Any]:
    """How the model in `folder` was trained, or {} if it doesn't say."""
    return record_of(folder) if folder.is_dir() else {}


def record_of(source: ModelSource) -> dict[str, Any]:
    """Likewise, for a folder or a Hub id."""
    return _read(source, RECORD_FILE)


def distillation_of(source: ModelSource) -> dict[str, Any]:
    return _read(source, DISTILLATION_FILE)


def _read(source: ModelSource, name: str) -> dict[str, Any]:
    try:
        record = json.loads(Path(model_file(source, name)).read_bytes())
    except Exception:  # Each transport has errors of its own.
        return {}
    return record if isinstance(record, dict) and RECORD_KEYS[name] in record else {}
