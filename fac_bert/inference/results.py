"""Results as the columns of a user's file, and as bytes for another process."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.model.finders.finder import SPANS, as_lists
from fac_bert.model.finders.known import reported_by
from fac_bert.model.results import Result, as_columns, from_columns

PROBABILITY_COLUMN = "probability_{}"


class Column(NamedTuple):
    arrow_type: Any
    value: Callable[[Result, str], Any]  # Of a result and its post's text.
    joiner: str | None = None  # Between the items of a list, in a sheet.


def _arrow_type(kind: Any) -> Any:
    """A finder says its kinds in plain Python, since a saved model has no Arrow."""
    if isinstance(kind, list):
        return pa.list_(_arrow_type(kind[0]))
    if isinstance(kind, dict):
        return pa.struct({name: _arrow_type(each) for name, each in kind.items()})
    return {float: pa.float64(), int: pa.int64(), bool: pa.bool_(), str: pa.string()}[kind]


RESULT_COLUMNS = {
    "predicted_label": Column(pa.string(), lambda result, _: result.label),
    "confidence": Column(pa.float64(), lambda result, _: result.confidence),
    "rationale_spans": Column(_arrow_type(SPANS), lambda result, _: as_lists(result.spans)),
    "rationale_text": Column(
        pa.string(), lambda result, text: SNIPPET_JOINER.join([text[a:b] for a, b in result.spans])
    ),
    "status": Column(pa.string(), lambda result, _: result.status),
}


def result_columns(labels: Sequence[str] = (), finders: Sequence[str] = ()) -> dict[str, Column]:
    """With a probability for each of `labels`."""

    def probability(at: int) -> Column:
        return Column(pa.float64(), lambda r, _: r.probabilities[at] if r.probabilities else None)

    classes = {PROBABILITY_COLUMN.format(name): probability(at) for at, name in enumerate(labels)}
    found = {
        name: Column(_arrow_type(kind), value, joiner)
        for name, (kind, value, joiner) in reported_by(finders).items()
    }
    return RESULT_COLUMNS | found | classes


def dump_results(results: Sequence[Result]) -> bytes:
    """One line of JSON."""
    return json.dumps(as_columns(results), separators=(",", ":")).encode()


def load_results(line: bytes) -> list[Result]:
    return from_columns({**json.loads(line)})
