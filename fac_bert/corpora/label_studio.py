"""Label Studio's tasks, as their data with a person's label and rationale."""

from typing import Any

from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import USUAL_NAMES, matching_columns

NAME = "Label Studio"
TASK_KEYS = ("annotations", "predictions")
# Imported columns of these names would be taken for the annotator's answer.
ANSWER_NAMES = {"corrected_label", "class_label", "label", *USUAL_NAMES["rationale"][0]}


def recognises(example: Row) -> bool:
    if not isinstance(example.get("data"), dict) or matching_columns([*example], "text"):
        return False
    return any(key in example for key in TASK_KEYS) or set(example) <= {"data", "id"}


def rows(task: Row) -> list[Row]:
    row = {"task_id": task["id"]} if "id" in task else {}
    for column, cell in task["data"].items():
        row[f"data_{column}" if plain_name(column) in ANSWER_NAMES else column] = cell
    choices: dict[str, list[Any]] = {}
    spans = []
    for result in _annotation(task).get("result") or []:
        value = result.get("value") or {}
        if isinstance(value.get("start"), int):
            if "labels" in value:  # Others, such as a note on a span, repeat its offsets.
                spans.append({key: value.get(key) for key in ("start", "end", "text", "labels")})
        elif chosen := value.get("choices") or [path[-1] for path in value.get("taxonomy") or []]:
            choices.setdefault(str(result.get("from_name", "label")), []).extend(chosen)
    labels = choices.get("label") or [label for each in choices.values() for label in each]
    # Each question has a column too, so that --label-column can choose among several.
    questions = {name: as_cell(each) for name, each in choices.items() if name not in row}
    return [row | questions | {"label": as_cell(labels), "rationale": spans or None}]


def as_cell(labels: list[Any]) -> Any:
    """Several labels stay a list, which training refuses with the row's number."""
    distinct = list(dict.fromkeys(map(str, labels)))
    return distinct if len(distinct) > 1 else next(iter(distinct), None)


def _annotation(task: Row) -> Row:
    """The ground truth, or else the latest. Predictions, drafts and skips are nobody's answer."""
    made = [each for each in task.get("annotations") or [] if not each.get("was_cancelled")]
    made.sort(key=lambda each: (bool(each.get("ground_truth")), each.get("updated_at") or ""))
    return made[-1] if made else {}
