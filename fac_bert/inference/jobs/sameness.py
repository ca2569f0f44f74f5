"""Whether a model is the one that wrote some results.

Results don't name their model, and a note beside them would be lost when they are copied. So a few
of their posts are classified again. Two models agree on easy posts, and one model may settle a
near tie either way, so the posts are taken from between the two.
"""

import heapq
import math
from collections.abc import Iterable
from statistics import median
from typing import Any, NamedTuple

from fac_bert.errors import listing
from fac_bert.inference.labelling import Engine
from fac_bert.model.results import Result
from fac_bert.store.locating import ModelSource, is_builtin, read_config, read_labels

PROBED_POSTS = 32  # A fraction of a second for any model.
TELLING_CONFIDENCE = 0.7
# How far the log-odds of one model's confidence may move on the median post. Devices round
# differently, and with 8-bit weights a result also depends on its neighbours in a batch.
TOLERANCE, INT8_TOLERANCE = 0.02, 0.25
SUREST = 1 - 1e-6  # Nearer to 1, float32 has no digits left.


class Probe(NamedTuple):
    distance: float  # From the confidence that tells most.
    confidence: float
    text: str
    label: str


def most_telling(kept: list[Probe], rows: Iterable[tuple[Any, str, Any]]) -> list[Probe]:
    """Of `kept`, and of more rows' confidence, text and label as a file holds them."""
    found = {probe.text: probe for probe in kept}
    limit = kept[-1].distance if len(kept) == PROBED_POSTS else math.inf
    for cell, text, label in rows:
        try:
            confidence = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
        except (TypeError, ValueError):  # A post that couldn't be read has none.
            continue
        if (distance := abs(confidence - TELLING_CONFIDENCE)) < limit and confidence > 0:
            found[text] = Probe(distance, confidence, text, str(label))
    return heapq.nsmallest(PROBED_POSTS, found.values())


def difference(probes: list[Probe], model: ModelSource, engine: Engine) -> str | None:
    """How the model's results differ from the probes', or None if they don't."""
    if not probes:
        return None
    (results,) = engine([[probe.text for probe in probes]])
    tolerance = TOLERANCE
    if is_builtin(model) or read_config(model).get("precision") == "int8":
        # The median of a few posts is noisier.
        tolerance = INT8_TOLERANCE * (1 if len(probes) == PROBED_POSTS else 2)
    gaps = list(map(_gap, probes, results))
    if median(gaps) <= tolerance:
        return None
    if unknown := sorted({probe.label for probe in probes} - set(read_labels(model))):
        return f"it has the label {listing(unknown)}, which {model} lacks"
    differing = sum(gap > tolerance for gap in gaps)
    return (
        f"{model} gives another label or confidence to {differing} of the {len(probes)} posts "
        "that were tried"
    )


def _gap(probe: Probe, result: Result) -> float:
    if result.confidence is None or result.label != probe.label:
        return math.inf
    return abs(_log_odds(result.confidence) - _log_odds(probe.confidence))


def _log_odds(probability: float) -> float:
    probability = min(probability, SUREST)
    return math.log(probability / (1 - probability))
