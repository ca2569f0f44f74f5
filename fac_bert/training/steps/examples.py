"""A corpus to the token-level examples that the trainers batch."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from fac_bert.corpora.corpus import findings_of, without_rows
from fac_bert.corpora.findings import Findings
from fac_bert.errors import FacBertError, listing
from fac_bert.model.blocks import Block, BlockEncoder
from fac_bert.model.finders.finder import Tokens
from fac_bert.model.pipeline import BATCH_TOKENS, run_batch
from fac_bert.model.processing import NO_TARGET, EncodedPost, Window, words_in_spans
from fac_bert.training.steps.finding import finder_targets
from modeling_fac_bert import FacBertModel

Example = dict[str, Any]


def readable_only(corpus: Dataset, model: FacBertModel) -> tuple[Dataset, Block]:
    encode = BlockEncoder(model.tokenizer, model.config)
    block = encode(corpus["text"][:])
    unusable = [index for index, status in enumerate(block.statuses) if status != "ok"]
    statuses = " or ".join(sorted(set(block.statuses) - {"ok"}))
    if len(unusable) == len(corpus):
        raise FacBertError(
            f"every post is {statuses}. Check --text-column, and that --encoder knows the language."
        )
    corpus = without_rows(corpus, unusable, f"whose status is {statuses}")
    return corpus, encode(corpus["text"][:]) if unusable else block


def tagging_examples(corpus: Dataset, model: FacBertModel, *, labelled: bool) -> list[Example]:
    """For phase 1: every window of every post, with the human targets where there are any."""
    corpus, block = readable_only(corpus, model)
    extras = [{"labels": label} for label in _labels(corpus, model)] if labelled else repeat({})
    rationales, found = corpus["rationale"][:], _finder_targets(corpus, model)
    return [
        _example(window, targets) | extra | found(row, post, window, is_part=len(post.windows) > 1)
        for row, (post, extra) in enumerate(zip(block.posts(), extras, strict=False))
        for window, targets in zip(
            post.windows, _human_targets(post, rationales[row], model), strict=True
        )
    ]


def class_examples(
    corpus: Dataset, model: FacBertModel, *, use_tagger: bool, sharpness: float = 1.0
) -> list[Example]:
    """For phase 2: each post's window with the most rationale in it, which the label is about.

    The tagger's probabilities are taken once, here, and don't follow the encoder as it moves on.
    """
    corpus, block = readable_only(corpus, model)
    posts, labels = block.posts(), _labels(corpus, model)
    windows = (window for post in posts for window in post.windows)
    tagged = iter(_tag(block, labels, model) if use_tagger else map(_no_targets, windows))
    examples: list[Example] = []
    found = _finder_targets(corpus, model)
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
            | found(len(examples), post, post.windows[best])
        )
    return examples


def is_annotated(example: Example) -> bool:
    return any(target != NO_TARGET for target in example["rationale_targets"])


def _labels(corpus: Dataset, model: FacBertModel) -> list[int]:
    if unknown := sorted(set(corpus["label"][:]).difference(model.config.labels)):
        raise FacBertError(f"the model has no class {listing(unknown)}. Add it to its labels.")
    return [model.config.label2id[label] for label in corpus["label"][:]]


def _finder_targets(corpus: Dataset, model: FacBertModel) -> Callable[..., Example]:
    """Of a row's number, its post and a window."""
    stored = findings_of(corpus)
    if not (model.config.finders and any(stored)):
        return lambda *_, **__: {}
    rationales = corpus["rationale"][:]

    def targets(row: int, post: EncodedPost, window: Window, *, is_part: bool = False) -> Example:
        # What is said of a post may be about another of its parts.
        found = Findings.load(None if is_part else stored[row])
        return finder_targets(found, Tokens(post, window, rationales[row]), model.config)

    return targets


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


def _tag(block: Block, labels: list[int], model: FacBertModel) -> list[list[float]]:
    """For each window, the tagger's probability of each token."""
    was_training, probabilities = model.training, {}
    for batch in block.batches(BATCH_TOKENS):
        output = run_batch(model.eval(), block.inputs(batch))
        for row, window in enumerate(batch.tolist()):
            tokens, logits = block.window(window).input_ids, output["rationale_logits"][row]
            if model.config.tagger_by_class:  # A training post's class need not be guessed.
                logits = output["class_rationale_logits"][
                    row, :, labels[block.windows.post[window]]
                ]
            found = torch.from_numpy(logits[: len(tokens)]).sigmoid().numpy()
            silent = np.isin(tokens, model.config.silent_token_ids or [])
            probabilities[window] = np.where(silent, NO_TARGET, found).tolist()
    model.train(was_training)
    return [probabilities[window] for window in sorted(probabilities)]
