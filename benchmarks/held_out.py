"""Train on a 70/15/15 split of a corpus, then score and audit the model on the test posts.

    python -m benchmarks.held_out nequake --other-event thagupit --seeds 0 1 2 3 4

A run that has its record is skipped. Flags that this doesn't know go to `fac-bert train`. Posts
stay in `--work`; records hold none.
"""

import argparse
import json
import os
import platform
import random
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset

import fac_bert
from benchmarks.cost import command_cost
from fac_bert.audit.run import audit
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.sources import read_tables
from fac_bert.corpora.splits import three_way
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments.baselines.svm import new_svm
from fac_bert.formats.writers import write_table
from fac_bert.inference.hardware import to_best_device
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions, table_from_rows
from fac_bert.store.loading import load_classifier

SVM_COSTS = (0.1, 0.3, 1, 3, 10)
TUNING_VARIABLES = ("MALLOC_", "GLIBC_TUNABLES", "LD_PRELOAD", "ONEDNN_", "LRU_CACHE_")


def write_split(data: list[str], size: int | None, seed: int, folder: Path) -> dict[str, Dataset]:
    """The corpus's own rows, so that another scorer can read the rationales for itself."""
    tables = read_tables(data, ReadOptions(), usual_split="train")
    rows = [row for table in tables for row in table.rows]
    corpus = load_corpus(data).add_column("index", list(range(len(rows))))
    if size is not None and size < len(rows):
        corpus = corpus.select(sorted(random.Random(seed).sample(range(len(rows)), size)))
    parts = three_way(corpus, seed)
    for name, part in parts.items():
        table = table_from_rows(name, [rows[index] for index in part["index"][:]])
        write_table(table, folder / f"{name}.jsonl")
    return parts


def svm_macro_f1(parts: dict[str, Dataset]) -> float | None:
    """TF-IDF of words and pairs, and a linear SVM whose cost is chosen on the validation posts."""

    def score(svm: Any, part: str) -> float:
        return macro_f1(parts[part]["label"][:], svm.predict(parts[part]["text"][:]).tolist()) or 0

    train = parts["train"]
    svms = [new_svm(cost).fit(train["text"][:], train["label"][:]) for cost in SVM_COSTS]
    return score(max(svms, key=lambda svm: score(svm, "validation")), "test")


def on_other_event(folder: Path, data: str, seed: int) -> dict[str, Any]:
    """Its test posts of the classes that both have. A label of any other class is an error."""
    model = to_best_device(load_classifier(folder))
    labels = model.config.labels
    test = three_way(load_corpus(data), seed)["test"].to_list()
    rows = [row for row in test if row["label"] in labels]
    gold, found = (
        [row["label"] for row in rows],
        list(predict_texts(model, [r["text"] for r in rows])),
    )
    by_context = [labels[p.output["context_logits"].argmax()] if p.label else None for p in found]
    return {
        "posts": len(rows),
        "macro_f1": macro_f1(gold, [each.label for each in found]),
        "context_macro_f1": macro_f1(gold, by_context),
    }


def audit_figures(report: dict[str, Any]) -> dict[str, Any]:
    relevant = report["relevant"]
    return {
        "relevant_posts": relevant["posts"],
        **{
            name: figures["mean" if name.startswith(("tau", "highlight")) else "median"]
            for name, figures in (relevant["attention"] | relevant["highlight"]).items()
        },
        "attention_outside_highlight": relevant["highlight"]["attention_outside_highlight"]["max"],
        **{name: relevant[name] for name in ("erasure", "stop_words", "mask_probe")},
        **{name: report["agreement"][name] for name in ("iou_f1", "auprc")},
        "behaviour": report["behaviour"],
    }


def measure(options: Any, seed: int, folder: Path, flags: list[str]) -> dict[str, Any]:
    folder.mkdir(parents=True, exist_ok=True)
    parts = write_split(options.data, options.max_posts, seed, folder)
    model, test = folder / "model", folder / "test.jsonl"
    cost = command_cost(
        "train",
        *(folder / "train.jsonl", "--validation-data", folder / "validation.jsonl"),
        *("--out", model, "--overwrite", "--seed", seed, "--rationale-budget", 0.5, *flags),
    )
    fac_bert.classify(test, model=model, out=folder / "predictions.jsonl")
    training = json.loads((model / "training.json").read_bytes())
    audited = options.audited_posts or len(parts["test"])
    report = audit([test], model=model, out=folder, max_posts=audited, quick=True, seed=seed)
    return {
        "training": {k: v for k, v in training.items() if k not in ("log_history", "validation")},
        "training_cost": cost,
        "test": fac_bert.evaluate(test, model=model),
        "svm_macro_f1": svm_macro_f1(parts),
        "other_event": options.other_event and on_other_event(model, options.other_event, seed),
        "audit": audit_figures(report),
        "machine": {
            "cpu": torch.cpu.get_capabilities().get("cpu_name", platform.machine()),
            "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
            "threads": torch.get_num_threads(),
            # With any of these, the time and memory are not what a user would see.
            "tuned_by": sorted(k for k in os.environ if k.startswith(TUNING_VARIABLES)),
        },
        "versions": {"fac-bert": fac_bert.__version__}
        | {name: version(name) for name in ("torch", "transformers")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", nargs="+", help="a corpus name, or the files of one corpus")
    parser.add_argument("--name", help="of these runs (default: the corpus's)")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--max-posts", type=int, help="use a random sample of this size")
    parser.add_argument("--audited-posts", type=int, help="(default: every test post)")
    parser.add_argument("--other-event", metavar="DATA", help="also score on its shared classes")
    parser.add_argument("--work", type=Path, default=Path("runs/held_out"))
    parser.add_argument("--results", type=Path, default=Path("results/held_out"))
    options, flags = parser.parse_known_args()
    options.results.mkdir(parents=True, exist_ok=True)
    for seed in options.seeds:
        name = f"{options.name or Path(options.data[0]).stem}-{seed}"
        if not (path := options.results / f"{name}.json").exists():
            record = measure(options, seed, options.work / name, flags)
            path.write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    main()
