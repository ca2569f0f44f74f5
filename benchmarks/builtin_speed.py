"""The built-in model's start, speed and memory, beside the stock pipeline on the same encoder.

`python -m benchmarks.builtin_speed`, with FAC_BERT_DATA set. They take turns, in one run.
"""

import argparse
import random
from pathlib import Path
from statistics import harmonic_mean, median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.cost import command_cost
from benchmarks.records import save_record
from benchmarks.speed.__main__ import STREAM
from benchmarks.speed.posts import texts_of, write_texts
from benchmarks.speed.steps import run_alone
from benchmarks.speed.timing import ROUNDS
from fac_bert.inference.backends import builtin_export
from fac_bert.store.naming import model_name

OTHERS = {
    "stock": "stock.speed",
    "stock-tuned": "stock.tuned_speed",
    "stock-with-names": "stock.speed_with_names",
    "bare-encoder": "bare_encoder.speed",
}


def first_result_seconds() -> float:
    return command_cost("classify", "--text", "two people are trapped")["seconds"]


def builtin_round(work: Path, posts: Path, count: int) -> dict[str, Any]:
    """The whole command, from file to file. The stock pipeline is timed once it has loaded."""
    start = first_result_seconds()
    cost = command_cost("classify", posts, "--out", work / "out.csv")
    return {
        "first_result_seconds": start,
        "posts_per_second": count / cost["seconds"],
        "posts_per_second_once_loaded": count / (cost["seconds"] - start),
        "peak_memory_mb": cost["peak_memory_mb"],
    }


def measure(work: Path, texts: list[str], rounds: int) -> dict[str, Any]:
    write_texts(texts, posts := work / "posts.csv")
    first_result_seconds()  # It fills the cache.
    run_alone("stock.save_builtin_encoder", work)
    found: dict[str, list[dict[str, Any]]] = {name: [] for name in ("builtin", *OTHERS)}
    for number in range(rounds):
        found["builtin"].append(builtin_round(work, posts, len(texts)))
        for name, function in OTHERS.items():
            batch_size = found[name][0]["setting"] if number else None
            export = [builtin_export()] if name == "bare-encoder" else []
            found[name].append(run_alone(function, work, posts, batch_size, *export))
    start = median(each["first_result_seconds"] for each in found["builtin"])
    return {"first_result_seconds": start} | {name: summary(found[name]) for name in found}


def summary(rounds: list[dict[str, Any]]) -> dict[str, Any]:
    rates = [name for name in rounds[0] if name.startswith("posts_per_second")]
    return {name: harmonic_mean(each[name] for each in rounds) for name in rates} | {
        "posts_per_second_by_round": [each["posts_per_second"] for each in rounds],
        "peak_memory_mb": max(each["peak_memory_mb"] for each in rounds),
        "batch_size": rounds[0].get("setting"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.builtin_speed", description=__doc__)
    parser.add_argument("--posts", type=int, default=4000)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--out", type=Path, default=Path("results/builtin"), help="a folder")
    flags = parser.parse_args()
    texts = random.Random(0).sample(list(dict.fromkeys(texts_of(STREAM))), flags.posts)
    machine = run_alone("machine.describe")
    del machine["peak_memory_mb"]
    record = {"machine": machine, "model": model_name("builtin"), "posts": flags.posts}
    with TemporaryDirectory() as work:
        save_record("speed", record | measure(Path(work), texts, flags.rounds), flags.out)


if __name__ == "__main__":
    main()
