"""A phase's progress bar and logs, on standard error. The stock callbacks print to standard out."""

import sys
from typing import Any

from tqdm.auto import tqdm
from transformers import TrainerCallback

LOG_FILE_SECONDS = 15  # Between redraws, where each one is kept.


class PhaseProgress(TrainerCallback):
    def __init__(self, title: str) -> None:
        self.title = title
        self.bar: Any = None

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar = tqdm(
            desc=self.title,
            total=state.max_steps,
            initial=state.global_step,
            unit="step",
            mininterval=0.2 if sys.stderr.isatty() else LOG_FILE_SECONDS,
            disable=args.disable_tqdm or not state.is_world_process_zero,
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar.update()

    def on_log(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        logs = kwargs["logs"]
        shown = [f"{name} {logs[name]:.3f}" for name in logs if "loss" in name or "_f1" in name]
        if state.is_world_process_zero and "train_loss" not in logs:
            tqdm.write(f"  epoch {state.epoch or 0:.3g}: {', '.join(shown)}", file=sys.stderr)

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.bar.close()
