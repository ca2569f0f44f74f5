"""The files that go with a model's weights: its card, its records and an endpoint's handler.

A model carries them from the folder that it was loaded from to wherever it is saved or pushed, for
as long as they describe it. This file is copied into every saved model.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

MARK = "Written by fac-bert"
CARD_FILE = "README.md"
MARKED_FILES = (CARD_FILE, "handler.py", "requirements.txt")  # Names that users have files of.
COMPANION_FILES = (*MARKED_FILES, "training.json", "distillation.json")
NAME_IN_CARD = '"FOLDER_OR_REPO_ID"'
SAMPLED_WEIGHTS = 16  # Of each tensor. A step of training changes some of them.


def is_users_own(path: Path) -> bool:
    return path.name in MARKED_FILES and path.is_file() and MARK.encode() not in path.read_bytes()


def write_companions(files: Mapping[str, bytes], folder: Path) -> None:
    """A user's own file of the same name stays."""
    for name, content in files.items():
        if not is_users_own(folder / name):
            (folder / name).write_bytes(content)


def card_for_repo(card: bytes, repo_id: str) -> bytes:
    return card.replace(NAME_IN_CARD.encode(), f'"{repo_id}"'.encode())


@dataclass
class Companions:
    read: Callable[[], Mapping[str, bytes]]
    state: Any  # Of the model that they describe.

    def describing(self, model: Any) -> Mapping[str, bytes]:
        return self.read() if self.state == state_of(model) else {}


def state_of(model: Any) -> Any:
    weights = (each.detach().flatten() for each in model.parameters() if not each.is_meta)
    return model.config.labels, [each[-SAMPLED_WEIGHTS:].tolist() for each in weights]


def read_companions(source: Any, options: Mapping[str, Any]) -> dict[str, bytes]:
    found = (
        cached_file(source, name, _raise_exceptions_for_missing_entries=False, **options)
        for name in COMPANION_FILES
    )
    paths = [Path(path) for path in found if path]
    return {path.name: path.read_bytes() for path in paths if not is_users_own(path)}


def companions_at(source: Any, options: Mapping[str, Any], model: Any) -> Companions | None:
    """A folder's are read now, since it may change. The Hub is asked only when they are needed."""
    if os.path.isdir(source):
        return Companions(read_companions(source, options).copy, state_of(model))
    cached = {**options, "local_files_only": True, "force_download": False}
    try:
        config = str(cached_file(source, "config.json", **cached))
    except OSError:  # The config was given as an object.
        return None
    # The cache names the folder after the commit, and the branch may have moved on by then.
    commit = Path(config).parents[len(Path(options.get("subfolder") or "").parts)].name
    pinned = {**options, "revision": commit}
    return Companions(partial(read_companions, source, pinned), state_of(model))
