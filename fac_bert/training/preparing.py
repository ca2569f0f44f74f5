"""A job's data and model, after all the checks that can be made before any training."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from datasets import Dataset
from transformers import set_seed

from fac_bert.corpora.corpus import labelled_only, load_corpus, respell_labels
from fac_bert.corpora.language import main_languages
from fac_bert.corpora.named import OTHER_DATA, corpus_name
from fac_bert.corpora.splits import apply_budget, hold_out
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import plain_name
from fac_bert.store.folders import record_of
from fac_bert.store.locating import ModelSource, public_name, read_config
from fac_bert.training.events import Decided, decided_in, labelled_corpus
from fac_bert.training.job import Job
from fac_bert.training.recipes import RECIPES
from fac_bert.training.starting import (
    adapt_to_classes,
    continued_model,
    recipe_of,
    starting_model,
    vote_in_context,
)
from fac_bert.training.steps.examples import readable_only
from fac_bert.training.transfer import with_tagged_rationales
from modeling_fac_bert import FacBertModel

WINDOW_QUANTILE = 0.99  # The share of training posts that one window should hold whole.


@dataclass(frozen=True)
class Prepared:
    """A job that is ready to train."""

    job: Job
    model: FacBertModel
    train: Dataset
    validation: Dataset
    tagged: int = 0  # Training posts whose rationale came from another model.
    borrowed: Dataset | None = None  # Posts of other corpora, for phase 1 alone.
    has_idrisi: bool = False  # Whether a plan added its events to the training posts.
    decided_posts: int = 0  # Those of an event from which the finders have learned.

    @property
    def keeps_encoder(self) -> bool:
        """A model with finders would forget what they know if its encoder moved."""
        return self.job.init_from is not None and bool(
            read_config(self.job.init_from).get("finders")
        )

    def posts_of(self, phase: int) -> Dataset:
        return self.train if phase == 2 or self.borrowed is None else self.borrowed

    @property
    def rationales(self) -> int:
        return sum(map(bool, (self.borrowed or self.train)["rationale"][:]))

    def record(self) -> dict[str, Any]:
        """How the model was made, with no post and no local path in it."""
        job = self.job
        encoder = public_name(job.encoder_name)
        if job.init_from is not None:
            encoder = record_of(job.init_from).get("encoder", encoder)
        seen = json.dumps([self.train[column][:] for column in ("text", "label", "rationale")])
        return {
            "recipe": job.recipe,
            "encoder": encoder,
            "init_from": job.init_from and public_name(job.init_from),
            "seed": job.seed,
            "rationale_budget": job.rationale_budget,
            "validation_share": job.validation_share,
            "group_copies": job.group_copies,
            "training_posts": len(self.train),
            "training_rationales": self.rationales,
            "model_labelled_rationales": self.tagged,
            "rationales_from": job.rationales_from and public_name(job.rationales_from),
            "training_sha256": hashlib.sha256(seen.encode()).hexdigest(),
        } | ({"decided_posts": self.decided_posts} if self.decided_posts else {})


def prepare(
    job: Job,
    phase1: ModelSource | None = None,
    checkpoint: str | None = None,
    decided: Decided | None = None,
) -> Prepared:
    """Read, check and split the data, and build the model unless an earlier run has made it."""
    corpus = labelled_corpus(job, decided or decided_in(job))
    if job.init_from is None:
        labels = _checked_labels(corpus, job)
        validation = _validation_corpus(job, labels)
        set_seed(job.seed)
        model = starting_model(job, labels, phase1, checkpoint)
    else:
        model = continued_model(job.init_from, job)
        job = replace(job, recipe=recipe_of(model))
        corpus = respell_labels(corpus, model.config.labels, key=plain_name)
        labels = _checked_labels(corpus, job)
        adapt_to_classes(model, labels, job)
        validation = _validation_corpus(job, model.config.labels)
    if job.plan:
        model.config.update(job.plan.config)
    if job.plan and job.plan.votes_in_context:
        vote_in_context(model)

    corpus, block = readable_only(corpus, model)
    _checked_labels(corpus, job, labels)
    is_new = (phase1, checkpoint, job.init_from) == (None, None, None)
    if is_new:
        lengths = [max(len(window.input_ids) for window in post.windows) for post in block.posts()]
        fitting = max(RECIPES[job.recipe].min_window_tokens, np.quantile(lengths, WINDOW_QUANTILE))
        model.config.window_tokens = min(model.config.window_tokens, int(fitting))
    known = model.config.languages or ([] if job.init_from is None else ["en"])
    model.config.languages = list(dict.fromkeys(known + main_languages(corpus["text"][:]))) or None

    prepared = _split(job, model, corpus, validation)
    model.config.corpora = _corpora(prepared, is_new=is_new)
    if job.rationales_from is None:
        return prepared
    # Not for validation, whose Token-F1 means agreement with people.
    more = replace(prepared, train=with_tagged_rationales(prepared.train, job.rationales_from))
    return replace(more, tagged=more.rationales - prepared.rationales)


def _corpora(prepared: Prepared, *, is_new: bool) -> list[str]:
    """All that the model will have learned from, through other models too."""
    job = prepared.job
    names = list(map(corpus_name, job.sources))
    if prepared.has_idrisi:
        names.append("idrisi")
    if job.plan and prepared.borrowed is not None:
        names += job.plan.rationale_corpora
    if not is_new:
        names += prepared.model.config.corpora or [OTHER_DATA]
    if job.rationales_from is not None:
        names += read_config(job.rationales_from).get("corpora") or [OTHER_DATA]
    return list(dict.fromkeys(names))


def _split(job: Job, model: FacBertModel, corpus: Dataset, validation: Dataset | None) -> Prepared:
    corpus = apply_budget(corpus, job.rationale_budget, job.seed)
    if validation is None:
        corpus, validation = hold_out(
            corpus, job.validation_share, job.seed, group_copies=job.group_copies
        )
        if not len(validation):
            raise FacBertError(
                "each class has one post, so none is left to validate on. Add posts."
            )
    else:
        validation, _ = readable_only(validation, model)
        validation = apply_budget(validation, job.rationale_budget, job.seed)
    if job.plan is None:
        return Prepared(job, model, corpus, validation)
    borrowed = None if job.rationales_from else job.plan.rationale_posts()
    if borrowed is not None:
        borrowed = apply_budget(borrowed, job.rationale_budget, job.seed)
    more = job.plan.more_events()
    corpus = job.plan.training_posts(corpus, more, job.seed)
    return Prepared(job, model, corpus, validation, borrowed=borrowed, has_idrisi=bool(more))


def _checked_labels(corpus: Dataset, job: Job, expected: list[str] | None = None) -> list[str]:
    counts = Counter(corpus["label"][:])
    labels = expected or sorted(counts)
    if len(labels) == 1:
        raise FacBertError(
            f"every post has the label {labels[0]!r}. Add posts of another class, "
            "or name the column of classes with --label-column."
        )
    needed = 2 if job.validation_data is None and job.init_from is None else 1
    if rare := [repr(label) for label in labels if counts[label] < needed]:
        raise FacBertError(
            f"too few usable posts in the class {listing(rare)}: each needs one to train on and "
            "one to validate on. Add posts, or merge or remove the class."
        )
    return labels


def _validation_corpus(job: Job, labels: list[str]) -> Dataset | None:
    if job.validation_data is None:
        return None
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
