"""Train on 80% of a corpus, classify the rest, and record the scores, time and memory.

    python benchmarks/held_out.py nequake thagupit --seeds 0 1 2

Flags that it doesn't know go to `fac-bert train`. Posts stay in `--work`; records hold none.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from fac_bert.data.corpus import load_corpus
from fac_bert.data.named import corpus_path
from fac_bert.data.readers import read_file, table_from_rows
from fac_bert.data.splits import hold_out
from fac_bert.data.table import ReadOptions
from fac_bert.data.writers import write_table

HELD_OUT_SHARE = 0.2
BUDGET = 0.5
RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def write_split(corpus: str, seed: int, folder: Path) -> None:
    """The corpus's own rows, so that another scorer can read the rationales for itself."""
    rows = read_file(corpus_path(corpus), ReadOptions()).rows
    numbered = load_corpus(corpus).add_column("index", list(range(len(rows))))
    for name, part in zip(("train", "test"), hold_out(numbered, HELD_OUT_SHARE, seed), strict=True):
        table = table_from_rows(name, [rows[index] for index in part["index"][:]])
        write_table(table, folder / f"{name}.jsonl")


def run(*arguments: object) -> dict[str, int]:
    """Run a command in a process of its own, and return what it cost."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "fac_bert", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"fac-bert {arguments[0]} failed")
    seconds = round(time.perf_counter() - start)
    return {"seconds": seconds, "peak_memory_mb": usage.ru_maxrss // RSS_UNITS_PER_MB}


def measure(corpus: str, seed: int, folder: Path, flags: list[str]) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    write_split(corpus, seed, folder)
    model, test, scores = folder / "model", folder / "test.jsonl", folder / "scores.json"
    flags = ["--rationale-budget", str(BUDGET), "--seed", str(seed), "--overwrite", *flags]
    cost = run("train", folder / "train.jsonl", "--out", model, *flags)
    run("classify", test, "--model", model, "--out", folder / "predictions.jsonl")
    run("evaluate", test, "--model", model, "--json", scores)
    training = json.loads((model / "training.json").read_bytes())
    return {
        "corpus": corpus,
        "training": {k: v for k, v in training.items() if k not in ("log_history", "validation")},
        "training_cost": cost,
        "held_out": json.loads(scores.read_bytes()),
        "machine": {
            "cpu": torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
            "threads": torch.get_num_threads(),
        },
        "versions": {name: version(name) for name in ("fac-bert", "torch", "transformers")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--work", type=Path, default=Path("runs/held_out"))
    parser.add_argument("--results", type=Path, default=Path("results/held_out"))
    options, flags = parser.parse_known_args()
    options.results.mkdir(parents=True, exist_ok=True)
    for seed in options.seeds:
        for corpus in options.corpora:
            name = f"{corpus}-{options.recipe}-{seed}"
            record = measure(
                corpus, seed, options.work / name, ["--recipe", options.recipe, *flags]
            )
            (options.results / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    main()
