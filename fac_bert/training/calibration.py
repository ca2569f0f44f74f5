"""Fitting the temperature, so that a confidence of 0.9 is right about nine times in ten."""

import copy

import numpy as np
from datasets import Dataset

from fac_bert.inference.predict import predict_texts
from fac_bert.model.decoding import reported_probabilities
from modeling_fac_bert import FacBertModel

TEMPERATURES = np.geomspace(0.25, 16, 241)


def fit_temperature(model: FacBertModel, validation: Dataset) -> float:
    """The temperature at which the reported probabilities have the lowest Brier score.

    The logarithmic score would let a few mislabelled posts lower the confidence of all the rest.
    """
    predictions = predict_texts(model, validation["text"][:])
    rows = [
        (each.output["logits"], each.window.known_words, model.config.label2id[label])
        for each, label in zip(predictions, validation["label"][:], strict=True)
        if each.window
    ]
    logits, known_words, labels = map(np.array, zip(*rows, strict=True))
    # As in Platt scaling: a few posts, all of them right, are no ground for certainty.
    classes, doubt = model.config.num_labels, 1 / (len(rows) + 2)
    targets = np.where(np.eye(classes)[labels], 1 - doubt, doubt / (classes - 1))
    config = copy.copy(model.config)

    def brier_score(temperature: float) -> float:
        config.temperature = float(temperature)
        return np.square(
            reported_probabilities(logits, known_words[:, None], config) - targets
        ).sum()

    return round(float(min(TEMPERATURES, key=brier_score)), 3)
