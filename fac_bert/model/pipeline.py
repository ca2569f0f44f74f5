"""Posts in, labels and highlights out."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from transformers import Pipeline

from fac_bert.model.blocks import Block, BlockEncoder
from fac_bert.model.decoding import Decoded
from fac_bert.model.folder import PushesWholeFolder
from fac_bert.model.processing import prepare_tokenizer
from fac_bert.model.results import Arrays, Prediction

BATCH_TOKENS = 2048  # Padding included. It bounds memory however long the posts are.


def run_batch(model: Any, inputs: Arrays) -> Arrays:
    with torch.no_grad():
        output = model(**{k: torch.from_numpy(v).to(model.device) for k, v in inputs.items()})
    return {name: tensor.cpu().numpy() for name, tensor in output.items()}


def predict(model: Any, block: Block) -> list[Prediction]:
    """Read every window of every post, and keep each post's deciding one."""
    batches = list(block.batches(BATCH_TOKENS))
    outputs = [run_batch(model, block.inputs(batch)) for batch in batches]
    return Decoded(block, batches, outputs).predictions()


class FacBertPipeline(PushesWholeFolder, Pipeline):
    """Text classification that also returns the deciding words.

    Each result has `label`, `score`, `status`, `rationale` and `words`, and what the model's
    finders report, such as `urgency`. `top_k` gives lists in the stock pipeline's shapes, of which
    the first entry explains its label.
    """

    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False
    _load_tokenizer: Any = True

    def __init__(self, model: Any, tokenizer: Any = None, **kwargs: Any) -> None:
        if model.config.phase == 1:
            raise ValueError(
                "this model has had phase 1 only: phase 2, which trains the classifier, is missing."
            )
        tokenizer = model.tokenizer if tokenizer is None else tokenizer
        if tokenizer is None:
            raise ValueError("this model has no tokenizer. Pass one as tokenizer=.")
        super().__init__(model.eval(), tokenizer, **{"task": "text-classification", **kwargs})
        self._encode = BlockEncoder(prepare_tokenizer(tokenizer), model.config)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks for this, which is the one sign that `evaluate`'s evaluator is in use.

        Its version 0.4.6 goes on to test for a class that `transformers` 5 has dropped.
        """
        caller = getattr(inspect.currentframe(), "f_back", None)
        if caller and caller.f_globals.get("__name__") == "evaluate.evaluator.base":
            names = vars(caller.f_globals["transformers"])
            names.setdefault("TFPreTrainedModel", type("TFPreTrainedModel", (), {}))
        return type(self)

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        is_stream = isinstance(inputs, Iterator | torch.utils.data.Dataset)
        if isinstance(inputs, Iterable) and not (
            is_stream or isinstance(inputs, str | bytes | dict)
        ):
            inputs = list(inputs)  # Tuples, and columns of pandas and datasets.
            if not inputs:
                return []
        elif isinstance(inputs, Iterator):
            inputs = (post for post in inputs)
        result = super().__call__(inputs, *args, **kwargs)
        return [result] if isinstance(inputs, str) and "top_k" not in kwargs else result

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict[str, Any], ...]:
        # Callers of the stock pipeline pass these by habit; here posts are always read whole.
        unknown = parameters.keys() - {"top_k", "truncation", "padding", "max_length"}
        if unknown:
            raise TypeError(f"FacBertPipeline has no option {', '.join(sorted(unknown))}.")
        return {}, {}, {"top_k": parameters["top_k"]} if "top_k" in parameters else {}

    def preprocess(self, input_: Any, **_: Any) -> dict[str, Any]:
        text = input_["text"] if isinstance(input_, dict) else input_
        if text is None or (isinstance(text, float) and np.isnan(text)):
            text = ""  # A blank cell, as datasets and pandas give it.
        if not isinstance(text, str):
            raise TypeError(f"a post must be a string, not {type(text).__name__}.")
        return {"text": text}

    def _forward(self, input_tensors: dict[str, Any], **_: Any) -> Any:
        texts = input_tensors["text"]
        is_batch = isinstance(texts, list)
        predictions = predict(self.model, self._encode(texts if is_batch else [texts]))
        return {"prediction": predictions if is_batch else predictions[0]}

    def postprocess(self, model_outputs: Any, **parameters: Any) -> Any:
        prediction, labels = model_outputs["prediction"], self.model.config.labels
        ranking = np.argsort(-prediction.output.get("logits", np.zeros(0)), kind="stable")
        entries = [{"label": labels[at], "score": prediction.probabilities[at]} for at in ranking]
        entries = entries or [{"label": None, "score": None}]
        entries[0] |= prediction.explanation(self.model.config.finders)
        return entries[: parameters["top_k"]] if "top_k" in parameters else entries[0]
