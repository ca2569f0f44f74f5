"""The files that go with a model's weights: its card, its records and an endpoint's handler.

A model carries them from the folder that it was loaded from to wherever it is saved or pushed, for
as long as they describe it. This file is copied into every saved model.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

MARK = "Written by fac-bert"
CARD_FILE = "README.md"
MARKED_FILES = (CARD_FILE, "handler.py", "requirements.txt")
RECORD_KEYS = {"training.json": "training_sha256", "distillation.json": "agreement"}
COMPANION_FILES = (*MARKED_FILES, *RECORD_KEYS)
NAME_IN_CARD = '"FOLDER_OR_REPO_ID"'
SAMPLED_WEIGHTS = 16  # Of each tensor. A step of training changes some of them.


def is_users_own(path: Path) -> bool:
    """Users have files of these names too."""
    if path.name not in COMPANION_FILES or not path.is_file():
        return False
    sign = f'"{RECORD_KEYS[path.name]}":' if path.name in RECORD_KEYS else MARK
    return sign.encode() not in path.read_bytes()


def write_companions(files: Mapping[str, bytes], folder: Path) -> None:
    """Those of the model that was there before go, and a user's own file stays."""
    for path in (folder / name for name in COMPANION_FILES):
        if is_users_own(path):
            continue
        if path.name in files:
            path.write_bytes(files[path.name])
        else:
            path.unlink(missing_ok=True)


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


@dataclass
class _Reader:
    source: Any
    options: Mapping[str, Any]

    def __call__(self) -> dict[str, bytes]:
        paths = []
        for name in COMPANION_FILES:
            with suppress(OSError):  # Missing, or the Hub can't be reached: the model still saves.
                paths.append(Path(str(cached_file(self.source, name, **self.options))))
        return {path.name: path.read_bytes() for path in paths if not is_users_own(path)}

    def __reduce__(self) -> Any:
        return _Reader, (self.source, {**self.options, "token": None})  # Pickles get shared.


def companions_at(source: Any, options: Mapping[str, Any], model: Any) -> Companions | None:
    """A folder's are read now, since it may change. The Hub is asked only when they are needed."""
    if os.path.isdir(source):
        return Companions(_Reader(source, options)().copy, state_of(model))
    cached = {**options, "local_files_only": True, "force_download": False}
    try:
        config = str(cached_file(source, "config.json", **cached))
    except OSError:  # The config was given as an object.
        return None
    # The cache names the folder after the commit, and the branch may have moved on by then.
    commit = Path(config).parents[len(Path(options.get("subfolder") or "").parts)].name
    pinned = {**options, "revision": commit}
    return Companions(_Reader(source, pinned), state_of(model))
