"""Whole commands, start-up included: how a run grows with its input, and how soon help comes."""

from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.cost import command_cost

COUNTS = [1, 100_000, 1_000_000]  # The first gives the time of starting up.


def scaling(work: Path, name: str) -> dict[str, Any]:
    flags = ("--model", work / name, "--out", work / "many-out.csv")
    return {str(n): command_cost("classify", work / f"many-{n}.csv", *flags) for n in COUNTS}


def help_time() -> dict[str, Any]:
    return {"seconds": median(command_cost("--help")["seconds"] for _ in range(9))}
