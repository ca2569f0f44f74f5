"""A case's decisions, in words."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from fac_bert.event.decisions import CORRECTION, MARK, MERGE, NOTE, PLACE, SPLIT, UNDO, Decisions
from fac_bert.event.marks import milliseconds

STATE_WORDS = {"": "Opened again", "taken": "Taken", "done": "Done", "dismissed": "Dismissed"}


# The page's `data.js` takes it apart by position.
class Step(NamedTuple):
    decision: int
    kind: str
    words: str
    note: str
    by: str
    at: int  # In milliseconds since 1970.
    is_undone: bool


def history_of(posts: Iterable[int], decisions: Decisions) -> list[Step]:
    return [
        Step(
            each.number,
            each.kind,
            _words(each.kind, each.value, decisions),
            each.value.get("text" if each.kind == NOTE else "note", ""),
            each.by,
            milliseconds(each),
            each.number in decisions.undone,
        )
        for each in decisions.history(posts)
    ]


def _words(kind: str, value: Any, decisions: Decisions) -> str:
    if kind == MARK and "for" in value:
        return f"Still taken by {value['for']}"
    if kind == MARK:
        is_only_note = value["note"] and not value["state"]
        return "Not a call" if "call" in value else STATE_WORDS[value["state"]] * (not is_only_note)
    if kind == CORRECTION:
        return f"Corrected: {', '.join(_changes(value))}"
    if kind == MERGE:
        return f"Merged {' and '.join(value['cases'])}"
    if kind == SPLIT:
        return f"Split {value['case']}"
    if kind == PLACE:
        return f"{value['name']} means {value['town']['name']}, in every post"
    if kind == UNDO:
        first = decisions.by_number[value["decisions"][0]]
        return f"Undid “{_words(first.kind, first.value, decisions) or 'Note'}”"
    return ""


def _changes(value: dict[str, Any]) -> Iterator[str]:
    if value.get("call"):
        yield "it is a call"
    if "needs" in value:
        yield f"needs {' and '.join(value['needs']) or 'nothing'}"
    for name in ("people", "address", "label"):
        if name in value:
            yield f"{name} {value[name] or 'unknown'}"
    if "place" in value:
        yield f"in {value['place']['name']}"
    if "position" in value:
        yield "at {}, {}".format(*value["position"])
    if "spans" in value or "plea" in value:
        yield "the highlight"
