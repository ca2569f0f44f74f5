"""Finds the script of the writing that RapidOCR left unread, and fills it in with Tesseract.

Latin words and digits among it are still RapidOCR's: Tesseract drops digit groups beside Arabic.
"""

import time
from collections.abc import Sequence
from statistics import mean, pstdev

import numpy as np
import regex

from fac_bert.formats.media import picture_tesseract as tesseract
from fac_bert.formats.media.errors import UnreadableError
from fac_bert.formats.media.picture_lines import GUESS, Line, read_strip
from fac_bert.formats.media.picture_spelling import ARABIC_DIGITS, without_guessed_digits
from fac_bert.formats.media.picture_strips import INK, LINE_PIXELS, Word, blots

GAP_HEIGHTS = 0.8  # Less unread ink in a line is a stray mark.
PLAIN_GAP_HEIGHTS = 5  # This much in a picture's long lines is writing, and not emoji or icons.
SAMPLE_LINES = 4
MIN_LETTERS = 4  # Any script's data finds a letter or two in an icon.
LIKELY, SURE = 0.6, 0.85  # Of an engine's confidence.
CERTAIN = 0.95
# RapidOCR knows only some of their letters, and drops the rest without a gap.
HALF_KNOWN = {
    "Greek": regex.compile(r"(?:\p{Greek}{2}.*){3}"),
    "Vietnamese": regex.compile(r"(?i)[ươ].*[đươ]|đ.*[ươ]"),
}
# Tesseract is sure of these in Cyrillic even where they are Latin: handles, and a few capitals.
LOOKALIKES = regex.compile(r"@|[\u0410\u0412\u0415\u041a\u041c-\u041e\u0420-\u0422\u0425]{2,3}$")


def _letters(text: str, script: str) -> int:
    own = r"\p{Latin}--\p{ASCII}" if script == "Vietnamese" else rf"\p{{{script}}}--\p{{P}}"
    return len(regex.findall(f"[{own}]", text, flags=regex.V1))


def _is_covered(word: Word, ours: Sequence[Word]) -> bool:
    """Whether RapidOCR read this stretch whole: surely, and with no room left for lost letters."""
    whole = [
        each
        for each in ours
        if each.confidence > SURE and each.right - each.left < 0.6 * LINE_PIXELS * len(each.text)
    ]
    return sum(each.overlap(word) for each in whole) > 0.7 * (word.right - word.left)


def _fit(lines: Sequence[Line], read: Sequence[list[Word]], script: str) -> float:
    """From 0 to 1: how much of the unread ink is confident words of this script."""
    words = [
        word
        for line, words in zip(lines, read, strict=True)
        for word in words
        if _letters(word.text, script) and not _is_covered(word, line.words)
    ]
    if sum(_letters(word.text, script) for word in words if word.confidence > LIKELY) < MIN_LETTERS:
        return 0
    widths = [(word.right - word.left) / LINE_PIXELS for word in words]
    weighted = sum(width * word.confidence for width, word in zip(widths, words, strict=True))
    return weighted / max(sum(widths), sum(line.unread for line in lines))


def _script(lines: Sequence[Line], data: dict[str, str], deadline: float) -> str | None:
    """The installed script that reads the gaps best. Raises if writing is left that none reads."""
    gapped = sorted(filter(_has_gap, lines), key=lambda line: -line.unsure)
    sample = gapped[:SAMPLE_LINES]
    strips = [line.strip for line in sample]
    fits: dict[str, float] = {}
    for script in (script for script in data if script not in HALF_KNOWN):
        fits[script] = _fit(sample, tesseract.read_strips(strips, data[script], deadline), script)
        if fits[script] > SURE:
            return script
    guess = tesseract.guess_script([line.strip for line in gapped[:20]], deadline)
    if guess and fits.get(guess, 0) > 0.45:
        return guess
    if fits and max(fits.values()) > LIKELY:
        return max(fits, key=fits.__getitem__)
    plain = sum(x.unsure for x in gapped if x.unsure > max(2, x.length / 3) and not _is_pattern(x))
    legible = sum(line.length - line.unsure for line in lines)
    # A plea that was read must not be lost for a row of emoji, or a sign behind it.
    is_missing = guess is not None and guess not in data
    if plain > PLAIN_GAP_HEIGHTS and (is_missing or plain > legible / 4):
        if guess in data:
            raise UnreadableError("its writing is too unclear to read")
        raise tesseract.not_installed(guess)
    return None


def _is_pattern(line: Line) -> bool:
    """Whether it is a row of like shapes, such as rings, stars or railings."""
    widths = [blot.right - blot.left for blot in blots(line.strip, gap=1)]
    return len(widths) > 3 and pstdev(widths) < 0.1 * mean(widths)


def _between(line: Line, settled: Sequence[Word]) -> list[Word]:
    """RapidOCR's words in the stretches between these. Read alone, none are lost in a gap."""
    edges = [0, *(edge for word in settled for edge in (word.left, word.right)), line.strip.width]
    words = []
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if right - left > LINE_PIXELS / 3:
            part = line.strip.crop((left + 1, 0, right - 1, LINE_PIXELS))
            if any(part.histogram()[:100]):
                found, _ = read_strip(part)
                words += [w._replace(left=w.left + left, right=w.right + left) for w in found]
    return [word for word in words if word.confidence > LIKELY]


def _merged(line: Line, theirs: list[Word], script: str) -> list[Word]:
    """For each stretch of the line, the words of the engine that can be trusted with it."""
    foreign = [word for word in theirs if _letters(word.text, script)]
    certain = [word for word in line.words if word.confidence > CERTAIN and len(word.text) > 4]
    settled = [
        word
        for word in foreign
        if word.confidence > SURE
        and not LOOKALIKES.match(word.text)
        and (script in HALF_KNOWN or not _is_covered(word, certain))
    ]
    ours = [w for w in _between(line, settled) if script != "Greek" or w.text.isascii()]
    for word in foreign:
        # RapidOCR takes a few letters of another script for its own, but is seldom certain.
        is_likely = word.confidence > LIKELY or ARABIC_DIGITS.search(word.text)
        rivals = [w for w in ours if w.confidence > (CERTAIN if is_likely else SURE)]
        if word not in settled and not _is_covered(word, rivals):
            settled.append(word)
    kept = [without_guessed_digits(word) for word in foreign if word in settled]
    kept += [w for w in ours if sum(w.overlap(each) for each in settled) < (w.right - w.left) / 2]
    kept += [w for w in theirs if w.confidence > SURE and not any(w.overlap(k) for k in kept)]
    kept.sort(key=lambda word: word.left + word.right)
    # Both engines read a comma that stands a little apart.
    before = ["", *(word.text[-1] for word in kept)]
    return [w for w, last in zip(kept, before, strict=False) if not w.text == last in ",.:"]


def _has_gap(line: Line) -> bool:
    # Writing has a clear ground above and below it, and a texture has none.
    is_texture = (np.asarray(line.strip)[[0, -1]] < INK).mean(axis=1).min() > 0.1
    is_unread = line.unread > GAP_HEIGHTS or line.unsure > 3 * GAP_HEIGHTS
    return line.length > 1.5 and is_unread and not is_texture


def fill_gaps(lines: Sequence[Line], deadline: float) -> None:
    """Give the lines their words in one other script, if they have any."""
    text = " ".join(word.text for line in lines for word in line.words if word.confidence > GUESS)
    script = next((name for name, sign in HALF_KNOWN.items() if sign.search(text)), None)
    if not script and not any(map(_has_gap, lines)):
        return
    data = tesseract.installed(deadline)
    if script and script not in data:
        raise tesseract.not_installed(script)
    if not script:
        script = _script(lines, data, deadline)
        # Short Cyrillic words pass for Latin ones, and leave no gap.
        lines = [x for x in lines if x.unread or any(w.confidence < CERTAIN for w in x.words)]
    if not script:
        return
    read = tesseract.read_strips([line.strip for line in lines], data[script], deadline)
    for line, words in zip(lines, read, strict=True):
        if time.monotonic() > deadline:
            raise TimeoutError
        if any(_letters(word.text, script) for word in words):
            line.words, line.is_filled = _merged(line, words, script), True
