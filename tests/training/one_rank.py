"""Runs `train_phase2.py`, and saves each rank's weights as each phase ends."""

import runpy
from pathlib import Path

import torch

from fac_bert.training.progress import PhaseProgress


def keep_weights(self, args, state, control, model, **kwargs):
    assert args.world_size == torch.distributed.get_world_size() == 2
    torch.save(model.state_dict(), f"phase{model.config.phase}-rank{args.process_index}.pt")


PhaseProgress.on_train_end = keep_weights
runpy.run_path(str(Path(__file__).parents[2] / "train_phase2.py"), run_name="__main__")
