"""Where a text has a person's name: the model's, one from another post, or one that it missed."""

from collections.abc import Iterator, Sequence
from itertools import chain

from fac_bert.report.sharing import name_words as listed
from fac_bert.report.sharing.ordinary_words import NEVER_NAMES
from fac_bert.report.sharing.phrases import Phrases
from fac_bert.report.sharing.plain_names import PlainNames
from fac_bert.report.sharing.reading import Reading
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Shape, Word, stems_of

MIN_PART_CHARACTERS = 2  # An initial is sought only with the rest of its name.
MIN_KIN_CHARACTERS = 6  # Of a word for kin that is known under an ending. Sonya is no son.
_NO_PART = NEVER_NAMES | listed.PARTICLES | listed.CUES


class NameFinder:
    def __init__(self, usage: Usage, towns: Phrases) -> None:
        self._usage, self._towns = usage, towns
        self.known = Phrases(usage, towns)
        self._with_capital: set[str] = set()  # Names that are also an ordinary word or a town.

    def learn(self, words: Sequence[Word]) -> None:
        """A whole name and its parts, but no ordinary word that came with it."""
        if len(words) > 1:
            self.known.add([word.key for word in words])
        has_capital = any(word.is_capitalised for word in words)
        for word in words:
            key = word.key
            if len(key) < MIN_PART_CHARACTERS or key in _NO_PART or word.shape is Shape.NUMBER:
                continue
            if any(stem in listed.KIN for stem in stems_of(key) if len(stem) >= MIN_KIN_CHARACTERS):
                continue
            is_odd_one = has_capital and not word.is_capitalised
            if is_odd_one and not self._usage.is_mostly_marked(key):
                continue
            is_town = key in self._towns and not self._usage.is_mostly_a_name(key)
            is_place = is_town or self._usage.is_mostly_a_place(key)
            if not (self._usage.is_ordinary(key) or is_place):
                self.known.add([key])
            elif self._usage.is_often_a_name(key):
                self._with_capital.add(key)

    def may_find(self, word: Word) -> bool:
        return (
            word.key in listed.CUES or word.key in self._with_capital or self.known.may_find(word)
        )

    def own(self, reading: Reading, addresses: set[int]) -> set[int]:
        """Those that the text shows by itself."""
        plain = PlainNames(reading, self._usage, addresses, self._with_capital)
        return plain.grown({*self._marked(reading), *plain.found()})

    def __call__(self, reading: Reading, own: set[int], addresses: set[int]) -> set[int]:
        words = reading.words
        placed = reading.towns.intersection(chain(*reading.places, *reading.addresses))
        known = self.known.find(reading) | self.known.find_held(reading)
        known |= {
            at for at in reading.among(self._with_capital) if words[at].is_capitalised
        } - placed
        if known <= own:
            return own
        return PlainNames(reading, self._usage, addresses, self._with_capital).grown(own | known)

    def _marked(self, reading: Reading) -> Iterator[int]:
        for mark in reading.names:
            words = {at: reading.words[at] for at in mark if reading.key(at) not in NEVER_NAMES}
            has_capital = any(word.is_capitalised for word in words.values())
            for at, word in words.items():
                is_talk = word.shape is Shape.LOWER and self._usage.is_ordinary(word.key)
                is_town = at in reading.towns and self._usage.is_mostly_a_place(word.key)
                if not ((is_talk and has_capital) or (is_town and reading.towns.issuperset(words))):
                    yield at
