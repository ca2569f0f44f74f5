"""Rationales for a new task's posts, from another model's tagger (the paper's Section 6)."""

import logging
from pathlib import Path

from datasets import Dataset

from fac_bert.corpora.corpus import with_column
from fac_bert.errors import FacBertError
from fac_bert.inference.hardware import to_best_device
from fac_bert.inference.predict import predict_texts
from fac_bert.model.folder import PHASE1_FOLDER
from fac_bert.store.folders import holds_model
from fac_bert.store.loading import load_model
from fac_bert.store.locating import ModelSource, public_name
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)


def with_tagged_rationales(corpus: Dataset, source: ModelSource) -> Dataset:
    """Give a rationale to each post that has none. People's rationales stay."""
    model = to_best_device(_tagger(source))
    texts, rationales = corpus["text"][:], corpus["rationale"][:]
    rows = [row for row, spans in enumerate(rationales) if not spans]
    for row, each in zip(rows, predict_texts(model, [texts[row] for row in rows]), strict=True):
        rationales[row] = each.spans or None
    tagged = sum(bool(rationales[row]) for row in rows)
    logger.info("The tagger of %s gave %d posts a rationale.", public_name(source), tagged)
    return with_column(corpus, "rationale", rationales)


def _tagger(source: ModelSource) -> FacBertModel:
    model = load_model(source)
    rule = model.config.highlight_rule
    if rule == "above_mean_attention":
        raise FacBertError(
            f"{source} was trained with no rationales, so has no tagger. "
            "Give --rationales-from another model."
        )
    if rule == "top_attention" and model.config.phase == 2:
        if not holds_model(Path(source, PHASE1_FOLDER)):
            raise FacBertError(
                f"phase 2 of the paper's recipe spoils the tagger, and {source} has no "
                f"{PHASE1_FOLDER}/ folder. Give --rationales-from its phase-1 model."
            )
        return load_model(Path(source, PHASE1_FOLDER))
    return model
