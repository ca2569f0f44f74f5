"""The metrics as `evaluate.Metric` classes. Instantiate them: nothing is fetched from the Hub."""

from typing import Any

import evaluate
from datasets import Features, List, Value

from fac_bert.evaluation import metrics


class _LocalMetric(evaluate.Metric):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"keep_in_memory": True, **kwargs})

    def _describe(self, *kinds: Any) -> evaluate.MetricInfo:
        features = [Features(predictions=kind, references=kind) for kind in kinds]
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)


class MacroF1(_LocalMetric):
    """Macro-F1 and per-class figures of label names or numbers, over the references' classes."""

    def _info(self) -> evaluate.MetricInfo:
        return self._describe(Value("string"), Value("float64"))

    def _compute(self, *, predictions: list[Any], references: list[Any]) -> dict[str, Any]:
        return {
            "macro_f1": metrics.macro_f1(references, predictions),
            "per_class": metrics.per_class(references, predictions),
        }


class TokenF1(_LocalMetric):
    """Token-F1 of each post's list of highlighted word indices. `average` is macro or micro."""

    def _info(self) -> evaluate.MetricInfo:
        return self._describe(List(Value("int64")))

    def _compute(
        self, *, predictions: list[Any], references: list[Any], average: Any = "macro"
    ) -> dict[str, Any]:
        return {"token_f1": metrics.token_f1(references, predictions, average)}
