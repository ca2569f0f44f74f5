"""What every compared system takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from datasets import Dataset

from fac_bert.model.processing import Span


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and how fast the systems with an encoder train. It is the same for them all."""

    rates: tuple[float, ...]  # Ascending. Each system takes its best, by `climb`.
    epochs: int | None = None  # None is each system's published number.
    head_rate: float | None = None  # Of the new layers. None is the encoder's.
    economical: bool = False  # Frozen word embeddings, no encoder dropout, batches by length.


SCHEDULES = {
    "published": Schedule(rates=(2e-5,)),
    "short": Schedule(
        rates=tuple(1e-4 * 2**power for power in range(-5, 7)),
        epochs=3,
        head_rate=1e-3,
        economical=True,
    ),
    "tiny": Schedule(rates=(1e-3,), epochs=1, economical=True),
}


@dataclass(frozen=True, kw_only=True)
class Setup:
    encoder: str
    schedule: Schedule
    rate: float
    seed: int
    budget: float = 0.5  # This and the next are FAC-BERT's. The baselines get every rationale.
    alignment_weight: float = 0.5


class Answer(NamedTuple):
    label: str | None
    spans: Sequence[Span] | None = None  # None from a system that doesn't highlight.


# Answers to the texts, for each of the system's rows in the tables. The last is the whole system.
Predictor = Callable[[Sequence[str]], dict[str, list[Answer]]]
# Learns from the training posts, and may stop by the validation posts.
Fit = Callable[[Dataset, Dataset, Setup], Predictor]
