"""Everything that a report says, worked out from its posts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fac_bert.cases.case import Case
from fac_bert.cases.finding import find_cases
from fac_bert.cases.likely import Likely
from fac_bert.cases.messages import Said
from fac_bert.cases.naming import name_cases
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.status import apply_marks
from fac_bert.event.file.event import Decision
from fac_bert.event.marks import as_mark
from fac_bert.places.area import Area
from fac_bert.places.coordinates import positions_in
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.osm import StreetMap
from fac_bert.places.placer import Mention, Place, Placing, place_posts
from fac_bert.report import tallies
from fac_bert.report.counts import Kind, kinds_of
from fac_bert.report.lines import Line, folded_lines, ranked, with_cases
from fac_bert.report.marks import complete_keys
from fac_bert.report.reading.results import Results, Source
from fac_bert.report.scoring import score_posts
from fac_bert.report.sharing.lines import Sharing
from fac_bert.report.sharing.redaction import redact
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import Timeline, timeline_of
from fac_bert.report.tolls.claims import Claim, claims_of
from fac_bert.report.urgency import urgent_weights
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str
    languages: Sequence[str]
    urgent: Sequence[str] | None
    priority_model: ModelSource | None
    countries: Sequence[str]
    area: Area | None
    gazetteer: Gazetteer
    streets: StreetMap | None
    redacted: bool
    counts_only: bool
    is_event: bool


@dataclass(frozen=True, kw_only=True)
class Contents:
    title: str
    sources: Sequence[Source]
    notes: Sequence[str]
    lines: Sequence[Line]  # Most urgent first.
    cases: Sequence[Case]  # As they were found, which is how `likely` counts them.
    likely: Sequence[Likely]
    kinds: Sequence[Kind]
    timeline: Timeline | None
    total: Tally
    places: Sequence[Tally]
    dots: Sequence[Tally]
    unplaced: Sequence[Tally]
    spellings: Mapping[Place, set[str]]
    area: Area | None
    streets: StreetMap | None  # To draw.
    claims: Sequence[Claim]
    since: str | None
    languages: Sequence[str]
    ranked_by: str  # "urgency", "priority", "probabilities" or "labels".
    has_calls: bool  # Whether the model says which posts are calls for help,
    has_needs: bool  # what they need,
    has_places: bool  # and where.
    redacted: bool
    counts_only: bool
    marks: Sequence[Mapping[str, Any]]  # Those that its event holds.


def contents_of(
    results: Results,
    since: str | None,
    settings: Settings,
    read_marks: Callable[[Sequence[ReportedPost]], Sequence[Decision]],
) -> Contents:
    """`read_marks` is given the posts once they have their keys."""
    has_calls = "urgency" in results.answers
    # With a score for each post, no class is urgent as a whole.
    by_classes = settings.urgent or not has_calls
    urgent = urgent_weights(results.labels, settings.urgent) if by_classes else {}
    lines = folded_lines(results.posts, settings.languages)
    ranked_by = score_posts(
        results,
        lines,
        urgent,
        priority_model=None if settings.counts_only else settings.priority_model,
        warns=not settings.counts_only,
    )
    placing = _place(lines, settings)
    said = [Said(line.posts, line.places, line.is_outside) for line in lines]
    cases, likely = find_cases(
        said if has_calls else [], placing.area, settings.gazetteer, settings.streets
    )

    shown: Callable[[str], str] = str
    if is_shared := settings.redacted or settings.counts_only:
        sharing = Sharing(results.posts, cases, placing, counts_only=settings.counts_only)
        lines, cases = sharing.shared(lines, cases)
        shown = sharing.text if settings.redacted else str
    marks: Sequence[Decision] = ()
    if not settings.counts_only:
        complete_keys(lines, is_redacted=settings.redacted, is_event=settings.is_event)
        marks = read_marks(results.posts)
        name_cases(cases, is_event=settings.is_event)
        apply_marks(cases, marks)
    keys = {post.number: post.keys for line in lines for post in line.posts} if marks else {}
    private = {"note": "", "by": ""} if is_shared else {}
    lines = ranked(with_cases(lines, cases), cases_first=ranked_by == "urgency")

    timeline = timeline_of([post.time for post in results.posts])
    kinds = kinds_of(lines, results.labels, urgent, timeline)
    by_place = tallies.place_tallies(lines)
    sources = [] if settings.counts_only else results.sources
    return Contents(
        title=shown(settings.title),
        sources=[source._replace(name=shown(source.name)) for source in sources],
        notes=results.notes + (_note_of_unscored(results.posts) if has_calls else []),
        lines=lines,
        cases=cases,
        likely=likely,
        kinds=[k._replace(name=redact(k.name)[0]) for k in kinds] if settings.redacted else kinds,
        timeline=timeline,
        total=tallies.total_of(lines),
        places=by_place,
        dots=tallies.dot_tallies(lines),
        unplaced=tallies.unplaced(by_place, lines),
        spellings={} if is_shared else placing.spellings,
        area=placing.area,
        streets=None if is_shared else settings.streets,
        claims=claims_of(lines),
        since=since,
        languages=settings.languages,
        ranked_by=ranked_by,
        has_calls=has_calls,
        has_needs=has_calls and "needs" in results.answers,
        has_places="places" in results.answers,
        redacted=settings.redacted,
        counts_only=settings.counts_only,
        marks=[as_mark(mark, keys) | private for mark in marks],
    )


def _place(lines: Sequence[Line], settings: Settings) -> Placing:
    mentions = [
        Mention(
            (lead := line.lead).text,
            line.place_names,
            [lead.text[start:end] for start, end in lead.address_spans],
            next((each.position for each in positions_in(lead.text)), lead.position),
            any(post.is_call for post in line.posts),
        )
        for line in lines
    ]
    placing = place_posts(mentions, settings.gazetteer, settings.countries, settings.area)
    for line, places, is_outside in zip(lines, placing.places, placing.is_outside, strict=True):
        line.places, line.is_outside = places, is_outside
    return placing


def _note_of_unscored(posts: Sequence[ReportedPost]) -> list[str]:
    count = sum(post.status == "ok" and post.urgency is None for post in posts)
    if not count:
        return []
    note = f"{count:,} post(s) have no urgency, so any calls for help among them aren't counted."
    logger.warning("%s Classify all files with the same model.", note)
    return [note]
