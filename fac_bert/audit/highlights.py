"""What highlights look like, and whether the class could travel by anything but their meaning."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from fac_bert.audit.cases import Case, Measures
from fac_bert.evaluation.metrics import runs

# scikit-learn's list holds some words that say a good deal in a disaster.
STOP_WORDS = ENGLISH_STOP_WORDS - {"fire", "found", "empty", "cry", "call", "move", "serious"}
PROBE_FOLDS = 5
PROBE_PLACES = 10  # The mask is read at this many evenly spaced places.


def highlight_shape(cases: Sequence[Case]) -> Measures:
    return {
        "highlight_words": np.array([case.highlight.sum() for case in cases], dtype=float),
        "highlight_share": np.array([case.highlight.mean() for case in cases]),
        "highlight_spans": np.array([len(case.prediction.spans) for case in cases], dtype=float),
        "attention_outside_highlight": np.array([c.attention[~c.highlight].sum() for c in cases]),
    }


def stop_word_shares(cases: Sequence[Case]) -> dict[str, float | None]:
    """The part of stop words and punctuation in the winning logits, and in the highlights.

    Votes are taken less their mean over the classes, since only differences decide a label.
    """
    evidence, is_stop, highlight = [], [], []
    for case in cases:
        votes, words = case.by_token("votes"), case.prediction.post.words
        lead = votes[:, case.label] - votes.mean(-1)
        evidence += case.by_word(case.by_token("attention") * lead).tolist()
        is_stop += [words[i].is_punctuation or words[i].reading in STOP_WORDS for i in case.words]
        highlight += case.highlight.tolist()
    return {
        name: float(np.sum(values, where=is_stop) / sum(values)) if sum(values) > 0 else None
        for name, values in (("share_of_logit", evidence), ("share_of_highlight", highlight))
    }


def mask_probe(cases: Sequence[Case], seed: int) -> dict[str, Any]:
    """How well a forest tells the label from where the highlight lies, without seeing a word.

    The scores are cross-validated balanced accuracy. Shuffling a mask leaves only its length.
    """
    counts = Counter(case.label for case in cases)
    cases = [case for case in cases if counts[case.label] >= PROBE_FOLDS]
    labels = [case.label for case in cases]
    if len(set(labels)) < 2:
        return {"accuracy": None, "shuffled_masks": None, "chance": None}

    def accuracy(masks: list[np.ndarray]) -> float:
        forest = RandomForestClassifier(
            min_samples_leaf=3, class_weight="balanced", random_state=seed
        )
        folds = StratifiedKFold(PROBE_FOLDS, shuffle=True, random_state=seed)
        guesses = cross_val_predict(forest, list(map(_features, masks)), labels, cv=folds)
        return float(balanced_accuracy_score(labels, guesses))

    generator = np.random.default_rng(seed)
    return {
        "accuracy": accuracy([case.highlight for case in cases]),
        "shuffled_masks": accuracy([generator.permutation(case.highlight) for case in cases]),
        "chance": 1 / len(set(labels)),
    }


def _features(mask: np.ndarray) -> list[float]:
    places = np.linspace(0, len(mask) - 1, PROBE_PLACES).round().astype(int)
    spans = runs(set(np.flatnonzero(mask).tolist()))
    return [len(mask), mask.sum(), mask.mean(), len(spans), *mask[places]]
