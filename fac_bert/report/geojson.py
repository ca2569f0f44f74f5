"""The map as GeoJSON, for QGIS or uMap."""

import json
from typing import Any

from fac_bert.cases.case import Case
from fac_bert.cases.records import record_of
from fac_bert.model.finders.needs import NEEDS
from fac_bert.places import osm
from fac_bert.platforms.positions import Position
from fac_bert.report.contents import Contents
from fac_bert.report.lines import Line
from fac_bert.report.tallies import Tally, total_of

TOWNS_CREDIT = "Towns from GeoNames (https://www.geonames.org), CC BY 4.0."
MEANING = (
    "A point whose precision is `town` is the centre of a town that was named, and not a person's "
    "position. Nothing here is verified."
)

# No user's text is in `name` or `description`, which uMap reads as markup.
Point = tuple[Position | None, dict[str, Any]]


def geojson_of(contents: Contents) -> str:
    """A point for each case. Where there are no cases to show, one for each dot of the map."""
    if contents.has_calls and not contents.counts_only:
        points = [_case(line.case, line) for line in contents.lines if line.case and line.is_call]
    else:
        points = [_dot(dot, contents) for dot in contents.dots]
        points += [(None, {"name": tally.name, **_counts(tally)}) for tally in contents.unplaced]
    collection = {
        "type": "FeatureCollection",
        **notices(contents),
        "features": [_feature(position, own) for position, own in points if position],
        # Not features with no geometry, which some programs refuse or draw at 0, 0.
        "unplaced": [own for position, own in points if not position],
    }
    return json.dumps(collection, ensure_ascii=False, indent=1).replace("<", "\\u003c") + "\n"


def notices(contents: Contents) -> dict[str, str]:
    credit = f"{TOWNS_CREDIT} {osm.CREDIT}" if contents.streets else TOWNS_CREDIT
    return {"attribution": credit, "note": MEANING}


def _feature(position: Position, properties: dict[str, Any]) -> dict[str, Any]:
    point = {"type": "Point", "coordinates": [position.longitude, position.latitude]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def _case(case: Case, line: Line) -> Point:
    own: dict[str, Any] = {"name": case.spot.name or case.ids[0], "kind": case.spot.precision}
    if case.town and case.town.town:
        own["country"] = case.town.town.country
    return case.spot.position, own | record_of(case) | _counts(total_of([line])) | _source(line)


def _dot(dot: Tally, contents: Contents) -> Point:
    own = {"name": dot.name, "kind": dot.precision, "precision": dot.precision, **_counts(dot)}
    if dot.place and dot.place.town:
        return dot.position, own | {"country": dot.place.town.country}
    line = contents.lines[dot.lines[0]]  # The most urgent of those from this spot.
    return dot.position, own | {"post": line.lead.text} | _source(line)


def _source(line: Line) -> dict[str, Any]:
    post = line.lead
    time = post.time and post.time.isoformat()
    return {"time": time, "post_id": post.id, "author": post.author, "link": post.link}


def _counts(tally: Tally) -> dict[str, int]:
    needs = {need: tally.calls[need] for need in NEEDS}
    return {
        "calls": tally.calls[""],
        "new_calls": tally.new_calls[""],
        **needs,
        "posts": tally.posts,
    }
