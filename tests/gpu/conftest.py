"""For `make test-gpu`, which leaves out the conftest.py above."""

import os

os.environ["HF_HUB_OFFLINE"] = "1"  # Before the libraries are imported.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ.pop("FAC_BERT_DATA", None)

import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook

from tests import toy


def pytest_sessionstart():
    if not torch.cuda.is_available():
        pytest.exit("`make test-gpu` needs an NVIDIA GPU, and PyTorch finds none.", returncode=1)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return toy.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def products():
    """The device and type of each linear layer's output so far, as in ("cuda", torch.float16)."""
    seen = set()

    def note(layer, _, output):
        if isinstance(layer, torch.nn.Linear):
            seen.add((output.device.type, output.dtype))

    with register_module_forward_hook(note):
        yield seen
