"""The built-in model's start, speed and memory beside another model's, in one run.

`python -m benchmarks.builtin_speed --against runs/general`, with FAC_BERT_DATA set.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.__main__ import STREAM
from benchmarks.speed.machine import describe
from benchmarks.speed.posts import texts_of, write_texts


def classify(*arguments: object) -> tuple[float, float]:
    """The whole command's seconds by the clock, and its peak megabytes."""
    command = [sys.executable, "-m", "fac_bert", "classify", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.builtin_speed", description=__doc__)
    parser.add_argument("--against", required=True, help="the general model's folder")
    parser.add_argument("--posts", type=int, default=4000)
    parser.add_argument("--out", type=Path, default=Path("results/builtin/speed.json"))
    flags = parser.parse_args()
    texts = random.Random(0).sample(list(dict.fromkeys(texts_of(STREAM))), flags.posts)
    # The first of these also fills the cache.
    starts = [classify("--text", "two people are trapped")[0] for _ in range(4)][1:]
    record = {"machine": describe(), "posts": flags.posts, "first_result_seconds": median(starts)}
    with TemporaryDirectory() as work:
        write_texts(texts, posts := Path(work, "posts.csv"))
        for name, model in (("builtin", "builtin"), ("general", flags.against)):
            seconds, peak = classify(posts, "--model", model, "--out", Path(work, "out.csv"))
            record[name] = {"posts_per_second": flags.posts / seconds, "peak_memory_mb": peak}
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    flags.out.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(record, indent=2))


if __name__ == "__main__":
    main()
