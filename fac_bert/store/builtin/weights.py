"""The built-in model's weights, from its pack and its encoder's download, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from fac_bert.model.folder import PACKED_ENCODER_FILE
from fac_bert.store.builtin.encoder import Encoder, encoder_folder

HEADS_FILE = "heads.safetensors"
ADAPTER_FILE = "adapter_model.safetensors"  # With its adapter_config.json, as `peft` reads it.
ADAPTED = "base_model.model.{layer}.lora_{factor}.weight"


class PackedWeights:
    """By their names in the model. The encoder's are read from the disk as they are sliced."""

    def __init__(self, pack: Path) -> None:
        encoder = Encoder(**json.loads((pack / PACKED_ENCODER_FILE).read_bytes()))
        self.download = encoder_folder(encoder)
        self._heads, self._adapter = load_file(pack / HEADS_FILE), load_file(pack / ADAPTER_FILE)
        self._pretrained = safe_open(self.download / "model.safetensors", "numpy")

    def __call__(self, name: str) -> Any:
        if name in self._heads:
            return self._heads[name].astype(np.float32)
        name = name.removeprefix("encoder.")
        up, down = (ADAPTED.format(layer=name.removesuffix(".weight"), factor=f) for f in "BA")
        if up not in self._adapter:
            return self._pretrained.get_slice(name)
        # In float64, so that every computer rounds the sum to the same weights.
        change = self._adapter[up].astype(np.float64) @ self._adapter[down].astype(np.float64)
        return (self._pretrained.get_tensor(name) + change).astype(np.float32)
