"""Posts in, labels and highlights out. This file is copied into every saved model."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from transformers import Pipeline

try:
    from .decoding_fac_bert import add_denials, doubt, reported_probabilities
    from .processing_fac_bert import (
        EncodedPost,
        PostEncoder,
        Span,
        Window,
        group_neighbours,
        pad_windows,
    )
except ImportError:
    from decoding_fac_bert import add_denials, doubt, reported_probabilities
    from processing_fac_bert import (
        EncodedPost,
        PostEncoder,
        Span,
        Window,
        group_neighbours,
        pad_windows,
    )

BATCH_TOKENS = 2048  # Padding included. It bounds memory however long the posts are.


@dataclass
class Prediction:
    """A post's result, from its deciding window. The dictionaries are by index of word."""

    post: EncodedPost
    probabilities: dict[str, float] = field(default_factory=dict)  # Most probable first.
    highlight: set[int] = field(default_factory=set)
    attention: dict[int, float] = field(default_factory=dict)  # Summed over the word's tokens.
    peak_attention: dict[int, float] = field(default_factory=dict)  # Their maximum.
    evidence: dict[int, float] = field(default_factory=dict)
    window: Window | None = None
    output: dict[str, np.ndarray] = field(default_factory=dict)  # The model's, for that window.

    @property
    def label(self) -> str | None:
        return next(iter(self.probabilities), None)

    @property
    def confidence(self) -> float | None:
        return next(iter(self.probabilities.values()), None)

    @property
    def groups(self) -> list[list[int]]:
        return group_neighbours(self.post.text, self.post.words, self.highlight)

    @property
    def spans(self) -> list[Span]:
        words = self.post.words
        return [(words[group[0]].start, words[group[-1]].end) for group in self.groups]


def run_windows(
    model: Any, windows: Sequence[Window], pad_token_id: int
) -> Iterator[tuple[int, dict[str, np.ndarray]]]:
    """Each window's index and outputs, longest first, in batches of about `BATCH_TOKENS`."""
    order = sorted(range(len(windows)), key=lambda index: -len(windows[index].input_ids))
    start = 0
    while start < len(order):
        rows = max(1, BATCH_TOKENS // len(windows[order[start]].input_ids))
        batch = order[start : start + rows]
        start += rows
        inputs = pad_windows(
            [windows[index].input_ids for index in batch],
            [windows[index].word_ids for index in batch],
            pad_token_id,
        )
        with torch.no_grad():
            output = model(**{k: torch.from_numpy(v).to(model.device) for k, v in inputs.items()})
        arrays = {name: tensor.cpu().numpy() for name, tensor in output.items()}
        for row, index in enumerate(batch):
            yield index, {name: array[row] for name, array in arrays.items()}


def predict(model: Any, posts: Sequence[EncodedPost], pad_token_id: int) -> list[Prediction]:
    """Read every window of every post, and keep each post's deciding one."""
    config = model.config
    windows = [window for post in posts for window in post.windows]
    owners = [owner for owner, post in enumerate(posts) for _ in post.windows]
    predictions = [Prediction(post) for post in posts]
    best: dict[int, tuple[bool, float, int]] = {}
    for index, output in run_windows(model, windows, pad_token_id):
        window, owner = windows[index], owners[index]
        rank = (window.known_words == 0, float(doubt(output["logits"], config)), index)
        if owner not in best or rank < best[owner]:
            best[owner] = rank
            predictions[owner] = _read_window(posts[owner], window, output, config)
    return predictions


def _read_window(
    post: EncodedPost, window: Window, output: dict[str, np.ndarray], config: Any
) -> Prediction:
    denials = add_denials(post, window, output, config)
    probabilities = reported_probabilities(output["logits"], window.known_words, config)
    ranking = np.argsort(-output["logits"], kind="stable").tolist()
    ranked = {config.id2label[index]: float(probabilities[index]) for index in ranking}
    result = Prediction(post, ranked, denials, window=window, output=output)
    attention, votes = output["attention"].tolist(), output["votes"][:, ranking[0]].tolist()
    for token in np.flatnonzero(output["attention_before_cut"] + output["highlight"]):
        word, weight = window.first_word + window.word_ids[token], attention[token]
        result.attention[word] = result.attention.get(word, 0.0) + weight
        result.peak_attention[word] = max(result.peak_attention.get(word, 0.0), weight)
        result.evidence[word] = result.evidence.get(word, 0.0) + weight * votes[token]
        if output["highlight"][token]:
            result.highlight.add(word)
    return result


def _explain(prediction: Prediction) -> dict[str, Any]:
    text, attention = prediction.post.text, prediction.attention

    def located(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": text[start:end]}

    rationale = [
        located(*span) | {"score": min(1.0, sum(attention.get(word, 0.0) for word in group))}
        for span, group in zip(prediction.spans, prediction.groups, strict=True)
    ]
    words = [
        located(word.start, word.end)
        | {"attention": attention.get(index, 0.0), "evidence": prediction.evidence.get(index, 0.0)}
        for index, word in enumerate(prediction.post.words)
    ]
    return {"status": prediction.post.status, "rationale": rationale, "words": words}


def _mend_evaluator() -> None:
    """`evaluate` 0.4.6 tests every pipeline against a class that `transformers` 5 has dropped."""
    evaluator = sys.modules.get("evaluate.evaluator.base")
    for module in (sys.modules["transformers"], getattr(evaluator, "transformers", None)):
        if module is not None:
            vars(module).setdefault("TFPreTrainedModel", type("TFPreTrainedModel", (), {}))


class FacBertPipeline(Pipeline):
    """Text classification that also returns the deciding words.

    Each result has `label`, `score`, `status`, `rationale` and `words`. `top_k` gives lists in the
    stock pipeline's shapes, of which the first entry explains its label.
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
        self._encode = PostEncoder(tokenizer, model.config)
        _mend_evaluator()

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
        return {"post": self._encode(text)}

    def forward(self, model_inputs: dict[str, Any], **_: Any) -> dict[str, Any]:
        # The inherited method moves tensors, and would rebuild named tuples as plain ones.
        with self.device_placement():
            return self._forward(model_inputs)

    def _forward(self, input_tensors: dict[str, Any], **_: Any) -> Any:
        posts = input_tensors["post"]
        is_batch = isinstance(posts, list)
        pad_token_id = self._encode.tokenizer.pad_token_id
        predictions = predict(self.model, posts if is_batch else [posts], pad_token_id)
        return {"prediction": predictions if is_batch else predictions[0]}

    def postprocess(self, model_outputs: Any, **parameters: Any) -> Any:
        prediction = model_outputs["prediction"]
        ranking = [*prediction.probabilities.items()] or [(None, None)]
        entries = [{"label": label, "score": score} for label, score in ranking]
        entries[0] |= _explain(prediction)
        return entries[: parameters["top_k"]] if "top_k" in parameters else entries[0]
