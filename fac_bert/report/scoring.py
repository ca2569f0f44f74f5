"""What each post is ranked by: its urgency, a second model's priority, or its class."""

import logging
from collections.abc import Mapping, Sequence

from fac_bert.cases.posts import CALL_URGENCY, ReportedPost
from fac_bert.corpora.labels import irrelevant_label
from fac_bert.report.lines import Line
from fac_bert.report.reading.results import Results
from fac_bert.report.urgency import priority_scores, urgency_score, urgent_weights
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


class Scorer:
    def __init__(self, labels: Sequence[str], urgent: Mapping[str, float], has_calls: bool) -> None:
        relevant = {label: 1.0 for label in labels if label != irrelevant_label(labels)}
        self._weights = urgent or urgent_weights(labels, None) or relevant
        self.by_urgency = has_calls and not urgent

    def __call__(self, post: ReportedPost) -> float | None:
        if self.by_urgency and post.urgency is not None:
            return post.urgency
        if post.label and post.confidence is None:  # A person's.
            return self._weights.get(post.label, 0.0)
        score = urgency_score(post.label, post.confidence, post.probabilities, self._weights)
        # A row from another model has only its class to go by, which makes no call for help.
        return score and CALL_URGENCY * score if self.by_urgency else score


def score_posts(
    results: Results,
    lines: Sequence[Line],
    urgent: Mapping[str, float],
    *,
    priority_model: ModelSource | None,
    warns: bool,
) -> str:
    """Sets each post's `score`, and returns what that is: see `Contents.ranked_by`."""
    posts, scorer = results.posts, Scorer(results.labels, urgent, "urgency" in results.answers)
    for post in posts:
        post.score = scorer(post)
    if priority_model is not None:
        _prioritise(lines, priority_model)
        return "priority"
    if scorer.by_urgency:
        return "urgency"
    has_probabilities = all(post.probabilities for post in posts if post.status == "ok")
    if warns:
        _warn_of_ranking(has_probabilities, bool(urgent))
    return "probabilities" if has_probabilities else "labels"


def _prioritise(lines: Sequence[Line], model: ModelSource) -> None:
    scores = priority_scores(model, [line.lead.text for line in lines])
    for line, score in zip(lines, scores, strict=True):
        for post in line.posts if score is not None else ():
            post.score = score


def _warn_of_ranking(has_probabilities: bool, has_urgent_classes: bool) -> None:
    if not has_probabilities:
        logger.warning(
            '"Read first" is ranked by label and confidence. '
            "It ranks better from the results of `classify --probabilities`."
        )
    if not has_urgent_classes:
        logger.warning(
            'No class is known to be urgent, so "Read first" only puts irrelevant posts last. '
            "Name the urgent classes with --urgent."
        )
