"""Finds a picture's lines of writing in any script, and reads those that RapidOCR knows.

It knows Latin, Chinese and Japanese, and leaves a gap where it meets another script.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import rapidocr
from PIL import Image

from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.picture_strips import LINE_PIXELS, Word, blots, cut_strip

MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
SEARCH_WIDTH_PIXELS = 960  # Of the shorter side. Lines are found at this size, but read in full.
TILE_PIXELS, OVERLAP_PIXELS = 2048, 256  # A long picture is searched in parts, to bound memory.
MAX_LINE_HEIGHTS = 150  # A longer line is a rule or a pattern, and would take much memory.
LETTER_REACH = 0.45  # In line heights: ink this near a letter's middle is that letter's.
GUESS = 0.8  # RapidOCR is less sure than this of most letters that it sees in another script.
_LOCK = threading.Lock()  # The engine keeps each call's options.


@dataclass
class Line:
    left: float
    top: float
    right: float
    bottom: float
    height: float  # Of the writing: less than `bottom - top` if it slopes.
    strip: Image.Image  # Level, LINE_PIXELS high, and dark on white.
    words: list[Word]  # From left to right.
    unread: float  # The length of ink that gave no letter, in line heights.
    is_filled: bool = False  # Whether Tesseract gave some of its words.

    @property
    def length(self) -> float:
        """In line heights."""
        return self.strip.width / LINE_PIXELS

    @property
    def unsure(self) -> float:
        """The length of ink that gave no letter, or only guesses."""
        guessed = sum(word.right - word.left for word in self.words if word.confidence < GUESS)
        return self.unread + guessed / LINE_PIXELS


@cache
def _engine() -> Any:
    # Without these paths, it would download a model that is missing.
    paths = {part: Path(rapidocr.__file__).with_name("models") / MODELS[part] for part in MODELS}
    if not all(path.is_file() for path in paths.values()):
        raise NotInstalledError("RapidOCR lacks its models. Run `fac-bert install pictures`.")
    return rapidocr.RapidOCR(
        params={
            **{f"{part}.model_path": str(path) for part, path in paths.items()},
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Det.limit_side_len": 32,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # Typed posts keep the other cores.
        }
    )


def outlines(picture: Image.Image) -> Iterator[list[np.ndarray]]:
    """For each part of the picture, its lines' corners, clockwise from the top left."""
    scale = min(SEARCH_WIDTH_PIXELS / min(picture.size), 1 if picture.width > 480 else 2)
    scale = min(scale, TILE_PIXELS / picture.width)
    width, height = (max(round(side * scale), 1) for side in picture.size)
    small = picture.resize((width, height), Image.Resampling.LANCZOS)
    margin = 16  # Writing that touches the edge is missed.
    for top in range(0, max(height - OVERLAP_PIXELS, 1), TILE_PIXELS - OVERLAP_PIXELS):
        bottom = min(top + TILE_PIXELS, height)
        tile = np.asarray(small.crop((0, top, width, bottom)))[..., ::-1]
        tile = np.pad(tile, ((margin, margin), (margin, margin), (0, 0)), "edge")
        with _LOCK:
            boxes = _engine()(tile, use_det=True, use_rec=False).boxes
        start = top + OVERLAP_PIXELS / 2 if top else -math.inf
        end = bottom - OVERLAP_PIXELS / 2 if bottom < height else math.inf
        placed = [] if boxes is None else [box - margin + (0, top) for box in boxes]
        yield _joined([box / scale for box in placed if start <= box[:, 1].mean() < end])


def _joined(boxes: list[np.ndarray]) -> list[np.ndarray]:
    """Pieces of one level line become one box: where two overlap, both would read a digit."""
    lines: list[np.ndarray] = []
    for box in sorted(boxes, key=lambda box: box[0, 0]):
        for at, line in enumerate(lines):
            low, high = sorted(math.dist(each[0], each[3]) for each in (line, box))
            both = np.concatenate([line, box])
            (left, top), (right, bottom) = both.min(axis=0), both.max(axis=0)
            if box[0, 0] - line[1, 0] < low / 2 and bottom - top < high + low / 3 < 2.5 * low:
                lines[at] = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
                break
        else:
            lines.append(box)
    return lines


def is_sideways(boxes: Sequence[np.ndarray]) -> bool:
    sizes = [np.ptp(box, axis=0) for box in boxes]
    upright = sum(height for width, height in sizes if height > 3 * width)
    return bool(upright > sum(width for width, height in sizes if width > 3 * height))


def read_strip(strip: Image.Image) -> tuple[list[Word], float]:
    """Its words, and the length of ink that gave none."""
    with _LOCK:
        found = _engine()(strip.convert("RGB"), use_det=False, use_rec=True, return_word_box=True)
    text, places = found.txts[0], found.word_results[0]
    columns = iter(column for word in places.word_cols for column in word)
    is_unread: Any = (np.asarray(strip)[LINE_PIXELS // 4 : -LINE_PIXELS // 4] < 128).any(axis=0)
    reach = LETTER_REACH * LINE_PIXELS
    runs: list[list[Word]] = [[]]
    for letter, confidence in zip(text, places.confs, strict=False):
        if letter.isspace():
            runs.append([])
            continue
        middle = (next(columns) + 0.5) * strip.width / places.line_txt_len
        is_unread[max(round(middle - reach), 0) : round(middle + reach)] = False
        if runs[-1] and middle - runs[-1][-1].right > LINE_PIXELS:
            runs.append([])
        runs[-1].append(Word(letter, middle - reach / 3, middle + reach / 3, confidence))
    return _spaced([run for run in runs if run], strip), float(is_unread.sum() / LINE_PIXELS)


def _spaced(runs: Sequence[list[Word]], strip: Image.Image) -> list[Word]:
    """RapidOCR misses some spaces. A gap as wide as the line's other spaces is one."""
    gaps = [(one.right, other.left) for one, other in pairwise(blots(strip, gap=1))]

    def gap(one: Word, other: Word) -> float:
        start, end = (one.left + one.right) / 2, (other.left + other.right) / 2
        return max((b - a for a, b in gaps if start < (a + b) / 2 < end), default=0)

    spaces = [gap(one[-1], other[0]) for one, other in pairwise(runs)]
    least = max(median(spaces) if spaces else math.inf, LINE_PIXELS / 4)
    words: list[list[Word]] = []
    for run in runs:
        words.append([run[0]])
        for at, (last, letter) in enumerate(pairwise(run), 1):
            # Narrow digits and marks stand apart in a word too. At its ends, the gap is a space's.
            may_start = (letter.text.isalpha() or letter.text in "@#") and 1 < at < len(run) - 1
            if may_start and gap(last, letter) >= least:
                words.append([])
            words[-1].append(letter)
    return [Word.of(letters) for letters in words]


def read_line(picture: Image.Image, corners: np.ndarray) -> Line | None:
    width, height = (math.dist(corners[0], corners[at]) for at in (1, 3))
    if min(width, height) < 4 or width > MAX_LINE_HEIGHTS * height:
        return None
    strip = cut_strip(picture, corners, (round(width), round(height)))
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return Line(left, top, right, bottom, height, strip, *read_strip(strip))
