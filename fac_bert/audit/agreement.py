"""Agreement with people's rationales. It is about plausibility, not faithfulness."""

from collections.abc import Sequence
from statistics import mean
from typing import Any

from sklearn.metrics import auc, average_precision_score, precision_recall_curve

from fac_bert.evaluation.metrics import iou_f1, token_f1
from fac_bert.model.processing import Span, Word, split_words, words_in_spans
from fac_bert.model.results import Prediction


def auprc(gold: Sequence[bool], scores: Sequence[float]) -> float:
    """ERASER's trapezoids, which flatter tied scores."""
    precision, recall, _ = precision_recall_curve(gold, scores)
    return float(auc(recall, precision))


def agreement(
    predictions: Sequence[Prediction], rationales: Sequence[Sequence[Span] | None]
) -> dict[str, Any]:
    """Of the highlights, and of the attention as a ranking, in the words that `evaluate` counts."""
    gold, predicted, areas, precisions = [], [], [], []
    for prediction, spans in zip(predictions, rationales, strict=True):
        words = split_words(prediction.post.text) if spans else []
        if not (marked := words_in_spans(words, spans or [])):
            continue
        gold.append(marked)
        predicted.append(words_in_spans(words, prediction.spans))
        if prediction.label is None:
            continue  # It has no ranking, and AUPRC would pay for a tie.
        truth = [index in marked for index in range(len(words))]
        scores = _attention_of(words, prediction)
        areas.append(auprc(truth, scores))
        if not all(truth):
            precisions.append(float(average_precision_score(truth, scores)))
    return {
        "posts": len(gold),
        "token_f1": token_f1(gold, predicted),
        "iou_f1": iou_f1(gold, predicted),
        "auprc": mean(areas) if areas else None,
        "average_precision": mean(precisions) if precisions else None,
    }


def _attention_of(words: Sequence[Word], prediction: Prediction) -> list[float]:
    """A hashtag may be several of the model's words."""
    at = {prediction.post.words[i].start: weight for i, weight in prediction.attention.items()}
    return [sum(at.get(start, 0.0) for start in range(word.start, word.end)) for word in words]
