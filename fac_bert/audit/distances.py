"""Between distributions, along the last axis."""

import numpy as np
import torch
from torch import Tensor

TINY = 1e-30  # Keeps the logarithm of a zero weight, and its gradient, finite.


def total_variation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """From 0 to 1."""
    return np.abs(first - second).sum(-1) / 2


def jensen_shannon(first: Tensor, second: Tensor) -> Tensor:
    """The divergence, from 0 to ln 2. SciPy's function is its square root, and has no gradient."""
    return _entropy((first + second) / 2) - (_entropy(first) + _entropy(second)) / 2


def _entropy(weights: Tensor) -> Tensor:
    return -(weights * torch.log(weights + TINY)).sum(-1)
