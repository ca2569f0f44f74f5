"""The model in use: the one that the app was started with, or a retrained one that was kept."""

from functools import cached_property
from pathlib import Path

from fac_bert.inference.hardware import to_best_device
from fac_bert.model.pipeline import FacBertPipeline
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource, public_name


class ModelInUse:
    def __init__(self, original: ModelSource, kept: Path | None = None) -> None:
        self.original, self.kept = original, kept
        self.changes = 0  # Results that were made before a change are out of date.

    @property
    def is_retrained(self) -> bool:
        return self.kept is not None and self.kept.is_dir()

    @property
    def source(self) -> ModelSource:
        return self.kept if self.kept and self.is_retrained else self.original

    @property
    def name(self) -> str:
        return public_name(self.original) + ", retrained on your corrections" * self.is_retrained

    @cached_property
    def pipeline(self) -> FacBertPipeline:
        loaded = to_best_device(load_classifier(self.source))
        return FacBertPipeline(loaded, device=loaded.device)

    def release(self) -> None:
        """Before the kept folder changes: Windows can't remove weights that are open."""
        vars(self).pop("pipeline", None)
        self.changes += 1
