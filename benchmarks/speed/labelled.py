"""The labelled split as the peers take it, and their score."""

from collections.abc import Callable, Iterable
from pathlib import Path

from datasets import Dataset

from fac_bert.corpora.corpus import load_corpus
from fac_bert.evaluation.metrics import macro_f1

Predict = Callable[[list[str]], Iterable[str]]


def part(work: Path, name: str) -> Dataset:
    return load_corpus(work / f"{name}.jsonl")


def macro_f1_on(posts: Dataset, predict: Predict) -> float:
    return macro_f1(posts["label"][:], [str(label) for label in predict(posts["text"][:])]) or 0.0
