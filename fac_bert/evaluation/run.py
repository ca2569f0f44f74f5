"""Scoring a saved model on labelled posts."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from datasets import Dataset

from fac_bert.corpora.corpus import labelled_only, load_corpus, respell_labels
from fac_bert.corpora.sources import Sources
from fac_bert.errors import FacBertError, listing
from fac_bert.evaluation.scores import class_scores, rationale_scores
from fac_bert.inference.backends import open_backend, runs_in_onnx
from fac_bert.inference.hardware import to_best_device, use_fastest_matrix_library
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.predict import predict_texts
from fac_bert.model.folder import PHASE1_FOLDER
from fac_bert.model.results import Prediction, Result, as_columns
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.folders import holds_model
from fac_bert.store.loading import load_model
from fac_bert.store.locating import ModelSource, at_revision

logger = logging.getLogger(__name__)


def evaluate(
    data: Sources,
    *,
    model: ModelSource,
    text_column: str | Sequence[str] | None = None,
    label_column: str | None = None,
    rationale_column: str | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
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
        format=format,
    )
    corpus = load_corpus(data, options, usual_split="test")
    labelled = labelled_only(corpus)
    counts = {"posts": len(corpus), "unlabelled": len(corpus) - len(labelled)}
    return score_saved_model(at_revision(model, revision, token), labelled) | counts


def score_saved_model(source: ModelSource, corpus: Dataset) -> dict[str, Any]:
    """The model's scores, with those of the phase-1 model if its folder has kept that."""
    by_phase = {"phase1": None, "phase2_at_phase1_length": None}
    texts = corpus["text"][:]
    if runs_in_onnx(source):
        backend = open_backend(source)
        corpus = _respelled(corpus, backend.config)
        return score_results(corpus, Labeller(backend).label(texts), backend.config) | by_phase
    model = to_best_device(load_model(source))
    use_fastest_matrix_library(model)
    corpus = _respelled(corpus, model.config)
    predictions = list(predict_texts(model, texts))
    scores = score_results(corpus, predictions, model.config) | by_phase

    def token_scores(results: Iterable[Result]) -> dict[str, Any]:
        found = rationale_scores(corpus, [r.spans for r in results], model.config.irrelevant_label)
        return {name: found[name] for name in ("token_f1", "token_f1_informative")}

    if scores["rationales_scored"] and holds_model(Path(source, PHASE1_FOLDER)):
        tagged = list(predict_texts(to_best_device(load_model(Path(source, PHASE1_FOLDER))), texts))
        scores["phase1"] = token_scores(tagged)
        if model.config.highlight_rule == "top_attention":
            scores["phase2_at_phase1_length"] = token_scores(map(at_length_of, predictions, tagged))
    return scores


def score_results(corpus: Dataset, results: Sequence[Result], config: Any) -> dict[str, Any]:
    found = as_columns(results)
    scores = class_scores(corpus, found["label"], found["confidence"])
    if not _has_classifier(config):
        scores = {"macro_f1": None, "per_class": {}, "calibration_error": None}
    scores |= rationale_scores(corpus, found["spans"], config.irrelevant_label)
    statuses = dict(Counter(found["status"]))
    return scores | {"posts": len(corpus), "unlabelled": 0, "statuses": statuses}


def at_length_of(final: Prediction, tagged: Prediction) -> Prediction:
    """The paper's protocol: the most attended words, as many as the phase-1 model marks."""
    ranking = sorted(final.peak_attention, key=lambda word: -final.peak_attention[word])
    chosen, words = sorted(ranking[: len(tagged.highlight)]), final.post.words
    spans = [(words[index].start, words[index].end) for index in chosen]
    return replace(final, highlight=set(chosen), spans=spans)


def _has_classifier(config: Any) -> bool:
    return getattr(config, "phase", 2) == 2  # An export's settings don't say, and it has one.


def _respelled(corpus: Dataset, config: Any) -> Dataset:
    corpus = respell_labels(corpus, config.labels)
    if _has_classifier(config):
        _check_labels(set(corpus["label"][:]), config.labels)
    return corpus


def _check_labels(found: set[str], known: list[str]) -> None:
    if found.isdisjoint(known):
        raise FacBertError(
            f"none of the data's labels ({listing(sorted(found))}) is one of the model's "
            f"({listing(known)}). Rename them, or name another column with --label-column."
        )
    if unknown := sorted(found.difference(known)):
        logger.warning("The model has no class %s: such posts count as errors.", listing(unknown))
