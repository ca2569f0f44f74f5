"""Cases as the rows of a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from fac_bert.cases.case import Case
from fac_bert.cases.entities import as_typed
from fac_bert.event.answers import SHEETS
from fac_bert.formats.formulas import guarded
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import SEPARATORS, write_table


class Field(NamedTuple):
    tag: str  # In HXL.
    kind: pa.DataType


MAX_CELL_ITEMS = 500  # The ids of a much shared plea would overflow the cell of a workbook.
_TEXT, _TEXTS, _TRUTH = pa.string(), pa.list_(pa.string()), pa.bool_()
FIELDS = {
    "id": Field("#event+id", _TEXT),
    "status": Field("#status", _TEXT),
    "urgency": Field("#severity+score", pa.float64()),
    "needs": Field("#need+list", _TEXTS),
    "people": Field("#inneed", pa.int64()),
    "vulnerable": Field("#inneed+vulnerable+list", _TEXTS),
    "animals": Field("#inneed+animals", _TRUTH),
    "names": Field("#contact+name+list", _TEXTS),
    "phones": Field("#contact+phone+list", _TEXTS),
    "address": Field("#loc+address", _TEXT),
    "town": Field("#loc+name", _TEXT),
    "latitude": Field("#geo+lat", pa.float64()),
    "longitude": Field("#geo+lon", pa.float64()),
    "precision": Field("#geo+precision", _TEXT),
    "links": Field("#geo+url+list", _TEXTS),
    "first_at": Field("#date+start", _TEXT),
    "last_at": Field("#date+end", _TEXT),
    "reported_resolved": Field("#status+reported", _TRUTH),
    "possible": Field("#status+possible", _TRUTH),
    "outside_area": Field("#loc+outside", _TRUTH),
    "post": Field("#description", _TEXT),
    "machine_read": Field("#meta+machine", _TRUTH),
    "post_ids": Field("#meta+id+list", _TEXTS),
    "former_ids": Field("#event+id+former+list", _TEXTS),
    "version": Field("#meta+version", pa.int64()),
}


def record_of(case: Case) -> Row:
    """Addresses that its posts disagree on, or that one post lists, are all given."""
    position, timed = case.spot.position, case.timed
    return {
        "id": case.ids[0],
        "status": case.status,
        "urgency": round(case.urgency, 4),
        "needs": case.needs,
        "people": case.people,
        "vulnerable": case.vulnerable,
        "animals": bool(case.values("animals")),
        "names": case.values("name"),
        "phones": case.values("phone"),
        "address": "; ".join(case.values("address")) or None,
        "town": case.town and case.town.name,
        "latitude": position and position.latitude,
        "longitude": position and position.longitude,
        "precision": case.spot.precision,
        "links": case.values("link"),
        "first_at": str(timed[0].when) if timed else None,
        "last_at": str(timed[-1].when) if timed else None,
        "reported_resolved": case.reported_resolved,
        "possible": case.is_possible,
        "outside_area": case.is_outside,
        "post": as_typed(case.posts[0].text),
        "machine_read": any(post.media.has_words for post in case.posts if post.media),
        "post_ids": [post.id for post in case.posts if post.id],
        "former_ids": list(case.ids[1:]),
        "version": case.version,
    }


def write_cases(cases: Sequence[Case], path: Path) -> None:
    """A sheet has a row of HXL tags under its header."""
    rows = list(map(record_of, cases))
    if path.suffix.lower() in SHEETS:
        tags = {name: field.tag for name, field in FIELDS.items()}
        rows = [tags, *({name: _cell(value) for name, value in row.items()} for row in rows)]
    if path.suffix.lower() in SEPARATORS:  # A spreadsheet would work out +1-202-555-0140.
        for row in rows:
            [row["phones"]] = guarded([row["phones"]], is_undone=True)
    kinds = {name: field.kind for name, field in FIELDS.items()}
    write_table(Table(str(path), list(FIELDS), rows, arrow_types=kinds), path)


def _cell(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return ", ".join(value[:MAX_CELL_ITEMS]) + ", …" * (len(value) > MAX_CELL_ITEMS)
