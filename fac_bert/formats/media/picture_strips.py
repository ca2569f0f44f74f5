"""Cuts a line of writing out of a picture as a strip: level, dark on white, and of one height."""

from collections.abc import Sequence
from itertools import product
from statistics import mean
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageOps

LINE_PIXELS = 48  # The height at which both engines read a line.
INK = 150  # Of 255: anything darker.
STROKE_PIXELS = 15  # In a strip, a darker patch that is wider than this is the ground.


class Word(NamedTuple):
    text: str
    left: float  # In pixels of its line's strip.
    right: float
    confidence: float  # From 0 to 1.

    @classmethod
    def of(cls, letters: Sequence["Word"]) -> "Word":
        texts, lefts, rights, confidences = zip(*letters, strict=True)
        return cls("".join(texts), min(lefts), max(rights), mean(confidences))

    def overlap(self, other: "Word") -> float:
        return max(min(self.right, other.right) - max(self.left, other.left), 0)


def cut_strip(picture: Image.Image, corners: np.ndarray, size: tuple[int, int]) -> Image.Image:
    corners = corners.clip(0, picture.size)
    quad = corners[[0, 3, 2, 1]].ravel().tolist()
    level = picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
    width = max(round(size[0] * LINE_PIXELS / size[1]), 1)
    grey = level.convert("L").resize((width, LINE_PIXELS), Image.Resampling.LANCZOS)
    light = np.asarray(grey)
    ground = np.median(np.concatenate([light[:3], light[-3:]]))
    if light.mean() > ground:
        grey = ImageOps.invert(grey)
    # Tesseract sees marks in the faint blocks that compression leaves.
    return ImageOps.autocontrast(_on_white(grey), (1, 40)).point(lambda light: light * 1.15)


def _on_white(grey: Image.Image) -> Image.Image:
    """Without the shades of a photo behind the writing, which would pass for ink."""
    light = ground = np.asarray(grey)
    for extreme, axis in product((np.max, np.min), (0, 1)):
        margins = [(STROKE_PIXELS // 2,) * 2 if at == axis else (0, 0) for at in (0, 1)]
        windows = sliding_window_view(np.pad(ground, margins, "edge"), STROKE_PIXELS, axis)
        ground = extreme(windows, axis=-1)
    return Image.fromarray((255 * (light + 1.0) / (ground + 1.0)).astype(np.uint8))


def blots(strip: Image.Image, gap: int) -> list[Word]:
    """The stretches of ink that are more than `gap` pixels apart, as words with no text."""
    inked = np.flatnonzero((np.asarray(strip) < INK).any(axis=0))
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > gap) + 1)
    return [Word("", int(run[0]), int(run[-1]) + 1, 0) for run in runs if len(run)]
