"""The time and peak memory of a command or of this process."""

import os
import resource
import subprocess
import sys
import time

RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def peak_memory_mb() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // RSS_UNITS_PER_MB


def command_cost(*arguments: object) -> dict[str, float]:
    """Of `fac-bert ARGUMENTS`, in a process of its own so that the memory is the command's."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "fac_bert", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"fac-bert {arguments[0]} failed")
    seconds = time.perf_counter() - start
    return {
        "seconds": seconds,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_memory_mb": usage.ru_maxrss // RSS_UNITS_PER_MB,
    }
