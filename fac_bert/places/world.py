"""The world's towns of 500 people or more. They take seconds to pack, so the cache keeps them."""

import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from huggingface_hub import cached_assets_path

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import replacing
from fac_bert.places.towns import Packer, TownTable
from fac_bert.places.world_file import FILE, read_towns


@cache
def world() -> TownTable:
    # The archive has checksums, so a damaged one fails as a missing one does.
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        _cache_file().open("rb") as source,
        np.load(source) as saved,
    ):
        if saved["made_by"] == _maker():
            return TownTable(saved)
    arrays: dict[str, Any] = _packed()
    # With no room for it, the next run is only slower.
    with suppress(OSError, FacBertError), replacing(_cache_file()) as new, new.open("wb") as file:
        np.savez(file, made_by=_maker(), **arrays)
    return TownTable(arrays)


def _cache_file() -> Path:
    return cached_assets_path("fac-bert", "towns") / "world.npz"


def _maker() -> str:
    """It changes with the towns, and with the code that makes their keys."""
    names = ("names.py", "towns.py", "world.py", "world_file.py", FILE.name)
    return str(crc32(b"".join(FILE.with_name(name).read_bytes() for name in names)))


def _packed() -> dict[str, np.ndarray]:
    packer = Packer()
    for town in read_towns():
        packer.add(town)
    return packer.arrays()
