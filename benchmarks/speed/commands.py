"""Whole commands, start-up included: how a run grows with its input, and how soon help comes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.speed.steps import RSS_UNITS_PER_MB

COUNTS = [1, 100_000, 1_000_000]  # The first gives the time of starting up.


def _measure(*arguments: object) -> dict[str, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "fac_bert", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"fac-bert {arguments[0]} failed")
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "peak_memory_mb": usage.ru_maxrss // RSS_UNITS_PER_MB}


def scaling(work: Path, name: str) -> dict[str, Any]:
    flags = ("--model", work / name, "--out", work / "many-out.csv")
    return {str(n): _measure("classify", work / f"many-{n}.csv", *flags) for n in COUNTS}


def help_time() -> dict[str, Any]:
    return {"seconds": median(_measure("--help")["seconds"] for _ in range(9))}
