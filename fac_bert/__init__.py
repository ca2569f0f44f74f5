"""Sort crisis posts into classes, and highlight the words that decided each.

Only the names in `__all__` are public. They load on first use, so importing this is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fac_bert.errors import TO_RUN_A_MODEL, TO_TRAIN, FacBertError, has_extra, require_extra

if TYPE_CHECKING:
    from configuration_fac_bert import FacBertConfig
    from fac_bert.evaluation.hf_metrics import MacroF1, TokenF1
    from fac_bert.evaluation.run import evaluate
    from fac_bert.event.jobs.classification import classify
    from fac_bert.model.pipeline import FacBertPipeline
    from fac_bert.store.builtin.cache import builtin_folder
    from fac_bert.training.arguments import FacBertTrainingArguments
    from fac_bert.training.run import train
    from fac_bert.training.trainers import FacBertPhase1Trainer, FacBertPhase2Trainer
    from modeling_fac_bert import FacBertModel

__version__ = "0.1.0"

__all__ = [
    "FacBertConfig",
    "FacBertError",
    "FacBertModel",
    "FacBertPhase1Trainer",
    "FacBertPhase2Trainer",
    "FacBertPipeline",
    "FacBertTrainingArguments",
    "MacroF1",
    "TokenF1",
    "builtin_folder",
    "classify",
    "evaluate",
    "train",
]

_HOMES = {
    "FacBertConfig": "configuration_fac_bert",
    "FacBertModel": "modeling_fac_bert",
    "FacBertPhase1Trainer": "fac_bert.training.trainers",
    "FacBertPhase2Trainer": "fac_bert.training.trainers",
    "FacBertPipeline": "fac_bert.model.pipeline",
    "FacBertTrainingArguments": "fac_bert.training.arguments",
    "MacroF1": "fac_bert.evaluation.hf_metrics",
    "TokenF1": "fac_bert.evaluation.hf_metrics",
    "builtin_folder": "fac_bert.store.builtin.cache",
    "classify": "fac_bert.event.jobs.classification",
    "evaluate": "fac_bert.evaluation.run",
    "train": "fac_bert.training.run",
}
# What each name needs of the extra `train`.
_NEEDS = {name: TO_TRAIN for name in _HOMES if name != "classify"} | dict.fromkeys(
    ("FacBertConfig", "FacBertModel", "FacBertPipeline", "builtin_folder"), TO_RUN_A_MODEL
)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in _NEEDS:
        require_extra("train", f"fac_bert.{name}", only=_NEEDS[name])
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    """Without the names that can't load, on which `help` would fail."""
    return [name for name in __all__ if name not in _NEEDS or has_extra("train", _NEEDS[name])]
