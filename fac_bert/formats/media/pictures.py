"""Reads the words in a picture, offline, in whichever script they are.

RapidOCR finds the lines, and reads Latin, Chinese, Japanese and digits. Tesseract reads the scripts
that RapidOCR lacks, and is run only for them. `benchmarks.pictures` compares each with the pair.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean
from typing import TYPE_CHECKING, TypeVar

import regex

from fac_bert.errors import require_extra
from fac_bert.formats.media.errors import NotInstalledError, UnreadableError
from fac_bert.formats.media.picture_opening import opened

if TYPE_CHECKING:
    from PIL.Image import Image

    from fac_bert.formats.media.picture_lines import Line

T = TypeVar("T")

MAX_SECONDS = 120  # A screenshot takes one or two, and a scrolling one as many for each screen.
MIN_CONFIDENCE = 0.6  # Of a line. What RapidOCR sees in rubble or leaves has less.
SURE = 0.8  # Of a word.
# RapidOCR sees these in emoji, though less surely than in Chinese or Japanese.
EMOJI_LIKE = regex.compile(r"\p{Han}|^[\p{So}\u3000-\u30ff\uff00-\uffef]+$")
MIN_LETTERS = 3  # A picture with no line this long has only shapes that look like letters.


def check() -> None:
    """Tesseract isn't checked: `read` asks for it when a picture needs it."""
    require_extra("pictures", "reading a picture", error=NotInstalledError)


def read(content: bytes) -> str:
    """The words in reading order, with a line for each paragraph. Empty if there are none."""
    check()
    picture = opened(content)
    from fac_bert.formats.media.picture_order import in_reading_order
    from fac_bert.formats.media.picture_scripts import fill_gaps
    from fac_bert.formats.media.picture_spelling import respelt

    deadline = time.monotonic() + MAX_SECONDS
    try:
        lines = _lines(picture, deadline)
        fill_gaps(lines, deadline)
    except TimeoutError as error:
        raise UnreadableError(f"the picture takes over {MAX_SECONDS} seconds to read") from error
    for line in lines:
        line.words = [w for w in line.words if w.confidence > SURE or not EMOJI_LIKE.search(w.text)]
    lines = [line for line in lines if _is_writing(line)]
    return respelt(in_reading_order(lines)) if any(map(_has_word, lines)) else ""


def _lines(picture: "Image", deadline: float, *, may_turn: bool = True) -> list["Line"]:
    from fac_bert.formats.media.picture_lines import is_sideways, outlines, read_line

    boxes = [box for part in _in_time(outlines(picture), deadline) for box in part]
    if may_turn and is_sideways(boxes):  # Chat apps drop the tag that says which way is up.
        turned = (picture.rotate(degrees, expand=True) for degrees in (90, 270))
        return max((_lines(each, deadline, may_turn=False) for each in turned), key=_legible)
    return [line for box in _in_time(boxes, deadline) if (line := read_line(picture, box))]


def _in_time(items: Iterable[T], deadline: float) -> Iterator[T]:
    for item in items:
        if time.monotonic() > deadline:
            raise TimeoutError
        yield item


def _legible(lines: Sequence["Line"]) -> float:
    return sum(len(word.text) * word.confidence**8 for line in lines for word in line.words)


def _is_writing(line: "Line") -> bool:
    if line.is_filled and line.length > 3:  # Tesseract doubts any word that its list lacks.
        return bool(line.words)
    sure = [word.confidence for word in line.words for letter in word.text if letter.isalnum()]
    return bool(sure) and mean(sure) > (MIN_CONFIDENCE if len(sure) >= MIN_LETTERS else SURE)


def _has_word(line: "Line") -> bool:
    sure = "".join(word.text for word in line.words if word.confidence > SURE)
    letters = regex.findall(r"\w", sure)
    # A row of rings or bars reads as one letter, again and again.
    return len(letters) >= MIN_LETTERS and len(set(letters)) > 1
