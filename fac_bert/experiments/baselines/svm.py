"""TF-IDF of words and pairs under a linear SVM. The paper doesn't describe its own."""

from collections.abc import Sequence
from typing import Any

from datasets import Dataset
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from fac_bert.experiments.interface import Answer, Predictor, Setup
from fac_bert.model.processing import split_words

COSTS = (0.1, 0.3, 1.0, 3.0)  # Tried in place of learning rates.


def new_svm(cost: float) -> Any:
    return make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        LinearSVC(C=cost, class_weight="balanced", random_state=0),
    )


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    svm = new_svm(setup.rate).fit(_cleaned(train["text"][:]), train["label"][:])
    return lambda texts: {"svm": list(map(Answer, svm.predict(_cleaned(texts)).tolist()))}


def _cleaned(texts: Sequence[str]) -> list[str]:
    return [" ".join(word.reading for word in split_words(text)) for text in texts]
