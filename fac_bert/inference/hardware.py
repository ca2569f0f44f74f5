"""Getting the most from the processor or GPU that is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from modeling_fac_bert import FacBertModel


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def to_best_device(model: FacBertModel) -> FacBertModel:
    return model.to(best_device())


def half_precision(device_type: str) -> torch.dtype | None:
    """The 16-bit type that the device has natively. An emulated one is slower than float32."""
    if device_type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if has_bf16 else torch.float16
    if device_type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"):
            return torch.bfloat16
    return None


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """For 16 bits on a GPU. cuDNN compiles a plan for each shape, and our batches' shapes vary."""
    usual = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(usual)


@contextmanager
def mixed_precision(device_type: str) -> Iterator[None]:
    """Products in bfloat16, where the device has it."""
    if half_precision(device_type) != torch.bfloat16:
        yield
        return
    with torch.autocast(device_type, torch.bfloat16), without_cudnn_attention():
        yield


@contextmanager
def plain_attention(model: nn.Module) -> Iterator[None]:
    """For bfloat16 on a processor, where PyTorch's fused attention takes a third of each step."""
    encoder: Any = model.encoder
    if not (hasattr(encoder, "set_attn_implementation") and next(model.parameters()).is_cpu):
        yield
        return
    usual = encoder.config._attn_implementation
    encoder.set_attn_implementation("eager")
    try:
        yield
    finally:
        encoder.set_attn_implementation(usual)


class _OneDnnLinear(nn.Linear):
    """The same product as a 1x1 convolution, which PyTorch gives to oneDNN, backward pass too."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not inputs.is_cpu:  # A trainer has moved the model since.
            return super().forward(inputs)
        image = inputs.reshape(1, -1, 1, self.in_features).permute(0, 3, 1, 2)
        outputs = nn.functional.conv2d(image, self.weight[..., None, None], self.bias)
        return outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], self.out_features)


def _mkl_is_slow() -> bool:
    # Told by the model, not by a timing, so that one machine always gives the same numbers.
    processor = torch.cpu.get_capabilities()
    has_both = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
    return has_both and "AMD" in processor.get("cpu_name", "") and bool(processor.get("avx512_f"))


def use_fastest_matrix_library(model: nn.Module) -> list[nn.Linear]:
    """On AMD processors with AVX-512, use oneDNN for float32 products.

    It has twice the speed of MKL there. With AVX2 alone, its gradients take three times as long.
    """
    layers = [
        layer
        for layer in model.modules()
        if type(layer) is nn.Linear and layer.weight.is_cpu and _mkl_is_slow()
    ]
    for layer in layers:
        layer.__class__ = _OneDnnLinear
    return layers


@contextmanager
def fastest_matrix_library(model: nn.Module) -> Iterator[None]:
    """The same for a model that is the caller's, which is left as it was."""
    layers = use_fastest_matrix_library(model)
    try:
        yield
    finally:
        for layer in layers:
            layer.__class__ = nn.Linear
