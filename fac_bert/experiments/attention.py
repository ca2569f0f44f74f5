"""Jain & Wallace's experiment on SST, which checks the audit against the literature."""

import copy
import hashlib
import json
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor
from transformers import set_seed

from blocks_fac_bert import BlockEncoder
from fac_bert.audit.attention import attention_measures
from fac_bert.audit.cases import Subject
from fac_bert.audit.summaries import summaries
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.named import corpus_path
from fac_bert.corpora.sources import read_tables
from fac_bert.corpora.splits import three_way
from fac_bert.errors import FacBertError, check_seed
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments.baselines.attention_classifier import (
    ATTENTIONS,
    ENCODERS,
    AttentionClassifier,
    word_tokenizer,
)
from fac_bert.experiments.baselines.network import shuffled_batches
from fac_bert.experiments.baselines.word_vectors import word_vectors
from fac_bert.experiments.records import Record, recorded
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import public_name
from fac_bert.training.recipes import RECIPES
from fac_bert.training.steps.batches import Collator, SeededLengthSampler
from fac_bert.training.steps.examples import Example
from processing_fac_bert import split_words

BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 32, 1e-3, 1e-5
SPLITS = ("train", "dev", "test")
TINY_POSTS = {"train": 60, "dev": 10, "test": 4}  # Of each class.


class Part(NamedTuple):
    texts: list[str]
    labels: list[str]


def reproduce(
    *,
    out: Path | None = None,
    data: str | None = None,
    encoder: str = RECIPES["default"].encoder,
    epochs: int = 8,
    seed: int = 0,
    tiny: bool = False,
) -> list[dict[str, Any]]:
    """Train and audit each model, unless `out` has its record already. Returns the records."""
    check_seed(seed)
    if epochs < 1:
        raise FacBertError(f"--epochs is {epochs}. Give a number above 0.")
    out = out or Path("results", "attention-tiny" if tiny else "attention")
    parts = _sample() if tiny and data is None else _read(data or corpus_path("sst"))
    if tiny:
        parts = {name: _first(part, TINY_POSTS[name]) for name, part in parts.items()}
    shared = {
        "vectors": public_name(encoder),
        "epochs": epochs,
        "seed": seed,
        "data_sha256": hashlib.sha256(json.dumps(parts).encode()).hexdigest(),
    }
    words = sorted({word.reading for text in parts["train"].texts for word in split_words(text)})
    tokenizer = word_tokenizer(words)
    vocabulary = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    vectors = cache(lambda: word_vectors(vocabulary, encoder))

    def measure(kind: str, attention: str) -> Record:
        labels, pretrained = sorted(set(parts["train"].labels)), vectors()
        set_seed(seed)
        model = AttentionClassifier(kind, attention, tokenizer, pretrained, labels)
        _train(model, parts, epochs, seed)
        return _audit(model, parts["test"], seed)

    return [
        recorded(
            out / f"{kind}-{attention}-{seed}.json",
            {"encoder": kind, "attention": attention} | shared,
            partial(measure, kind, attention),
        )
        for kind, attention in product(ENCODERS, ATTENTIONS)
    ]


def _sample() -> dict[str, Part]:
    """The invented posts of two classes."""
    sample = load_corpus("sample")
    pair = sorted(sample.unique("label"))[:2]
    posts = sample.select([i for i, label in enumerate(sample["label"][:]) if label in pair])
    parts = zip(SPLITS, three_way(posts, 0).values(), strict=True)
    return {name: Part(part["text"][:], part["label"][:]) for name, part in parts}


def _first(part: Part, count: int) -> Part:
    """That many posts of each class."""
    kept = Part([], [])
    for text, label in zip(*part, strict=True):
        if kept.labels.count(label) < count:
            kept.texts.append(text)
            kept.labels.append(label)
    return kept


def _read(data: str | Path) -> dict[str, Part]:
    [found] = read_tables([data], ReadOptions(), usual_split="train")
    parts = {name: Part([], []) for name in SPLITS}
    for cells, row in zip(found.rows, load_corpus(data).to_list(), strict=True):
        if (part := parts.get(str(cells.get("exp_split")).strip().lower())) and row["label"]:
            part.texts.append(row["text"])
            part.labels.append(row["label"])
    classes = {frozenset(part.labels) for part in parts.values()}
    if len(classes) > 1 or len(classes.pop()) != 2:
        raise FacBertError(
            f"{found.name} needs an exp_split column of train, dev and test, "
            "and the same two labels in each."
        )
    return parts


def _train(model: AttentionClassifier, parts: dict[str, Part], epochs: int, seed: int) -> None:
    """Their settings: AMSGrad, balanced classes, and the epoch with the best development AUC."""
    posts = BlockEncoder(model.tokenizer, model.config)(parts["train"].texts).posts()
    collate = Collator(model.tokenizer.pad_token_id)
    examples: list[Example] = [
        {
            "input_ids": each.input_ids,
            "word_ids": each.word_ids,
            "labels": model.config.labels.index(label),
        }
        for post, label in zip(posts, parts["train"].labels, strict=True)
        for each in post.windows[:1]
    ]
    counts = torch.bincount(torch.tensor([each["labels"] for each in examples]), minlength=2)
    decayed = [p for name, p in model.named_parameters() if not name.startswith("scorer")]
    optimizer = torch.optim.Adam(
        decayed, LEARNING_RATE, weight_decay=WEIGHT_DECAY, amsgrad=True, fused=True
    )
    optimizer.add_param_group({"params": model.scorer.parameters(), "weight_decay": 0})
    sampler = SeededLengthSampler([len(each["input_ids"]) for each in examples], BATCH_SIZE, seed)
    best: tuple[float, dict[str, Tensor]] = -1.0, {}
    for epoch in range(epochs):
        sampler.set_epoch(epoch)
        for batch in shuffled_batches(sampler, BATCH_SIZE):
            inputs = collate([examples[index] for index in batch])
            labels = inputs.pop("labels")
            losses = torch.nn.functional.cross_entropy(
                model(**inputs).logits, labels, counts[0] / counts, reduction="none"
            )
            optimizer.zero_grad()
            losses.mean().backward()
            optimizer.step()
        if (score := _area_under_curve(model, parts["dev"])) > best[0]:
            best = score, copy.deepcopy(model.state_dict())
    model.load_state_dict(best[1])


def _area_under_curve(model: Any, part: Part) -> float:
    positive = model.config.labels[1]
    scores = [p.probabilities[1] if p.label else 0.5 for p in predict_texts(model, part.texts)]
    return float(roc_auc_score([label == positive for label in part.labels], scores))


def _audit(model: Any, part: Part, seed: int) -> dict[str, Any]:
    subject = Subject(model)
    predictions = list(predict_texts(model, part.texts))
    cases = subject.cases({row: each for row, each in enumerate(predictions) if each.label})
    measures = attention_measures(subject, cases, seed)
    # These models have no highlight and no cut.
    measures = {k: v for k, v in measures.items() if not k.endswith(("_highlight", "_cut"))}
    labels = np.array([case.prediction.label for case in cases])
    return {
        "macro_f1": macro_f1(part.labels, [each.label for each in predictions]),
        "all": summaries(measures, np.ones(len(cases), dtype=bool)),
        "by_predicted_label": {k: summaries(measures, labels == k) for k in model.config.labels},
    }
