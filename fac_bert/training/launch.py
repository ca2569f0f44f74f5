"""One phase as each process of `accelerate launch` runs it: with checkpoints, and resumable."""

import logging
from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers.trainer_utils import get_last_checkpoint

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import exchange, writing
from fac_bert.formats.writers import check_destination
from fac_bert.model.folder import PHASE1_FOLDER, RECORD_FILE
from fac_bert.store.folders import (
    UNFINISHED_FOLDER,
    check_model_folder,
    holds_model,
    install,
    model_files,
    read_record,
    write_record,
)
from fac_bert.store.loading import load_model
from fac_bert.training.job import Job, repeating
from fac_bert.training.phases import (
    announce,
    phase_arguments,
    repeated_arguments,
    run_phase,
    skip_phase1,
)
from fac_bert.training.preparing import Prepared, prepare
from fac_bert.training.trainers import NO_RATIONALES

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
    unfinished = folder / UNFINISHED_FOLDER
    last_run = unfinished if model_files(unfinished) else folder
    resume = _checkpoint(given.pop("resume_from_checkpoint", None), last_run, phase)
    resumed_run = None if resume is None else Path(resume).resolve().parent
    if phase == 2 and source is None and resumed_run and holds_model(resumed_run / PHASE1_FOLDER):
        source = resumed_run / PHASE1_FOLDER
    source = None if source is None else Path(source)
    is_new_run = resumed_run not in (folder.resolve(), unfinished.resolve())
    if is_new_run:
        check_model_folder(folder, overwrite=overwrite, keep=source)
        check_model_folder(unfinished, overwrite=True)
    replaces = model_files(folder, source) if is_new_run else resumed_run != folder.resolve()
    work = unfinished if replaces else folder
    if replaces:
        given = {"hub_model_id": folder.absolute().name} | given | {"output_dir": str(work)}

    earlier = _record_of(resume or source)
    job = _job(flags, earlier)
    given = _checkpointing(given) | (repeated_arguments(earlier) if resume else {}) | given
    args = phase_arguments(job, phase, given)  # Also where the processes meet.
    with args.main_process_first(desc="downloads"):
        prepared = prepare(job, source, resume)
    if earlier and earlier["training_sha256"] != prepared.record()["training_sha256"]:
        if resume:
            raise FacBertError(f"{resume} had other training posts. Repeat that run's flags.")
        flag = " and --rationales-from" if earlier.get("rationales_from") else ""
        logger.warning("Phase 1 had other training posts. For the same, repeat its --data%s.", flag)
    if resume and source is None and phase == 2 and prepared.rationales:
        raise FacBertError("the run's phase 1 is missing. Name its folder with --phase1_dir.")
    if phase == 1 and not prepared.rationales:
        raise FacBertError(NO_RATIONALES)

    check_destination(folder / RECORD_FILE, [])
    with args.main_process_first(desc="the output folder"):
        if args.should_save and is_new_run:
            _start_afresh(folder, work, source)
    announce(prepared)
    if replaces:
        logger.info(
            "Working in %s. The model in %s stays until the new one is whole.", work, folder
        )
    if phase == 2 and source is None:
        _run_phase1_first(prepared, given, work / PHASE1_FOLDER)
    record = run_phase(prepared, phase, given, resume=resume, is_last=True)
    if not args.should_save:
        return None
    if replaces:
        install(work, folder, keep=source)
    logger.info("Saved phase %d in %s.", phase, folder)
    return record["validation"]


def _record_of(folder: str | Path | None) -> dict[str, Any]:
    """A model's record. That of a checkpoint is in the folder above."""
    return {} if folder is None else read_record(Path(folder)) or read_record(Path(folder).parent)


def _job(flags: dict[str, Any], earlier: dict[str, Any]) -> Job:
    """A run keeps the split and budget of the one it follows, or would validate on known posts."""
    inherited = {name: earlier[name] for name in INHERITED if name in earlier}
    chosen = {name: value for name, value in flags.items() if name in JOB_FLAGS}
    if "data" not in chosen:
        logger.info("No --data was given, so the bundled sample is used.")
    job = Job(**{"data": "sample", "seed": flags.get("seed", 0)} | inherited | chosen)
    if job.is_builtin:
        raise FacBertError("the built-in model is made in one run. Use `fac-bert train builtin`.")
    if not earlier:
        return job
    if job.recipe != earlier["recipe"]:
        raise FacBertError(
            f"the earlier run had the recipe {earlier['recipe']!r}. Leave out --recipe."
        )
    if job.encoder and Path(job.encoder).name != Path(earlier["encoder"]).name:
        raise FacBertError(
            f"the earlier run had the encoder {earlier['encoder']}. Leave out --encoder."
        )
    typed = {name: chosen[name] for name in INHERITED if name in chosen}
    return repeating(job, earlier | typed)


def _checkpointing(given: dict[str, Any]) -> dict[str, Any]:
    return {
        "save_strategy": "steps" if "save_steps" in given else "epoch",
        "eval_strategy": "steps" if "eval_steps" in given else "epoch",
        "hub_strategy": "end",  # Pushing a checkpoint would publish the arguments' pickle.
    }


def _checkpoint(value: str | None, folder: Path, phase: int) -> str | None:
    if value is None or value.lower() == "false":
        return None
    wants_last = value.lower() == "true"
    found = get_last_checkpoint(folder) if wants_last and folder.is_dir() else value
    if not found or not Path(found, "trainer_state.json").is_file():
        raise FacBertError(
            f"there is no checkpoint to resume in {folder if wants_last else value}. "
            "Name a checkpoint-N folder, or leave out --resume_from_checkpoint."
        )
    if load_model(found).config.phase != phase:
        raise FacBertError(
            f"{found} is a checkpoint of the other phase. Resume it with that script."
        )
    return found


def _start_afresh(folder: Path, work: Path, source: Path | None) -> None:
    """Clear what a stopped run left, and keep the phase-1 model beside the one to come."""
    with writing(folder):
        exchange(model_files(folder / UNFINISHED_FOLDER, keep=source), {})
    kept = work / PHASE1_FOLDER
    if source and source.resolve() not in (kept.resolve(), (folder / PHASE1_FOLDER).resolve()):
        load_model(source).save_pretrained(kept)
        if record := read_record(source):
            write_record(kept, record)


def _run_phase1_first(prepared: Prepared, given: dict[str, Any], folder: Path) -> None:
    if not prepared.rationales:
        skip_phase1(prepared)
        return
    logger.info("No --phase1_dir was given, so phase 1 runs first, into %s.", folder)
    shared = {name: value for name, value in given.items() if name not in PHASE2_ONLY}
    run_phase(prepared, 1, shared | {"output_dir": str(folder), "save_strategy": "no"})
