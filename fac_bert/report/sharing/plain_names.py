"""Names that the words around them give away: "her son Tobias", "Name: Ana"."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain

from fac_bert.report.sharing import name_words as listed
from fac_bert.report.sharing.ordinary_words import ALSO_NAMES, NEVER_NAMES
from fac_bert.report.sharing.reading import Reading, runs_of
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Shape, has_unspaced

MAX_ANSWER_WORDS = 3  # After a label.
MAX_GROWTH = 4  # In words or names, on each side of one that was found.
MAX_PARTICLES = 2  # As in "de la".
_IN_A_NAME = re.compile(r"[ *'\u2019-]{0,2}")
_IN_A_LIST = re.compile(r" ?[,&/+-] ?|\s*\n[\s*\u2022-]*")
_AFTER_A_CUE = re.compile(r"\.?[ ,*\"\u201c(]{1,3}")
_AFTER_A_LABEL = re.compile(r" ?[:=\uff1a-][\s*]{0,3}")
_BESIDE_AN_ADDRESS = re.compile(r"[^#!?]{0,4}")


class PlainNames:
    """`doubtful` are the ordinary words and the towns that are someone's name in other posts."""

    def __init__(
        self, reading: Reading, usage: Usage, addresses: set[int], doubtful: Container[str]
    ) -> None:
        self._reading, self._words, self._usage = reading, reading.words, usage
        self._addresses, self._doubtful = addresses, doubtful
        self._places = set(chain.from_iterable(reading.places))

    def found(self) -> Iterator[int]:
        reading = self._reading
        for at in reading.among(listed.CUES):
            if not self._words[at].gap.endswith("#"):
                is_after = reading.keys[at] in listed.AFTER_NAMES
                yield from self._before_cue(at) if is_after else self._after_cue(at)
        yield from self._beside_addresses()
        if reading.is_plea:
            yield from self._in_a_plea()
        if has_unspaced(reading.text):
            spans = (match.span() for match in listed.WITHOUT_SPACES.finditer(reading.text))
            yield from chain.from_iterable(reading.touched(spans))

    def grown(self, names: set[int]) -> set[int]:
        """With the rest of each name, and with the names that are listed beside it."""
        found = names - self._addresses
        surnames, waiting = self._repeated_after(found), [(at, 0) for at in sorted(found)]
        for at, growth in waiting:
            for more in (self._next_part(at, step, surnames) for step in (-1, 1)):
                is_new = more and more[-1] not in found and self._addresses.isdisjoint(more)
                if is_new and growth < MAX_GROWTH:
                    found.update(more)
                    waiting.append((more[-1], growth + 1))
        return found

    def _before_cue(self, at: int) -> list[int]:
        last = at - 1 - (self._reading.key(at - 1) in listed.AND)
        is_close = last >= 0 and self._words[last + 1].gap in (" ", ", ")
        return self._announced(last, -1) if is_close else []

    def _after_cue(self, at: int) -> list[int]:
        cue = self._reading.keys[at]
        first = at + 1 + (cue in listed.LABELS and self._reading.key(at + 1) in listed.BETWEEN)
        if first >= len(self._words):
            return []
        word = self._words[first]
        has_colon = _AFTER_A_LABEL.fullmatch(word.gap)
        if cue in listed.LABELS and (has_colon or first > at + 1):
            return list(self._answer(first))
        ends_sentence = "." in word.gap and cue not in listed.TITLES
        if ends_sentence or not (has_colon or _AFTER_A_CUE.fullmatch(word.gap)):
            return []
        if word.shape is Shape.CASELESS and cue not in listed.KIN:
            return [first] * self._usage.is_proper(word)
        return self._announced(first, 1)

    def _announced(self, at: int, step: int) -> list[int]:
        """Here a town's name is a person's, and so are two rare words without capitals."""
        word = self._words[at]
        is_also_name = word.key in ALSO_NAMES or at in self._reading.towns
        if self._may_be_name(at) or (is_also_name and word.shape is Shape.TITLE):
            return [at]
        pair = [at, at + step]
        is_one = self._reading.is_plea and self._is_in_a_name(max(pair))
        return pair * (is_one and all(self._usage.is_rare(self._words[each]) for each in pair))

    def _answer(self, first: int) -> Iterator[int]:
        """What is filled in after a label, in whatever case."""
        for at, word in enumerate(self._words[first : first + MAX_ANSWER_WORDS], first):
            if word.key in NEVER_NAMES or word.shape is Shape.NUMBER:
                return
            is_apart = not self._is_in_a_name(at) or word.shape is not self._words[first].shape
            if at > first and (is_apart or self._usage.is_likely_ordinary(word.key)):
                return
            yield at

    def _beside_addresses(self) -> Iterator[int]:
        """Two words with capitals. One alone is more often a village, or a sentence's first."""
        for run in runs_of(self._addresses):
            for edge, step in ((run[0], -1), (run[-1], 1)):
                near = edge + step
                while near in self._reading.towns and near not in self._addresses:
                    near += step
                near += step * (self._reading.key(near) in NEVER_NAMES)
                first = min(near, near + step)
                if self._is_pair(first):
                    gap = self._words[max(near, near - step)].gap
                    yield from (first, first + 1) if _BESIDE_AN_ADDRESS.fullmatch(gap) else ()

    def _in_a_plea(self) -> Iterator[int]:
        """Any two words with capitals. Where all is in capitals, they must be rare ones."""
        for at, word in enumerate(self._words[:-1]):
            if word.is_capitalised and self._is_pair(at) and self._places.isdisjoint((at, at + 1)):
                pair = self._words[at : at + 2]
                if all(each.shape is Shape.TITLE or self._usage.is_rare(each) for each in pair):
                    yield from (at, at + 1)

    def _next_part(self, at: int, step: int, surnames: set[str]) -> list[int]:
        near = at + step
        if not 0 <= near < len(self._words) or "#" in self._words[at].gap + self._words[near].gap:
            return []
        word, gap = self._words[near], self._words[max(at, near)].gap
        if not self._is_in_a_name(max(at, near)):
            is_listed = word.shape is self._words[at].shape and _IN_A_LIST.fullmatch(gap)
            return [near] if is_listed and self._may_be_name(near) else []
        if word.key in listed.AND | listed.PARTICLES and (beyond := self._beyond(near, step)):
            return beyond
        is_prefix = word.is_capitalised and len(word.key) == 1 and gap in ("'", "\u2019")
        is_doubtful = word.key in self._doubtful and (word.is_capitalised or step > 0)
        is_surname = word.key in surnames and not self._usage.is_ordinary(word.key)
        is_town = word.shape is self._words[at].shape and self._is_unmarked_town(near)
        is_also_name = word.key in ALSO_NAMES or (is_town and near + step not in self._addresses)
        is_part = is_prefix or is_doubtful or is_surname or self._may_be_name(near)
        return [near] * (is_part or (is_also_name and word.shape is Shape.TITLE))

    def _beyond(self, at: int, step: int) -> list[int]:
        """The name after "and", or the rest of one that has "de la" in it."""
        is_another = self._reading.keys[at] in listed.AND
        for far in range(at + step, at + step * (MAX_PARTICLES + 1), step):
            if not self._is_in_a_name(max(far, far - step)):
                break
            if self._may_be_name(far):
                return [far] if is_another else list(range(at, far + step, step))
            if self._reading.keys[far] not in listed.PARTICLES:
                break
        return []

    def _repeated_after(self, names: set[int]) -> set[str]:
        """A word that follows two different names is their surname, in whatever case."""
        keys = self._reading.keys
        pairs = {(keys[at], keys[at + 1]) for at in names if self._is_in_a_name(at + 1)}
        return {key for key, count in Counter(key for _, key in pairs).items() if count > 1}

    def _is_pair(self, first: int) -> bool:
        is_one = self._is_in_a_name(first + 1) and self._addresses.isdisjoint((first, first + 1))
        return is_one and self._may_be_name(first) and self._may_be_name(first + 1)

    def _is_in_a_name(self, at: int) -> bool:
        """Whether it may be in one with the word before it."""
        if not 0 < at < len(self._words):
            return False
        before, gap = self._words[at - 1], self._words[at].gap
        is_initial = before.is_capitalised and len(before.key) == 1 and gap in (".", ". ")
        return is_initial or bool(_IN_A_NAME.fullmatch(gap))

    def _is_unmarked_town(self, at: int) -> bool:
        is_unmarked = at in self._reading.towns and at not in self._places
        return is_unmarked and not self._usage.is_mostly_a_place(self._reading.keys[at])

    def _may_be_name(self, at: int) -> bool:
        word = self._words[at]
        if not word.is_capitalised or word.gap.endswith("#"):
            return False
        if at in self._reading.towns:
            return word.key in self._doubtful
        return not self._usage.is_likely_ordinary(word.key)
