"""The time and peak memory of a command or of this process."""

import json
import os
import resource
import subprocess
import sys
import time

RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def peak_memory_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // RSS_UNITS_PER_MB


def command_cost(*arguments: object) -> dict[str, float]:
    """Of `fac-bert ARGUMENTS`.

    A process's peak starts at its parent's memory, so the parent is this file, run on its own.
    """
    command = [sys.executable, "-P", __file__, *map(str, arguments)]
    measured = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if measured.returncode:
        sys.exit(f"fac-bert {arguments[0]} failed")
    return json.loads(measured.stdout)


def _measure(arguments: list[str]) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "fac_bert", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(1)
    cost = {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_memory_mb": usage.ru_maxrss // RSS_UNITS_PER_MB,
    }
    print(json.dumps(cost))


if __name__ == "__main__":
    _measure(sys.argv[1:])
