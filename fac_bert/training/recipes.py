"""The two recipes: settings of one model class and one pair of trainers."""

from dataclasses import dataclass
from typing import Any

from fac_bert.corpora.labels import MINOR_LABELS
from fac_bert.denials import NEGATIONS, REFUTATIONS


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str
    config: dict[str, Any]  # Fields of FacBertConfig.
    arguments: dict[str, Any]  # Fields of FacBertTrainingArguments, for both phases.
    phases: dict[int, dict[str, Any]]  # Those that differ by phase.
    min_window_tokens: int  # Windows grow beyond this to fit the training posts.
    min_steps: int = 0  # Of a phase. A small corpus gets more epochs, to reach this.
    min_epochs_alone: int = 0  # Of phase 2, when there is no phase 1.
    tuned_width: int | None = None  # Of the encoder that its rates were chosen for.

    def rate_share(self, width: int) -> float:
        """The share of the encoder's rates that suits one this wide. A wider one needs less."""
        return 1.0 if self.tuned_width is None else min(1.0, self.tuned_width / width) ** 2


RECIPES = {
    "default": Recipe(
        encoder="intfloat/e5-small-v2",
        config={
            "tagger_by_class": True,
            "gate_attention": True,
            "attention_floor": 0.15,
            "skip_repetition": True,
            "run_on_words": 24,  # Few tweets go on for longer.
            "minor_labels": MINOR_LABELS,
            "negations": NEGATIONS,
            "refutations": REFUTATIONS,
        },
        arguments={
            "per_device_train_batch_size": 16,
            "warmup_steps": 0.1,
            "weight_decay": 0.01,
            "train_sampling_strategy": "group_by_length",
            "freeze_word_embeddings": True,
            "layer_rate_decay": 0.9,
            # Masking tokens regularises better than the encoder's dropout, which is slow on a CPU.
            "encoder_dropout": 0.0,
            "token_dropout": 0.12,
            "label_smoothing_factor": 0.1,
            "context_weight": 1.0,
        },
        phases={
            1: {
                "num_train_epochs": 4,
                "learning_rate": 3e-4,
                "head_learning_rate": 1e-3,
                "class_weight": 0.3,
                "remainder_weight": 1.0,
            },
            2: {
                "num_train_epochs": 2,
                "learning_rate": 1.5e-4,
                "head_learning_rate": 4e-3,  # The token votes have few steps in which to learn.
                "teaching_weight": 1.0,
                "remainder_weight": 0.3,
                "target_sharpness": 2.0,
            },
        },
        min_window_tokens=64,
        min_steps=80,
        min_epochs_alone=3,
        tuned_width=384,
    ),
    "paper": Recipe(
        encoder="vinai/bertweet-base",
        config={
            "tagger_bidirectional": False,
            "vote_source": "context",
            "highlight_rule": "top_attention",
            "cut_attention": False,
            "normalize_text": False,
        },
        arguments={
            "learning_rate": 2e-5,
            "lr_scheduler_type": "constant",
            "per_device_train_batch_size": 16,
        },
        phases={
            # An epoch passes over all posts, so a small budget has as many steps as a large one.
            1: {"num_train_epochs": 10, "keep_unannotated": True},
            2: {"num_train_epochs": 10},
        },
        min_window_tokens=128,
    ),
}
