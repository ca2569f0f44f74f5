"""Opening a saved model with the installed code. A folder's own code is never run."""

import os
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedConfig

from configuration_fac_bert import FacBertConfig
from fac_bert.errors import FacBertError, cause, listing
from modeling_fac_bert import FacBertModel

PHASE1_FOLDER = "phase1"

ModelSource = str | os.PathLike[str]


def holds_model(folder: Path) -> bool:
    try:
        return bool(
            FacBertConfig.from_json_file(folder / "config.json").architectures == ["FacBertModel"]
        )
    except (OSError, ValueError, TypeError):
        return False


def load_model(source: ModelSource, **settings: Any) -> FacBertModel:
    """The model in a folder or Hub repository, of either phase, with its tokenizer."""
    name = os.fspath(source)
    remedy = "Give the folder that `fac-bert train` wrote, or such a model's Hub id."
    if os.path.exists(name) and not os.path.isfile(os.path.join(name, "config.json")):
        raise FacBertError(f"{name} is not a fac-bert model: it has no config.json. {remedy}")
    if not os.path.exists(name) and (name.count("/") != 1 or name.startswith((".", "/"))):
        raise FacBertError(f"the model {name} was not found. {remedy}")
    try:
        kind = PreTrainedConfig.get_config_dict(name)[0].get("model_type")
        if kind != FacBertConfig.model_type:
            raise ValueError(f"its type is {kind!r}")
        model, report = FacBertModel.from_pretrained(name, output_loading_info=True, **settings)
        if report["missing_keys"]:
            raise ValueError(f"it lacks the weights {listing(sorted(report['missing_keys'])[:3])}")
        if model.tokenizer is None:
            raise ValueError("it has no tokenizer")
    except Exception as error:  # Each file format and transport has errors of its own.
        raise FacBertError(
            f"{name} can't be loaded as a fac-bert model ({cause(error)}). {remedy}"
        ) from error
    return model


def load_classifier(source: ModelSource) -> FacBertModel:
    model = load_model(source)
    if model.config.phase == 1:
        raise FacBertError(
            f"{source} has had phase 1 only: phase 2, which trains the classifier, is "
            f"missing. Run `accelerate launch train_phase2.py --phase1_dir {source}`."
        )
    return model


def public_name(source: ModelSource) -> str:
    """A Hub id, or a folder's name without its path."""
    name = os.fspath(source)
    return os.path.basename(os.path.abspath(name)) if os.path.exists(name) else name


def to_best_device(model: FacBertModel) -> FacBertModel:
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
