"""A table that has no header: whether its first row is a post, and what to call its columns."""

import csv
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from fac_bert.formats.search import Column

logger = logging.getLogger(__name__)

ADVICE = "If it has no header, remove any title and give the column's number."
NO_SEPARATOR = "\x1f"  # For a table of one column, whose commas are those of its sentences.
# In scripts that have no spaces, a few characters count as a word.
WORD = re.compile(r"[\u0e00-\u109f\u1780-\u17ff]{4}|[\u3040-\u9fff]{2}|(?<!\S)[^\W\d_]\S*")
SENTENCE_WORDS = 4  # More than most columns' names have.
ASKING = ("?", ":", "\u061f", "\uff1f", "*")  # The ends of a form's questions.
NUMERIC = re.compile(r"[-+]?\d[\d\s.,:/+TZ()-]*(?:[AP]M)?")  # A number, a time or a phone's number.
DETAILS = {  # By a name under which each is found.
    "timestamp": re.compile(r"\d{1,4}[-./]\d\d?[-./]\d{1,4}[T ,]+\d\d?:\d\d[\d:.+ ZAPM-]*"),
    "phone": re.compile(r"\+\d[\d ()-]{6,19}"),
}


class Headless(NamedTuple):
    names: list[str]
    text: int  # The column of posts, from 0.

    def warn(self, source: str) -> None:
        logger.warning(
            "%s: found no header, so the first row is read as a post too, from column %d. "
            "--text-column takes another column's number, or its name if there is a header.",
            *(source, self.text + 1),
        )


def without_header(rows: list[list[str]], column: Column) -> Headless | None:
    """None unless the first row is plainly a post, or the user has given a column's number."""
    if not rows or (column.chosen and not is_number(column.chosen)):
        return None
    words = [[len(WORD.findall(cell[:1000])) for cell in each] for each in zip(*rows, strict=True)]
    if column.chosen:
        text = int(column.chosen) - 1
        # Numbers may also be the names, as pandas writes them.
        is_name = column.chosen in rows[0] and any(words[rows[0].index(column.chosen)])
        if is_name or not 0 <= text < len(words):
            return None
    else:
        wordy = [at for at, counts in enumerate(words) if max(counts) >= SENTENCE_WORDS]
        if not wordy or not _starts_with_post(rows, words):
            return None
        text = max(wordy, key=lambda at: sum(words[at]))
    names = [f"column {number}" for number in range(1, len(words) + 1)]
    for name, pattern in DETAILS.items():
        fitting = (at for at in range(len(names)) if all(pattern.fullmatch(r[at]) for r in rows))
        if (at := next(fitting, None)) is not None:
            names[at] = name
    names[text] = column.name
    return Headless(names, text)


def is_number(chosen: str | None) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,4}", chosen or ""))


def first_rows(top: Sequence[str], separators: str) -> tuple[str, list[list[str]]]:
    """The separator that gives the first rows as many cells each, and those rows."""
    readings = {each: _rows(top, each) for each in separators}
    for separator, rows in readings.items():
        later = [cell for row in rows for cell in row[1:]]
        # People put a space after a comma, and programs don't.
        is_prose = separator in ",;" and all(cell[:1] == " " for cell in later)
        if later and not is_prose:
            even = [row for row in rows if len(row) == len(rows[0]) > 1]
            if len(even) > len(rows) / 2:
                return separator, even
            if 2 * sum(len(row) > 1 and row[1][:1] != " " for row in rows) > len(rows):
                return separator, []  # A table under a title.
    return NO_SEPARATOR, [row for row in _rows(top, NO_SEPARATOR) if len(row) == 1]


def _rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Reading the whole file words the fault.
        rows.extend(row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip())
    return rows


def _starts_with_post(rows: list[list[str]], words: list[list[int]]) -> bool:
    if not any(cell.strip() for row in rows for cell in row[1:]):
        is_wordy = 2 * sum(count >= SENTENCE_WORDS for count in words[0]) >= len(rows)
        return (
            is_wordy and words[0][0] >= SENTENCE_WORDS and not rows[0][0].strip().endswith(ASKING)
        )
    # A header has a name above a column of numbers or times.
    tops = [
        cells[0].strip()
        for cells in zip(*rows, strict=True)
        if all(NUMERIC.fullmatch(cell.strip()) for cell in cells[1:] or cells)
    ]
    has_words = any(counts[0] for counts in words)
    return has_words and bool(tops) and all(map(NUMERIC.fullmatch, tops))
