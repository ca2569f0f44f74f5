"""One phase as each process of `accelerate launch` runs it: with checkpoints, and resumable."""

import logging
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from transformers.trainer_utils import get_last_checkpoint

from fac_bert.errors import FacBertError
from fac_bert.inference.evaluation import score_saved_model
from fac_bert.inference.loading import PHASE1_FOLDER, holds_model, load_model
from fac_bert.training.folders import check_model_folder, read_record, remove_model, write_record
from fac_bert.training.job import Job, Prepared, prepare
from fac_bert.training.phases import announce, phase_arguments, run_phase, skip_phase1

logger = logging.getLogger(__name__)

JOB_FLAGS = {field.name for field in fields(Job)} - {"seed"}
INHERITED = ("recipe", "rationale_budget", "validation_share")
# Whatever names one run or one repository can't also serve the phase 1 that runs before it.
PHASE2_ONLY = ("push_to_hub", "load_best_model_at_end", "metric_for_best_model")


def launch(phase: int, flags: dict[str, Any]) -> dict[str, Any] | None:
    """Run a phase with the flags that the user typed. The main process returns the scores."""
    given = {name: value for name, value in flags.items() if name not in JOB_FLAGS}
    overwrite, source = given.pop("overwrite", False), given.pop("phase1_dir", None)
    folder = Path(given.setdefault("output_dir", f"runs/phase{phase}"))
    resume = _checkpoint(given.pop("resume_from_checkpoint", None), folder)
    kept_phase1 = folder / PHASE1_FOLDER
    if phase == 2 and resume and source is None and holds_model(kept_phase1):
        source = kept_phase1
    source = None if source is None else Path(source)
    if resume is None:
        check_model_folder(folder, overwrite=overwrite, keep=source)

    earlier = {} if source is None else read_record(source) or read_record(source.parent)
    job = _job(flags, earlier)
    given = _checkpointing(given) | given
    args = phase_arguments(job, phase, given)  # Also where the processes meet.
    with args.main_process_first(desc="downloads"):
        prepared = prepare(job, source)
    if earlier and earlier["training_sha256"] != prepared.record()["training_sha256"]:
        logger.warning("Phase 1 had other training posts. For the same, repeat its --data.")
    if resume and source is None and phase == 2 and prepared.rationales:
        raise FacBertError(f"{kept_phase1} is missing. Name phase 1's folder with --phase1_dir.")

    with args.main_process_first(desc="the output folder"):
        if args.should_save and resume is None:
            _start_afresh(folder, source)
    announce(prepared)
    if phase == 2 and source is None:
        _run_phase1_first(prepared, given, kept_phase1)
    record = run_phase(prepared, phase, given, resume=resume)
    if not args.should_save:
        return None
    scores = score_saved_model(folder, prepared.validation)
    write_record(folder, record | {"validation": scores})
    logger.info("Saved phase %d in %s.", phase, folder)
    return scores


def _job(flags: dict[str, Any], earlier: dict[str, Any]) -> Job:
    """Phase 2 takes phase 1's split and budget, or it would validate on posts already learned."""
    inherited = {name: earlier[name] for name in INHERITED if name in earlier}
    chosen = {name: value for name, value in flags.items() if name in JOB_FLAGS}
    if "data" not in chosen:
        logger.info("No --data was given, so the bundled sample is used.")
    job = Job(**{"data": "sample", "seed": flags.get("seed", 0)} | inherited | chosen)
    if not earlier:
        return job
    if job.recipe != earlier["recipe"]:
        raise FacBertError(f"phase 1 had the recipe {earlier['recipe']!r}. Leave out --recipe.")
    if job.encoder and Path(job.encoder).name != Path(earlier["encoder"]).name:
        raise FacBertError(f"phase 1 had the encoder {earlier['encoder']}. Leave out --encoder.")
    return replace(job, seed=earlier["seed"], encoder=earlier["encoder"])


def _checkpointing(given: dict[str, Any]) -> dict[str, Any]:
    return {
        "save_strategy": "steps" if "save_steps" in given else "epoch",
        "eval_strategy": "steps" if "eval_steps" in given else "epoch",
    }


def _checkpoint(value: str | None, folder: Path) -> str | None:
    if value is None or value.lower() == "false":
        return None
    wants_last = value.lower() == "true"
    found = get_last_checkpoint(folder) if wants_last and folder.is_dir() else value
    if not found or not Path(found, "trainer_state.json").is_file():
        raise FacBertError(
            f"there is no checkpoint to resume in {folder if wants_last else value}. "
            "Name a checkpoint-N folder, or leave out --resume_from_checkpoint."
        )
    return found


def _start_afresh(folder: Path, source: Path | None) -> None:
    """Clear what --overwrite allows, and keep the phase-1 model beside the one to come."""
    kept = folder / PHASE1_FOLDER
    if source is None or source.resolve() == kept.resolve():
        remove_model(folder, keep=source)
        return
    model, record = load_model(source), read_record(source)
    remove_model(folder, keep=source)
    model.save_pretrained(kept)
    if record:
        write_record(kept, record)


def _run_phase1_first(prepared: Prepared, given: dict[str, Any], folder: Path) -> None:
    if not prepared.rationales:
        skip_phase1(prepared)
        return
    logger.info("No --phase1_dir was given, so phase 1 runs first, into %s.", folder)
    shared = {name: value for name, value in given.items() if name not in PHASE2_ONLY}
    run_phase(prepared, 1, shared | {"output_dir": str(folder), "save_strategy": "no"})
