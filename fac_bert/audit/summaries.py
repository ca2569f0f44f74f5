"""A measure's values, post by post, to its figures. What is undefined is None, never 0."""

from typing import Any

import numpy as np

from fac_bert.audit.cases import Measures

STATISTICS: dict[str, Any] = {
    "mean": np.mean,
    "deviation": np.std,
    "median": np.median,
    "max": np.max,
}


def summary(values: np.ndarray) -> dict[str, Any]:
    defined = values[~np.isnan(values)]
    figures = {k: float(of(defined)) if len(defined) else None for k, of in STATISTICS.items()}
    return figures | {"posts": len(defined), "undefined": len(values) - len(defined)}


def summaries(measures: Measures, chosen: np.ndarray) -> dict[str, dict[str, Any]]:
    return {name: summary(values[chosen]) for name, values in measures.items()}


def means(measures: Measures, chosen: np.ndarray) -> dict[str, float | None]:
    return {name: figures["mean"] for name, figures in summaries(measures, chosen).items()}
