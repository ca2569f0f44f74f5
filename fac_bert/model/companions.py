"""The files that go with a model's weights: its card, its records and an endpoint's handler.

A model carries them from the folder that it was loaded from to wherever it is saved or pushed, for
as long as they describe it.
"""

import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers.utils import cached_file

from fac_bert.model.folder import COMPANION_FILES, CONFIG_FILE, is_users_own


@dataclass
class Companions:
    read: Callable[[], Mapping[str, bytes]]
    state: Any  # Of the model that they describe.

    def describing(self, model: Any) -> Mapping[str, bytes]:
        return self.read() if self.state == state_of(model) else {}


def state_of(model: Any) -> Any:
    """A card describes a model while its labels and a checksum of its weights stay the same."""
    weights = (each.detach() for each in model.parameters() if not each.is_meta)
    return model.config.labels, [zlib.crc32(w.cpu().float().contiguous().numpy()) for w in weights]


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
        config = str(cached_file(source, CONFIG_FILE, **cached))
    except OSError:  # The config was given as an object.
        return None
    # The cache names the folder after the commit, and the branch may have moved on by then.
    commit = Path(config).parents[len(Path(options.get("subfolder") or "").parts)].name
    pinned = {**options, "revision": commit}
    return Companions(_Reader(source, pinned), state_of(model))
