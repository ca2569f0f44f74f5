"""A cheap guess at which unread posts are calls. It only sets the order of reading."""

import math
import re
from collections import Counter
from collections.abc import Iterable

MAX_WORDS = 200_000  # With more, it forgets the rarer half.
_WORD = re.compile(r"[^\W\d_]{2,6}")  # Long words, and scripts without spaces, come in pieces.


class Hunch:
    """Naive Bayes on the model's own answers in this event, whatever its language."""

    def __init__(self) -> None:
        self._words = {True: Counter[str](), False: Counter[str]()}
        self._totals = {True: 1, False: 1}

    def learn(self, answered: Iterable[tuple[str, bool]]) -> None:
        for text, is_call in answered:
            self._words[is_call].update(words := _words_of(text))
            self._totals[is_call] += len(words)
        for is_call, counts in self._words.items():
            if len(counts) > MAX_WORDS:
                self._words[is_call] = Counter(dict(counts.most_common(MAX_WORDS // 2)))

    def __call__(self, text: str) -> float:
        """The higher, the likelier. A word that it has never seen counts for nothing."""
        calls, others = self._words[True], self._words[False]
        ratio = self._totals[False] / self._totals[True]
        return sum(
            math.log((calls[word] * ratio + 1) / (others[word] + 1)) for word in _words_of(text)
        )


def _words_of(text: str) -> set[str]:
    return set(_WORD.findall(text[:1000].lower()))
