"""Every test on one model: what each found post by post, and the figures of `audit.json`."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import Dataset

from fac_bert.audit import erasure
from fac_bert.audit.agreement import agreement
from fac_bert.audit.attention import attention_measures
from fac_bert.audit.behaviour import Outcome, behaviour
from fac_bert.audit.cases import Case, Measures, Subject
from fac_bert.audit.highlights import highlight_shape, mask_probe, stop_word_shares
from fac_bert.audit.importance import integrated_gradients
from fac_bert.audit.summaries import means, summaries
from fac_bert.evaluation.metrics import calibration_bins
from fac_bert.evaluation.scores import class_scores, rationale_scores
from fac_bert.model.results import Prediction

logger = logging.getLogger(__name__)


@dataclass
class Findings:
    cases: list[Case]
    is_relevant: np.ndarray  # Not predicted irrelevant. Verdicts are about these cases.
    attention: Measures
    erasure: dict[str, Measures]  # By where the erased words came from.
    behaviour: dict[str, Outcome]
    figures: dict[str, Any]


def examine(
    subject: Subject, cases: list[Case], gold: list[str | None], *, quick: bool, seed: int
) -> Findings:
    logger.info("Testing the attention of %d posts.", len(cases))
    attention = attention_measures(subject, cases, seed)
    rankings = erasure.own_and_random(cases, seed)
    if not quick:
        logger.info("Computing integrated gradients.")
        attributions = integrated_gradients(subject, cases)
        rankings["integrated_gradients"] = [np.argsort(-a, kind="stable") for a in attributions]
    logger.info("Erasing words.")
    erased = erasure.erasure_measures(subject, cases, rankings, quick=quick)
    logger.info("Trying denials, names, typos and capitals.")
    outcomes = behaviour(subject.model, cases, seed)

    def figures_of(chosen: np.ndarray) -> dict[str, Any]:
        group = [cases[index] for index in np.flatnonzero(chosen)]
        return {
            "posts": len(group),
            "attention": summaries(attention, chosen),
            "erasure": {name: means(measures, chosen) for name, measures in erased.items()},
            "highlight": summaries(highlight_shape(cases), chosen),
            "stop_words": stop_word_shares(group),
            "mask_probe": mask_probe(group, seed),
        }

    labels = np.array([case.prediction.label for case in cases], dtype=object)
    is_relevant = np.array([label != subject.config.irrelevant_label for label in labels])
    figures: dict[str, Any] = {
        "relevant": figures_of(is_relevant),
        "all": figures_of(np.ones_like(is_relevant)),
        "attention_by_predicted_label": {
            label: summaries(attention, labels == label) for label in subject.config.labels
        },
        "behaviour": {name: outcome.summary() for name, outcome in outcomes.items()},
    }
    for name, ranking in rankings.items():
        figures["all"]["erasure"][name] |= erasure.paper_scores(subject, cases, ranking, gold)
    return Findings(cases, is_relevant, attention, erased, outcomes, figures)


def against_people(
    corpus: Dataset, predictions: dict[int, Prediction], irrelevant_label: str | None
) -> dict[str, Any]:
    """Accuracy, calibration and agreement, on all rows that have a label or a rationale."""
    gold, rationales = corpus["label"][:], corpus["rationale"][:]
    labelled = {row: each for row, each in predictions.items() if gold[row] is not None}
    labels, confidences = (
        [p.label for p in labelled.values()],
        [p.confidence for p in labelled.values()],
    )
    accuracy = class_scores(corpus.select(list(labelled)), labels, confidences)
    read = {row: each for row, each in labelled.items() if each.label is not None}
    accuracy["calibration_bins"] = calibration_bins(
        [max(each.probabilities) for each in read.values()],
        [each.label == gold[row] for row, each in read.items()],
    )
    found = list(predictions.values())
    people = agreement(found, [rationales[row] for row in predictions])
    spans = [each.spans for each in found]
    people |= rationale_scores(corpus.select(list(predictions)), spans, irrelevant_label)
    return {"accuracy": {"posts": len(labelled)} | accuracy, "agreement": people}
