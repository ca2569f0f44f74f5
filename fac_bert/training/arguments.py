"""What FAC-BERT adds to `TrainingArguments`."""

import copy
import os
from dataclasses import dataclass, field, fields
from typing import Any

import torch
from transformers import TrainingArguments

from fac_bert.inference.hardware import best_device, half_precision


@dataclass
class FacBertTrainingArguments(TrainingArguments):
    """The new fields' defaults suit either kind of model; a recipe sets its own values."""

    head_learning_rate: float | None = field(
        default=None, metadata={"help": "The rate of the new layers, if not the encoder's."}
    )
    freeze_word_embeddings: bool = field(
        default=False, metadata={"help": "Keep the encoder's word embeddings as pretrained."}
    )
    layer_rate_decay: float = field(
        default=1.0, metadata={"help": "Each encoder layer's rate, as a share of the next one's."}
    )
    encoder_dropout: float | None = field(
        default=None, metadata={"help": "The encoder's dropout, if not its own."}
    )
    token_dropout: float = field(
        default=0.0, metadata={"help": "The share of tokens that are masked in training."}
    )
    keep_unannotated: bool = field(
        default=False,
        metadata={"help": "Phase 1: posts with no rationale fill batches too, and add no loss."},
    )
    class_weight: float = field(
        default=0.0, metadata={"help": "Phase 1: the weight of phase 2's losses about the class."}
    )
    alignment_weight: float = field(
        default=0.5, metadata={"help": "Phase 2: the weight of the alignment loss, lambda."}
    )
    tagging_weight: float | None = field(
        default=None,
        metadata={
            "help": "Phase 2: the tagging loss's weight. 0 freezes the tagger. By default 1 if the "
            "tagger chooses the highlight, else 0."
        },
    )
    context_weight: float = field(
        default=0.0,
        metadata={"help": "Phase 2: the weight of a second class loss, on the contextual states."},
    )
    teaching_weight: float = field(
        default=0.0,
        metadata={"help": "Phase 2: how far the votes are to imitate the contextual classifier."},
    )
    remainder_weight: float = field(
        default=0.0,
        metadata={"help": "Phase 2: how far words outside a highlight must not give its label."},
    )
    target_sharpness: float = field(
        default=1.0,
        metadata={"help": "Phase 2: multiplies phase 1's logits, where they are tagging targets."},
    )
    class_balance: float = field(
        default=1.0,
        metadata={"help": "The power of a class's inverse frequency that weights its posts."},
    )
    freeze_encoder: bool = field(
        default=False,
        metadata={"help": "Train the heads alone, so that those with no labels forget nothing."},
    )

    @property
    def n_gpu(self) -> int:
        """One for each process. `DataParallel` would multiply the batch, and drop autocast."""
        return min(super().n_gpu, 1)


def own_arguments(args: TrainingArguments | None) -> FacBertTrainingArguments:
    """A copy that a trainer may change. Plain `TrainingArguments` gain the new fields."""
    copied: Any = copy.copy(args) if args else FacBertTrainingArguments()
    if type(copied) is TrainingArguments:
        copied.__class__ = FacBertTrainingArguments  # For its `n_gpu`.
    for each in fields(FacBertTrainingArguments):
        if not hasattr(copied, each.name):
            setattr(copied, each.name, each.default)
    return copied


def hardware_settings(given: dict[str, Any]) -> dict[str, Any]:
    """Use the accelerator and mixed precision that are there, unless `given` says otherwise."""
    # Without use_cpu, several processes on a CPU would each train alone, with no error.
    on_cpu = given.get("use_cpu", not torch.accelerator.is_available())
    device_type = "cpu" if on_cpu else best_device().type
    pins_memory = device_type not in ("cpu", "mps")  # Apple's GPUs share the processor's.
    settings: dict[str, Any] = {"use_cpu": on_cpu, "dataloader_pin_memory": pins_memory}
    if given.keys() & {"bf16", "fp16"}:
        return settings
    launched = os.getenv("ACCELERATE_MIXED_PRECISION", "no")
    if launched in ("bf16", "fp16"):
        settings[launched] = True  # It applies anyway, and the run's record must say so.
    elif launched == "no" and (precision := half_precision(device_type)):
        settings["bf16" if precision is torch.bfloat16 else "fp16"] = True
    return settings
