"""The default recipe's two phases, with and without what makes them fast."""

import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import fac_bert
from fac_bert.training import phases
from fac_bert.training.job import Job
from fac_bert.training.preparing import prepare

ARGUMENTS: dict[str, dict[str, Any]] = {
    "ours": {},
    "plain": {"bf16": False, "train_sampling_strategy": "random"},
}


def train(work: Path, variant: str, encoder: str) -> dict[str, Any]:
    """Train `work/variant`. The time leaves out reading the posts and loading the encoder."""
    job = Job(
        data=work / "train.jsonl",
        validation_data=work / "validation.jsonl",
        rationale_budget=0.5,
        encoder=encoder,
    )
    prepared, given = prepare(job), ARGUMENTS[variant] | {"save_strategy": "no"}
    stock_library = patch.object(phases, "fastest_matrix_library", nullcontext)
    with stock_library if variant == "plain" else nullcontext():
        start = time.perf_counter()
        record = phases.run_phases(prepared, work / variant, {1: given, 2: given})
        seconds = time.perf_counter() - start
    scores = fac_bert.evaluate(work / "test.jsonl", model=work / variant)
    return {
        "seconds": seconds,
        "bf16": record["arguments"]["bf16"],
        **{name: scores[name] for name in ("macro_f1", "token_f1")},
    }
