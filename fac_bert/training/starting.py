"""The model that a training starts from: a new one, a phase-1 model or a finished one."""

from typing import Any

from fac_bert.corpora.labels import irrelevant_label
from fac_bert.errors import FacBertError, cause
from fac_bert.store.loading import load_classifier, load_model
from fac_bert.store.locating import ModelSource
from fac_bert.training.classes import continued_labels, relabel
from fac_bert.training.job import Job
from fac_bert.training.recipes import RECIPES
from modeling_fac_bert import FacBertModel

MAX_WINDOW_TOKENS = 512


def starting_model(
    job: Job, labels: list[str], phase1: ModelSource | None, checkpoint: str | None
) -> FacBertModel:
    irrelevant = irrelevant_label(labels, job.irrelevant_label)
    if phase1 is not None:
        return _phase1_model(phase1, labels, irrelevant)
    if checkpoint is not None:
        return load_model(checkpoint)  # The recipe's design may have changed since.
    return new_model(
        job.encoder_name,
        labels=labels,
        irrelevant_label=irrelevant,
        window_tokens=MAX_WINDOW_TOKENS,
        **RECIPES[job.recipe].config,
    )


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
        relabel(model, labels, keep_shared=False)  # Phase 2 is free to have other classes.
    model.config.irrelevant_label = irrelevant or model.config.irrelevant_label
    if model.config.irrelevant_label not in labels:
        model.config.irrelevant_label = None
    return model


def continued_model(source: ModelSource, job: Job) -> FacBertModel:
    model = load_classifier(source)
    if model.config.encoder_kind != "pretrained":
        raise FacBertError(
            f"{source} is a student. Give --init-from its teacher, and distil the result again."
        )
    if job.recipe == "paper" and recipe_of(model) != "paper":
        raise FacBertError(f"{source} has the default recipe. Leave out --recipe.")
    return model


def recipe_of(model: FacBertModel) -> str:
    return "default" if model.config.normalize_text else "paper"


def vote_in_context(model: FacBertModel) -> None:
    """The published classifier, which is more accurate, and whose highlights explain less."""
    model.token_voter, model.config.vote_source = None, "context"
    model.config.cut_attention = model.config.gate_attention = False
    model.config.support_weight = 0.0


def adapt_to_classes(model: FacBertModel, labels: list[str], job: Job) -> None:
    config = model.config
    replace = job.replace_classes or bool(job.plan and job.plan.replaces_classes)
    relabel(model, continued_labels(config.labels, labels, replace=replace), keep_shared=True)
    if job.irrelevant_label or config.irrelevant_label not in config.labels:
        config.irrelevant_label = irrelevant_label(config.labels, job.irrelevant_label)
