"""The table of Jain & Wallace's tests, from records alone. "Published" is their figure."""

from collections.abc import Sequence
from typing import Any

from fac_bert.experiments.figures import published
from fac_bert.experiments.figures.tables import Table
from fac_bert.experiments.records import Record

HEADER = (
    *("Model", "Macro-F1", "Accuracy", "published", "Examples", "published"),
    *("τ gradient", "published", "τ leave-one-out", "published", "shuffled", "adversary"),
)


def attention_table(records: Sequence[Record]) -> Table:
    return Table(list(HEADER), list(map(_row, records))).without_empty_columns()


def _row(record: Record) -> list[Any]:
    task = record["settings"].get("task", "sst")
    kind, attention = record["settings"]["encoder"], record["settings"]["attention"]
    row: list[Any] = [f"{task}: {kind}, {attention}"]
    if task == "sst":
        row += [record["macro_f1"], "", "", "", ""]
        groups = list(record["by_predicted_label"].values())
    else:
        accuracy, their_examples = published.ATTENTION_TASKS[task]
        row += ["", record["accuracy"], f"{accuracy:.2f}" if kind == "bilstm" else ""]
        row += [f"{record['examples']['train']:,}", f"{their_examples:,}"]
        groups = [record["all"]]
    for name in ("tau_gradient", "tau_leave_one_out"):
        theirs = published.ATTENTION.get((task, kind, name), ()) if attention == "additive" else ()
        row += [_taus([group[name]["mean"] for group in groups]), _taus(theirs)]
    return row + [record["all"][k]["median"] for k in ("permutation", "adversarial_divergence")]


def _taus(values: Sequence[float | None]) -> str:
    return " ".join("undefined" if value is None else f"{value:z.2f}" for value in values)
