"""What runs a model on batches of tokens: PyTorch, or ONNX Runtime for an export."""

from typing import Any, Protocol

from decoding_fac_bert import Arrays
from fac_bert.store.locating import ModelSource, is_export


class Backend(Protocol):
    config: Any
    tokenizer: Any
    batch_tokens: int  # Padding included. It bounds memory however long the posts are.
    workers: int  # How many batches to run at once.

    def run(self, inputs: Arrays) -> Arrays: ...


def open_backend(source: ModelSource) -> Backend:
    """Imports only what the model needs: an export does without torch."""
    if is_export(source):
        from fac_bert.inference.onnx_backend import OnnxBackend

        return OnnxBackend(source)
    from fac_bert.inference.hardware import to_best_device
    from fac_bert.inference.torch_backend import TorchBackend
    from fac_bert.store.loading import load_classifier

    return TorchBackend(to_best_device(load_classifier(source)))
