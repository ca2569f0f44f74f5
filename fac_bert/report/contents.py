"""Everything that a report says, worked out from its posts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fac_bert.cases.case import Case
from fac_bert.cases.corrections import corrected_posts, meanings_in
from fac_bert.cases.finding import find_cases
from fac_bert.cases.learning import Learner
from fac_bert.cases.likely import Likely, likely_the_same
from fac_bert.cases.locating import Locator
from fac_bert.cases.messages import Said
from fac_bert.cases.naming import name_cases
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.status import apply_marks
from fac_bert.event.decisions import MARK, Decisions
from fac_bert.event.file.event import Event
from fac_bert.event.marks import as_mark
from fac_bert.formats.media.kinds import kind_of
from fac_bert.places.area import Area
from fac_bert.places.meanings import is_pinned
from fac_bert.places.osm import StreetMap
from fac_bert.places.placer import Place, Survey
from fac_bert.report import tallies
from fac_bert.report.counts import Kind, kinds_of
from fac_bert.report.lines import Line, folded_lines, ranked, with_cases
from fac_bert.report.marks import anonymous_marks, complete_keys
from fac_bert.report.media import notes_of_unread
from fac_bert.report.reading.results import Results, Source
from fac_bert.report.scoring import score_posts
from fac_bert.report.settings import Settings
from fac_bert.report.sharing.lines import Sharing
from fac_bert.report.sharing.redaction import redact
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import Timeline, timeline_of
from fac_bert.report.tolls.claims import Claim, claims_of
from fac_bert.report.urgency import urgent_weights

logger = logging.getLogger(__name__)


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
    marks: Sequence[Mapping[str, Any]]  # Those that its event holds,
    decisions: Decisions  # and all that its readers may see.


def contents_of(
    results: Results,
    since: str | None,
    settings: Settings,
    event: Event | None,
    take_marks: Callable[[Sequence[ReportedPost]], None],
) -> Contents:
    """`take_marks` is given the posts once they have their keys, and adds marks to the event."""
    has_calls, is_shared = "urgency" in results.answers, settings.redacted or settings.counts_only
    # With a score for each post, no class is urgent as a whole.
    by_classes = settings.urgent or not has_calls
    urgent = urgent_weights(results.labels, settings.urgent) if by_classes else {}
    lines = folded_lines(results.posts, settings.languages)
    if not is_shared:
        complete_keys(lines, is_redacted=False, is_event=settings.is_event)
        take_marks(results.posts)
    decisions = Decisions(event.decisions() if event else ())
    if event and decisions.by_number:
        results, lines = _corrected(results, lines, decisions, event.learns, is_shared)
    ranked_by = score_posts(
        results,
        lines,
        urgent,
        priority_model=None if settings.counts_only else settings.priority_model,
        warns=not settings.counts_only,
    )
    survey = _survey(lines, settings, decisions)
    said = [Said(line.posts, line.places, line.is_outside) for line in lines if has_calls]
    locate = Locator(settings.gazetteer, settings.streets, survey.spellings)
    cases = find_cases(said, survey.area, locate, decisions)
    likely = likely_the_same(cases)
    for case in cases:
        apply_marks(case, decisions)

    shown: Callable[[str], str] = str
    if is_shared:
        sharing = Sharing(results.posts, cases, survey, counts_only=settings.counts_only)
        lines, cases = sharing.shared(lines, cases)
        shown = sharing.text if settings.redacted else str
    marks = [] if settings.counts_only else decisions.standing(MARK)
    if not settings.counts_only:
        if is_shared:
            complete_keys(lines, is_redacted=True, is_event=settings.is_event)
        name_cases(cases, is_event=settings.is_event)
    keys = {post.number: post.keys for line in lines for post in line.posts} if marks else {}
    shown_marks = anonymous_marks(marks) if is_shared else marks
    lines = ranked(with_cases(lines, cases), cases_first=ranked_by == "urgency")

    counts = counts_of(lines, results.labels, urgent)
    if settings.redacted:
        counts["kinds"] = [kind._replace(name=redact(kind.name)[0]) for kind in counts["kinds"]]
    sources = [] if settings.counts_only else results.sources
    if settings.redacted:  # People name a picture after whom or what it shows.
        sources = [own._replace(name=kind_of(own.name) or shown(own.name)) for own in sources]
    return Contents(
        **counts,
        title=shown(settings.title),
        sources=sources,
        notes=[
            *results.notes,
            *(_note_of_unscored(results.posts) if has_calls else []),
            *notes_of_unread(results.posts),
        ],
        lines=lines,
        cases=cases,
        likely=likely,
        spellings={} if is_shared else searched_spellings(survey),
        area=survey.area,
        streets=None if is_shared else settings.streets,
        since=since,
        languages=settings.languages,
        ranked_by=ranked_by,
        has_calls=has_calls,
        has_needs=has_calls and "needs" in results.answers,
        has_places="places" in results.answers,
        redacted=settings.redacted,
        counts_only=settings.counts_only,
        marks=[as_mark(mark, keys) for mark in shown_marks],
        decisions=Decisions() if is_shared else decisions,
    )


def counts_of(
    lines: Sequence[Line],
    labels: Sequence[str],
    urgent: Mapping[str, float],
    kinds: Sequence[tuple[str | None, str]] = (),
) -> dict[str, Any]:
    """The fields of `Contents` that sum up the ranked lines. For `kinds`, see `kinds_of`."""
    timeline = timeline_of([post.time for line in lines for post in line.posts])
    by_place = tallies.place_tallies(lines)
    return {
        "timeline": timeline,
        "kinds": kinds_of(lines, labels, urgent, timeline, kinds),
        "total": tallies.total_of(lines),
        "places": by_place,
        "dots": tallies.dot_tallies(lines),
        "unplaced": tallies.unplaced(by_place, lines),
        "claims": claims_of(lines),
    }


def searched_spellings(survey: Survey) -> dict[Place, set[str]]:
    """A search finds any other place in the posts' own words."""
    return {p: own for p, own in list(survey.spellings.items()) if p.town or own != {p.name}}


def _corrected(
    results: Results, lines: Sequence[Line], decisions: Decisions, learns: bool, is_shared: bool
) -> tuple[Results, list[Line]]:
    learner = Learner()
    if learns:
        learner.see(results.posts)
        learner.learn(decisions.verdicts())
    demoted = learner.demoted()
    lines = [replace(n, copies=[corrected_posts(n.posts, decisions, demoted)]) for n in lines]
    posts = sorted((post for line in lines for post in line.posts), key=lambda post: post.number)
    if is_shared:  # A class that someone has typed may have a person's name in it.
        for post, answered in zip(posts, results.posts, strict=True):
            if post.label not in results.labels:
                post.label, post.status = answered.label, answered.status
    labels = dict.fromkeys([*results.labels, *(post.label for post in posts if post.label)])
    return results._replace(posts=posts, labels=list(labels)), lines


def _survey(lines: Sequence[Line], settings: Settings, decisions: Decisions) -> Survey:
    meanings = meanings_in(decisions)
    if settings.redacted or settings.counts_only:  # A name with a pin may be someone's home.
        meanings = {key: town for key, town in meanings.items() if not is_pinned(town)}
    mentions = [line.mention for line in lines]
    survey = Survey(mentions, settings.gazetteer, settings.countries, settings.area, meanings)
    for line, places, is_outside in zip(lines, survey.places, survey.is_outside, strict=True):
        line.places, line.is_outside = places, is_outside
    return survey


def _note_of_unscored(posts: Sequence[ReportedPost]) -> list[str]:
    count = sum(post.status == "ok" and post.urgency is None for post in posts)
    if not count:
        return []
    note = f"{count:,} post(s) have no urgency, so any calls for help among them aren't counted."
    logger.warning("%s Classify all files with the same model.", note)
    return [note]
