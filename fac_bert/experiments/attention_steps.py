"""What all of Jain & Wallace's tasks share: the parts of the data, training and the audit."""

import copy
import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from fac_bert.audit.attention import attention_measures
from fac_bert.audit.cases import Subject
from fac_bert.audit.summaries import summaries
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.splits import three_way
from fac_bert.errors import FacBertError
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments.baselines.attention_classifier import WordModel, word_tokenizer
from fac_bert.experiments.baselines.network import shuffled_batches
from fac_bert.experiments.records import Record
from fac_bert.inference.predict import predict_texts
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.processing import split_words
from fac_bert.training.steps.batches import Collator, SeededLengthSampler
from fac_bert.training.steps.examples import Example

logger = logging.getLogger(__name__)

WEIGHT_DECAY = 1e-5
SPLITS = ("train", "dev", "test")
TINY_POSTS = {"train": 60, "dev": 10, "test": 4}  # Of each class.


class Part(NamedTuple):
    texts: list[str]
    labels: list[str]


Parts = dict[str, Part]  # By the names in SPLITS.


@dataclass(frozen=True)
class Training:
    epochs: int
    batch_size: int
    rate: float
    balanced: bool = False  # Whether each class weighs as much as the first.

    def __post_init__(self) -> None:
        if self.epochs < 1:
            raise FacBertError(f"--epochs is {self.epochs}. Give a number above 0.")


def records_folder(out: Path | None, *, tiny: bool) -> Path:
    return out or Path("results", "attention-tiny" if tiny else "attention")


def checksum(parts: Parts) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def invented_parts() -> Parts:
    """The invented posts of two classes."""
    sample = load_corpus("sample")
    pair = sorted(sample.unique("label"))[:2]
    posts = sample.select([i for i, label in enumerate(sample["label"][:]) if label in pair])
    parts = zip(SPLITS, three_way(posts, 0).values(), strict=True)
    return {name: Part(part["text"][:], part["label"][:]) for name, part in parts}


def shortened(parts: Parts) -> Parts:
    """The first few posts of each class."""
    kept = {name: Part([], []) for name in parts}
    for name, part in parts.items():
        seen = Counter[str]()
        for text, label in zip(*part, strict=True):
            seen[label] += 1
            if seen[label] <= TINY_POSTS[name]:
                kept[name].texts.append(text)
                kept[name].labels.append(label)
    return kept


def vocabulary_of(part: Part) -> tuple[Any, list[str]]:
    """A tokenizer of the part's words, and its tokens in order."""
    words = {word.reading for text in part.texts for word in split_words(text)}
    tokenizer = word_tokenizer(sorted(words))
    return tokenizer, tokenizer.convert_ids_to_tokens(range(len(tokenizer)))


def train(
    model: WordModel,
    parts: Parts,
    training: Training,
    score: Callable[[Any, Part], float],
    seed: int,
) -> list[float]:
    """With AMSGrad, keeping the epoch of the best development score. Returns each epoch's."""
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
    counts = torch.bincount(
        torch.tensor([each["labels"] for each in examples]), minlength=len(model.config.labels)
    )
    weights = counts[0] / counts if training.balanced else None
    decayed = [p for name, p in model.named_parameters() if not name.startswith("scorer")]
    optimizer = torch.optim.Adam(
        decayed, training.rate, weight_decay=WEIGHT_DECAY, amsgrad=True, fused=True
    )
    optimizer.add_param_group({"params": model.scorer.parameters(), "weight_decay": 0})
    lengths = [len(each["input_ids"]) for each in examples]
    sampler = SeededLengthSampler(lengths, training.batch_size, seed)
    scores: list[float] = []
    best: dict[str, Tensor] = {}
    for epoch in range(training.epochs):
        sampler.set_epoch(epoch)
        for batch in shuffled_batches(sampler, training.batch_size):
            inputs = collate([examples[index] for index in batch])
            labels = inputs.pop("labels")
            losses = torch.nn.functional.cross_entropy(
                model(**inputs).logits, labels, weights, reduction="none"
            )
            optimizer.zero_grad()
            losses.mean().backward()
            optimizer.step()
        scores.append(score(model, parts["dev"]))
        logger.info("  epoch %d: development score %.3f", epoch + 1, scores[-1])
        if np.argmax(scores) == epoch:
            best = copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
    return scores


def audit(model: Any, part: Part, seed: int, at_most: int | None = None) -> Record:
    """Macro-F1 on the whole part, and the audit's tests on `at_most` random posts of it."""
    subject = Subject(model)
    predictions = list(predict_texts(model, part.texts))
    rows = [row for row, each in enumerate(predictions) if each.highlight]
    rows = sorted(np.random.default_rng(seed).permutation(rows)[:at_most].tolist())
    cases = subject.cases({row: predictions[row] for row in rows})
    measures = attention_measures(subject, cases, seed)
    # These models have no highlight and no cut.
    measures = {k: v for k, v in measures.items() if not k.endswith(("_highlight", "_cut"))}
    labels = np.array([case.prediction.label for case in cases])
    return {
        "macro_f1": macro_f1(part.labels, [each.label for each in predictions]),
        "all": summaries(measures, np.ones(len(cases), dtype=bool)),
        "by_predicted_label": {k: summaries(measures, labels == k) for k in model.config.labels},
    }
