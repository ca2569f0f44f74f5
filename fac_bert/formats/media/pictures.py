"""Reads the words in a picture, offline, in whichever script they are.

RapidOCR finds the lines, and reads Latin, Chinese, Japanese and digits. Tesseract reads the scripts
that RapidOCR lacks, and is run only for them. `benchmarks.pictures` compares each with the pair.
"""

import time
from importlib.util import find_spec
from typing import TYPE_CHECKING

from fac_bert.formats.media.errors import NotInstalledError, UnreadableError
from fac_bert.formats.media.picture_opening import opened

if TYPE_CHECKING:
    from PIL.Image import Image

    from fac_bert.formats.media.picture_lines import Line

MAX_SECONDS = 120  # A screenshot takes about one, and a scrolling one of twelve screens thirty.
PACKAGES = {"PIL": "pillow", "rapidocr": "rapidocr"}
MIN_CONFIDENCE = 0.6  # Of a line. What RapidOCR sees in rubble or leaves has less.
MIN_WORD_LETTERS = 3  # A picture with no word this long has only shapes that look like letters.


def check() -> None:
    """Tesseract isn't checked: `read` asks for it when a picture needs it."""
    if missing := [name for module, name in PACKAGES.items() if not find_spec(module)]:
        raise NotInstalledError(
            f"pictures need the pictures extra. Run `pip install {' '.join(missing)}`."
        )


def read(content: bytes) -> str:
    """The words in reading order, with a line for each paragraph. Empty if there are none."""
    check()
    picture = opened(content)
    from fac_bert.formats.media.picture_order import in_reading_order
    from fac_bert.formats.media.picture_scripts import fill_gaps

    deadline = time.monotonic() + MAX_SECONDS
    try:
        lines = _lines(picture, deadline)
        fill_gaps(lines, deadline)
    except TimeoutError as error:
        raise UnreadableError(f"the picture takes over {MAX_SECONDS} seconds to read") from error
    lines = [line for line in lines if _is_writing(line)]
    return in_reading_order(lines) if any(map(_has_word, lines)) else ""


def _lines(picture: "Image", deadline: float) -> list["Line"]:
    from fac_bert.formats.media.picture_lines import outlines, read_line

    lines = []
    for part in outlines(picture):
        for corners in part:
            if time.monotonic() > deadline:
                raise TimeoutError
            lines.append(read_line(picture, corners))
    return [line for line in lines if line]


def _is_writing(line: "Line") -> bool:
    sure = [word.confidence for word in line.words for letter in word.text if letter.isalnum()]
    return bool(sure) and sum(sure) / len(sure) > (MIN_CONFIDENCE if len(sure) > 2 else 0.9)


def _has_word(line: "Line") -> bool:
    letters = "".join(word.text for word in line.words if word.confidence > 0.8)
    return (
        len({letter for letter in letters if letter.isalnum()}) > 1
        and len(letters) >= MIN_WORD_LETTERS
    )
