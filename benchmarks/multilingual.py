"""An English and a multilingual encoder on CrisisLex's posts from Italy and Costa Rica.

    python -m benchmarks.multilingual

Each model learns from two English events, and then from 200 posts of the event itself.
"""

import random
import tempfile
from pathlib import Path

from datasets import Dataset

import fac_bert
from benchmarks.records import data_folder, save_record
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.splits import hold_out

ENCODERS = ("intfloat/e5-small-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
ENGLISH_EVENTS = ("2013_Alberta_floods", "2013_Typhoon_Yolanda")
OTHER_EVENTS = ("2012_Italy_earthquakes", "2012_Costa_Rica_earthquake")
NO_CLASS = ("Not labeled", "Not applicable")
LABELLED = 200


def posts_of(*events: str) -> Dataset:
    corpus = load_corpus([data_folder() / "crisislex" / f"{e}-tweets_labeled.csv" for e in events])
    return corpus.filter(lambda post: post["label"] not in NO_CLASS)


def scores_of(encoder: str, work: Path) -> dict[str, dict[str, float]]:
    english = work / "english"
    fac_bert.train(posts_of(*ENGLISH_EVENTS), out=english, encoder=encoder)
    figures = {}
    for event in OTHER_EVENTS:
        pool, test = hold_out(posts_of(event), 0.6, seed=0)
        labelled = pool.select(random.Random(0).sample(range(len(pool)), LABELLED))
        fac_bert.train(labelled, out=work / event, init_from=english)
        figures[event] = {
            "test_posts": len(test),
            "english_only": fac_bert.evaluate(test, model=english)["macro_f1"],
            "with_own_posts": fac_bert.evaluate(test, model=work / event)["macro_f1"],
        }
    return figures


def main() -> None:
    figures = {}
    for encoder in ENCODERS:
        with tempfile.TemporaryDirectory() as work:
            figures[encoder] = scores_of(encoder, Path(work))
    save_record("multilingual", figures)


if __name__ == "__main__":
    main()
