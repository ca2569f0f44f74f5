"""The map's dots as GeoJSON, for QGIS or uMap."""

import json
from collections.abc import Sequence
from typing import Any

from fac_bert.model.finders.needs import NEEDS
from fac_bert.report.lines import Line
from fac_bert.report.tallies import Tally

CREDIT = "Towns from GeoNames (https://www.geonames.org), CC BY 4.0."
MEANING = "A town is a place that posts name, not a person's position. Nothing here is verified."


def geojson_of(dots: Sequence[Tally], unplaced: Sequence[Tally], lines: Sequence[Line]) -> str:
    collection = {
        "type": "FeatureCollection",
        "attribution": CREDIT,
        "note": MEANING,
        "features": [_feature(dot, lines) for dot in dots],
        # Not features with no geometry, which some programs refuse or draw at 0, 0.
        "unplaced": [{"name": tally.name, **_counts(tally)} for tally in unplaced],
    }
    return json.dumps(collection, ensure_ascii=False, indent=1).replace("<", "\\u003c") + "\n"


def _feature(dot: Tally, lines: Sequence[Line]) -> dict[str, Any]:
    """No user's text is in `name` or `description`, which uMap reads as markup."""
    assert dot.position
    properties: dict[str, Any] = {"name": dot.name}
    if dot.place and dot.place.town:
        properties |= {"kind": "town", "country": dot.place.town.country, **_counts(dot)}
    else:
        post = lines[dot.lines[0]].lead  # The most urgent of those from this spot.
        properties |= {"kind": "position", **_counts(dot), "post": post.text}
        properties |= {"time": post.time and post.time.isoformat(), "post_id": post.id}
        properties |= {"author": post.author, "link": post.link}
    point = {"type": "Point", "coordinates": [dot.position.longitude, dot.position.latitude]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def _counts(tally: Tally) -> dict[str, int]:
    needs = {need: tally.calls[need] for need in NEEDS}
    return {
        "calls": tally.calls[""],
        "new_calls": tally.new_calls[""],
        **needs,
        "posts": tally.posts,
    }
