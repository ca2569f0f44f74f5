"""Running one phase of a prepared job."""

import logging
import math
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import PrinterCallback, ProgressCallback

from configuration_fac_bert import FacBertConfig
from fac_bert.errors import FacBertError, cause
from fac_bert.evaluation.run import score_saved_model
from fac_bert.inference.hardware import (
    fastest_matrix_library,
    plain_attention,
    without_cudnn_attention,
)
from fac_bert.model.folder import PHASE1_FOLDER
from fac_bert.store.companions import carry_companions
from fac_bert.store.folders import write_record
from fac_bert.store.locating import public_name
from fac_bert.training.arguments import FacBertTrainingArguments, hardware_settings
from fac_bert.training.calibration import fit_temperature
from fac_bert.training.job import Job
from fac_bert.training.preparing import Prepared
from fac_bert.training.progress import PhaseProgress
from fac_bert.training.recipes import RECIPES
from fac_bert.training.trainers import FacBertPhase1Trainer, FacBertPhase2Trainer

logger = logging.getLogger(__name__)

PHASES = {
    1: (FacBertPhase1Trainer, "Phase 1, rationales"),
    2: (FacBertPhase2Trainer, "Phase 2, classes"),
}
MAX_ADDED_EPOCHS = 30  # However few the posts, they are known by heart after this many.
REPEATED_ARGUMENTS = (
    *("num_train_epochs", "max_steps", "learning_rate", "head_learning_rate"),
    *("per_device_train_batch_size", "gradient_accumulation_steps"),
    *("freeze_word_embeddings", "layer_rate_decay", "encoder_dropout", "token_dropout"),
    *("class_weight", "alignment_weight", "tagging_weight", "context_weight", "teaching_weight"),
    *("remainder_weight", "target_sharpness", "label_smoothing_factor", "class_balance"),
    *("freeze_encoder", "keep_unannotated"),
)
RECORDED_ARGUMENTS = (*REPEATED_ARGUMENTS, "bf16", "fp16", "world_size")


def phase_arguments(
    job: Job, phase: int, given: dict[str, Any], *, encoder_width: int | None = None
) -> FacBertTrainingArguments:
    """The recipe's settings for this machine, under those that the user gave."""
    recipe = RECIPES[job.recipe]
    settings: dict[str, Any] = {
        "seed": job.seed,
        "logging_strategy": "steps" if "logging_steps" in given else "epoch",
        "disable_tqdm": False,
        "ddp_find_unused_parameters": False,  # Each phase freezes what it doesn't use.
    }
    for name in ("per_device_train_batch_size", "gradient_accumulation_steps"):
        if given.get(name, 1) < 1:
            raise FacBertError(f"--{name} is {given[name]}. Give a number above 0.")
    if given.get("context_weight") == 0:
        given = {"teaching_weight": 0.0} | given  # The teacher would have learned nothing.
    settings |= recipe.arguments | recipe.phases[phase]
    if job.plan is not None:
        settings |= job.plan.phases.get(phase, {})
    if encoder_width is not None:
        settings["learning_rate"] *= recipe.rate_share(encoder_width)
    try:
        return FacBertTrainingArguments(**settings | hardware_settings(given) | given)
    except (ValueError, ImportError) as error:
        raise FacBertError(f"the training arguments are refused: {cause(error)}.") from error


def repeated_arguments(record: dict[str, Any]) -> dict[str, Any]:
    """A recorded run's settings. One that it doesn't name came later, and so was off."""
    if "arguments" not in record:
        return {}
    defaults = {each.name: each.default for each in fields(FacBertTrainingArguments)}
    return {name: record["arguments"].get(name, defaults[name]) for name in REPEATED_ARGUMENTS}


def announce(prepared: Prepared) -> None:
    logger.info(
        "Training on %d posts in %d classes, %s with rationales; validating on %d. %s: %s.",
        len(prepared.train),
        prepared.model.config.num_labels,
        prepared.rationales if prepared.borrowed is None else f"and {prepared.rationales} others",
        len(prepared.validation),
        "Encoder" if prepared.job.init_from is None else "Going on from",
        public_name(prepared.job.encoder_name),
    )


def skip_phase1(prepared: Prepared) -> None:
    if prepared.job.init_from is not None:
        logger.info("No training post has a rationale, so the model keeps its way to highlight.")
        return
    logger.warning(
        "No training post has a rationale, so phase 1 is skipped. The highlights will be the "
        "words that the model attends to, untaught by people."
    )
    prepared.model.config.highlight_rule = "above_mean_attention"
    prepared.model.config.gate_attention = False


def _use_tagger(prepared: Prepared) -> None:
    """Undo `skip_phase1`, for a model that is about to see its first rationales."""
    config, design = prepared.model.config, FacBertConfig(**RECIPES[prepared.job.recipe].config)
    if config.highlight_rule == "above_mean_attention":
        config.highlight_rule, config.gate_attention = design.highlight_rule, design.gate_attention


def run_phases(
    prepared: Prepared, folder: Path, given: dict[int, dict[str, Any]], *, is_last: bool = False
) -> dict[str, Any]:
    """Both phases into `folder`, each with its own arguments. Returns the last one's record."""
    if prepared.rationales:
        if prepared.job.init_from is not None:
            _use_tagger(prepared)
        run_phase(prepared, 1, given[1] | {"output_dir": str(folder / PHASE1_FOLDER)})
    else:
        skip_phase1(prepared)
    return run_phase(prepared, 2, given[2] | {"output_dir": str(folder)}, is_last=is_last)


def run_phase(
    prepared: Prepared,
    phase: int,
    given: dict[str, Any],
    *,
    resume: str | None = None,
    is_last: bool = False,
) -> dict[str, Any]:
    """Train the job's model in place, and save it in `given["output_dir"]`. Returns its record.

    The last phase of a run also scores the saved model, and pushes it if that was asked for.
    """
    model, (trainer_class, title) = prepared.model, PHASES[phase]
    if prepared.keeps_encoder:
        given = {"freeze_encoder": True} | given
    width = model.config.state_size
    with fastest_matrix_library(model):
        trainer = trainer_class(
            model,
            phase_arguments(prepared.job, phase, given, encoder_width=width),
            train_dataset=prepared.posts_of(phase),
            eval_dataset=prepared.validation,
            callbacks=[PhaseProgress(title)],
        )
    trainer.remove_callback(PrinterCallback)
    trainer.remove_callback(ProgressCallback)
    args, folder = trainer.args, Path(given["output_dir"])
    if "num_train_epochs" not in given and prepared.job.plan is None:
        batch = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        steps_per_epoch = math.ceil(len(trainer.train_dataset) / batch)
        recipe = RECIPES[prepared.job.recipe]
        epochs = recipe.min_steps / steps_per_epoch
        if model.config.highlight_rule == "above_mean_attention":
            epochs = max(epochs, recipe.min_epochs_alone)
        args.num_train_epochs = max(args.num_train_epochs, min(math.ceil(epochs), MAX_ADDED_EPOCHS))
    record = prepared.record() | {"arguments": {k: getattr(args, k) for k in RECORDED_ARGUMENTS}}
    if args.should_save:
        write_record(folder, record)

    with (
        plain_attention(model) if args.bf16 else fastest_matrix_library(model),
        without_cudnn_attention(),
    ):
        trainer.train(resume_from_checkpoint=resume)
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)  # Takes autocast off forward.
    if not all(weight.isfinite().all() for weight in model.parameters()):
        raise FacBertError(f"phase {phase} diverged. Lower the learning rate.")
    if phase == 2:
        with fastest_matrix_library(model):
            model.config.temperature = fit_temperature(model, prepared.validation)
    record["log_history"] = trainer.state.log_history
    model.companions = None  # Until its temperature and scores are known.
    trainer.save_model(_internal_call=True)
    if args.should_save:
        if is_last:
            record["validation"] = score_saved_model(folder, prepared.validation)
        carry_companions(model, record)
        trainer.create_model_card()
    if args.push_to_hub:
        trainer.push_to_hub()
    trainer.accelerator.wait_for_everyone()
    return record
