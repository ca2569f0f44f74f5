"""A corpus to the token-level examples that the trainers batch."""

from itertools import repeat
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from fac_bert.corpora.corpus import without_rows
from fac_bert.errors import FacBertError, listing
from fac_bert.training.steps.losses import NO_TARGET
from modeling_fac_bert import FacBertModel
from pipeline_fac_bert import run_windows
from processing_fac_bert import EncodedPost, PostEncoder, Window, words_in_spans

Example = dict[str, Any]


def readable_only(corpus: Dataset, model: FacBertModel) -> tuple[Dataset, list[EncodedPost]]:
    posts = list(map(PostEncoder(model.tokenizer, model.config), corpus["text"][:]))
    unusable = [index for index, post in enumerate(posts) if post.status != "ok"]
    statuses = " or ".join(sorted({posts[index].status for index in unusable}))
    if len(unusable) == len(posts):
        raise FacBertError(
            f"every post is {statuses}. Check --text-column, and that --encoder knows the language."
        )
    corpus = without_rows(corpus, unusable, f"whose status is {statuses}")
    return corpus, [post for post in posts if post.status == "ok"]


def tagging_examples(corpus: Dataset, model: FacBertModel, *, labelled: bool) -> list[Example]:
    """For phase 1: every window of every post, with the human targets where there are any."""
    corpus, posts = readable_only(corpus, model)
    extras = [{"labels": label} for label in _labels(corpus, model)] if labelled else repeat({})
    return [
        _example(window, targets) | extra
        for post, spans, extra in zip(posts, corpus["rationale"][:], extras, strict=False)
        for window, targets in zip(post.windows, _human_targets(post, spans, model), strict=True)
    ]


def class_examples(
    corpus: Dataset, model: FacBertModel, *, use_tagger: bool, sharpness: float = 1.0
) -> list[Example]:
    """For phase 2: each post's window with the most rationale in it, which the label is about.

    The tagger's probabilities are taken once, here, and don't follow the encoder as it moves on.
    """
    corpus, posts = readable_only(corpus, model)
    labels = _labels(corpus, model)
    windows = [window for post in posts for window in post.windows]
    classes = [label for post, label in zip(posts, labels, strict=True) for _ in post.windows]
    tagged = iter(_tag(windows, classes, model) if use_tagger else map(_no_targets, windows))
    examples = []
    for post, spans, label in zip(posts, corpus["rationale"][:], labels, strict=True):
        human = _human_targets(post, spans, model)
        probabilities = [next(tagged) for _ in post.windows]
        targets = human if any(1.0 in window for window in human) else probabilities
        # Of windows that hold as much, the longest is the most like a whole post.
        best = max(
            range(len(targets)), key=lambda i: (np.clip(targets[i], 0, 1).sum(), len(targets[i]))
        )
        examples.append(
            _example(post.windows[best], [_sharpened(each, sharpness) for each in targets[best]])
            | {"rationale_probability": probabilities[best], "labels": label}
        )
    return examples


def is_annotated(example: Example) -> bool:
    return any(target != NO_TARGET for target in example["rationale_targets"])


def _labels(corpus: Dataset, model: FacBertModel) -> list[int]:
    if unknown := sorted(set(corpus["label"][:]).difference(model.config.labels)):
        raise FacBertError(f"the model has no class {listing(unknown)}. Add it to its labels.")
    return [model.config.label2id[label] for label in corpus["label"][:]]


def _sharpened(target: float, sharpness: float) -> float:
    if target == NO_TARGET:
        return target
    return target**sharpness / (target**sharpness + (1 - target) ** sharpness)


def _example(window: Window, targets: list[float]) -> Example:
    return {
        "input_ids": window.input_ids,
        "word_ids": window.word_ids,
        "rationale_targets": targets,
    }


def _no_targets(window: Window) -> list[float]:
    return [NO_TARGET] * len(window.input_ids)


def _human_targets(post: EncodedPost, spans: Any, model: FacBertModel) -> list[list[float]]:
    """For each window, 1 on the tokens of the rationale's words and 0 on the other words'."""
    marked = words_in_spans(post.words, spans or [])
    silent = model.config.silent_token_ids or []
    return [
        [
            float(window.first_word + word in marked)
            if marked and token not in silent
            else NO_TARGET
            for token, word in zip(window.input_ids, window.word_ids, strict=True)
        ]
        for window in post.windows
    ]


def _tag(windows: list[Window], labels: list[int], model: FacBertModel) -> list[list[float]]:
    was_training = model.training
    probabilities = list(map(_no_targets, windows))
    for index, output in run_windows(model.eval(), windows, model.tokenizer.pad_token_id):
        tokens = windows[index].input_ids
        logits = output["rationale_logits"]
        if model.config.tagger_by_class:  # A training post's class need not be guessed.
            logits = output["class_rationale_logits"][:, labels[index]]
        found = torch.from_numpy(logits[: len(tokens)]).sigmoid().numpy()
        silent = np.isin(tokens, model.config.silent_token_ids or [])
        probabilities[index] = np.where(silent, NO_TARGET, found).tolist()
    model.train(was_training)
    return probabilities
