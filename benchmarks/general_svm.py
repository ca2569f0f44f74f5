"""The general model's baseline: a TF-IDF SVM that learns from its three largest events.

python -m benchmarks.general_svm
"""

from statistics import mean
from typing import Any

from datasets import Dataset

from benchmarks.general import UNSEEN_EVENTS
from benchmarks.records import data_folder, save_record
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.splits import hold_out
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments.baselines.svm import COSTS, new_svm

VALIDATION_SHARE = 0.1  # As in `train`.


def fitted(cost: float, posts: Dataset) -> Any:
    return new_svm(cost).fit(posts["text"][:], posts["label"][:])


def score(svm: Any, posts: Dataset) -> float:
    return macro_f1(posts["label"][:], svm.predict(posts["text"][:]).tolist()) or 0.0


def main() -> None:
    corpus = load_corpus("general")
    train, validation = hold_out(corpus, VALIDATION_SHARE, seed=0)
    cost = max(COSTS, key=lambda cost: score(fitted(cost, train), validation))
    svm = fitted(cost, corpus)
    scores = {
        event: score(svm, load_corpus(data_folder() / "humaid" / f"{event}_train.tsv"))
        for event in UNSEEN_EVENTS
    }
    figures: dict[str, Any] = {event: {"macro_f1": each} for event, each in scores.items()}
    figures["mean_macro_f1"] = mean(scores.values())
    record = {"training_posts": len(corpus), "cost": cost, "unseen_events": figures}
    save_record("general_svm", record)


if __name__ == "__main__":
    main()
