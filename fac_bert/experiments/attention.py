"""Jain & Wallace's experiment on SST, which checks the audit against the literature."""

from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from sklearn.metrics import roc_auc_score
from transformers import set_seed

from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.named import corpus_path
from fac_bert.corpora.sources import read_tables
from fac_bert.errors import FacBertError, check_seed
from fac_bert.experiments.attention_steps import (
    SPLITS,
    Part,
    Training,
    audit,
    checksum,
    invented_parts,
    records_folder,
    shortened,
    train,
    vocabulary_of,
)
from fac_bert.experiments.baselines.attention_classifier import (
    ATTENTIONS,
    ENCODERS,
    AttentionClassifier,
)
from fac_bert.experiments.baselines.word_vectors import word_vectors
from fac_bert.experiments.records import Record, recorded
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import public_name
from fac_bert.training.recipes import RECIPES

BATCH_SIZE, LEARNING_RATE = 32, 1e-3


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
    training = Training(epochs, BATCH_SIZE, LEARNING_RATE, balanced=True)
    out = records_folder(out, tiny=tiny)
    parts = invented_parts() if tiny and data is None else _read(data or corpus_path("sst"))
    parts = shortened(parts) if tiny else parts
    shared = {
        "vectors": public_name(encoder),
        "epochs": epochs,
        "seed": seed,
        "data_sha256": checksum(parts),
    }
    tokenizer, vocabulary = vocabulary_of(parts["train"])
    vectors = cache(lambda: word_vectors(vocabulary, encoder))

    def measure(kind: str, attention: str) -> Record:
        labels, pretrained = sorted(set(parts["train"].labels)), vectors()
        set_seed(seed)
        model = AttentionClassifier(kind, attention, tokenizer, pretrained, labels)
        train(model, parts, training, _area_under_curve, seed)
        return audit(model, parts["test"], seed)

    return [
        recorded(
            out / f"{kind}-{attention}-{seed}.json",
            {"encoder": kind, "attention": attention} | shared,
            partial(measure, kind, attention),
        )
        for kind, attention in product(ENCODERS, ATTENTIONS)
    ]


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


def _area_under_curve(model: Any, part: Part) -> float:
    positive = model.config.labels[1]
    scores = [p.probabilities[1] if p.label else 0.5 for p in predict_texts(model, part.texts)]
    return float(roc_auc_score([label == positive for label in part.labels], scores))
