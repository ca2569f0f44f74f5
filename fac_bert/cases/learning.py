"""What "this is a call" and "not a call" teach: a vote for each highlighted word."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fac_bert.cases.posts import CALL_URGENCY, ReportedPost
from fac_bert.model.processing import Span

LEAST_REFUSALS = 5


class Demotion(NamedTuple):
    urgency: float
    spans: Sequence[Span]  # The highlighted words that count most against it.


class Learner:
    def __init__(self) -> None:
        self._calls: dict[int, tuple[float, dict[str, Span]]] = {}
        self._verdicts: dict[int, bool] = {}

    def see(self, posts: Iterable[ReportedPost]) -> None:
        for post in posts:
            self._calls.pop(post.number, None)
            if post.urgency_spans and post.urgency:
                self._calls[post.number] = (
                    post.urgency,
                    {
                        word[0].lower(): word.span()
                        for span in post.urgency_spans
                        for word in re.compile(r"\w+").finditer(post.text, *span)
                    },
                )

    def learn(self, verdicts: Mapping[int, bool]) -> None:
        self._verdicts = dict(verdicts)

    def demoted(self) -> dict[int, Demotion]:
        said: defaultdict[str, list[bool]] = defaultdict(list)
        for number in self._verdicts.keys() & self._calls.keys():
            for word in self._calls[number][1]:
                said[word].append(self._verdicts[number])
        refused = {w for w, own in said.items() if len(own) >= LEAST_REFUSALS and not any(own)}
        return {
            number: Demotion(CALL_URGENCY, against)
            for number, (_, words) in self._calls.items()
            if number not in self._verdicts
            and (against := [span for word, span in words.items() if word in refused])
        }

    def worth_checking(self, count: int) -> list[int]:
        undecided = self._calls.keys() - self._verdicts.keys()
        return sorted(undecided, key=lambda number: (self._calls[number][0], number))[:count]
