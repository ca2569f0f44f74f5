"""Jain & Wallace's experiments on bAbI and SNLI, where a second text steers the attention."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import torch
from transformers import set_seed

from configuration_fac_bert import FacBertConfig
from fac_bert.corpora.named import checked_path
from fac_bert.corpora.pairs import FILES, Pair, read_babi, read_snli
from fac_bert.errors import FacBertError, check_seed
from fac_bert.experiments.attention_steps import (
    SPLITS,
    Part,
    Parts,
    Training,
    audit,
    checksum,
    invented_parts,
    records_folder,
    shortened,
    train,
    vocabulary_of,
)
from fac_bert.experiments.baselines.conditioned_attention import ConditionedAttention, as_one_text
from fac_bert.experiments.baselines.word_vectors import word_vectors
from fac_bert.experiments.records import Record, recorded
from fac_bert.inference.predict import predict_texts
from fac_bert.store.locating import public_name
from fac_bert.training.recipes import RECIPES

ENCODERS = ("bilstm", "average")
DEVELOPMENT_SHARE = 0.1  # The end of the training file, so that a story stays on one side.
TINY_QUESTION = "What is this post about?"


class Task(NamedTuple):
    read: Callable[[str | Path], list[Pair]]
    embedding_size: int | None  # Of random word vectors. None takes pretrained ones.
    hidden_size: int
    training: Training
    audited: int  # Test examples. Leave-one-out costs the square of a passage's length.


# The sizes and batches are theirs. Rates were chosen on development parts, and task 3 has task 2's.
TASKS = {
    "babi1": Task(read_babi, 50, 32, Training(8, 50, 1e-3), audited=500),
    "babi2": Task(read_babi, 50, 32, Training(40, 50, 4e-3), audited=200),
    "babi3": Task(read_babi, 50, 32, Training(30, 50, 4e-3), audited=100),
    "snli": Task(read_snli, None, 128, Training(5, 128, 1e-3), audited=1500),
}


def reproduce(
    name: str,
    *,
    out: Path | None = None,
    data: Sequence[str] | None = None,
    encoder: str = RECIPES["default"].encoder,
    epochs: int | None = None,
    seed: int = 0,
    tiny: bool = False,
) -> list[Record]:
    """Train and audit each encoder on a task, unless `out` has its record. Returns the records."""
    check_seed(seed)
    task = TASKS[name]
    training = task.training if epochs is None else replace(task.training, epochs=epochs)
    parts = _invented() if tiny and not data else read_parts(name, data)
    parts = shortened(parts) if tiny else parts
    shared = {
        "vectors": "random" if task.embedding_size else public_name(encoder),
        "epochs": training.epochs,
        "rate": training.rate,
        "audited": task.audited,
        "seed": seed,
        "data_sha256": checksum(parts),
    }

    def measure(kind: str) -> Record:
        model = new_model(task, kind, parts["train"], encoder, seed)
        scores = train(model, parts, training, accuracy, seed)
        return {
            "examples": {split: len(part.texts) for split, part in parts.items()},
            "development_accuracy": scores,
            "accuracy": accuracy(model, parts["test"]),
            **audit(model, parts["test"], seed, task.audited),
        }

    return [
        recorded(
            records_folder(out, tiny=tiny) / f"{name}-{kind}-{seed}.json",
            {"task": name, "encoder": kind, "attention": "additive"} | shared,
            partial(measure, kind),
        )
        for kind in ENCODERS
    ]


def read_parts(name: str, data: Sequence[str] | None) -> Parts:
    """From a training file, a development file if there are three, and a test file."""
    if data and len(data) not in (2, 3):
        raise FacBertError(
            f"{name} takes --data two or three times: the file to train on, "
            "a development file if you have one, and the file to test on."
        )
    paths: Sequence[str | Path] = data or [checked_path(name, each) for each in FILES[name]]
    files = [_read(name, path) for path in paths]
    if len(files) == 2:
        texts, labels = files[0]
        cut = len(texts) - round(len(texts) * DEVELOPMENT_SHARE)
        files[:1] = Part(texts[:cut], labels[:cut]), Part(texts[cut:], labels[cut:])
    if not files[1].texts or len(set(files[0].labels)) < 2:
        raise FacBertError(
            f"{paths[0]} is too small to train on. Give ten examples or more, of several answers."
        )
    return dict(zip(SPLITS, files, strict=True))


def new_model(task: Task, kind: str, part: Part, encoder: str, seed: int) -> ConditionedAttention:
    tokenizer, vocabulary = vocabulary_of(part)
    vectors = None if task.embedding_size else word_vectors(vocabulary, encoder)
    set_seed(seed)
    if vectors is None:
        vectors = torch.randn(len(vocabulary), task.embedding_size or 0)
    labels = sorted(set(part.labels))
    return ConditionedAttention(kind, task.hidden_size, tokenizer, vectors, labels)


def accuracy(model: Any, part: Part) -> float:
    predictions = zip(predict_texts(model, part.texts), part.labels, strict=True)
    return mean(float(prediction.label == label) for prediction, label in predictions)


def _read(name: str, path: str | Path) -> Part:
    pairs = TASKS[name].read(path)
    texts = [as_one_text(pair.passage, pair.question) for pair in pairs]
    if not texts:
        raise FacBertError(f"{path} has no example with an answer. Give a file of {name}.")
    if max(map(len, texts)) > FacBertConfig.max_characters:
        raise FacBertError(
            f"{path} has an example of over {FacBertConfig.max_characters:,} characters. "
            "Shorten it, or leave it out."
        )
    return Part(texts, [pair.label for pair in pairs])


def _invented() -> Parts:
    return {
        name: Part([as_one_text(text, TINY_QUESTION) for text in part.texts], part.labels)
        for name, part in invented_parts().items()
    }
