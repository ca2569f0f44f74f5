"""Puts a picture's lines, and the words of right-to-left lines, in reading order."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import pstdev

import regex

from fac_bert.formats.media.picture_lines import Line

MAX_PITCH_HEIGHTS = 1.6  # Lines whose middles are further apart are in different paragraphs.
WRAPPED_SHARE = 0.7  # A line that the next word would leave shorter than this was ended on purpose.
RIGHT_TO_LEFT = regex.compile(r"[[\p{Arabic}\p{Hebrew}]&&\p{L}]", regex.V1)
LATIN = regex.compile(r"\p{Latin}")
DIGIT_GROUPS = regex.compile(r"[-+()\d]*\d[-+()\d]*|[-+]")
CLOCK = r"\d\d?:\d\d(?: ?[AaPp]\.?[Mm]\.?)?(?: ?[✓√/]+)?"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3001\u3002\uff0c]"
NO_SPACE = regex.compile(rf"(?<=\w-|https?:/\S*/)\n(?=\w)|(?<={UNSPACED})\n(?={UNSPACED})")


def _number(groups: Sequence[str]) -> str:
    """Digit groups that stand from left to right in a right-to-left line.

    Unicode lays them out from the right, but some apps keep a phone number as it is dialled. The
    end with the plus or the zero is its start.
    """
    seen = " ".join(groups)
    parts = regex.findall(r"\d+|.", seen)
    last = regex.findall(r"\d+", seen)[-1:]
    starts_left = regex.match(r"\(?[0\u0660]", seen) and not regex.match("[0\u0660]", last[0])
    if seen.startswith("+") or (starts_left and not seen.endswith("+")):
        return seen
    return "".join({"(": ")", ")": "("}.get(part, part) for part in reversed(parts))


def _leftwards(words: Sequence[str]) -> list[str]:
    """Words as they stand from left to right, in the order of a right-to-left reader."""
    latin = [at for at, word in enumerate(words) if LATIN.search(word)]
    kinds = ["number" if DIGIT_GROUPS.fullmatch(word) else "other" for word in words]
    for start, end in [*pairwise(latin), *zip(latin, latin, strict=True)]:
        if not RIGHT_TO_LEFT.search("".join(words[start : end + 1])):
            kinds[start : end + 1] = ["latin"] * (end + 1 - start)
    ordered: list[str] = []
    for kind, pairs in groupby(zip(kinds, words, strict=True), key=lambda pair: pair[0]):
        run = [word for _, word in pairs]
        if kind == "latin":  # The marks at its ends have changed places.
            run = [regex.sub(r"^([.:,!]*)(.*?)([@#]?)$", r"\3\2\1", " ".join(run))]
        ordered += [_number(run)] if kind == "number" else run
    return ordered[::-1]


def _text(line: Line, *, is_leftwards: bool) -> str:
    words = [word.text for word in line.words]
    if is_leftwards:
        return " ".join(_leftwards(words))
    if turned := [at for at, word in enumerate(words) if RIGHT_TO_LEFT.search(word)]:
        start, end = turned[0], turned[-1] + 1
        while start and DIGIT_GROUPS.fullmatch(words[start - 1]):
            start -= 1
        if not LATIN.search("".join(words)):
            start, end = 0, len(words)
        words[start:end] = _leftwards(words[start:end])
    return " ".join(words)


def _is_leftwards(lines: Sequence[Line]) -> bool:
    if not RIGHT_TO_LEFT.search("".join(word.text for line in lines for word in line.words)):
        return False
    ragged_left, ragged_right = pstdev(x.left for x in lines), pstdev(x.right for x in lines)
    return ragged_left * 3 >= ragged_right


def _paragraph(lines: Sequence[Line]) -> str:
    is_leftwards = _is_leftwards(lines)
    widest = max(line.right - line.left for line in lines)
    text = _text(lines[0], is_leftwards=is_leftwards)
    for above, line in pairwise(lines):
        more = _text(line, is_leftwards=is_leftwards)
        first_word = (line.right - line.left) * len(more.split()[0]) / len(more)
        is_wrapped = above.right - above.left + first_word > WRAPPED_SHARE * widest
        text += ("\n" if is_wrapped else "\r") + more
    text = NO_SPACE.sub("", text).replace("\n", " ").replace("\r", "\n")
    # A bubble's time must not lengthen a phone number before it.
    return regex.sub(rf"(?:(?<=\d) |(?<=[\p{{L}}?!]))(?={CLOCK}$)", "\n", text)


def _is_clock(line: Line) -> bool:
    return bool(regex.fullmatch(CLOCK, " ".join(word.text for word in line.words)))


def _continues(above: Line, line: Line) -> bool:
    low, high = sorted((above.height, line.height))
    pitch = (line.top + line.bottom - above.top - above.bottom) / 2
    return (
        low / 2 < pitch < MAX_PITCH_HEIGHTS * (low + high) / 2
        and high < 1.8 * low
        and min(above.right, line.right) - max(above.left, line.left) > -low
        and not (_is_clock(above) or _is_clock(line))
    )


def in_reading_order(lines: Sequence[Line]) -> str:
    """A paragraph, or a chat's bubble, on each line."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if not rows or line.top + line.bottom - rows[-1][0].top - rows[-1][0].bottom > line.height:
            rows.append([])
        rows[-1].append(line)
    paragraphs: list[list[Line]] = []
    for row in rows:
        side = -1 if _is_leftwards(row[:1]) else 1
        for line in sorted(row, key=lambda line: side * line.left):
            if own := next((each for each in paragraphs if _continues(each[-1], line)), None):
                own.append(line)
            else:
                paragraphs.append([line])
    return "\n".join(map(_paragraph, paragraphs))
