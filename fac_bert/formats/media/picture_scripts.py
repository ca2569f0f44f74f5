"""Finds the script of the writing that RapidOCR left unread, and fills it in with Tesseract.

Latin words and digits among it are still RapidOCR's: Tesseract drops digit groups beside Arabic.
"""

import time
from collections.abc import Sequence

import regex

from fac_bert.formats.media import picture_tesseract as tesseract
from fac_bert.formats.media.picture_lines import LINE_PIXELS, Line, Word, read_strip

GAP_HEIGHTS = 0.8  # Less unread ink in a line is a stray mark.
PLAIN_GAP_HEIGHTS = 10  # This much in a picture's long lines is writing, and not emoji or icons.
SAMPLE_LINES = 4
MIN_LETTERS = 4  # Any script's data finds a letter or two in an icon.
LIKELY, SURE = 0.6, 0.85  # Tesseract's confidence.


def _letters(text: str, script: str) -> int:
    return len(regex.findall(rf"[\p{{{script}}}--\p{{P}}]", text, flags=regex.V1))


def _fit(lines: Sequence[Line], read: Sequence[list[Word]], script: str) -> float:
    """From 0 to 1: how much of the unread ink is confident words of this script."""
    words = [word for words in read for word in words if _letters(word.text, script)]
    likely = sum(_letters(word.text, script) for word in words if word.confidence > LIKELY)
    if likely < MIN_LETTERS:
        return 0
    widths = [(word.right - word.left) / LINE_PIXELS for word in words]
    weighted = sum(width * word.confidence for width, word in zip(widths, words, strict=True))
    return weighted / max(sum(widths), sum(line.unread for line in lines))


def _script(lines: Sequence[Line], data: dict[str, str], deadline: float) -> str | None:
    sample = sorted(lines, key=lambda line: -line.unread)[:SAMPLE_LINES]
    strips = [line.strip for line in sample]
    fits: dict[str, float] = {}
    for script in data:
        fits[script] = _fit(sample, tesseract.read_strips(strips, data[script], deadline), script)
        if fits[script] > SURE:
            break
    if fits and max(fits.values()) > LIKELY:
        return max(fits, key=fits.__getitem__)
    plain = [line for line in lines if line.unread > max(3, line.length / 2)]
    if sum(line.unread for line in plain) > PLAIN_GAP_HEIGHTS:
        guess = tesseract.guess_script([line.strip for line in plain[:20]], deadline)
        if guess in data:
            return guess
        raise tesseract.not_installed(guess)
    return None


def _overlap(one: Word, other: Word) -> float:
    return max(min(one.right, other.right) - max(one.left, other.left), 0)


def _between(line: Line, settled: Sequence[Word]) -> list[Word]:
    """RapidOCR's words in the stretches between these. Read alone, none are lost in a gap."""
    edges = [0, *(edge for word in settled for edge in (word.left, word.right)), line.strip.width]
    words = []
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if right - left > LINE_PIXELS / 3:
            part = line.strip.crop((left + 1, 0, right - 1, LINE_PIXELS))
            if part.getextrema()[0] < 100:  # type: ignore[operator]
                found, _ = read_strip(part)
                words += [w._replace(left=w.left + left, right=w.right + left) for w in found]
    return words


def _merged(line: Line, theirs: list[Word], script: str) -> list[Word]:
    foreign = [word for word in theirs if _letters(word.text, script)]
    if not foreign:
        return line.words
    settled = [word for word in foreign if word.confidence > SURE]
    ours = [word for word in _between(line, settled) if word.confidence > LIKELY]
    for word in foreign:
        if word not in settled:
            rivals = [each for each in ours if _overlap(each, word)]
            covered = sum(_overlap(each, word) * each.confidence for each in rivals)
            longest = max((len(each.text) for each in rivals), default=0)
            is_dense = any(_is_dense(each) for each in rivals)
            if not (is_dense and longest > 1 and covered > 0.7 * (word.right - word.left)):
                settled.append(word)
    ours = [w for w in ours if sum(_overlap(w, each) for each in settled) < (w.right - w.left) / 2]
    kept = settled + ours
    rest = [w for w in theirs if w.confidence > LIKELY and not any(_overlap(w, k) for k in kept)]
    return sorted(kept + rest, key=lambda word: word.left + word.right)


def _is_dense(word: Word) -> bool:
    return word.confidence > 0.85 and word.right - word.left < 0.6 * LINE_PIXELS * len(word.text)


def fill_gaps(lines: Sequence[Line], deadline: float) -> None:
    """Give the lines their words in one other script, if they have any."""
    gapped = [line for line in lines if line.unread > GAP_HEIGHTS and line.length > 1.5]
    if not gapped:
        return
    data = tesseract.installed(deadline)
    if not (script := _script(gapped, data, deadline)):
        return
    # Short Cyrillic words pass for Latin ones, and leave no gap.
    doubtful = [
        line for line in lines if line.unread > 0 or any(w.confidence < 0.97 for w in line.words)
    ]
    read = tesseract.read_strips([line.strip for line in doubtful], data[script], deadline)
    for line, words in zip(doubtful, read, strict=True):
        if time.monotonic() > deadline:
            raise TimeoutError
        line.words = _merged(line, words, script)
