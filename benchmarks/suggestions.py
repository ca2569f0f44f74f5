"""Label 200 posts of a new event, as simulated with THAGUPIT's own labels and rationales.

    python -m benchmarks.suggestions --model runs/nepal

The model must never have seen Hagupit, so it can't be the general one.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from datasets import Dataset

import fac_bert
from benchmarks.records import save_record
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.files import read_file
from fac_bert.corpora.splits import three_way
from fac_bert.correcting.suggest import suggest
from fac_bert.platforms.columns import ReadOptions

COUNT = 200
SCORES = ("macro_f1", "token_f1")


def suggested(pool: Dataset, model: str, seed: int, work: Path) -> Dataset:
    posts, sheet = pool.add_column("id", list(range(len(pool)))), work / "sheet.jsonl"
    suggest(posts.select_columns(["id", "text"]), model=model, out=sheet, count=COUNT, seed=seed)
    return pool.select([int(row["id"]) for row in read_file(sheet, ReadOptions()).rows])


def one_seed(model: str, seed: int, work: Path) -> dict[str, dict[str, float]]:
    parts = three_way(load_corpus("thagupit"), seed)
    pool = parts["train"]
    by_chance = pool.select(random.Random(seed).sample(range(len(pool)), COUNT))
    trainings: dict[str, tuple[Dataset, str | None]] = {
        "suggested": (suggested(pool, model, seed, work), model),
        "random": (by_chance, model),
        "random_from_scratch": (by_chance, None),
    }
    folders: dict[str, Any] = {"no_labels": model}
    for name, (posts, start) in trainings.items():
        folders[name] = work / name
        fac_bert.train(posts, out=folders[name], init_from=start, seed=seed)
    found = {name: fac_bert.evaluate(parts["test"], model=each) for name, each in folders.items()}
    return {name: {score: each[score] for score in SCORES} for name, each in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])  # 0 chose the settings.
    flags = parser.parse_args()
    runs = {}
    for seed in flags.seeds:
        with tempfile.TemporaryDirectory() as work:
            runs[seed] = one_seed(flags.model, seed, Path(work))
    means = {
        name: {score: mean(run[name][score] for run in runs.values()) for score in SCORES}
        for name in runs[flags.seeds[0]]
    }
    save_record("suggestions", {"posts": COUNT, "mean": means, "seeds": runs})


if __name__ == "__main__":
    main()
