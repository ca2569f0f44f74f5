"""What to train on, and all the checks that can be made before any training."""

import hashlib
import json
import logging
import os
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from datasets import Dataset
from torch import nn
from transformers import set_seed

from fac_bert.data.corpus import labelled_only, load_corpus, respell_labels
from fac_bert.data.labels import irrelevant_label
from fac_bert.data.sources import Sources
from fac_bert.data.splits import apply_budget, hold_out
from fac_bert.data.table import ReadOptions
from fac_bert.errors import FacBertError, cause, check_seed, listing
from fac_bert.inference.loading import load_model
from fac_bert.inference.locating import ModelSource, public_name
from fac_bert.training.examples import readable_only
from fac_bert.training.recipes import RECIPES
from fac_bert.training.transfer import with_tagged_rationales
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

CLASS_LAYERS = ("context_voter", "token_voter.4", "tagger.class_offsets")
MAX_WINDOW_TOKENS = 512
WINDOW_QUANTILE = 0.99  # The share of training posts that one window should hold whole.


@dataclass(frozen=True, kw_only=True)
class Job(ReadOptions):
    data: Sources
    validation_data: Sources | None = None
    validation_share: float = 0.1
    rationale_budget: float | None = None
    rationales_from: ModelSource | None = None
    group_copies: bool = True  # False only to repeat the split of a run that didn't.
    recipe: str = "default"
    encoder: ModelSource | None = None
    irrelevant_label: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise FacBertError(f"there is no recipe {self.recipe!r}. Use {' or '.join(RECIPES)}.")
        if self.rationale_budget is not None and not 0 <= self.rationale_budget <= 1:
            raise FacBertError(
                f"--rationale-budget is {self.rationale_budget:g}. Give a share from 0 to 1."
            )
        if not 0 < self.validation_share < 1:
            raise FacBertError(
                f"--validation-share is {self.validation_share:g}. Give a share between 0 and 1."
            )
        check_seed(self.seed)

    @property
    def encoder_name(self) -> str:
        return os.fspath(self.encoder or RECIPES[self.recipe].encoder)


def repeating(job: Job, record: dict[str, Any]) -> Job:
    """`job` with the recipe, split and budget of an earlier run."""
    kept = {
        name: record[name] for name in ("recipe", "seed", "rationale_budget", "validation_share")
    }
    encoder = job.encoder or record["encoder"]
    return replace(job, **kept, encoder=encoder, group_copies=record.get("group_copies", False))


@dataclass(frozen=True)
class Prepared:
    """A job that is ready to train."""

    job: Job
    model: FacBertModel
    train: Dataset
    validation: Dataset
    tagged: int = 0  # Training posts whose rationale came from another model.

    @property
    def rationales(self) -> int:
        return sum(map(bool, self.train["rationale"][:]))

    def record(self) -> dict[str, Any]:
        """How the model was made, with no post and no local path in it."""
        job = self.job
        seen = json.dumps([self.train[column][:] for column in ("text", "label", "rationale")])
        return {
            "recipe": job.recipe,
            "encoder": public_name(job.encoder_name),
            "seed": job.seed,
            "rationale_budget": job.rationale_budget,
            "validation_share": job.validation_share,
            "group_copies": job.group_copies,
            "training_posts": len(self.train),
            "training_rationales": self.rationales,
            "model_labelled_rationales": self.tagged,
            "rationales_from": job.rationales_from and public_name(job.rationales_from),
            "training_sha256": hashlib.sha256(seen.encode()).hexdigest(),
        }


def prepare(job: Job, phase1: ModelSource | None = None, checkpoint: str | None = None) -> Prepared:
    """Read, check and split the data, and build the model unless an earlier run has made it."""
    corpus = labelled_only(load_corpus(job.data, job))
    labels = _checked_labels(corpus, job)
    validation = None if job.validation_data is None else _validation_corpus(job, labels)
    irrelevant = irrelevant_label(labels, job.irrelevant_label)
    set_seed(job.seed)
    if phase1 is not None:
        model = _phase1_model(phase1, labels, irrelevant)
    elif checkpoint is not None:
        model = load_model(checkpoint)  # The recipe's design may have changed since.
    else:
        model = new_model(
            job.encoder_name,
            labels=labels,
            irrelevant_label=irrelevant,
            window_tokens=MAX_WINDOW_TOKENS,
            **RECIPES[job.recipe].config,
        )

    corpus, posts = readable_only(corpus, model)
    _checked_labels(corpus, job, labels)
    if phase1 is None and checkpoint is None:
        lengths = [max(len(window.input_ids) for window in post.windows) for post in posts]
        fitting = max(RECIPES[job.recipe].min_window_tokens, np.quantile(lengths, WINDOW_QUANTILE))
        model.config.window_tokens = min(model.config.window_tokens, int(fitting))

    corpus = apply_budget(corpus, job.rationale_budget, job.seed)
    if validation is None:
        corpus, validation = hold_out(
            corpus, job.validation_share, job.seed, group_copies=job.group_copies
        )
    else:
        validation, _ = readable_only(validation, model)
        validation = apply_budget(validation, job.rationale_budget, job.seed)
    prepared = Prepared(job, model, corpus, validation)
    if job.rationales_from is None:
        return prepared
    # Not for validation, whose Token-F1 means agreement with people.
    more = replace(prepared, train=with_tagged_rationales(corpus, job.rationales_from))
    return replace(more, tagged=more.rationales - prepared.rationales)


def _checked_labels(corpus: Dataset, job: Job, expected: list[str] | None = None) -> list[str]:
    counts = Counter(corpus["label"][:])
    labels = expected or sorted(counts)
    if len(labels) == 1:
        raise FacBertError(
            f"every post has the label {labels[0]!r}. Add posts of another class, "
            "or name the column of classes with --label-column."
        )
    needed = 2 if job.validation_data is None else 1
    if rare := [repr(label) for label in labels if counts[label] < needed]:
        raise FacBertError(
            f"too few usable posts in the class {listing(rare)}: each needs one to train on and "
            "one to validate on. Add posts, or merge or remove the class."
        )
    return labels


def _validation_corpus(job: Job, labels: list[str]) -> Dataset:
    assert job.validation_data is not None
    options = replace(job, split=None)
    corpus = labelled_only(
        load_corpus(
            job.validation_data, options, usual_split="validation", may_lack_rationales=True
        )
    )
    corpus = respell_labels(corpus, labels)
    if unknown := sorted(set(corpus["label"][:]).difference(labels)):
        raise FacBertError(
            f"the validation data has the class {listing(unknown)}, which the training data "
            "lacks. Add such posts to it, or remove them."
        )
    return corpus


def new_model(encoder: str, **settings: Any) -> FacBertModel:
    try:
        return FacBertModel.from_encoder(encoder, **settings)
    except Exception as error:  # Each file format and transport has errors of its own.
        raise FacBertError(
            f"the encoder {encoder} can't be loaded ({cause(error)}). Check its name and "
            "the connection, or give --encoder another BERT-like model or a local folder."
        ) from error


def _phase1_model(source: ModelSource, labels: list[str], irrelevant: str | None) -> FacBertModel:
    model = load_model(source)
    if model.config.phase != 1:
        raise FacBertError(f"{source} has had phase 2 already. Give --phase1_dir a phase-1 folder.")
    if model.config.labels != labels:
        _relabel(model, labels)
    model.config.irrelevant_label = irrelevant or model.config.irrelevant_label
    if model.config.irrelevant_label not in labels:
        model.config.irrelevant_label = None
    return model


def _relabel(model: FacBertModel, labels: list[str]) -> None:
    """Phase 2 is free to have other classes: what phase 1 learned about its own is dropped."""
    model.config.id2label = dict(enumerate(labels))
    model.config.label2id = {label: index for index, label in enumerate(labels)}
    for name, layer in list(model.named_modules()):
        if name in CLASS_LAYERS:
            blank = nn.Linear(layer.in_features, len(labels))
            for weight in blank.parameters():
                nn.init.zeros_(weight)
            model.set_submodule(name, blank)
