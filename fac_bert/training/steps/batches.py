"""Examples to batches: their order, and their padding."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Sampler
from transformers.trainer_pt_utils import get_length_grouped_indices

from fac_bert.model.processing import NO_TARGET, pad, pad_windows
from fac_bert.training.steps.examples import Example
from fac_bert.training.steps.finding import TARGET_PREFIX


@dataclass
class SeededLengthSampler(Sampler[int]):
    """Groups examples of like length, in an order that depends on the seed and epoch alone.

    The stock sampler draws from the global generator, so a resumed run gets another order.
    """

    lengths: list[int]
    batch_size: int
    seed: int
    epoch: int = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        generator = torch.Generator().manual_seed(self.seed + self.epoch)
        return iter(get_length_grouped_indices(self.lengths, self.batch_size, generator=generator))


@dataclass
class Collator:
    """Pads examples to the longest of their batch."""

    pad_token_id: int

    def __call__(self, examples: list[Example]) -> dict[str, torch.Tensor]:
        columns = {name: [example[name] for example in examples] for name in examples[0]}
        batch = pad_windows(columns["input_ids"], columns["word_ids"], self.pad_token_id)
        for name in columns.keys() & {"rationale_targets", "rationale_probability"}:
            batch[name] = pad(columns[name], NO_TARGET).astype(np.float32)
        if "labels" in columns:
            batch["labels"] = np.array(columns["labels"])
        tensors = {name: torch.from_numpy(array) for name, array in batch.items()}
        for name in (name for name in columns if name.startswith(TARGET_PREFIX)):
            rows = [torch.from_numpy(row).float() for row in columns[name]]
            tensors[name] = pad_sequence(rows, batch_first=True, padding_value=NO_TARGET)
        return tensors
