"""The model card, from a model's config, its records and its outputs on invented posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from fac_bert.corpora.named import OTHER_DATA
from fac_bert.corpora.sources import HUB_ID
from fac_bert.model.finders.known import reported_by
from fac_bert.model.folder import MARK, NAME_IN_CARD, OLDEST_RELEASES
from fac_bert.model.results import Result
from fac_bert.store.card import markdown
from fac_bert.store.card.audit_section import NOT_AUDITED
from fac_bert.store.card.terms import credits_of, licence_of
from fac_bert.store.locating import BUILTIN

TEMPLATE = Path(__file__).with_name("card.md.jinja")
WIDGET_CLASSES = 5
METRICS = {"macro_f1": ("f1", "Macro-F1"), "token_f1": ("token_f1", "Token-F1")}


@dataclass(frozen=True, kw_only=True)
class Facts:
    config: Any  # Of a model, or the settings of an export.
    languages: list[str] | None
    known_corpora: list[str] | None
    examples: Sequence[tuple[str, Result]]  # There are none before phase 2.
    training: dict[str, Any]  # Each record is {} if there is none.
    distillation: dict[str, Any]
    precision: str | None = None  # Of an export.

    @property
    def lineage(self) -> dict[str, Any]:
        return self.distillation or self.training

    @property
    def corpora(self) -> list[str]:
        """With no record of its last training, that may have been on anything."""
        unknown = [] if self.known_corpora and self.lineage else [OTHER_DATA]
        return list(dict.fromkeys([*(self.known_corpora or ()), *unknown]))

    @property
    def scores(self) -> dict[str, Any]:
        """An export's record is that of its model, whose scores aren't its own."""
        return {} if self.precision else self.training.get("validation", {})

    @property
    def title(self) -> str:
        data = " + ".join(name for name in self.corpora[:1] if name != OTHER_DATA)
        if data == "idrisi":  # No other model's data starts with it.
            data = BUILTIN
        return "-".join(filter(None, ["fac-bert", data, "student" * bool(self.distillation)]))


def render_card(facts: Facts) -> str:
    credits, reported = credits_of(facts.corpora), reported_by(facts.config.finders or ())
    card = ModelCard.from_template(
        _card_data(facts),
        template_path=str(TEMPLATE),
        facts=facts,
        found={k: v.value for k, v in reported.items() if "spans" not in k},
        credits=credits,
        citations=list(dict.fromkeys(each for credit in credits for each in credit.citations)),
        mark=MARK,
        name=NAME_IN_CARD,
        oldest=OLDEST_RELEASES,
        not_audited=NOT_AUDITED,
        cell=markdown.cell,
        literal=markdown.literal,
        with_bold=markdown.with_bold,
    )
    return str(card).rstrip() + "\n"


def _card_data(facts: Facts) -> ModelCardData:
    encoder = facts.lineage.get("encoder") or ""
    results = [
        EvalResult(
            task_type="text-classification",
            dataset_type=facts.corpora[0],
            dataset_name=credits_of(facts.corpora)[0].title,
            dataset_split="validation",
            metric_type=kind,
            metric_name=name,
            metric_value=round(facts.scores[score], 4),
        )
        for score, (kind, name) in METRICS.items()
        if facts.scores.get(score) is not None
    ]
    runs_in_transformers = facts.precision is None and bool(facts.examples)
    settings: dict[str, Any] = licence_of(facts.corpora)
    return ModelCardData(
        base_model=encoder if HUB_ID.fullmatch(encoder) else None,
        language=facts.languages,
        library_name="transformers" if facts.precision is None else "onnx",
        pipeline_tag="text-classification",
        tags=[
            "fac-bert",
            "crisis-informatics",
            "rationales",
            *["custom_code"] * runs_in_transformers,
        ],
        model_name=facts.title,
        eval_results=results or None,
        widget=[_widget(text, each, facts.config.labels) for text, each in facts.examples] or None,
        **settings,
    )


def _widget(text: str, result: Result, labels: Sequence[str]) -> dict[str, Any]:
    ranked = sorted(zip(labels, result.probabilities, strict=True), key=lambda pair: -pair[1])
    output = [{"label": label, "score": round(p, 4)} for label, p in ranked[:WIDGET_CLASSES]]
    return {"text": text, "output": output}
