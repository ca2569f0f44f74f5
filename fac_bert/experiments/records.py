"""One small JSON file for each finished run. A record holds no post."""

import json
import logging
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from fac_bert import __version__
from fac_bert.errors import FacBertError, cause, listing
from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.writers import check_destination
from fac_bert.inference.hardware import best_device, half_precision

logger = logging.getLogger(__name__)

Record = dict[str, Any]
LIBRARIES = ("torch", "transformers", "scikit-learn", "scipy")
DECIMALS = 4


def recorded(path: Path, settings: dict[str, Any], measure: Callable[[], Record]) -> Record:
    """The record at `path`, which is measured and written unless it is there already."""
    if path.exists():
        logger.info("Using the record %s. Delete it to repeat that run.", path)
    else:
        check_destination(path, [])
        logger.info("Training for %s.", path)
        start = time.perf_counter()
        scores = json.loads(json.dumps(measure()), parse_float=lambda x: round(float(x), DECIMALS))
        seconds = round(time.perf_counter() - start)
        write_record(path, {"settings": settings, **scores, "seconds": seconds, **_machine()})
    record = read_record(path)
    check_settings(path, record, settings)
    return record


def check_settings(path: Path, record: Record, settings: dict[str, Any]) -> None:
    if others := [name for name in settings if record["settings"].get(name) != settings[name]]:
        raise FacBertError(
            f"{path} is of a run with other settings ({listing(others)}). Choose another --out."
        )


def read_record(path: Path) -> Record:
    try:
        record = json.loads(path.read_bytes())
        if not (isinstance(record, dict) and isinstance(record.get("settings"), dict)):
            raise ValueError("it has no settings")
    except (OSError, ValueError) as error:
        raise FacBertError(
            f"{path} is not a run's record ({cause(error)}). Move it, or choose another --out."
        ) from error
    return record


def read_records(folder: Path) -> dict[Path, Record]:
    return {path: read_record(path) for path in sorted(folder.glob("*.json"))}


def write_record(path: Path, record: Record) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def _machine() -> Record:
    device = best_device().type
    return {
        "machine": {
            "device": device,
            "threads": torch.get_num_threads(),
            "native_bfloat16": half_precision(device) is torch.bfloat16,
        },
        "versions": {"fac-bert": __version__} | {name: version(name) for name in LIBRARIES},
    }
