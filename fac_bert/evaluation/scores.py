"""A corpus's scores, from predicted labels and spans alone, so that all models are scored alike."""

from collections.abc import Sequence
from typing import Any

from datasets import Dataset

from fac_bert.evaluation.metrics import calibration_error, macro_f1, per_class, token_f1
from fac_bert.model.processing import Span, split_words, words_in_spans


def class_scores(
    corpus: Dataset, predicted: Sequence[str | None], confidences: Sequence[float | None]
) -> dict[str, Any]:
    gold = corpus["label"][:]
    right = [a == b for a, b in zip(gold, predicted, strict=True) if b is not None]
    return {
        "macro_f1": macro_f1(gold, predicted),
        "per_class": per_class(gold, predicted),
        "calibration_error": calibration_error([c for c in confidences if c is not None], right),
    }


def rationale_scores(
    corpus: Dataset, highlights: Sequence[Sequence[Span]], irrelevant_label: str | None
) -> dict[str, Any]:
    """Token-F1 over the posts that have a human rationale, beside that of marking every word.

    The "informative" figures leave out the irrelevant class, whose rationale is usually the whole
    post.
    """
    gold: list[set[int]] = []
    predicted, every_word, informative = [], [], []
    for row, spans in zip(corpus.to_list(), highlights, strict=True):
        words = split_words(row["text"]) if row["rationale"] else []
        if marked := words_in_spans(words, row["rationale"] or []):
            if row["label"] != irrelevant_label:
                informative.append(len(gold))
            gold.append(marked)
            predicted.append(words_in_spans(words, spans))
            every_word.append(set(range(len(words))))
    scores: dict[str, Any] = {"rationales_scored": len(gold)}
    for name, sets in (("token_f1", predicted), ("all_words_floor", every_word)):
        scores[name] = token_f1(gold, sets)
        scores[f"{name}_informative"] = token_f1(
            [gold[index] for index in informative], [sets[index] for index in informative]
        )
    return scores
