"""What the figures were measured on."""

import platform
from importlib.metadata import distributions
from typing import Any

import torch

from fac_bert.inference.onnx_backend import usable_cores

PACKAGES = ("captum", "model2vec", "onnxruntime", "setfit", "torch", "transformers")
FEATURES = ("avx2", "avx512_vnni", "avx_vnni", "avx512_bf16", "amx_bf16", "amx_int8")


def describe() -> dict[str, Any]:
    capabilities = torch.cpu.get_capabilities()
    versions = {found.name: found.version for found in reversed(list(distributions()))}
    return {
        "processor": capabilities.get("cpu_name") or platform.processor(),
        "features": [name for name in FEATURES if capabilities.get(name)],
        "cores": usable_cores(),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "versions": {name: versions[name] for name in PACKAGES if name in versions},
    }
