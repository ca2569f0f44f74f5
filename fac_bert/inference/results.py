"""Results as the columns of a user's file, and as bytes for a journal or another process."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from decoding_fac_bert import Result, as_columns, from_columns
from fac_bert.corpora.rationales import SNIPPET_JOINER

PROBABILITY_COLUMN = "probability_{}"


class Column(NamedTuple):
    arrow_type: Any
    value: Callable[[Result, str], Any]  # Of a result and its post's text.


RESULT_COLUMNS = {
    "predicted_label": Column(pa.string(), lambda result, _: result.label),
    "confidence": Column(pa.float64(), lambda result, _: result.confidence),
    "rationale_spans": Column(
        pa.list_(pa.list_(pa.int64())), lambda result, _: [[a, b] for a, b in result.spans]
    ),
    "rationale_text": Column(
        pa.string(), lambda result, text: SNIPPET_JOINER.join([text[a:b] for a, b in result.spans])
    ),
    "status": Column(pa.string(), lambda result, _: result.status),
}


def result_columns(prefix: str, labels: Sequence[str] = ()) -> dict[str, Column]:
    """By their names in the output, with a probability for each of `labels`."""

    def probability(at: int) -> Column:
        return Column(pa.float64(), lambda r, _: r.probabilities[at] if r.probabilities else None)

    classes = {PROBABILITY_COLUMN.format(name): probability(at) for at, name in enumerate(labels)}
    return {prefix + name: column for name, column in (RESULT_COLUMNS | classes).items()}


def dump_results(results: Sequence[Result]) -> bytes:
    """One line of JSON."""
    return json.dumps(as_columns(results), separators=(",", ":")).encode()


def load_results(line: bytes) -> list[Result]:
    return from_columns({**json.loads(line)})
