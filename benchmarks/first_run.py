"""From nothing to a report: a new environment, an empty cache, and the tutorial's posts.

`python -m benchmarks.first_run` compares the last commit with one that needed PyTorch. It needs
Git, Make, uv and a network, and most of its time is that of downloads.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.arriving import processor
from benchmarks.cost import RSS_UNITS_PER_MB
from benchmarks.records import RESULTS, save_record

ROOT = Path(__file__).parents[1]
EARLIER = "dd7424e"
REPORT = (".venv/bin/fac-bert", "report", "docs/tutorial/export.csv", "--out", "report.html")


class Way(NamedTuple):
    commit: str
    install: str  # A shell's command, which makes `.venv` in a clone.


# Its Makefile gives the earlier commit PyTorch's CPU build.
WAYS = {
    "earlier_readme": Way(EARLIER, "make install"),
    "earlier_pip": Way(EARLIER, "make install PACKAGES=."),
    "readme": Way(
        "HEAD", 'uv tool install --quiet --python "$PYTHON" . && ln -s tools/fac-bert .venv'
    ),
    "pip": Way("HEAD", '"$PYTHON" -m venv .venv && .venv/bin/pip install --quiet .'),
}


def measure(way: Way) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        commit = subprocess.check_output(["git", "rev-parse", way.commit], cwd=ROOT, text=True)
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit.strip()], cwd=clone, check=True)
        variables = _from_nothing(clone)
        start = time.perf_counter()
        subprocess.run(way.install, shell=True, cwd=clone, env=variables, check=True)
        install_seconds = time.perf_counter() - start
        size = int(subprocess.check_output(["du", "-sk", f"{clone}/.venv/"]).split()[0])
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(REPORT, cwd=clone, env=variables).pid, 0)
        report_seconds = time.perf_counter() - start
    if status:
        sys.exit(f"The report of {way.commit} failed.")
    return {
        "commit": commit[:7],
        "install_seconds": install_seconds,
        "report_seconds": report_seconds,
        "seconds": install_seconds + report_seconds,
        "installed_mb": size // 2**10,
        "peak_memory_mb": usage.ru_maxrss // RSS_UNITS_PER_MB,
    }


def _from_nothing(clone: Path) -> dict[str, str]:
    """No cache of the user's, and Python's usual habit of compiling modules."""
    dropped = ("HF_HUB_CACHE", "HF_ASSETS_CACHE", "PIP_COMPILE", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in dropped} | {
        "PYTHON": os.path.realpath(sys.executable),
        "HF_HOME": str(clone.with_name("hub")),
        "PIP_CACHE_DIR": str(clone.with_name("pip")),
        "UV_CACHE_DIR": str(clone.with_name("uv")),
        "UV_TOOL_DIR": str(clone / "tools"),
        "UV_TOOL_BIN_DIR": str(clone / "commands"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=WAYS, help="try one way, and keep no record")
    if only := parser.parse_args().only:
        print(measure(WAYS[only]))
        return
    if not shutil.which("uv"):
        parser.error("this needs uv on PATH")
    ways = {name: measure(way) for name, way in WAYS.items()}
    quicker = {
        name: ways[f"earlier_{name}"]["seconds"] / ways[name]["seconds"]
        for name in ("readme", "pip")
    }
    machine = {"processor": processor(), "cores": os.cpu_count()}
    record = machine | {"ways": ways, "times_as_quick": quicker}
    save_record("first_run", record, RESULTS.with_name("builtin"))


if __name__ == "__main__":
    main()
