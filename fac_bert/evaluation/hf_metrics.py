"""The metrics as `evaluate.Metric` classes. Instantiate them: nothing is fetched from the Hub."""

import json
from typing import Any

import evaluate
from datasets import Features, List, Value

from fac_bert.evaluation import metrics


class _LocalMetric(evaluate.Metric):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"keep_in_memory": True, **kwargs})

    def _describe(self, kind: Any) -> evaluate.MetricInfo:
        features = Features(predictions=kind, references=kind)
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)


class MacroF1(_LocalMetric):
    """Macro-F1 and per-class figures of label names or numbers. A prediction of None is a miss."""

    def _info(self) -> evaluate.MetricInfo:
        return self._describe(Value("string"))

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Add one post."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Add posts. They are kept as JSON, since `evaluate` silently casts values to one type."""
        super().add_batch(predictions=_as_json(predictions), references=_as_json(references))

    def _compute(self, *, predictions: list[str], references: list[str]) -> dict[str, Any]:
        gold, predicted = (list(map(json.loads, each)) for each in (references, predictions))
        return {
            "macro_f1": metrics.macro_f1(gold, predicted),
            "per_class": metrics.per_class(gold, predicted),
        }


def _as_json(labels: Any) -> list[str]:
    return [json.dumps(label, default=lambda scalar: scalar.item()) for label in labels]


class TokenF1(_LocalMetric):
    """Token-F1 of each post's list of highlighted word indices. `average` is macro or micro."""

    def _info(self) -> evaluate.MetricInfo:
        return self._describe(List(Value("int64")))

    def _compute(
        self, *, predictions: list[Any], references: list[Any], average: Any = "macro"
    ) -> dict[str, Any]:
        return {"token_f1": metrics.token_f1(references, predictions, average)}
