"""Measure fac-bert and its peers side by side: `make benchmark`.

Each step runs in a process of its own and leaves a record in --work, so a stopped run goes on.
"""

import argparse
import json
import os
import shutil
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

from benchmarks.speed.commands import COUNTS
from benchmarks.speed.steps import TEACHER, run_once
from benchmarks.speed.timing import ROUNDS

STREAM = Path(os.environ.get("FAC_BERT_DATA", "."), "streams", "hagupit_2014-12-03_04.csv.gz")
EXPORTS = {  # Each one's model, and whether it has 8 bits.
    "onnx": (TEACHER, False),
    "onnx-int8": (TEACHER, True),
    "student-onnx": ("student", False),
}
FAST = ("student", "student-onnx", "model2vec")
PARTS = ("training", "onnx", "setfit", "model2vec", "captum", "scaling")


def measure(flags: argparse.Namespace) -> dict[str, Any]:
    work, encoder = flags.work, flags.encoder
    wanted = set(PARTS).difference(flags.skip)

    def step(function: str, *arguments: Any, name: str = "", peak: bool = False) -> dict[str, Any]:
        record = work / "records" / f"{function}{'.' * bool(name)}{name}.json"
        found = run_once(record, function, *arguments)
        return {key: value for key, value in found.items() if peak or key != "peak_memory_mb"}

    found = {
        "machine": step("machine.describe"),
        "data": step("posts.prepare", work, flags.corpus, flags.stream),
        "encoder": os.path.basename(encoder) if os.path.exists(encoder) else encoder,
        "training": {
            name: step("training.train", work, name, encoder, name=name, peak=True)
            for name in ([TEACHER, "plain"] if "training" in wanted else [TEACHER])
        },
        "distillation": step("ours.distill", work, peak=True),
    }
    exports = EXPORTS if "onnx" in wanted else {}
    for name, (model, int8) in exports.items():
        step("ours.export", work, model, name, int8, name=name)
    peers = {"stock": "stock", "setfit": "set_fit", "model2vec": "static_vectors"}
    peers = {name: module for name, module in peers.items() if name in {"stock", *wanted}}
    rows = {name: step(f"{module}.train", work, encoder) for name, module in peers.items()}

    timed = {name: [f"{module}.speed"] for name, module in peers.items()}
    timed["stock-tuned"] = ["stock.tuned_speed"]
    timed |= {name: ["ours.speed", name] for name in (TEACHER, "student", *exports)}
    if exports:
        timed["bare-encoder"] = ["bare_encoder.speed", "onnx"]
    if "captum" in wanted:
        timed["captum"] = ["gradients.speed"]
    for name, figures in _in_turns(work, timed).items():
        rows[name] = rows.get(name, {}) | figures
    if "captum" in wanted:
        rows["captum"] |= step("gradients.quality", work, TEACHER)
        rows["captum"]["macro_f1"] = rows["stock"]["macro_f1"]
    for name in (TEACHER, "student", *exports):
        rows[name] |= step("ours.quality", work, name, name=name)
    found["classifying"] = rows

    if "scaling" in wanted:
        step("posts.make_many", work, COUNTS)
        found["scaling"] = step("commands.scaling", work, "student-onnx" if exports else "student")
    return found | {"help": step("commands.help_time")}


def _in_turns(work: Path, timed: dict[str, list[str]]) -> dict[str, dict[str, Any]]:
    """In each round the slow take the same sample of the posts, and the fast take them all."""
    rounds: dict[str, list[dict[str, Any]]] = {name: [] for name in timed}
    for number in range(ROUNDS):
        for name, (function, *more) in timed.items():
            posts = work / ("timed.csv" if name in FAST else f"timed-{number}.csv")
            setting = rounds[name][0].get("setting") if number else None
            record = work / "records" / f"speed.{name}.{number}.json"
            rounds[name].append(run_once(record, function, work, posts, setting, *more))
    return {
        name: {
            "setting": each[0].get("setting"),
            "posts_per_second": harmonic_mean(found["posts_per_second"] for found in each),
            "posts_per_second_by_round": [found["posts_per_second"] for found in each],
            "peak_memory_mb": max(found["peak_memory_mb"] for found in each),
        }
        for name, each in rounds.items()
    }


def _start_or_go_on(flags: argparse.Namespace) -> None:
    """A stopped run's records are kept only for the same data and encoder."""
    note, given = (
        flags.work / "records" / "given.txt",
        repr([flags.corpus, flags.stream, flags.encoder]),
    )
    if not (note.exists() and note.read_text(encoding="utf-8") == given):
        shutil.rmtree(note.parent, ignore_errors=True)
        note.parent.mkdir(parents=True)
        note.write_text(given, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--corpus", default="thagupit", help="labelled posts, with rationales")
    add("--stream", type=Path, default=STREAM, help="unlabelled posts, to time and to distil from")
    add("--encoder", default="intfloat/e5-small-v2")
    add("--skip", nargs="+", default=[], choices=PARTS)
    add("--work", type=Path, default=Path("runs/speed"), help="for the models and the records")
    add("--out", type=Path, default=Path("results/speed/cpu.json"))
    flags = parser.parse_args()
    if not flags.stream.is_file():
        parser.error(f"{flags.stream} was not found. Set FAC_BERT_DATA, or give --stream.")
    _start_or_go_on(flags)
    found = measure(flags)
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    flags.out.write_text(json.dumps(found, indent=2) + "\n", encoding="utf-8")

    shutil.rmtree(flags.work / "records")  # The next run measures again.

    from benchmarks.speed.report import report

    report(found, flags.out)


if __name__ == "__main__":
    main()
