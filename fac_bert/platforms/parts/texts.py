"""The text of a message's parts. One that lacks some keeps its numbers, and shows each gap."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fac_bert.platforms.parts.numbering import Part

GAP = "[…]"
# Characters in an SMS, alone or with the header that links it, in each of its two alphabets.
FULL_LENGTHS = frozenset({160, 153, 70, 67})
COUNTED_TWICE = re.compile(r"[\[\]{}\\^~|€]")  # In the alphabet of 160.
UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff\uff00-\uffef]{2}")
NEW_WORD = re.compile(r"[.,:;!?][^\W\d_]|\d[^\W\d_]|[^\W\d_]\d")
IN_LINK = re.compile(r"(?:https?:|www\.)\S*\Z")
_LABEL = re.compile(r"^\((\d\d?)(?:-(\d\d?))?/(\d\d?)\) ", re.MULTILINE)


class Run(NamedTuple):
    """Parts that follow each other."""

    numbers: range
    total: int
    words: str


def text_of(parts: Sequence[Part]) -> str:
    """`parts` are in the order of their numbers."""
    total, by_number = parts[0].total, {part.number: part for part in parts}
    is_cut = _is_cut_anywhere(parts)
    if len(parts) == total:
        return _glued(parts, is_cut=is_cut)
    lines = []
    for has_come, run in groupby(range(1, total + 1), by_number.__contains__):
        first, *rest = numbers = list(run)
        words = _glued([by_number[n] for n in numbers], is_cut=is_cut) if has_come else GAP
        lines.append(f"({first}{f'-{rest[-1]}' if rest else ''}/{total}) {words}")
    return "\n".join(lines)


def runs_in(text: str) -> list[Run]:
    """What has come of a message with gaps, as `text_of` writes it. None of any other text."""
    if GAP not in text or not _LABEL.match(text):
        return []
    cells = _LABEL.split(text)[1:]
    runs = [
        Run(range(int(first), int(last or first) + 1), int(total), words.strip())
        for first, last, total, words in zip(*(cells[at::4] for at in range(4)), strict=True)
    ]
    is_whole = [n for run in runs for n in run.numbers] == list(range(1, runs[0].total + 1))
    return [run for run in runs if run.words != GAP] if is_whole else []


def _is_cut_anywhere(parts: Sequence[Part]) -> bool:
    """Whether the phone cut where a part was full, and not at the last space before that."""
    inner = [part for part in parts if part.number < part.total]
    lengths = {len(part.words) for part in inner}
    is_even = len(inner) > 1 and len(lengths) == 1 and min(lengths) >= min(FULL_LENGTHS) - 10
    return is_even or all(_is_full(part, spare=1) for part in inner)


def _is_full(part: Part, spare: int = 0) -> bool:
    """`spare` is for a space at its end, which an export may have trimmed."""
    for text in (part.whole, part.words):
        units = len(text.encode("utf-16-le", "surrogatepass")) // 2
        for length in (units, units + len(COUNTED_TWICE.findall(text))):
            if not FULL_LENGTHS.isdisjoint((length, length + spare)):
                return True
    return False


def _glued(parts: Sequence[Part], *, is_cut: bool) -> str:
    text = parts[0].words.strip()
    for before, after in pairwise(parts):
        is_short = _is_full(before, spare=1) and not _is_full(before)
        is_within = _is_within_word(before.words, after.words, is_cut=is_cut and not is_short)
        text += " " * (not is_within) + after.words.strip()
    return text


def _is_within_word(before: str, after: str, *, is_cut: bool) -> bool:
    left, right = before[-1], after[0]
    if left.isspace() or right.isspace():
        return False
    if UNSPACED.fullmatch(left + right) or (left == "-" and before[-2:-1].isalnum()):
        return True
    is_new = NEW_WORD.fullmatch(left + right) or (left.islower() and right.isupper())
    return is_cut and (not is_new or bool(IN_LINK.search(before[-200:])))
