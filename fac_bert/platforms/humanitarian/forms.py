"""A form's author names its questions, so the answers that are posts are found by their words."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from fac_bert.errors import listing
from fac_bert.formats.search import chosen_names
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions, matching_columns
from fac_bert.platforms.posts import set_aside
from fac_bert.platforms.unplaced import SENTENCE_WORDS, WORD

logger = logging.getLogger(__name__)

CHOICES = 50  # The most that a question offers, and each is then chosen
TIMES_CHOSEN = 3  # this often on average.
RESULT_NAMES = ("status", "confidence", "urgency", "needs", "places")  # Which a form may ask for.

Answer = tuple[str, str]  # After its question's name.


class Questions:
    """What the answers to one form show of its questions."""

    def __init__(self, columns: Sequence[str], options: ReadOptions) -> None:
        # A question with several choices is followed by a column for each, named question/choice.
        self._skipped = {name.rpartition("/")[0] for name in columns}
        # What a person added to train a model is no part of the post.
        self._skipped.update(matching_columns(columns, "label", options.label_column))
        self._skipped.update(matching_columns(columns, "rationale", options.rationale_column))
        self._order = {name: at for at, name in enumerate(columns)}
        self._longest, self._filled, self._worded = Counter[str](), Counter[str](), Counter[str]()
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, answers: Iterable[Answer]) -> None:
        for name, answer in answers:
            if answer and name not in self._skipped:
                words = len(WORD.findall(answer[:1000]))
                self._filled[name] += 1
                self._worded[name] += bool(words)
                self._longest[name] = max(self._longest[name], words)
                if len(self._seen[name]) <= CHOICES:
                    self._seen[name].add(hash(answer))

    def of_text(self, known: Sequence[str] = ()) -> list[str]:
        """The `known`, and those with sentences that seldom repeat. Or else the wordiest."""
        names = sorted(self._filled, key=lambda name: self._order.get(name, len(self._order)))
        found = [name for name in names if name in known or self._is_free(name)]
        found = found or [name for name, words in self._longest.most_common(1) if words > 1]
        return list(dict.fromkeys([*found, *known]))

    def usual(self) -> list[str]:
        """Those with a usual name of a text, also inside a group."""
        names = dict.fromkeys([*self._order, *self._filled])
        return [name for name in names if matching_columns([name.rpartition("/")[2]], "text")]

    def note(self, source: str, read: Sequence[str]) -> None:
        answered = [name for name in read if name in self._filled] or read
        logger.info(
            "%s: reading the answers to %s. --text-column chooses others.",
            *(source, listing(map(repr, answered))),
        )
        if rest := [f"{name!r} ({n:,})" for name, n in (+self._worded).items() if name not in read]:
            logger.info(
                "%s: short or repeated answers are kept, but aren't part of the text: %s.",
                *(source, ", ".join(rest)),
            )

    def _is_free(self, name: str) -> bool:
        has_choices = len(self._seen[name]) <= min(CHOICES, self._filled[name] / TIMES_CHOSEN)
        return self._longest[name] >= SENTENCE_WORDS and not has_choices


def text_questions(
    stream: Stream, options: ReadOptions, answers_of: Callable[[Row], Iterable[Answer]]
) -> list[str]:
    """The questions of free text. One with a usual name, such as "Message", is only one of them."""
    questions = Questions(stream.head.columns, options)
    for _, _, row in stream.records():
        questions.add(answers_of(row))
    found = questions.of_text(questions.usual()) or [stream.head.require("text", None)]
    questions.note(stream.head.name, found)
    return found


def chosen_columns(columns: Sequence[str], options: ReadOptions) -> list[str]:
    chosen = chosen_names(options.text_column)
    return [found for name in chosen for found in matching_columns(columns, "text", name)]


def answers_to(names: Iterable[str], record: Row) -> list[Answer]:
    return [(name, cell) for name in names if isinstance(cell := record.get(name), str)]


def fields_of(record: Row, text: str | None = None) -> Row:
    """A question that is called "text" makes way for a `text` that has more than its answer."""
    own = record.get("text")
    has_more = text and isinstance(own, str) and own.strip() and own != text
    return set_aside(record, *RESULT_NAMES, *["text"] * bool(has_more))
