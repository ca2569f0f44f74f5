"""Wiegreffe & Pinter's controls: the model trained again, with uniform attention and reseeded."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import set_seed

from configuration_fac_bert import FacBertConfig
from fac_bert.audit.cases import Case
from fac_bert.audit.distances import jensen_shannon
from fac_bert.audit.summaries import summary
from fac_bert.errors import FacBertError, listing
from fac_bert.evaluation.metrics import macro_f1, token_f1
from fac_bert.inference.predict import predict_texts
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.folder import PHASE1_FOLDER, RECORD_FILE
from fac_bert.model.pipeline import predict
from fac_bert.model.results import Prediction
from fac_bert.store.folders import read_record
from fac_bert.training.job import Job, repeating
from fac_bert.training.phases import repeated_arguments, run_phases
from fac_bert.training.preparing import Prepared, prepare
from fac_bert.training.starting import new_model
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

# A model is rebuilt from its own config, since its recipe may have changed since.
DESIGN_FIELDS = FacBertConfig.__annotations__.keys() - {
    *("model_type", "format_version", "encoder_config", "silent_token_ids")
}


@dataclass
class Retraining:
    """A saved model's training, checked and ready to be repeated."""

    prepared: Prepared
    config: FacBertConfig
    arguments: dict[int, dict[str, Any]]  # By phase.

    def train(self, seed: int, *, uniform: bool = False) -> FacBertModel:
        # The seed starts other weights and batches. The split and the budget stay.
        set_seed(seed)
        settings = {name: getattr(self.config, name) for name in DESIGN_FIELDS}
        model = new_model(self.prepared.job.encoder_name, labels=self.config.labels, **settings)
        if uniform:
            model.config.cut_attention = model.config.gate_attention = False
            for weight in model.attention_scorer.parameters():
                torch.nn.init.zeros_(weight)  # With both layers at zero, neither gets a gradient.
        given = {"seed": seed, "save_strategy": "no"}
        with tempfile.TemporaryDirectory() as folder:
            by_phase = {phase: each | given for phase, each in self.arguments.items()}
            run_phases(replace(self.prepared, model=model), Path(folder), by_phase)
        return model


def plan_retraining(folder: Path, config: FacBertConfig, job: Job) -> Retraining:
    records = {1: read_record(folder / PHASE1_FOLDER), 2: read_record(folder)}
    if not records[2]:
        raise FacBertError(
            f"the controls repeat a model's training, but {folder} has no {RECORD_FILE}. "
            "Give --model the folder that `fac-bert train` wrote."
        )
    if start := records[2].get("init_from"):
        raise FacBertError(
            f"the controls repeat a training from its start, but {folder} went on from {start}. "
            "Leave out --controls."
        )
    prepared = prepare(
        repeating(replace(job, irrelevant_label=config.irrelevant_label), records[2])
    )
    if prepared.model.config.labels != config.labels:
        raise FacBertError(
            f"the classes of --controls ({listing(prepared.model.config.labels)}) are not the "
            "model's. Give the data that it was trained on."
        )
    seen = {record["training_sha256"] for record in records.values() if record}
    if seen != {prepared.record()["training_sha256"]}:
        logger.warning(
            "The controls will train on other posts than the model did. For the same, repeat "
            "its data, and any --validation-data and --rationales-from."
        )
    if prepared.rationales and not records[1]:
        logger.warning("%s has no record of phase 1, which so takes today's settings.", folder)
    arguments = {phase: repeated_arguments(record) for phase, record in records.items()}
    return Retraining(prepared, config, arguments)


def run_controls(
    retraining: Retraining,
    cases: Sequence[Case],
    predictions: Sequence[Prediction],
    gold: Sequence[str | None],
    seeds: int,
) -> dict[str, Any]:
    """`cases` are for comparing attention. `predictions` and their `gold` are for labels."""

    def labelling(model: FacBertModel) -> dict[str, float | None]:
        labels = [each.label for each in predict_texts(model, [p.post.text for p in predictions])]
        known = [(truth, label) for truth, label in zip(gold, labels, strict=True) if truth]
        same = [label == each.label for label, each in zip(labels, predictions, strict=True)]
        return {
            "macro_f1": macro_f1([truth for truth, _ in known], [label for _, label in known]),
            "same_label": sum(same) / len(same),
        }

    first = retraining.prepared.job.seed
    logger.info("Control 1 of %d: training with uniform attention.", seeds + 1)
    uniform = labelling(retraining.train(first, uniform=True))
    passages = [(case.prediction.post.text, case.prediction.post.words) for case in cases]
    runs, divergences = [], []
    for number in range(1, seeds + 1):
        seed = (first + number) % 2**32
        logger.info("Control %d of %d: training with seed %d.", number + 1, seeds + 1, seed)
        model = retraining.train(seed)
        rivals = predict(model, BlockEncoder(model.tokenizer, model.config).from_words(passages))
        divergences.append(
            [_divergence(c.prediction, r) for c, r in zip(cases, rivals, strict=True)]
        )
        overlap = token_f1([c.prediction.highlight for c in cases], [r.highlight for r in rivals])
        runs.append({"seed": seed, "highlight_f1": overlap} | labelling(model))
    furthest = summary(np.max(divergences, axis=0))
    return {"uniform_attention": uniform, "seeds": {"divergence": furthest, "runs": runs}}


def _divergence(first: Prediction, second: Prediction) -> float:
    words = range(len(first.post.words))
    weights = torch.tensor(
        [[p.attention.get(word, 0.0) for word in words] for p in (first, second)]
    )
    return max(0.0, jensen_shannon(*weights).item())
