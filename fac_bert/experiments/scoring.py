"""The one scorer of every compared system."""

import random
from collections.abc import Sequence
from statistics import mean
from typing import Any

from datasets import Dataset

from fac_bert.evaluation.metrics import macro_f1, runs
from fac_bert.evaluation.scores import rationale_scores
from fac_bert.experiments.interface import Answer, Predictor
from fac_bert.experiments.masking import erasures
from fac_bert.model.processing import Span, split_words, words_in_spans

Scores = dict[str, Any]


def score_rows(predict: Predictor, posts: Dataset, irrelevant: str | None) -> dict[str, Scores]:
    return {
        row: score(posts, found, irrelevant) for row, found in predict(posts["text"][:]).items()
    }


def score(posts: Dataset, answers: Sequence[Answer], irrelevant: str | None) -> Scores:
    scores = {"macro_f1": macro_f1(posts["label"][:], [each.label for each in answers])}
    if answers[0].spans is None or not any(posts["rationale"][:]):
        return scores
    texts, highlights = posts["text"][:], [each.spans or [] for each in answers]
    human = [(row["text"], row["rationale"]) for row in posts.to_list() if row["rationale"]]
    return (
        scores
        | rationale_scores(posts, highlights, irrelevant)
        | {
            "spans": mean(map(_span_count, texts, highlights)),
            "human_spans": mean(_span_count(*each) for each in human),
        }
    )


def erasure_scores(
    predict: Predictor,
    posts: Dataset,
    highlights: Sequence[Sequence[Span]],
    irrelevant: str | None,
    seed: int,
) -> Scores:
    """The whole system's Macro-F1 on each of the `erasures`."""
    generator = random.Random(f"erasure {seed}")
    erased = [erasures(*each, generator) for each in zip(posts["text"][:], highlights, strict=True)]
    scores = {}
    for name in erased[0]:
        texts = [each[name] for each in erased]
        *_, answers = predict(texts).values()
        # FAC-BERT gives no label to a post with no word, and counting that as an error would
        # credit it with the whole irrelevant class, whose highlight is the whole post.
        labels = [
            irrelevant if all(word.is_punctuation for word in split_words(text)) else each.label
            for text, each in zip(texts, answers, strict=True)
        ]
        scores[name] = macro_f1(posts["label"][:], labels)
    return scores


def _span_count(text: str, spans: Sequence[Span]) -> int:
    return len(runs(words_in_spans(split_words(text), spans)))
