"""A post's answer, as a model gave it or as any format holds it."""

import re
from collections.abc import Sequence
from dataclasses import fields
from functools import lru_cache
from typing import Any

from fac_bert.cases.posts import UNREAD_MEDIA, ReportedPost
from fac_bert.errors import FacBertError, listing
from fac_bert.event.file.event import Entry
from fac_bert.event.result_columns import PROBABILITY, highlight, spans_in
from fac_bert.formats.paths import nested
from fac_bert.formats.table import is_missing
from fac_bert.model.finders.details import VULNERABLE
from fac_bert.model.finders.needs import NEEDS
from fac_bert.model.processing import Span, merged
from fac_bert.platforms.parsed import Post
from fac_bert.vocabulary import listed

STATUSES = ("ok", "empty", "unreadable", "too_long")
REMEDY = "Give the file as `fac-bert classify --out` wrote it."
SPAN_COLUMNS = ("place_spans", "urgency_spans", "address_spans", "name_spans")
# A spreadsheet saves a truth value in its own language.
TRUE_WORDS = listed("true, yes, 1, 1.0, verdadero, verdadeiro, vrai, wahr, vero, waar, doğru")
EMPTY_CELLS: tuple[object, ...] = (None, [], "")
POST_FIELDS = [field.name for field in fields(Post)]


class _DamagedError(Exception):
    """Has the column, and what to do."""


def reported(entry: Entry, file: int, keys: list[str]) -> ReportedPost:
    post = entry.post
    cells = {k: v for k, v in entry.answer.items() if not (v in EMPTY_CELLS or is_missing(v))}
    try:
        answers = _answers(cells, post.text)
    except _DamagedError as error:
        column, remedy = error.args
        found = listing([repr(entry.answer.get(column))])
        place = f"{post.source}, row {post.row}"
        raise FacBertError(f"{place}: {column} is {found}. {remedy}") from None
    if answers["status"] == "empty" and post.media and not post.media.is_read:
        answers["status"] = UNREAD_MEDIA
    own = {name: getattr(post, name) for name in POST_FIELDS}
    return ReportedPost(
        **own, **answers, number=entry.number, turn=entry.turn, file=file, keys=keys
    )


def _answers(cells: dict[str, Any], text: str) -> dict[str, Any]:
    if (status := cells.get("status")) not in STATUSES:
        raise _DamagedError("status", REMEDY)
    if status != "ok":
        return {"status": status}
    if "predicted_label" not in cells:
        raise _DamagedError("predicted_label", REMEDY)
    spans = highlight(text, cells.get("rationale_spans"), cells.get("rationale_text"))
    answers: dict[str, Any] = {
        "status": status,
        "label": str(cells["predicted_label"]),
        "confidence": _share(cells, "confidence"),
        "probabilities": {label: _share(cells, name) for label, name in _classes(tuple(cells))},
        "spans": spans,
        "urgency": _share(cells, "urgency") if "urgency" in cells else None,
        "needs": _choices(cells, "needs", NEEDS),
        "places": _items(cells, "places", ";"),
        "people": _count(cells, "people") if "people" in cells else None,
        "vulnerable": _choices(cells, "vulnerable", VULNERABLE),
        "animals": _is_true(cells.get("animals")),
        "resolved": _is_true(cells.get("resolved")),
    }
    if spans or "rationale_text" not in cells:  # Else they would mark another text's words.
        if by_need := _spans_by_name(text, cells.get("need_spans")).values():
            answers["need_spans"] = merged([span for own in by_need for span in own])
        answers["detail_spans"] = _spans_by_name(text, cells.get("detail_spans"))
        answers |= {name: spans_in(text, cells[name]) for name in SPAN_COLUMNS if cells.get(name)}
    return answers


@lru_cache(maxsize=1024)
def _classes(columns: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each with the column of its probability."""
    return [(c.removeprefix(PROBABILITY), c) for c in columns if c.startswith(PROBABILITY)]


def _spans_by_name(text: str, cell: Any) -> dict[str, list[Span]]:
    named = nested(cell)
    return {k: spans_in(text, v) for k, v in named.items()} if isinstance(named, dict) else {}


def _choices(cells: dict[str, Any], name: str, choices: Sequence[str]) -> Sequence[str]:
    if name not in cells:
        return ()
    chosen = {item.lower() for item in _items(cells, name, ",;")}
    if not chosen.issubset(choices):
        raise _DamagedError(name, f"Use any of {listing(choices)}.")
    return [choice for choice in choices if choice in chosen]


def _count(cells: dict[str, Any], name: str) -> int:
    if not (whole := re.fullmatch(r"(\d{1,18})(?:[.,]0+)?", str(cells[name]).strip())):
        raise _DamagedError(name, "Give a whole number, or nothing.")
    return int(whole[1])


def _is_true(cell: Any) -> bool:
    return bool(cell) and str(cell).strip().lower() in TRUE_WORDS


def _share(cells: dict[str, Any], name: str) -> float:
    cell: Any = cells.get(name)
    try:
        # A spreadsheet may have saved it again, with a decimal comma.
        share = float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except (TypeError, ValueError):
        raise _DamagedError(name, REMEDY) from None
    if not 0 <= share <= 1.001:
        raise _DamagedError(name, REMEDY)
    return share


def _items(cells: dict[str, Any], name: str, separators: str) -> Sequence[str]:
    """A list, or one that is typed in a sheet."""
    if (cell := cells.get(name, "none")) == "none":
        return ()
    if isinstance(cell, dict):
        raise _DamagedError(name, REMEDY)
    if not isinstance(items := nested(cell), list):
        items = re.split(f"[{separators}]", str(cell))
    return [text for item in items if item is not None and (text := str(item).strip())]
