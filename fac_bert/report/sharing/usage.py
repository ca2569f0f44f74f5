"""Which words are ordinary, by how the report's own posts use them. It needs no dictionary."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from fac_bert.report.sharing.address_words import MARKERS
from fac_bert.report.sharing.name_words import CUES
from fac_bert.report.sharing.ordinary_words import ALSO_NAMES, NEVER_NAMES, STORMS
from fac_bert.report.sharing.reading import Reading
from fac_bert.report.sharing.words import Shape, Word, stems_of

# A use is a word among its neighbours, so that a plea's copies don't make its name look ordinary.
MIN_ORDINARY_USES = 6  # In lower case, where the model marked nothing.
MIN_LIKELY_USES = 2
MIN_PUBLIC_USES = 25  # In any case. So often is a storm or an agency named, and hardly a person.
UNMARKED_PER_MARKED = 4  # The model finds far more than one in five uses of a real name.
MIN_TELLING_USES = 10_000  # Of all words. Among fewer, most ordinary words are rare too.
MIN_ORDINARY_STEM_CHARACTERS = 5  # Shorter ones begin too many names.

_LISTED = NEVER_NAMES | ALSO_NAMES | MARKERS | CUES


class Usage:
    def __init__(self, readings: Iterable[Reading]) -> None:
        uses = set(chain.from_iterable(map(_uses, readings)))
        self._uses = Counter(key for key, *_ in uses)
        self._is_telling = len(uses) >= MIN_TELLING_USES
        after_storm = Counter(key for key, _, _, before, *_ in uses if before in STORMS)
        self._storms = {key for key, count in after_storm.items() if count >= MIN_ORDINARY_USES}
        self._counts = Counter((key, kind) for key, kind, *_ in uses)
        self._ordinary, self._likely = {*_LISTED, *self._storms}, {*_LISTED}
        for key in self._uses:
            lower, capital, name, address = (
                self._counts[key, kind] for kind in ("lower", "capital", "name", "address")
            )
            needed = UNMARKED_PER_MARKED * (name + address)
            is_common = lower >= max(MIN_ORDINARY_USES, needed)
            if is_common or lower + capital >= max(MIN_PUBLIC_USES, needed):
                self._ordinary.add(key)
            if key in self._ordinary or lower >= max(MIN_LIKELY_USES, name + address):
                self._likely.add(key)

    def uses_of(self, key: str) -> int:
        return self._uses[key]

    def is_ordinary(self, key: str) -> bool:
        """Surely enough to stay where the model missed it."""
        return key in self._ordinary

    def is_likely_ordinary(self, key: str) -> bool:
        """Surely enough not to be guessed to be a name."""
        stems = (stem for stem in stems_of(key) if len(stem) >= MIN_ORDINARY_STEM_CHARACTERS)
        return key in self._likely or not self._ordinary.isdisjoint(stems)

    def is_rare(self, word: Word) -> bool:
        """Whether many posts have been read, and hardly any has it."""
        is_telling = self._is_telling and word.shape is not Shape.NUMBER
        unmarked = self._counts[word.key, "lower"] + self._counts[word.key, "capital"]
        return is_telling and unmarked < MIN_LIKELY_USES and not self.is_likely_ordinary(word.key)

    def is_mostly_a_name(self, key: str) -> bool:
        return self._counts[key, "name"] > self._counts[key, "address"] + self._counts[key, "place"]

    def is_mostly_a_place(self, key: str) -> bool:
        placed = self._counts[key, "address"] + self._counts[key, "place"]
        return placed >= max(MIN_ORDINARY_USES, UNMARKED_PER_MARKED * self._counts[key, "name"])

    def is_rare_outside_marks(self, key: str) -> bool:
        return self._counts[key, "lower"] < MIN_LIKELY_USES + self._counts[key, "address"] / 10

    def is_often_a_name(self, key: str) -> bool:
        """Where it has a capital, as Hope and Florence may."""
        others = sum(self._counts[key, kind] for kind in ("capital", "address", "place"))
        is_often = others <= UNMARKED_PER_MARKED * max(self._counts[key, "name"], 0.5)
        return is_often and key not in self._storms

    def is_mostly_marked(self, key: str) -> bool:
        counts = self._counts
        marked = counts[key, "name"] + counts[key, "address"] + counts[key, "place"]
        return marked > counts[key, "lower"] or not counts[key, "lower"]

    def is_proper(self, word: Word) -> bool:
        """Whether it is written as a name would be. Capitals throughout say little."""
        if word.shape is Shape.TITLE:
            return word.key not in NEVER_NAMES
        return word.shape in (Shape.UPPER, Shape.CASELESS) and not self.is_likely_ordinary(word.key)


def _uses(reading: Reading) -> Iterable[tuple[str, ...]]:
    kinds = ["capital" if word.is_capitalised else "lower" for word in reading.words]
    marked = {"place": reading.places, "address": reading.addresses, "name": reading.names}
    for kind, marks in marked.items():
        for at in chain.from_iterable(marks):
            kinds[at] = kind
    keys = ["", "", *reading.keys, "", ""]
    return zip(reading.keys, kinds, keys, keys[1:], keys[3:], keys[4:], strict=False)
