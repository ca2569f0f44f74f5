"""Everything that a report says, worked out from its posts."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fac_bert.cases.posts import CALL_URGENCY
from fac_bert.corpora.labels import irrelevant_label
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.placer import place_names
from fac_bert.report import tallies
from fac_bert.report.counts import Kind, kinds_of
from fac_bert.report.lines import Line, lines_of, ranked
from fac_bert.report.marks import complete_keys
from fac_bert.report.reading.results import Results, Source
from fac_bert.report.reading.since import Since
from fac_bert.report.sharing.lines import redacted_lines, with_listed_places
from fac_bert.report.sharing.redaction import redact
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import Timeline, timeline_of
from fac_bert.report.tolls.claims import Claim, claims_of
from fac_bert.report.urgency import priority_scores, urgency_score, urgent_weights
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str
    languages: Sequence[str]
    urgent: Sequence[str] | None
    priority_model: ModelSource | None
    countries: Sequence[str]
    gazetteer: Gazetteer
    redacted: bool
    counts_only: bool
    is_event: bool


@dataclass(frozen=True, kw_only=True)
class Contents:
    title: str
    sources: Sequence[Source]
    notes: Sequence[str]
    lines: Sequence[Line]  # Most urgent first.
    kinds: Sequence[Kind]
    timeline: Timeline | None
    total: Tally
    places: Sequence[Tally]
    dots: Sequence[Tally]
    unplaced: Sequence[Tally]
    claims: Sequence[Claim]
    since: str | None
    languages: Sequence[str]
    ranked_by: str  # "urgency", "priority", "probabilities" or "labels".
    has_calls: bool  # Whether the model says which posts are calls for help,
    has_needs: bool  # what they need,
    has_places: bool  # and where.
    redacted: bool
    counts_only: bool
    marks: Sequence[Mapping[str, object]] = ()  # Those that its event holds.


def contents_of(results: Results, since: Since | None, settings: Settings) -> Contents:
    has_calls = "urgency" in results.answers
    # With a score for each post, no class is urgent as a whole.
    by_classes = settings.urgent or not has_calls
    urgent = urgent_weights(results.labels, settings.urgent) if by_classes else {}
    lines, ranked_by = _ranked_lines(results, since, settings, urgent)

    positions = [line.lead.position for line in lines if line.lead.position]
    names = [line.place_names for line in lines]
    placing = place_names(names, settings.gazetteer, settings.countries, positions)
    for line, places in zip(lines, placing.places, strict=True):
        line.places = places
    if settings.redacted or settings.counts_only:
        lines = redacted_lines(lines, placing.addresses)
    if settings.counts_only:
        lines = with_listed_places(lines)
    else:
        complete_keys(lines, is_redacted=settings.redacted, is_event=settings.is_event)

    def shown(name: str) -> str:
        return redact(name)[0] if settings.redacted else name

    timeline = timeline_of([post.time for post in results.posts])
    kinds = kinds_of(lines, results.labels, urgent, timeline)
    by_place = tallies.place_tallies(lines)
    sources = [] if settings.counts_only else results.sources
    return Contents(
        title=shown(settings.title),
        sources=[source._replace(name=shown(source.name)) for source in sources],
        notes=results.notes + (_note_of_unscored(lines) if has_calls else []),
        lines=lines,
        kinds=[kind._replace(name=shown(kind.name)) for kind in kinds],
        timeline=timeline,
        total=tallies.total_of(lines),
        places=by_place,
        dots=tallies.dot_tallies(lines),
        unplaced=tallies.unplaced(by_place, lines),
        claims=claims_of(lines),
        since=since and since.name,
        languages=settings.languages,
        ranked_by=ranked_by,
        has_calls=has_calls,
        has_needs=has_calls and "needs" in results.answers,
        has_places="places" in results.answers,
        redacted=settings.redacted,
        counts_only=settings.counts_only,
    )


def _ranked_lines(
    results: Results, since: Since | None, settings: Settings, urgent: Mapping[str, float]
) -> tuple[list[Line], str]:
    posts, labels = results.posts, results.labels
    relevant = {label: 1.0 for label in labels if label != irrelevant_label(labels)}
    weights = urgent or urgent_weights(labels, None) or relevant
    scores = [urgency_score(p.label, p.confidence, p.probabilities, weights) for p in posts]
    has_probabilities = all(post.probabilities for post in posts if post.status == "ok")
    ranked_by = "probabilities" if has_probabilities else "labels"
    if "urgency" in results.answers and not settings.urgent:
        ranked_by = "urgency"
        # A row from another model has only its class to go by, which makes no call for help.
        scores = [
            score and CALL_URGENCY * score if post.urgency is None else post.urgency
            for post, score in zip(posts, scores, strict=True)
        ]
    lines = lines_of(
        posts, scores, settings.languages, since.earlier_texts if since else frozenset()
    )
    if settings.priority_model is not None and not settings.counts_only:
        ranked_by = "priority"
        _prioritise(lines, settings.priority_model)
    elif ranked_by != "urgency" and not settings.counts_only:
        _warn_of_ranking(has_probabilities, bool(urgent))
    return ranked(lines), ranked_by


def _prioritise(lines: Sequence[Line], model: ModelSource) -> None:
    scores = priority_scores(model, [line.lead.text for line in lines])
    for line, score in zip(lines, scores, strict=True):
        line.urgency = line.urgency if score is None else score


def _note_of_unscored(lines: Sequence[Line]) -> list[str]:
    count = sum(p.status == "ok" and p.urgency is None for line in lines for p in line.posts)
    if not count:
        return []
    note = f"{count:,} post(s) have no urgency, so any calls for help among them aren't counted."
    logger.warning("%s Classify all files with the same model.", note)
    return [note]


def _warn_of_ranking(has_probabilities: bool, has_urgent_classes: bool) -> None:
    if not has_probabilities:
        logger.warning(
            '"Read first" is ranked by label and confidence. '
            "It ranks better from the results of `classify --probabilities`."
        )
    if not has_urgent_classes:
        logger.warning(
            'No class is known to be urgent, so "Read first" only puts irrelevant posts last. '
            "Name the urgent classes with --urgent."
        )
