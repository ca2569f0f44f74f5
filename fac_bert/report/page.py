"""The report's HTML: one file that fetches nothing, and reads as a briefing without its script."""

import base64
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from fac_bert import __version__
from fac_bert.report.cards import card_of
from fac_bert.report.counts import Kind
from fac_bert.report.lines import Line, queues_of
from fac_bert.report.timeline import Timeline, spelled
from fac_bert.templates import html_template
from processing_fac_bert import marked_html


@dataclass(frozen=True, kw_only=True)
class Contents:
    title: str
    sources: Sequence[str]
    lines: Sequence[Line]  # Most urgent first.
    kinds: Sequence[Kind]
    timeline: Timeline | None
    languages: Sequence[str]
    ranked_by: str  # "priority", "probabilities" or "labels".
    redacted: bool
    counts_only: bool


def render_page(contents: Contents) -> str:
    template = html_template(
        "fac_bert.report",
        "report.html.jinja",
        number="{:,}".format,
        counted=lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}",
        marked=lambda wording: Markup(marked_html(wording.text, wording.spans)),
        spelled=spelled,
    )
    style, script = _asset("report.css"), _asset("report.js")
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_digest(style)}"
    kinds = contents.kinds
    return template.render(
        {name: value for name, value in vars(contents).items() if name != "lines"},
        **({} if contents.counts_only else _posts(contents)),
        version=__version__,
        style=Markup(style),
        script=Markup(script),
        policy=policy if contents.counts_only else f"{policy}; script-src {_digest(script)}",
        total=sum(kind.posts for kind in kinds),
        bars=[sum(bar) for bar in zip(*(kind.bars for kind in kinds), strict=True)],
        urgent_bars=[sum(bar) for bar in zip(*(k.bars for k in kinds if k.is_urgent), strict=True)],
        timeless=sum(post.time is None for line in contents.lines for post in line.posts),
    )


def _posts(contents: Contents) -> dict[str, Any]:
    places = {(kind.label, kind.status): place for place, kind in enumerate(contents.kinds)}
    cards = [
        card_of(line, places[line.lead.label, line.lead.status], redacted=contents.redacted)
        for line in contents.lines
    ]
    queues = queues_of(contents.lines, [k.label for k in contents.kinds if k.label is not None])
    by_kind = defaultdict(list)
    for card in cards:
        by_kind[card.kind].append(card)
    data = {
        "cards": cards,
        "queues": queues,
        "kinds": [[kind.name, kind.is_urgent] for kind in contents.kinds],
        "sources": contents.sources,
        "showsYear": bool(contents.timeline and contents.timeline.spans_years),
        "showsUrgency": contents.ranked_by != "labels",
    }
    # Without "<", no post can end the element that holds the data.
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return {
        "queues": {name: [cards[place] for place in queue] for name, queue in queues.items()},
        "by_kind": by_kind,
        "data": Markup(embedded),
    }


def _asset(name: str) -> str:
    return files("fac_bert.report").joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
