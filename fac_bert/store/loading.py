"""Opening a saved model with the installed code. A folder's own code is never run."""

import os
from typing import Any

from configuration_fac_bert import FacBertConfig
from fac_bert.errors import FacBertError, listing
from fac_bert.store.builtin.cache import builtin_folder
from fac_bert.store.locating import EXPORT_TYPE, ModelSource, is_builtin, read_config, unloadable
from modeling_fac_bert import FacBertModel


def load_model(source: ModelSource, **settings: Any) -> FacBertModel:
    """The model in a folder or Hub repository, of either phase, with its tokenizer."""
    if is_builtin(source):
        return load_model(builtin_folder(), **settings)
    kind = read_config(source).get("model_type")
    if kind == EXPORT_TYPE:
        raise FacBertError(
            f"{source} is an export, which can only classify and be evaluated. "
            "Give the model that it was exported from."
        )
    try:
        if kind != FacBertConfig.model_type:
            raise ValueError(f"its type is {kind!r}")
        name = os.fspath(source)
        model, report = FacBertModel.from_pretrained(name, output_loading_info=True, **settings)
        if report["missing_keys"]:
            raise ValueError(f"it lacks the weights {listing(sorted(report['missing_keys'])[:3])}")
        if model.tokenizer is None:
            raise ValueError("it has no tokenizer")
    except Exception as error:  # Each file format and transport has errors of its own.
        raise unloadable(source, error) from error
    return model


def load_classifier(source: ModelSource) -> FacBertModel:
    model = load_model(source)
    if model.config.phase == 1:
        raise FacBertError(
            f"{source} has had phase 1 only: phase 2, which trains the classifier, is "
            f"missing. Run `accelerate launch train_phase2.py --phase1_dir {source}`."
        )
    return model
