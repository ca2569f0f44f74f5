"""The two recipes: settings of one model class and one pair of trainers."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Recipe:
    encoder: str
    config: dict[str, Any]  # Fields of FacBertConfig.
    arguments: dict[str, Any]  # Fields of FacBertTrainingArguments, for both phases.
    phases: dict[int, dict[str, Any]]  # Those that differ by phase.
    min_window_tokens: int  # Windows grow beyond this to fit the training posts.
    min_steps: int = 0  # Of a phase. A small corpus gets more epochs, to reach this.


RECIPES = {
    "default": Recipe(
        encoder="intfloat/e5-small-v2",
        config={},
        arguments={
            "per_device_train_batch_size": 16,
            "warmup_steps": 0.1,
            "weight_decay": 0.01,
            "train_sampling_strategy": "group_by_length",
            "freeze_word_embeddings": True,
            "context_weight": 1.0,
        },
        phases={
            1: {"num_train_epochs": 4, "learning_rate": 2e-4, "head_learning_rate": 1e-3},
            # The token votes start from nothing, and have few steps in which to learn.
            2: {"num_train_epochs": 2, "learning_rate": 1.5e-4, "head_learning_rate": 4e-3},
        },
        min_window_tokens=64,
        min_steps=80,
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
        phases={1: {"num_train_epochs": 10}, 2: {"num_train_epochs": 10}},
        min_window_tokens=128,
    ),
}
