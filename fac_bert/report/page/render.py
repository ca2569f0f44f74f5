"""The report's HTML: one file that fetches nothing, and reads as a briefing without its script."""

import base64
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from jinja2 import Template
from markupsafe import Markup, escape

from fac_bert import __version__
from fac_bert.event.marks import digest
from fac_bert.model.finders.needs import NEEDS
from fac_bert.places import osm
from fac_bert.report.contents import Contents
from fac_bert.report.geojson import notices
from fac_bert.report.media import carried
from fac_bert.report.page import summary
from fac_bert.report.page.cards import Card, Wording, cards_of, copy_of, members_of
from fac_bert.report.page.case_cards import DOUBTS, EXACTNESS
from fac_bert.report.page.map import map_of
from fac_bert.report.page.projection import HEIGHT, WIDTH
from fac_bert.report.queues import queues_of
from fac_bert.report.timeline import MAX_BARS, STEPS, spelled
from fac_bert.report.tolls.claims import leading
from fac_bert.templates import html_template

PACKAGE = "fac_bert.report.page"
CARDS_AT_ONCE = 500
MEDIA_PATH = "/api/media/"  # At a desk, before a post's number.
STYLES = ("base", "briefing", "posts", "cases", "overview", "media")
# They share one scope, and each uses only those before it until the page has started.
SCRIPTS = (
    *("data", "marks", "filters", "case", "history", "media", "line", "overview", "list"),
    *("exports", "sheet", "handover", "timeline", "map", "start"),
)
FROZEN_SCRIPTS = ("marking", "frozen")


class Live(NamedTuple):
    """What a desk adds to the page. It sends the cards apart, and names each by an id."""

    ids: Sequence[int]  # Of the lines.
    edition: str  # So that a screen knows whether the desk has a later page.
    style: str
    script: str
    bar: Markup  # Under the heading,
    dialogs: Markup  # and after the rest.


def render_page(contents: Contents, live: Live | None = None) -> Iterator[str]:
    """In pieces, since the copies of a large page would take more memory than its posts."""
    timeline = contents.timeline
    shows_year = bool(timeline and timeline.spans_years)
    style = assets(PACKAGE, "css", STYLES) + (live.style if live else "")
    script = assets(PACKAGE, "js", SCRIPTS)
    script += live.script if live else assets(PACKAGE, "js", FROZEN_SCRIPTS)
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {hashed(style)}"
    media = {} if live else carried(contents.lines)
    files = " 'self'" * bool(live) + " data:"
    policy += f"; img-src{files}; media-src{files}" * bool(live or media)
    policy += "; connect-src 'self'" * bool(live)
    places = summary.places_of(contents)
    times = [post.time for line in contents.lines for post in line.posts]
    is_news = bool(contents.since)
    return _template(shows_year).generate(
        {name: value for name, value in vars(contents).items() if name != "lines"},
        **({} if contents.counts_only else _posts(contents, places, shows_year, live, media)),
        live=live,
        version=__version__,
        style=Markup(style),
        script=Markup(script),
        policy=policy if contents.counts_only else f"{policy}; script-src {hashed(script)}",
        needs=NEEDS if contents.has_needs else (),
        table=places,
        grown_places=summary.grown_places(contents),
        tolls=summary.tolls_of(contents.claims),
        leading_claims=leading(contents.claims),
        last_hour=summary.last_hour(contents),
        map=map_of(contents),
        osm_credit=osm.CREDIT,
        exactness=EXACTNESS,
        possible=sum(case.is_possible for case in contents.cases),
        map_size=(WIDTH, HEIGHT),
        new_lines=is_news and sum(line.is_new for line in contents.lines),
        new_posts=is_news and sum(post.is_new for line in contents.lines for post in line.posts),
        asked_again=is_news and sum(line.is_asked_again for line in contents.lines),
        bars=timeline.count(times) if timeline else [],
        urgent_bars=_urgent_bars(contents),
        timeless=times.count(None),
        early=sum(map(timeline.is_before, times)) if timeline else 0,
    )


@cache
def _template(shows_year: bool) -> Template:
    return html_template(
        PACKAGE,
        "templates/report.html.jinja",
        number="{:,}".format,
        counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        marked=_marked,
        spelled=lambda minute, year=shows_year: spelled(minute, year=year),
        as_copy=copy_of,
    )


def _urgent_bars(contents: Contents) -> list[int]:
    if contents.timeline and contents.has_calls:
        calls = (line for line in contents.lines if line.is_call)
        return contents.timeline.count(post.time for line in calls for post in line.posts)
    return [sum(bar) for bar in zip(*(k.bars for k in contents.kinds if k.is_urgent), strict=True)]


def _posts(
    contents: Contents,
    places: summary.Places,
    shows_year: bool,
    live: Live | None,
    media: dict[int, str],
) -> dict[str, Any]:
    queues = queues_of(
        contents.lines,
        [kind.label for kind in contents.kinds if kind.label is not None],
        has_calls=contents.has_calls,
        has_since=bool(contents.since),
    )
    members = members_of(contents, places.listed)
    ids = live.ids if live else range(len(contents.lines))
    named = [[[ids[index] for index in own] for own in holders] for holders in members]
    data = _data(contents, places, shows_year) | {
        "queues": {name: [ids[index] for index in queue] for name, queue in queues.items()},
        "media": media,
        "mediaPath": live and MEDIA_PATH,
        "likely": [
            (DOUBTS[each.reason], own) for each, own in zip(contents.likely, named[-1], strict=True)
        ],
    }
    if live:
        data |= {"report": f"desk {contents.title}", "edition": live.edition, "members": named}
        return {"queues": dict.fromkeys(queues, ()), "data": map(Markup, _with_cards(data, ()))}
    cards, by_kind = cards_of(contents, members), defaultdict(list)
    for card in cards:
        by_kind[card.kind].append(card)
    data["report"] = digest(_as_json(data["queues"]) + _as_json(_lead_keys(cards)))
    return {
        "queues": {name: [cards[index] for index in queue] for name, queue in queues.items()},
        "by_kind": by_kind,
        "data": map(Markup, _with_cards(data, cards)),
    }


def _data(contents: Contents, places: summary.Places, shows_year: bool) -> dict[str, Any]:
    timeline = contents.timeline
    return {
        "kinds": [[kind.name, kind.is_urgent] for kind in contents.kinds],
        "places": [tally.name for tally in places.listed],
        "dots": [[tally.name, tally.position, tally.precision] for tally in contents.dots],
        "spellings": [" ".join(sorted({p.name, *own})) for p, own in contents.spellings.items()],
        "exactness": EXACTNESS,
        "notices": notices(contents),
        "claims": [f"{claim.figure.people:,} {claim.figure.kind}" for claim in contents.claims],
        "sources": contents.sources,
        "timeline": timeline and [timeline.edges.start, timeline.edges[-1], timeline.edges.step],
        "lastMinute": timeline and min(timeline.last, timeline.edges[-1]),
        "steps": STEPS,
        "maxBars": MAX_BARS,
        "zone": " UTC" if timeline and timeline.is_utc else "",
        "showsYear": shows_year,
        "showsUrgency": contents.ranked_by != "labels",
        "hasCalls": contents.has_calls,
        "isRedacted": contents.redacted,
        "marks": contents.marks,
    }


def _lead_keys(cards: Sequence[Card]) -> list[Any]:
    """What a saved filter depends on, so that it never hides posts of another report."""
    return [(card.wordings[0].posts[0].keys, card.kind, *card.holders[:2]) for card in cards]


def _with_cards(data: dict[str, Any], cards: Sequence[Card]) -> Iterator[str]:
    yield '{"cards":['
    for start in range(0, len(cards), CARDS_AT_ONCE):
        yield "," * bool(start) + _as_json(cards[start : start + CARDS_AT_ONCE])[1:-1]
    yield "]," + _as_json(data)[1:]


def _as_json(value: object) -> str:
    """Without "<", no post can end the element that holds the data."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _marked(wording: Wording) -> Markup:
    """The text with its three kinds of marks, which may overlap. `line.js` does the same."""
    layers = {"": wording.spans, "need": wording.need_spans, "place": wording.place_spans}
    edges = {edge for spans in layers.values() for span in spans for edge in span}
    pieces = []
    for start, end in pairwise(sorted({0, len(wording.text), *edges})):
        piece = escape(wording.text[start:end])
        for name, spans in layers.items():
            if any(first <= start < last for first, last in spans):
                opening = f'<span class="{name}">' if name else "<mark>"
                piece = Markup(f"{opening}{piece}</{'span' if name else 'mark'}>")
        pieces.append(piece)
    return Markup().join(pieces)


@cache
def assets(package: str, ending: str, names: tuple[str, ...]) -> str:
    folder = files(package) / ("scripts" if ending == "js" else "styles")
    return "".join(f"{(folder / f'{name}.{ending}').read_text('utf-8')}\n" for name in names)


def hashed(source: str) -> str:
    """As a page's policy names the one style or script that it allows."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
