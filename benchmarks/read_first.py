"""Score "Read first" on events that no model here was trained on.

python -m benchmarks.read_first --model runs/general --priority-model runs/priority
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import fac_bert
from benchmarks.records import save_record
from fac_bert.corpora import trecis
from fac_bert.formats.table import Row
from fac_bert.report.urgency import (
    most_urgent_first,
    priority_scores,
    urgency_score,
    urgent_weights,
)
from fac_bert.store.locating import read_labels

READ_SHARE = 0.1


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
    save_record("read_first", read_first(flags.model, flags.priority_model, posts))


if __name__ == "__main__":
    main()
