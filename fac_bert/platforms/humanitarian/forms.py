"""A form's author names its questions, so the answers that are posts are found by their words."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from fac_bert.errors import listing
from fac_bert.formats.search import chosen_names
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions, matching_columns
from fac_bert.platforms.posts import set_aside

logger = logging.getLogger(__name__)

# In scripts that have no spaces, a few characters count as a word.
WORD = re.compile(
    r"[\u0e00-\u109f\u1780-\u17ff]{4}|[\u3040-\u9fff]{2}|(?<!\S)[^\W\d_][^\s_/]*(?!\S)"
)
SENTENCE_WORDS = 4  # More than most names and places have.
CHOICES = 50  # The most that a question offers, and each is then chosen
TIMES_CHOSEN = 3  # this often on average.
RESULT_NAMES = ("status", "confidence", "urgency", "needs", "places")  # Which a form may ask for.


def text_columns(stream: Stream, options: ReadOptions, questions: Sequence[str]) -> list[str]:
    """The chosen columns, or the one with a usual name, or else the questions of free text."""
    columns = stream.head.columns
    if chosen := chosen_names(options.text_column):
        return [found for name in chosen for found in matching_columns(columns, "text", name)]
    if matching_columns(columns, "text"):
        return [stream.head.require("text", None)]
    found = free_text_columns(stream, questions) or [stream.head.require("text", None)]
    logger.info(
        "%s: reading the answers to %s. --text-column chooses others.",
        *(stream.head.name, listing(map(repr, found))),
    )
    return found


def free_text_columns(stream: Stream, questions: Sequence[str]) -> list[str]:
    """Those with sentences that seldom repeat, or else the one with the longest answer."""
    longest, filled = Counter[str](), Counter[str]()
    answers: defaultdict[str, set[int]] = defaultdict(set)
    # A question with several choices is followed by a column for each, named question/choice.
    with_choices = {name.rpartition("/")[0] for name in questions}
    questions = [name for name in questions if name not in with_choices]
    for _, _, row in stream.records():
        for name in questions:
            if (cell := row.get(name)) and isinstance(cell, str):
                filled[name] += 1
                longest[name] = max(longest[name], len(WORD.findall(cell[:1000])))
                if len(answers[name]) <= CHOICES:
                    answers[name].add(hash(cell))

    def is_free(name: str) -> bool:
        return not len(answers[name]) <= min(CHOICES, filled[name] / TIMES_CHOSEN)

    found = [name for name in questions if longest[name] >= SENTENCE_WORDS and is_free(name)]
    return found or [name for name, words in longest.most_common(1) if words > 1]


def fields_of(record: Row) -> Row:
    return set_aside(record, *RESULT_NAMES)
