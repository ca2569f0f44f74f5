"""FAC-BERT's two recipes as compared systems, trained by the code of `fac-bert train`."""

import math
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from datasets import Dataset

from fac_bert.evaluation.run import at_length_of
from fac_bert.experiments.interface import SCHEDULES, Answer, Predictor, Setup
from fac_bert.inference.hardware import mixed_precision, to_best_device
from fac_bert.inference.predict import predict_texts
from fac_bert.model.folder import PHASE1_FOLDER
from fac_bert.model.results import Prediction
from fac_bert.store.loading import load_model
from fac_bert.training.job import Job
from fac_bert.training.phases import run_phase, run_phases
from fac_bert.training.preparing import Prepared, prepare
from fac_bert.training.recipes import RECIPES
from modeling_fac_bert import FacBertModel

ECONOMIES = {
    "freeze_word_embeddings": True,
    "encoder_dropout": 0.0,
    "train_sampling_strategy": "group_by_length",
}


def fit(recipe: str, train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    prepared = _prepared(recipe, train, validation, setup)
    given = {phase: _arguments(recipe, phase, setup) for phase in (1, 2)}
    with TemporaryDirectory() as folder:
        run_phases(prepared, Path(folder), given)
        tagger = None
        if recipe == "paper":
            tagger = to_best_device(load_model(Path(folder, PHASE1_FOLDER)))

    def predict(texts: Sequence[str]) -> dict[str, list[Answer]]:
        final = predictions(prepared.model, texts)
        if tagger is None:
            return {recipe: [Answer(each.label, each.spans) for each in final]}
        pairs = list(zip(final, predictions(tagger, texts), strict=True))
        return {
            "paper-phase1": [Answer(each.label, tagged.spans) for each, tagged in pairs],
            "paper": [
                Answer(each.label, at_length_of(each, tagged).spans) for each, tagged in pairs
            ],
        }

    return predict


def fit_tagger(recipe: str, train: Dataset, validation: Dataset, setup: Setup) -> FacBertModel:
    """Phase 1 alone."""
    prepared = _prepared(recipe, train, validation, setup)
    with TemporaryDirectory() as folder:
        run_phase(prepared, 1, _arguments(recipe, 1, setup) | {"output_dir": folder})
    return prepared.model


def predictions(model: FacBertModel, texts: Sequence[str]) -> list[Prediction]:
    with mixed_precision(model.device.type):
        return list(predict_texts(model, texts))


def _prepared(recipe: str, train: Dataset, validation: Dataset, setup: Setup) -> Prepared:
    job = Job(
        data=train,
        validation_data=validation,
        recipe=recipe,
        encoder=setup.encoder,
        rationale_budget=setup.budget,
        seed=setup.seed,
    )
    return prepare(job)


def _arguments(recipe: str, phase: int, setup: Setup) -> dict[str, Any]:
    schedule, phases = setup.schedule, RECIPES[recipe].phases
    given = {
        "save_strategy": "no",
        "disable_tqdm": True,
        "learning_rate": setup.rate,
        "alignment_weight": setup.alignment_weight,
    }
    own_epochs = phases[phase]["num_train_epochs"]
    if recipe == "default":  # It is short already, and keeps the ratio of its phases' rates.
        given["learning_rate"] = (
            setup.rate * phases[phase]["learning_rate"] / phases[1]["learning_rate"]
        )
        if schedule is SCHEDULES["tiny"]:
            given["num_train_epochs"] = schedule.epochs
        return given
    if schedule.epochs:
        # Phase 1 sees only the budget's posts, so it has more epochs for the same number of steps.
        given["keep_unannotated"] = False
        epochs = schedule.epochs / (setup.budget if phase == 1 else 1)
        given["num_train_epochs"] = min(math.ceil(epochs), own_epochs)
    if schedule.economical:
        given |= ECONOMIES
    return given | {"head_learning_rate": schedule.head_rate}
