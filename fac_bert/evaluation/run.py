"""Scoring a saved model on labelled posts."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from datasets import Dataset

from fac_bert.corpora.corpus import labelled_only, load_corpus, respell_labels
from fac_bert.corpora.sources import Sources
from fac_bert.errors import FacBertError, listing
from fac_bert.evaluation.scores import class_scores, rationale_scores
from fac_bert.inference.backends import open_backend
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.predict import predict_texts
from fac_bert.inference.results import Result
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.loading import PHASE1_FOLDER, holds_model, load_model, to_best_device
from fac_bert.store.locating import ModelSource, at_revision, is_export
from modeling_fac_bert import FacBertModel
from pipeline_fac_bert import Prediction

logger = logging.getLogger(__name__)


def evaluate(
    data: Sources,
    *,
    model: ModelSource,
    text_column: str | None = None,
    label_column: str | None = None,
    rationale_column: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    revision: str | None = None,
    token: str | bool | None = None,
) -> dict[str, Any]:
    """Score the model in a folder or Hub repository against the labels and rationales of `data`.

    Returns Macro-F1, per-class figures, the calibration error and Token-F1. None is undefined.
    """
    options = ReadOptions(
        text_column=text_column,
        label_column=label_column,
        rationale_column=rationale_column,
        encoding=encoding,
        split=split,
    )
    corpus = load_corpus(data, options, usual_split="test")
    labelled = labelled_only(corpus)
    counts = {"posts": len(corpus), "unlabelled": len(corpus) - len(labelled)}
    return score_saved_model(at_revision(model, revision, token), labelled) | counts


def score_saved_model(source: ModelSource, corpus: Dataset) -> dict[str, Any]:
    """The model's scores, with those of the phase-1 model if its folder has kept that."""
    if is_export(source):
        return _score_export(source, corpus)
    model = to_best_device(load_model(source))
    corpus = respell_labels(corpus, model.config.labels)
    if model.config.phase == 2:
        _check_labels(set(corpus["label"][:]), model.config.labels)
    texts, irrelevant = corpus["text"][:], model.config.irrelevant_label
    predictions = list(predict_texts(model, texts))
    scores = score_predictions(model, corpus, predictions)

    def token_scores(predictions: list[Prediction]) -> dict[str, Any]:
        found = rationale_scores(corpus, [each.spans for each in predictions], irrelevant)
        return {name: found[name] for name in ("token_f1", "token_f1_informative")}

    scores |= {"phase1": None, "phase2_at_phase1_length": None}
    if scores["rationales_scored"] and holds_model(Path(source, PHASE1_FOLDER)):
        tagged = list(predict_texts(to_best_device(load_model(Path(source, PHASE1_FOLDER))), texts))
        scores["phase1"] = token_scores(tagged)
        if model.config.highlight_rule == "top_attention":
            resized = list(map(at_length_of, predictions, tagged))
            scores["phase2_at_phase1_length"] = token_scores(resized)
    return scores


def score_predictions(
    model: FacBertModel, corpus: Dataset, predictions: list[Prediction]
) -> dict[str, Any]:
    results = [Result(p.label, p.confidence, p.spans, p.post.status) for p in predictions]
    scores = score_results(corpus, results, model.config.irrelevant_label)
    if model.config.phase == 1:
        scores |= {"macro_f1": None, "per_class": {}, "calibration_error": None}
    return scores


def score_results(corpus: Dataset, results: list[Result], irrelevant: str | None) -> dict[str, Any]:
    labels, confidences, spans, statuses, _ = map(list, zip(*results, strict=True))
    scores = class_scores(corpus, labels, confidences) | rationale_scores(corpus, spans, irrelevant)
    return scores | {"posts": len(corpus), "unlabelled": 0, "statuses": dict(Counter(statuses))}


def _score_export(source: ModelSource, corpus: Dataset) -> dict[str, Any]:
    backend = open_backend(source)
    corpus = respell_labels(corpus, backend.config.labels)
    _check_labels(set(corpus["label"][:]), backend.config.labels)
    results = Labeller(backend).label(corpus["text"][:])
    scores = score_results(corpus, results, backend.config.irrelevant_label)
    return scores | {"phase1": None, "phase2_at_phase1_length": None}


def at_length_of(final: Prediction, tagged: Prediction) -> Prediction:
    """The paper's protocol: the most attended words, as many as the phase-1 model marks."""
    ranking = sorted(final.peak_attention, key=lambda word: -final.peak_attention[word])
    return replace(final, highlight=set(ranking[: len(tagged.highlight)]))


def _check_labels(found: set[str], known: list[str]) -> None:
    if found.isdisjoint(known):
        raise FacBertError(
            f"none of the data's labels ({listing(sorted(found))}) is one of the model's "
            f"({listing(known)}). Rename them, or name another column with --label-column."
        )
    if unknown := sorted(found.difference(known)):
        logger.warning("The model has no class %s: such posts count as errors.", listing(unknown))
