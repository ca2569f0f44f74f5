"""The number at the start or the end of a part, told from a fraction, a date or a house's."""

import re
from enum import IntEnum
from typing import NamedTuple

from fac_bert.vocabulary import listed

MAX_PARTS = 12  # About 1,800 characters, which is more than gateways pass on.
EDGE = 24  # Characters at either end, in which a number is looked for.

_PART = r"(?:(?:part[ei]?|partie|teil|pt|msg|sms)\.? ?)"
_OF = r"(\d\d?) ?(?:/|of|de|sur|von|di) ?(\d\d?)"
_SET_OFF = rf"[(\[]{_PART}?{_OF}[)\]]|{_PART}{_OF}(?![\d/])"
_BARE = r"(\d\d?)(?:/| of )(\d\d?)"
_HINT = re.compile(_OF, re.IGNORECASE)
_SET_OFF_STARTS = re.compile(rf"\s*(?:{_SET_OFF}):? ?", re.IGNORECASE)
_SET_OFF_ENDS = re.compile(rf" ?(?:(?=[(\[])|\b)(?:{_SET_OFF})\s*\Z", re.IGNORECASE)
_BARE_STARTS = re.compile(rf"\s*{_BARE}(?:[:.)]|\ -)?\s", re.IGNORECASE)
_BARE_ENDS = re.compile(rf"\s{_BARE}\s*\Z", re.IGNORECASE)

# Words that make a measure, a date or an address of the numbers before them,
MEASURED = listed(
    """of, full, empty, done, gone, way, are, is, were, was, have, has, a, an, mile, miles, km, m,
    metre, meter, foot, ft, inch, hour, hours, hr, day, kg, litre, liter, l, gallon, tank, bag,
    bottle, cup, people, children, kids, houses, families, de, del, des, du, da, do, der, di"""
)
# and of those after them.
LEADING = listed(
    """on, since, until, till, from, by, at, is, are, was, about, only, under, over, than, no, nr,
    number, flat, apartment, apt, house, block, floor, room, ward, born, el, le, am, dia, desde"""
)
STREETS = listed(
    "road, rd, street, st, lane, avenue, ave, row, drive, close, soi, sokak, sk, ulica, ul, rue"
)
STREET_WORDS = 3  # As in "1/2 Old Mill Road".


class Certainty(IntEnum):
    DOUBTFUL = 0  # It reads well as something else: "2/3 of the roof".
    BARE = 1
    SET_OFF = 2  # By brackets, or by the word "part".


class Part(NamedTuple):
    number: int
    total: int
    words: str  # With any space of their own at either end.
    whole: str
    is_at_start: bool
    certainty: Certainty

    @property
    def style(self) -> tuple[int, bool, bool]:
        """What the parts of one message share."""
        return self.total, self.is_at_start, self.certainty == Certainty.SET_OFF


def part_in(text: str) -> Part | None:
    """None for a text that can't be one. Whether it is one, the sender's other texts tell."""
    end = max(len(text) - EDGE, 0)
    if not (_HINT.search(text, 0, EDGE) or _HINT.search(text, end)):
        return None
    readings = [
        _part(text, _SET_OFF_STARTS.match(text), is_at_start=True, is_set_off=True),
        _part(text, _SET_OFF_ENDS.search(text, end), is_at_start=False, is_set_off=True),
        _part(text, _BARE_STARTS.match(text), is_at_start=True, is_set_off=False),
        _part(text, _BARE_ENDS.search(text, end), is_at_start=False, is_set_off=False),
    ]
    return max(filter(None, readings), key=lambda part: part.certainty, default=None)


def _part(
    text: str, found: re.Match[str] | None, *, is_at_start: bool, is_set_off: bool
) -> Part | None:
    if not found:
        return None
    written = list(filter(None, found.groups()))
    number, total = map(int, written)
    words = text[found.end() :] if is_at_start else text[: found.start()]
    if not (1 <= number <= total and 1 < total <= MAX_PARTS and words.strip()):
        return None
    if is_set_off:
        return Part(number, total, words, text, is_at_start, Certainty.SET_OFF)
    is_doubtful = _reads_on(words, is_at_start=is_at_start)
    # No message opens with "of the roof" or closes with "since", and no phone writes "01/02".
    is_edge = number == (1 if is_at_start else total)
    if (is_doubtful and is_edge) or any(each[0] == "0" for each in written):
        return None
    certainty = Certainty.DOUBTFUL if is_doubtful else Certainty.BARE
    return Part(number, total, words, text, is_at_start, certainty)


def _reads_on(words: str, *, is_at_start: bool) -> bool:
    """Whether the numbers may belong to the words beside them."""
    written = words.split()
    plain = [word.casefold().strip(".,:;!?") for word in written]
    beside = plain[:STREET_WORDS] if is_at_start else plain[-STREET_WORDS:]
    names_street = not STREETS.isdisjoint(beside if is_at_start else beside[-1:])
    if names_street and not any(word[:1].isdigit() for word in beside):
        return True
    if is_at_start:  # A sentence that opens with "People" has a capital.
        return plain[0] in MEASURED and not written[0].istitle()
    return plain[-1] in LEADING
