"""The lines of a report, each a post with its copies, and the queues that they are in."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fac_bert.corpora.language import foreign_languages
from fac_bert.report.folding import fold_copies
from fac_bert.report.posts import Post
from fac_bert.report.urgency import most_urgent_first, urgency_score

READ_FIRST_LINES = 100  # About a quarter of an hour's reading.
MIN_URGENCY = 0.05  # So that a small or quiet file doesn't fill "Read first" with chatter.
UNSURE_LINES = 50  # A threshold alone would call half of a real stream unsure.
MAX_UNSURE_CONFIDENCE = 0.7
SAMPLED_LINES = 5  # Of each class.


@dataclass
class Line:
    posts: list[Post]  # The first stands for them all.
    language: str | None  # If the model wasn't trained on it.
    urgency: float | None

    @property
    def lead(self) -> Post:
        return self.posts[0]


def lines_of(
    posts: Sequence[Post], urgent: Mapping[str, float], languages: Sequence[str]
) -> list[Line]:
    groups = fold_copies([post.text for post in posts], [(p.label, p.status) for p in posts])
    foreign = foreign_languages([posts[group[0]].text for group in groups], languages)
    scores = [urgency_score(p.label, p.confidence, p.probabilities, urgent) for p in posts]
    return [
        Line(
            [posts[index] for index in group],
            language,
            max((score for index in group if (score := scores[index]) is not None), default=None),
        )
        for group, language in zip(groups, foreign, strict=True)
    ]


def ranked(lines: Sequence[Line]) -> list[Line]:
    return [lines[index] for index in most_urgent_first([line.urgency for line in lines])]


def queues_of(lines: Sequence[Line], labels: Sequence[str]) -> dict[str, list[int]]:
    """Each queue's places among the ranked lines."""
    classes = defaultdict(list)
    for place, line in enumerate(lines):
        classes[line.lead.label].append(place)
    doubts = sorted(
        (line.lead.confidence, place)
        for place, line in enumerate(lines)
        if line.lead.confidence is not None and not line.language
    )
    generator = random.Random(0)
    return {
        "first": [
            place
            for place, line in enumerate(lines[:READ_FIRST_LINES])
            if (line.urgency or 0) >= MIN_URGENCY
        ],
        "unsure": [place for sure, place in doubts[:UNSURE_LINES] if sure < MAX_UNSURE_CONFIDENCE],
        "foreign": [place for place, line in enumerate(lines) if line.language],
        # Those with words come before the ones that are only a link.
        "unread": sorted(classes[None], key=lambda place: lines[place].lead.status == "empty"),
        "sample": [
            place
            for label in labels
            for place in generator.sample(classes[label], min(SAMPLED_LINES, len(classes[label])))
        ],
    }
