"""Score the general model, and "Read first", on events that no model here was trained on.

python -m benchmarks.general --model runs/general --priority-model runs/priority
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import fac_bert
from benchmarks.records import data_folder, save_record
from fac_bert.corpora import trecis
from fac_bert.corpora.corpus import load_corpus
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.formats.table import Row
from fac_bert.inference.predict import predict_texts
from fac_bert.report.urgency import (
    most_urgent_first,
    priority_scores,
    urgency_score,
    urgent_weights,
)
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import read_labels

UNSEEN_EVENTS = ("canada_wildfires_2016", "cyclone_idai_2019", "kaikoura_earthquake_2016")
BURYING_LABELS = ("not_humanitarian", "other_relevant_information")
READ_SHARE = 0.1


def unseen_events(model: str) -> dict[str, Any]:
    files = {event: data_folder() / "humaid" / f"{event}_train.tsv" for event in UNSEEN_EVENTS}
    scores = {event: fac_bert.evaluate(path, model=model) for event, path in files.items()}
    figures: dict[str, Any] = {
        event: {name: each[name] for name in ("macro_f1", "calibration_error")}
        for event, each in scores.items()
    }
    return figures | {"mean_macro_f1": mean(each["macro_f1"] for each in scores.values())}


def contextual_head(model: str) -> float:
    """The same mean for the classifier on the contextual states, which only teaches the votes."""
    loaded, scores = load_classifier(model), []
    for event in UNSEEN_EVENTS:
        corpus = load_corpus(data_folder() / "humaid" / f"{event}_train.tsv")
        labels = [
            loaded.config.labels[each.output["context_logits"].argmax()] if each.label else None
            for each in predict_texts(loaded, corpus["text"][:])
        ]
        scores.append(macro_f1(corpus["label"][:], labels) or 0.0)
    return mean(scores)


def buried(model: str, posts: list[Row]) -> dict[str, float]:
    rows = fac_bert.classify([post["text"] for post in posts], model=model) or []
    share = mean(row["predicted_label"] in BURYING_LABELS for row in rows)
    return {"posts": len(rows), "irrelevant_or_other": share}


def critical_found(posts: list[Row], scores: Sequence[float | None]) -> dict[str, float]:
    """The share of critical posts in the top tenth: of their own event, and of all as one file."""
    ranked = [posts[index] for index in most_urgent_first(scores)]
    events = defaultdict(list)
    for post in ranked:
        events[post["event_id"]].append(post)

    def critical(some: list[Row], share: float) -> int:
        return sum(p["priority"] == "Critical" for p in some[: math.floor(share * len(some))])

    total = critical(posts, 1)
    return {
        "by_event": sum(critical(each, READ_SHARE) for each in events.values()) / total,
        "pooled": critical(ranked, READ_SHARE) / total,
    }


def regression_scores(seen: list[Row], texts: list[str]) -> list[float | None]:
    """The baseline: TF-IDF and logistic regression, for high or critical against the rest."""
    regression = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2),
        LogisticRegression(class_weight="balanced", max_iter=1000),
    ).fit([post["text"] for post in seen], [p["priority"] in ("High", "Critical") for p in seen])
    return regression.predict_proba(texts)[:, 1].tolist()


def read_first(model: str, priority_model: str, posts: list[Row]) -> dict[str, Any]:
    held = [post for post in posts if post["event_id"] in trecis.HELD_OUT_EVENTS]
    seen = [post for post in posts if post["event_id"] not in trecis.HELD_OUT_EVENTS]
    texts, labels = [post["text"] for post in held], read_labels(model)
    rows = fac_bert.classify(texts, model=model, probabilities=True) or []
    urgent = urgent_weights(labels, None)

    def urgency(row: Row) -> float | None:
        probabilities = {label: row[f"probability_{label}"] for label in labels}
        return urgency_score(row["predicted_label"], row["confidence"], probabilities, urgent)

    rankings = {
        "urgent_classes": list(map(urgency, rows)),
        "priority_model": priority_scores(priority_model, texts),
        "logistic_regression": regression_scores(seen, texts),
        "confidence": [row["confidence"] for row in rows],
    }
    counts = {"posts": len(held), "critical": sum(p["priority"] == "Critical" for p in held)}
    return counts | {name: critical_found(held, scores) for name, scores in rankings.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--priority-model", required=True)
    flags = parser.parse_args()
    posts = trecis.read_posts().rows
    requests = [post for post in posts if "SearchAndRescue" in post["categories"]]
    critical = [post for post in posts if post["priority"] == "Critical"]
    figures = {
        "unseen_events": unseen_events(flags.model),
        "contextual_head_macro_f1": contextual_head(flags.model),
        "search_and_rescue": buried(flags.model, requests),
        "critical": buried(flags.model, critical),
        "read_first": read_first(flags.model, flags.priority_model, posts),
    }
    save_record("general", figures)


if __name__ == "__main__":
    main()
