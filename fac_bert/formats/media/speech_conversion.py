"""From Whisper's published weights to CTranslate2's, whose own converter needs torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-untyped]
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from fac_bert.errors import FacBertError, cause


def convert(source: Path, target: Path) -> None:
    try:
        spec = _spec(source)
    except (KeyError, OSError, SafetensorError, TypeError, ValueError) as error:
        raise FacBertError(
            f"{source} holds no Whisper that can be converted ({cause(error)})."
        ) from error
    spec.save(str(target))


def _spec(source: Path) -> WhisperSpec:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    weights = _Weights(source / "model.safetensors")
    weights.fill_encoder(spec.encoder)
    weights.fill_decoder(spec.decoder)
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_file(str(source / "tokenizer.json"))
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
    spec.validate()
    spec.optimize()  # Stores the embeddings once, though the output layer has them too.
    return spec


def _vocabulary(path: Path, size: int) -> list[str]:
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # Its errors have no class of their own.
        raise ValueError(cause(error)) from error
    # Older tokenizers lack the timestamps. The empty token stays: it marks a multilingual model.
    tokens = map(tokenizer.id_to_token, range(size))
    return [f"<|unused {at}|>" if token is None else token for at, token in enumerate(tokens)]


class _Weights:
    """Each matrix is rounded to 8 bits as it is read, so the whole model is never in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        with safe_open(self.path, "np") as file:  # Kept open, it would keep every page read.
            return file.get_tensor(f"model.{name}").astype(np.float32, copy=False)

    def fill_encoder(self, encoder: Any) -> None:
        self._copy(encoder.conv1, "encoder.conv1")
        self._copy(encoder.conv2, "encoder.conv2")
        self._stack(encoder, "encoder")

    def fill_decoder(self, decoder: Any) -> None:
        rounded = _rounded(self["decoder.embed_tokens.weight"])
        for tied in (decoder.embeddings, decoder.projection):
            tied.weight, tied.weight_scale = rounded
        self._stack(decoder, "decoder")
        for index, layer in enumerate(decoder.layer):
            name = f"decoder.layers.{index}.encoder_attn"
            self._attention(layer.attention, name, [["q"], ["k", "v"], ["out"]])

    def _stack(self, stack: Any, side: str) -> None:
        stack.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self._norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            self._attention(layer.self_attention, f"{name}.self_attn", [["q", "k", "v"], ["out"]])
            self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self._linear(layer.ffn.linear_0, [f"{name}.fc1"])
            self._linear(layer.ffn.linear_1, [f"{name}.fc2"])

    def _attention(self, attention: Any, name: str, fused: list[list[str]]) -> None:
        self._norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(attention.linear, fused, strict=True):
            self._linear(linear, [f"{name}.{part}_proj" for part in parts])

    def _linear(self, linear: Any, names: list[str]) -> None:
        matrices = [self[f"{name}.weight"] for name in names]
        biases = [  # Whisper's keys have none.
            np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, matrix in zip(names, matrices, strict=True)
        ]
        linear.weight, linear.weight_scale = _rounded(np.concatenate(matrices))
        linear.bias = np.concatenate(biases)

    def _copy(self, layer: Any, name: str) -> None:
        layer.weight, layer.bias = self[f"{name}.weight"], self[f"{name}.bias"]

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self[f"{name}.weight"], self[f"{name}.bias"]


def _rounded(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """In 8 bits, with what each row was multiplied by. It overwrites `matrix`."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scale = 127 / np.maximum(largest, np.float32(1e-12))
    matrix *= scale[:, None]
    return np.rint(matrix, out=matrix).astype(np.int8), scale
