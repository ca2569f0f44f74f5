"""What runs a model on batches of tokens: PyTorch, or ONNX Runtime for an export."""

import shutil
from pathlib import Path

from fac_bert.errors import TO_RUN_A_MODEL, has_extra
from fac_bert.inference.labelling import Backend
from fac_bert.inference.onnx_backend import EXPORT_VERSION, OnnxBackend, check_export
from fac_bert.model.folder import CONFIG_FILE, FAST_FOLDER
from fac_bert.store.builtin.cache import cached
from fac_bert.store.locating import ModelSource, is_builtin, is_export
from fac_bert.store.naming import model_hash

BUILTIN_EXPORT = f"export-{EXPORT_VERSION}"  # Its folder in the cache.


def runs_in_onnx(source: ModelSource) -> bool:
    has_export = is_builtin(source) or fast_export(source) is not None
    return (has_export and not _has_gpu()) or is_export(source)


def open_backend(source: ModelSource) -> Backend:
    """Imports only what the model needs: an export does without torch."""
    if not runs_in_onnx(source):
        from fac_bert.inference.hardware import to_best_device
        from fac_bert.inference.torch_backend import TorchBackend
        from fac_bert.store.loading import load_classifier

        return TorchBackend(to_best_device(load_classifier(source)))
    if is_builtin(source):
        return OnnxBackend(builtin_export())
    check_export(export := source if is_export(source) else Path(source, FAST_FOLDER))
    return OnnxBackend(export)


def builtin_export() -> Path:
    def assemble(folder: Path) -> None:
        from fac_bert.inference.export.builtin import assemble  # `onnx` is slow to import.

        assemble(folder)

    return cached(BUILTIN_EXPORT, assemble)


def fast_export(source: ModelSource) -> Path | None:
    """The one in a model's folder, unless the model has been changed since."""
    folder = Path(source, FAST_FOLDER)
    is_current = (folder / CONFIG_FILE).is_file() and model_hash(folder) == model_hash(source)
    return folder if is_current else None


def _has_gpu() -> bool:
    """PyTorch takes seconds to load, so it is asked only where NVIDIA's driver is installed."""
    if not (shutil.which("nvidia-smi") and has_extra("train", TO_RUN_A_MODEL)):
        return False
    import torch

    return torch.cuda.is_available()
