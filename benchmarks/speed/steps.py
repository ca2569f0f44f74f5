"""Running each measurement in a process of its own, and keeping its record."""

import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.cost import peak_memory_mb

TEACHER = "ours"  # The folder of the model that the training step leaves.


def _call(function: str, *arguments: Any) -> dict[str, Any]:
    module, name = function.split(".")
    found = getattr(import_module(f"benchmarks.speed.{module}"), name)(*arguments)
    return {"peak_memory_mb": peak_memory_mb()} | found


def run_alone(function: str, *arguments: Any) -> dict[str, Any]:
    """Call "module.function". A child inherits its parent's peak memory, so this imports little."""
    print(f"== {function}", *arguments, file=sys.stderr)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def run_once(record: Path, function: str, *arguments: Any) -> dict[str, Any]:
    """Like `run_alone`, but a step that has its record is skipped."""
    if not record.exists():
        found = run_alone(function, *arguments)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(found, indent=2) + "\n", encoding="utf-8")
    return json.loads(record.read_bytes())
