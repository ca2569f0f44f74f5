"""Both phases, from data to a saved model."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fac_bert.corpora.sources import Sources
from fac_bert.errors import FacBertError
from fac_bert.formats.disk.partial import remove
from fac_bert.inference.backends import fast_export
from fac_bert.inference.export.run import write_export
from fac_bert.model.folder import FAST_FOLDER
from fac_bert.store.folders import (
    UNFINISHED_FOLDER,
    check_derived_folder,
    check_model_folder,
    staged,
)
from fac_bert.store.locating import ModelSource, is_builtin
from fac_bert.training.builtin.run import train_builtin
from fac_bert.training.events import (
    LEAST_LESSONS,
    decided_in,
    teach_finders,
    too_few,
    train_finders_alone,
)
from fac_bert.training.job import Job
from fac_bert.training.phases import announce, run_phases
from fac_bert.training.preparing import prepare
from fac_bert.training.starting import continued_model

logger = logging.getLogger(__name__)


def train(
    data: Sources,
    *,
    out: str | os.PathLike[str],
    recipe: str = "default",
    encoder: ModelSource | None = None,
    rationale_budget: float | None = None,
    rationales_from: ModelSource | None = None,
    init_from: ModelSource | None = None,
    replace_classes: bool = False,
    seed: int = 0,
    validation_data: Sources | None = None,
    validation_share: float = 0.1,
    irrelevant_label: str | None = None,
    epochs: float | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    overwrite: bool = False,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    rationale_column: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
) -> dict[str, Any]:
    """Train a model, save it in the folder `out`, and return its validation scores.

    Args:
        data: A file, corpus name, `datasets` folder, Hub id or `Dataset`, or a list of them.
            "builtin" makes the built-in model again. An event gives its decisions, and
            if those have too few labels to learn classes from, there are no scores.
        rationale_budget: The share of posts whose rationales may be used, validation included.
            By default, all that the data has.
        rationales_from: A model whose tagger gives a rationale to the training posts without one.
        init_from: A finished model to go on from. `data` may have new classes.
        replace_classes: Whether to drop the classes of `init_from` that `data` lacks.
        validation_data: Posts to validate on, instead of `validation_share` of `data`.
        irrelevant_label: The class of posts that don't matter, if it has none of the usual names.
        epochs: Of each phase. Like `encoder`, `learning_rate` (the encoder's) and `batch_size`,
            it defaults to the recipe's.
        overwrite: Whether to replace a model that is already in `out`.
    """
    job = Job(
        data=data,
        validation_data=validation_data,
        validation_share=validation_share,
        rationale_budget=rationale_budget,
        rationales_from=rationales_from,
        init_from=init_from,
        replace_classes=replace_classes,
        recipe=recipe,
        encoder=encoder,
        irrelevant_label=irrelevant_label,
        seed=seed,
        text_column=text_column,
        label_column=label_column,
        rationale_column=rationale_column,
        encoding=encoding,
        split=split,
        format=format,
    )
    given: dict[str, Any] = {"save_strategy": "no"}
    for flag, name, value in (
        ("--epochs", "num_train_epochs", epochs),
        ("--learning-rate", "learning_rate", learning_rate),
        ("--batch-size", "per_device_train_batch_size", batch_size),
    ):
        if value is not None:
            if not 0 < value < float("inf"):
                raise FacBertError(f"{flag} is {value:g}. Give a number above 0.")
            given[name] = value
    if init_from is None:
        check_model_folder(Path(out), overwrite=overwrite)
    else:
        check_derived_folder(Path(out), init_from, overwrite=overwrite)
    if job.is_builtin:
        with staged(Path(out), overwrite=overwrite) as folder:
            return train_builtin(job, folder, Path(out) / UNFINISHED_FOLDER, given)["validation"]
    decided = decided_in(job)
    if decided and init_from is not None and not decided.teaches_classes:
        model = continued_model(init_from, job)
        if len(decided.for_finders(model)) < LEAST_LESSONS:
            raise too_few(decided, model)
        with staged(Path(out), overwrite=overwrite) as folder:
            train_finders_alone(model, job, decided, folder)
            _keep_fast(init_from, folder)
        return {}
    prepared = prepare(job, decided=decided)

    with staged(Path(out), overwrite=overwrite) as folder:
        if decided:
            prepared = replace(prepared, decided_posts=teach_finders(prepared.model, decided, seed))
        announce(prepared)
        record = run_phases(prepared, folder, {1: given, 2: given}, is_last=True)
        _keep_fast(init_from, folder)
    return record["validation"]


def _keep_fast(start: ModelSource | None, folder: Path) -> None:
    """A model that went on from the built-in one runs as that does: in 8 bits, without torch."""
    if start is None or not (is_builtin(start) or fast_export(start)):
        return
    logger.info("Making the model fast.")
    try:
        write_export(folder, folder / FAST_FOLDER, int8=True)
    except FacBertError as error:  # The training must not be lost for it.
        remove(folder / FAST_FOLDER)
        logger.warning("It will run in PyTorch, which is slower, because %s", error)
