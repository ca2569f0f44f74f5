"""A training post of the built-in model, with whatever is known of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from fac_bert.corpora.findings import ANSWERS, FINDINGS_COLUMN, Findings
from fac_bert.formats.table import Row
from fac_bert.model.finders.details import DETAILS
from fac_bert.model.processing import Span

# HumAID's ten classes, by the short names that the invented posts give them.
CLASSES = {
    "caution": "caution_and_advice",
    "displaced": "displaced_people_and_evacuations",
    "damage": "infrastructure_and_utility_damage",
    "injured": "injured_or_dead_people",
    "missing": "missing_or_found_people",
    "unrelated": "not_humanitarian",
    "other": "other_relevant_information",
    "requests": "requests_or_urgent_needs",
    "effort": "rescue_volunteering_or_donation_effort",
    "sympathy": "sympathy_and_support",
}

Edit = tuple[int, int, str]  # A span, and what replaces it.


@dataclass(frozen=True)
class Post:
    text: str
    source: str
    group: str  # Its event, or for an invented post its language.
    id: str
    label: str | None = None
    rationale: list[Span] | None = None
    findings: Findings = field(default_factory=Findings)
    possible_labels: tuple[str, ...] = ()  # With no label: what its source's own class allows.

    def with_answers(self, answers: dict[str, Any]) -> Self:
        """`answers` is a line of a file in `labels/`."""
        found = {name: value for name, value in answers.items() if name in ANSWERS}
        if (level := answers.get("urgency")) is not None:
            found |= {"asks": float(level > 0), "danger": float(level > 1) if level else None}
        if (marks := answers.get("marks")) is not None:
            found |= {"addresses": marks.get("address", []), "names": marks.get("name", [])}
            for name, kinds in DETAILS.items():
                found[name] = {kind: marks[kind] for kind in kinds if kind in marks}
        own = {name: answers[name] for name in ("label", "rationale") if answers.get(name)}
        return replace(self, **own, findings=self.findings.with_answers(**found))

    def with_findings(self, **answers: Any) -> Self:
        return replace(self, findings=self.findings.with_answers(**answers))

    @property
    def is_call(self) -> bool:
        return (self.findings.asks or 0) > 0.5

    def edited(self, edits: Iterable[Edit]) -> Self:
        """With every span moved to fit. The edits must not overlap."""
        ordered, text = sorted(edits), self.text

        def moved(position: int, *, is_end: bool) -> int:
            shift = 0
            for start, end, new in ordered:
                if start < position < end:  # The span takes in all of the new text.
                    return start + shift + len(new) * is_end
                is_before = end < position or (end == position and not (is_end and start == end))
                shift += (len(new) - end + start) * is_before
            return position + shift

        def fitted(spans: list[Span] | None) -> Any:
            return spans and [(moved(a, is_end=False), moved(b, is_end=True)) for a, b in spans]

        for start, end, new in reversed(ordered):
            text = text[:start] + new + text[end:]
        findings = self.findings.with_spans(fitted)
        return replace(self, text=text, rationale=fitted(self.rationale), findings=findings)

    def with_piece(self, start: int, end: int, piece: "Post") -> Self:
        """With the piece's text and places where this span and its places were."""
        places = self.findings.places
        kept = places and [(a, b) for a, b in places if b <= start or a >= end]
        post = self.with_findings(places=kept).edited([(start, end, piece.text)])
        if places is None:
            return post
        added = [(start + a, start + b) for a, b in piece.findings.places]
        return post.with_findings(places=sorted(post.findings.places + added))

    def row(self) -> Row:
        return {
            "text": self.text,
            "label": self.label,
            "rationale": self.rationale,
            "origin": f"{self.source} ({self.group}), post {self.id}",
            FINDINGS_COLUMN: self.findings.stored(),
        }
