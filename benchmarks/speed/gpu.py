"""fac-bert beside the stock pipeline on an NVIDIA GPU: `python -m benchmarks.speed.gpu`.

Only speed is measured, so our model trains for one epoch and the stock one not at all.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import fac_bert
from benchmarks.records import save_record
from benchmarks.speed import machine, ours, posts, stock
from benchmarks.speed.steps import TEACHER
from fac_bert.inference.hardware import without_cudnn_attention
from fac_bert.store.locating import public_name, read_config
from fac_bert.training.recipes import RECIPES

STOCK_POSTS, OUR_POSTS = 4096, 32_768  # About a second's work for each.
SECONDS = 2.0  # For which each contestant is repeated.


def measure(work: Path, encoder: str) -> dict[str, Any]:
    posts.write_texts(posts.texts_of("sample"), work / "timed.csv")
    posts.make_many(work, [STOCK_POSTS, OUR_POSTS])
    few, many = (work / f"many-{count}.csv" for count in (STOCK_POSTS, OUR_POSTS))
    fac_bert.train("sample", out=work / TEACHER, encoder=encoder, epochs=1)
    classes = len(read_config(work / TEACHER)["id2label"])
    peer = AutoModelForSequenceClassification.from_pretrained(encoder, num_labels=classes)
    for part in (peer, AutoTokenizer.from_pretrained(encoder)):
        part.save_pretrained(work / "stock")

    with without_cudnn_attention():  # As fac-bert runs, or so short a run would time its plans.
        rows = {
            "stock": stock.speed(work, few, None, SECONDS),
            "stock-tuned": stock.tuned_speed(work, few, max(stock.BATCH_SIZES), SECONDS),
        }
    rows[TEACHER] = ours.speed(work, many, None, TEACHER, SECONDS)
    return {
        "machine": machine.describe() | {"cuda": torch.version.cuda},
        "encoder": public_name(encoder),
        "classifying": rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.gpu", description=__doc__)
    parser.add_argument("--encoder", default=RECIPES["default"].encoder)
    parser.add_argument("--results", type=Path, default=Path("results/speed"), help="for gpu.json")
    flags = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no NVIDIA GPU. For the processor, run `make benchmark`.")
    with TemporaryDirectory() as work:
        save_record("gpu", measure(Path(work), flags.encoder), flags.results)


if __name__ == "__main__":
    main()
