"""What "this is a call" and "not a call" teach: a vote for each highlighted word.

A word votes by its letters and by its role. A call's corrected logit is the model's, plus the sum
of its highlighted words' votes, less that sum for the event's average call. So verdicts only tell
calls apart: many refusals, or careless ones, don't sink them all. Below zero, a call is demoted.
"""

import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from fac_bert.cases.posts import CALL_URGENCY, ReportedPost
from fac_bert.model.processing import Span

# The settings are chosen with `python -m benchmarks.learning --validation`.
GRAM_SIZES = (3, 4)  # In letters. They outlast endings and typing errors, which words don't.
# A word's role is the first kind of span that it is in. It carries over to words never seen.
ROLES = ("address", "name", "place", "need", "none")
ROLE_WEIGHT = 1.2  # Beside 1 for all of a call's letters.
ROLE_WORDS = 3  # More words than these share their role's vote: a long address is still one.
VARIANCE = 0.7  # Of each weight's prior. With more, wrong verdicts demote real calls.
REFUSAL_WEIGHT = 2.0  # Refusals are scarce at the top of the list.
# The model's urgency as a logit. The more danger, the more it takes to demote a call.
URGENCIES, LOGITS = (CALL_URGENCY, 0.7, 1.0), (0.5, 2.5, 4.5)
# With fewer, the votes count only in part. Confirmed calls alone demote nothing.
FULL_VERDICTS, FULL_REFUSALS = 50, 4
LOWEST_URGENCY = 0.4  # The model took it for a call, so it stays high among the possible ones.
REASON_WORDS = 3  # Few enough to take in at a glance.
FEATURES = 2**18  # They are hashed, so that none depends on which posts came first.
AVERAGED = 1024  # So many calls tell the average one well enough.
MAX_STEPS, LINE_STEPS, TOLERANCE = 40, 4, 1e-4  # They bound the time that a fit takes.

_WORD = regex.compile(r"\w+")  # Unlike that of `re`, it keeps a letter's marks.
_NUMBER = regex.compile(r"\d+")


class Demotion(NamedTuple):
    urgency: float  # At most `CALL_URGENCY`.
    spans: Sequence[Span]  # The highlighted words that count most against it.


class _Rows:
    """A sparse matrix that only grows. No row is empty."""

    def __init__(self) -> None:
        self.edges, self.columns, self.values = array("q", [0]), array("q"), array("d")

    def add(self, columns: Sequence[int], values: Sequence[float]) -> int:
        self.columns.extend(columns)
        self.values.extend(values)
        self.edges.append(len(self.columns))
        return len(self.edges) - 2

    def times(self, vector: np.ndarray) -> np.ndarray:
        products = vector[np.asarray(self.columns)]
        products *= np.asarray(self.values)
        return np.add.reduceat(products, np.asarray(self.edges)[:-1])


class _Part:
    """Some rows, with only the columns that they use.

    Those are in the order of their first use, so sums round alike however the matrix grew.
    """

    def __init__(self, matrix: _Rows, rows: np.ndarray) -> None:
        edges = np.asarray(matrix.edges)
        self._sizes = edges[rows + 1] - edges[rows]
        self.starts = np.cumsum(self._sizes) - self._sizes
        places = np.arange(self._sizes.sum())
        entries = places + np.repeat(edges[rows] - self.starts, self._sizes)
        columns = np.asarray(matrix.columns)[entries]
        known = np.empty(columns.max() + 1, np.intp)
        known[columns] = len(places)
        np.minimum.at(known, columns, places)
        self.used = columns[known[columns] == places]
        known[self.used] = np.arange(len(self.used))
        self._columns, self._values = known[columns], np.asarray(matrix.values)[entries]

    def products(self, vector: np.ndarray) -> np.ndarray:
        return vector[self._columns] * self._values

    def times(self, vector: np.ndarray) -> np.ndarray:
        return np.add.reduceat(self.products(vector), self.starts)

    def summed(self, shares: np.ndarray) -> np.ndarray:
        return np.bincount(self._columns, np.repeat(shares, self._sizes) * self._values)


class _Lesson(NamedTuple):
    """All that the votes depend on."""

    highlights: np.ndarray  # Those with a verdict,
    is_call: np.ndarray
    logits: np.ndarray  # and the model's answers for them.
    averaged: np.ndarray  # The highlights that stand for the event's.


class _Fit(NamedTuple):
    lesson: _Lesson
    weights: np.ndarray  # Of the features.
    average: float  # The average call's sum of votes.
    demotions: dict[int, Demotion]  # By slot, as they are worked out.


class _Scores(NamedTuple):
    """Of the undecided calls, by number. A copy of a confirmed one is not among them."""

    slots: np.ndarray
    logits: np.ndarray
    is_unknown: np.ndarray  # No copy of it has a verdict.
    votes: np.ndarray  # Of all words.


class Learner:
    """Its answers depend on the posts and verdicts, and not on the order in which they came.

    Posts with the same highlighted words are copies to it, and count once. Not for two threads.
    """

    def __init__(self) -> None:
        self._words, self._highlights = _Rows(), _Rows()  # Of features, and of words and roles.
        for role in range(len(ROLES)):
            self._words.add([role], [ROLE_WEIGHT])
        self._word_rows: dict[str, int] = {}
        self._highlight_rows: dict[bytes, int] = {}
        self._slots: dict[int, int] = {}  # Where each post's number is in the following.
        self._numbers, self._rows, self._urgencies = array("q"), array("q"), array("d")
        self._spans: list[array[int]] = []
        self._verdicts: dict[int, bool] = {}
        self._fit: _Fit | None = None
        self._scores: _Scores | None = None

    def see(self, posts: Iterable[ReportedPost]) -> None:
        """A number that comes again replaces the earlier post."""
        for post in posts:
            words = self._words_of(post) if post.is_call else {}
            if not words and post.number not in self._slots:
                continue
            slot = self._slots.setdefault(post.number, len(self._slots))
            if slot == len(self._numbers):
                self._numbers.append(post.number)
                self._rows.append(-1)
                self._urgencies.append(0.0)
                self._spans.append(array("i"))
            self._rows[slot] = self._highlight_row(words) if words else -1
            self._urgencies[slot] = post.urgency or 0.0
            self._spans[slot] = array("i", [edge for span in words.values() for edge in span])
            self._scores = None
            if self._fit:
                self._fit.demotions.pop(slot, None)

    def learn(self, verdicts: Mapping[int, bool]) -> None:
        """Whether each post is a call: all verdicts that stand, in the place of the earlier ones.

        The work is done when an answer is next asked for.
        """
        if verdicts != self._verdicts:
            self._verdicts, self._scores = dict(verdicts), None

    def demoted(self) -> dict[int, Demotion]:
        """The undecided calls that are now no calls."""
        scores = self._scored()
        if not self._fit:
            return {}
        known, is_low = self._fit.demotions, scores.logits < 0
        slots, chances = scores.slots[is_low].tolist(), _sigmoid(scores.logits[is_low])
        urgencies = (LOWEST_URGENCY + 2 * chances * (CALL_URGENCY - LOWEST_URGENCY)).tolist()
        if new := {
            s: urgency for s, urgency in zip(slots, urgencies, strict=True) if s not in known
        }:
            reasons = self._reasons(list(new), scores.votes)
            known.update(zip(new, map(Demotion, new.values(), reasons), strict=True))
        return {self._numbers[slot]: known[slot] for slot in slots}

    def worth_checking(self, count: int) -> list[int]:
        """The undecided calls nearest to the line, demoted or not, with no two copies."""
        scores = self._scored()
        doubts = np.abs(scores.logits[scores.is_unknown])
        slots = scores.slots[scores.is_unknown][np.argsort(doubts, kind="stable")]
        slots = slots[_firsts(np.asarray(self._rows)[slots])]
        return [self._numbers[slot] for slot in slots[: max(count, 0)]]

    def _words_of(self, post: ReportedPost) -> dict[tuple[int, int], Span]:
        """Where each highlighted word first stands, by the rows of its letters and its role."""
        kinds = enumerate(getattr(post, f"{role}_spans") for role in ROLES[:-1])
        roles = [(role, *span) for role, spans in kinds for span in spans]
        words: dict[tuple[int, int], Span] = {}
        for first, last in post.urgency_spans:
            for found in _WORD.finditer(post.text, first, last):
                start, end = span = found.span()
                for role, role_start, role_end in roles:  # noqa: B007
                    if role_start < end and start < role_end:
                        break
                else:
                    role = len(ROLES) - 1
                words.setdefault((self._word_row(found[0]), role), span)
        return words

    def _word_row(self, written: str) -> int:
        if written not in self._word_rows:
            plain = _NUMBER.sub("0", anyascii(written).lower())
            if plain not in self._word_rows:
                self._word_rows[plain] = self._words.add(*_grams(plain))
            self._word_rows[written] = self._word_rows[plain]
        return self._word_rows[written]

    def _highlight_row(self, words: Collection[tuple[int, int]]) -> int:
        """Each word has two entries: for its letters, and for its part in its role."""
        rows = [row for word in words for row in word]
        if (key := array("i", rows).tobytes()) not in self._highlight_rows:
            counts, share = Counter(rows[1::2]), len(words) ** -0.5
            parts = {role: 1 / max(count, ROLE_WORDS) for role, count in counts.items()}
            shares = [each for _, role in words for each in (share, parts[role])]
            self._highlight_rows[key] = self._highlights.add(rows, shares)
        return self._highlight_rows[key]

    def _reasons(self, slots: list[int], votes: np.ndarray) -> Iterator[list[Span]]:
        """Where no word votes against a call, the one that does least for it."""
        part = _Part(self._highlights, np.array(self._rows)[slots])
        products = part.products(votes[part.used])
        by_word = (products[::2] + products[1::2]).tolist()
        for slot, start in zip(slots, (part.starts // 2).tolist(), strict=True):
            edges = self._spans[slot]
            own = by_word[start : start + len(edges) // 2]
            worst = sorted(range(len(own)), key=own.__getitem__)[:REASON_WORDS]
            against = sorted([at for at in worst if own[at] < 0] or worst[:1])
            yield [(edges[2 * at], edges[2 * at + 1]) for at in against]

    def _scored(self) -> _Scores:
        if self._scores:
            return self._scores
        slots = np.argsort(np.array(self._numbers), kind="stable")
        slots = slots[np.array(self._rows)[slots] >= 0]
        rows = np.array(self._rows)[slots]
        logits = np.interp(np.array(self._urgencies)[slots], URGENCIES, LOGITS)
        is_decided = np.isin(np.array(self._numbers)[slots], list(self._verdicts))
        said = np.array([self._verdicts[self._numbers[s]] for s in slots[is_decided]], bool)
        # Of copies whose verdicts differ, the safer counts.
        is_confirmed = np.isin(rows, rows[is_decided][said])
        taught = np.flatnonzero(is_decided)[_firsts(rows[is_decided])]
        votes = np.zeros(0)
        if is_confirmed[taught].all():
            self._fit = None
        else:
            averaged = _sample(rows[_firsts(rows)])
            lesson = _Lesson(rows[taught], is_confirmed[taught], logits[taught], averaged)
            if not (self._fit and all(map(np.array_equal, lesson, self._fit.lesson))):
                self._fit = _fitted(lesson, self._highlights, self._words)
            votes = self._words.times(self._fit.weights)
            logits = logits + self._highlights.times(votes)[rows] - self._fit.average
        is_open, is_unknown = ~(is_decided | is_confirmed), ~np.isin(rows, rows[taught])
        self._scores = _Scores(slots[is_open], logits[is_open], is_unknown[is_open], votes)
        return self._scores


def _grams(word: str) -> tuple[list[int], list[float]]:
    padded = f"<{word}>".encode()
    grams = [padded[at : at + n] for n in GRAM_SIZES for at in range(max(len(padded) - n, 0) + 1)]
    features = [len(ROLES) + zlib.crc32(gram) % (FEATURES - len(ROLES)) for gram in grams]
    return features, [len(grams) ** -0.5] * len(grams)


def _firsts(values: np.ndarray) -> np.ndarray:
    """Where each of these row numbers first stands, in order."""
    places, first = np.arange(len(values)), np.full(values.max(initial=0) + 1, len(values))
    np.minimum.at(first, values, places)
    return places[first[values] == places]


def _sample(rows: np.ndarray) -> np.ndarray:
    """It changes only when they have grown by about a tenth, so few batches need a new fit."""
    dropped_bits = max(len(rows).bit_length() - 4, 0)
    count = len(rows) >> dropped_bits << dropped_bits
    return rows[: count : -(-count // AVERAGED)]


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (np.tanh(logits / 2) + 1) / 2


def _fitted(lesson: _Lesson, highlights: _Rows, words: _Rows) -> _Fit:
    """Logistic regression on how each call's features differ from the average call's."""
    sample = _Part(highlights, lesson.averaged)
    its_words, mean = _Part(words, sample.used), np.zeros(FEATURES)
    total = its_words.summed(sample.summed(np.ones(len(lesson.averaged))))
    mean[its_words.used] = total / len(lesson.averaged)
    mean_square = np.square(mean[its_words.used]).sum()
    posts = _Part(highlights, lesson.highlights)
    own = _Part(words, posts.used)
    likeness = posts.times(own.times(mean[own.used]))  # Of each to the average call.

    def kernel(shares: np.ndarray) -> np.ndarray:
        sums = posts.times(own.times(own.summed(posts.summed(shares))))
        return sums - (likeness * shares).sum() + (mean_square - likeness) * shares.sum()

    shares = _solved(kernel, lesson.is_call, lesson.logits)
    shares *= min(len(shares) / FULL_VERDICTS, 1) * min((~lesson.is_call).sum() / FULL_REFUSALS, 1)
    weights = mean * -shares.sum()
    weights[own.used] += own.summed(posts.summed(shares))
    return _Fit(lesson, weights, (likeness * shares).sum() - mean_square * shares.sum(), {})


def _solved(
    kernel: Callable[[np.ndarray], np.ndarray], is_call: np.ndarray, logits: np.ndarray
) -> np.ndarray:
    """Each verdict's share in the weights, by conjugate gradients, which need no square matrix."""
    costs = np.where(is_call, 1.0, REFUSAL_WEIGHT)
    shares = direction = change = last_slope = np.zeros(len(is_call))
    last_size = np.inf

    def slope() -> np.ndarray:
        return costs * (is_call - _sigmoid(logits)) - shares / VARIANCE

    for _ in range(MAX_STEPS):
        effect = kernel(now := slope())
        if (size := now @ effect) < TOLERANCE:
            break
        kept = max(effect @ (now - last_slope) / last_size, 0)
        direction, change = now + kept * direction, effect + kept * change
        last_slope, last_size = now, size
        # The loss never curves more than this, so no step overshoots.
        curvature = change @ (costs * change / 4 + direction / VARIANCE)
        for _ in range(LINE_STEPS):
            step = slope() @ change / curvature
            shares, logits = shares + step * direction, logits + step * change
    return shares
