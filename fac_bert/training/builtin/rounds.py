"""One round of the built-in model's training, and what a stopped run keeps of its rounds."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from datasets import Dataset
from torch import Tensor
from transformers import PrinterCallback, ProgressCallback

from fac_bert.corpora.builtin.post import Post
from fac_bert.corpora.corpus import corpus_of
from fac_bert.errors import FacBertError
from fac_bert.formats.disk.partial import remove
from fac_bert.formats.disk.replacing import replacing, writing
from fac_bert.inference.hardware import (
    fastest_matrix_library,
    plain_attention,
    without_cudnn_attention,
)
from fac_bert.store.loading import load_model
from fac_bert.training.arguments import FacBertTrainingArguments
from fac_bert.training.builtin.adapter import through_adapter
from fac_bert.training.progress import PhaseProgress
from fac_bert.training.steps.examples import Example, class_examples, readable_only
from fac_bert.training.steps.objective import Terms
from fac_bert.training.trainers import FacBertPhase2Trainer
from modeling_fac_bert import FacBertModel, FacBertOutput

ADAPTER_RANK = 16  # Of each round.
NO_CLASS = -1
STATE_FILE = "rounds.json"


class RoundTrainer(FacBertPhase2Trainer):
    """Both phases at once: the tagger and the attention learn from the same given rationales.

    A post whose `has_class` is false teaches the finders alone.
    """

    def _examples(self, corpus: Dataset) -> list[Example]:
        examples = class_examples(corpus, self.model, use_tagger=False)
        return [
            example
            | {"rationale_probability": example["rationale_targets"]}
            | ({} if has_class else {"labels": NO_CLASS})
            for example, has_class in zip(examples, corpus["has_class"][:], strict=True)
        ]

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        labels = {
            "labels": inputs["labels"].clamp(min=0),
            "has_class": inputs["labels"] != NO_CLASS,
        }
        return super().compute_loss(model, inputs | labels, *args, **kwargs)

    def _class_terms(
        self, output: FacBertOutput, inputs: dict[str, Any], rationale: Tensor | None
    ) -> Terms:
        terms = super()._class_terms(output, inputs, rationale).items()
        return {name: (weight, losses * inputs["has_class"]) for name, (weight, losses) in terms}


def corpus_for(posts: list[Post], model: FacBertModel) -> Dataset:
    rows = [replace(post, label=post.label or model.config.labels[0]).row() for post in posts]
    corpus = corpus_of(rows).add_column("has_class", [bool(post.label) for post in posts])
    return readable_only(corpus, model)[0]


def train_round(
    model: FacBertModel, posts: list[Post], arguments: FacBertTrainingArguments, title: str
) -> list[dict[str, float]]:
    """Train the model in place, and return the logs."""
    lessons, progress = corpus_for(posts, model), PhaseProgress(title)
    trainer = RoundTrainer(model, arguments, train_dataset=lessons, callbacks=[progress])
    trainer.remove_callback(PrinterCallback)
    trainer.remove_callback(ProgressCallback)
    with (
        plain_attention(model) if arguments.bf16 else fastest_matrix_library(model),
        without_cudnn_attention(),
        through_adapter(model, ADAPTER_RANK),
    ):
        trainer.train()
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)  # Takes autocast off forward.
    if not all(weight.isfinite().all() for weight in model.parameters()):
        raise FacBertError("the training diverged. Lower the learning rate.")
    return list(trainer.state.log_history)


class FinishedRounds:
    """The model after a run's last whole round. `run` says what that run is made of."""

    def __init__(self, folder: Path, run: dict[str, Any]) -> None:
        self._folder, self._run = folder, run
        self.logs: list[list[dict[str, float]]] = []  # Of each round.
        if (folder / STATE_FILE).is_file():
            state = json.loads((folder / STATE_FILE).read_bytes())
            if state["run"] != run:
                raise FacBertError(
                    f"{folder} holds a stopped run with other posts or flags. "
                    "Repeat that run's flags to finish it, or delete the folder."
                )
            self.logs = state["logs"]

    def model(self) -> FacBertModel:
        return load_model(self._round(len(self.logs)))

    def add(self, model: FacBertModel, logs: list[dict[str, float]]) -> None:
        self.logs.append(logs)
        with writing(self._folder):
            model.save_pretrained(self._round(len(self.logs)))
        with replacing(self._folder / STATE_FILE) as temporary:  # Last, so the round is whole.
            temporary.write_text(json.dumps({"run": self._run, "logs": self.logs}))
        remove(self._round(len(self.logs) - 1))

    def _round(self, number: int) -> Path:
        return self._folder / f"round-{number}"
