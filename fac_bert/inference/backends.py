"""What runs a model on batches of tokens: PyTorch, or ONNX Runtime for an export."""

import logging
from pathlib import Path

from fac_bert.inference.labelling import Backend
from fac_bert.inference.onnx_backend import OnnxBackend, check_export
from fac_bert.store.builtin.cache import builtin_folder, cached
from fac_bert.store.locating import ModelSource, is_builtin, is_export

logger = logging.getLogger(__name__)


def runs_in_onnx(source: ModelSource) -> bool:
    return is_builtin(source) or is_export(source)


def open_backend(source: ModelSource) -> Backend:
    """Imports only what the model needs: an export does without torch."""
    if is_builtin(source):
        return OnnxBackend(cached("export", _export_builtin))
    if is_export(source):
        check_export(source)
        return OnnxBackend(source)
    from fac_bert.inference.hardware import to_best_device
    from fac_bert.inference.torch_backend import TorchBackend
    from fac_bert.store.loading import load_classifier

    return TorchBackend(to_best_device(load_classifier(source)))


def _export_builtin(folder: Path) -> None:
    model = builtin_folder()
    from fac_bert.inference.export.run import write_export

    logger.info("Making the built-in model fast on this computer, which takes a minute.")
    write_export(model, folder, int8=True)
    logger.info("The built-in model is ready, in %s.", folder.parent)
