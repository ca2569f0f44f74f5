"""`suggest`'s rule against random posts, with an SVM as the model so that many draws are cheap.

python -m benchmarks.suggestions_svm
"""

import random
from statistics import mean
from typing import Any

from benchmarks.records import save_record
from benchmarks.suggestions import COUNT
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.named import corpus_path
from fac_bert.correcting.suggest import in_turns
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments.baselines.svm import new_svm

# Each new event, and the one that the suggesting model knows.
EVENTS = {
    "thagupit": "nequake",
    "hurricane_harvey_2017": "california_wildfires_2018",
    "kerala_floods_2018": "hurricane_harvey_2017",
}
DRAWS = 10
TEST_POSTS = 800


def fitted(rows: list[dict[str, Any]]) -> Any:
    return new_svm(1.0).fit([row["text"] for row in rows], [row["label"] for row in rows])


def score(train: list[dict[str, Any]], test: list[dict[str, Any]]) -> float:
    found = fitted(train).predict([row["text"] for row in test]).tolist()
    return macro_f1([row["label"] for row in test], found) or 0.0


def compare(event: str, known: str) -> dict[str, float]:
    rows, earlier = (load_corpus(corpus_path(name)).to_list() for name in (event, known))
    for row, guess in zip(rows, fitted(earlier).predict([r["text"] for r in rows]), strict=True):
        row["guess"] = guess
    suggested, by_chance = [], []
    for seed in range(DRAWS):
        shuffled = random.Random(seed).sample(rows, len(rows))
        test, pool = shuffled[:TEST_POSTS], shuffled[TEST_POSTS:]
        chosen = in_turns([row["guess"] for row in pool])[:COUNT]
        suggested.append(score([pool[index] for index in chosen], test))
        by_chance.append(score(pool[:COUNT], test))
    return {"suggested": mean(suggested), "random": mean(by_chance)}


if __name__ == "__main__":
    save_record(
        "suggestions_svm", {event: compare(event, known) for event, known in EVENTS.items()}
    )
