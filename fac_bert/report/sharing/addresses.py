"""Where a text has an address: the model's, one from another post, or a plain one."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from fac_bert.places.names import is_common_noun
from fac_bert.report.sharing.ordinary_words import NEVER_NAMES
from fac_bert.report.sharing.phrases import Phrases
from fac_bert.report.sharing.plain_addresses import PlainAddresses, marker_of, may_show_address
from fac_bert.report.sharing.reading import Reading, runs_of
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Shape, Word

MAX_GAP_WORDS = 2  # Between two pieces of one address.
MIN_TELLING_CHARACTERS = 4  # Of a street's name, for it to be sought without the rest.


class AddressFinder:
    """The model may miss in one post an address that it finds in another, so all are sought."""

    def __init__(self, usage: Usage, towns: Phrases) -> None:
        self._usage, self._known = usage, Phrases(usage, towns)

    def learn(
        self, words: Sequence[Word], not_alone: Sequence[Phrases], *, is_from_call: bool
    ) -> None:
        """An address, its parts between commas, and those words that name nothing else."""
        cuts = [at for at, word in enumerate(words) if "," in word.gap or "\n" in word.gap]
        parts = [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]
        for part in (words, *parts):
            # A number alone is a house in one post, and a toll in the next.
            if len(part) > 1 and not all(w.key.isdigit() or w.key in NEVER_NAMES for w in part):
                self._known.add([word.key for word in part])
        # A span with no number and no word for a street is as often a park or a county.
        is_a_home = is_from_call or any(w.shape is Shape.NUMBER or marker_of(w.key) for w in words)
        for word in words if is_a_home or len(words) == 1 else ():
            is_taken = any(word.key in others for others in not_alone)
            if not is_taken and self._is_telling(word, is_alone=len(words) == 1):
                self._known.add([word.key])

    def may_find(self, word: Word) -> bool:
        return may_show_address(word.key) or self._known.may_find(word)

    def own(self, reading: Reading) -> set[int]:
        """Those that the text shows by itself."""
        plain = PlainAddresses(reading, self._usage)
        found = self._marked(reading) | plain.found()
        found |= self._places(reading, found)
        return found and _bridged(reading, plain.with_numbers(found))

    def __call__(self, reading: Reading, own: set[int], names: set[int]) -> set[int]:
        known = (self._known.find(reading) | self._known.find_held(reading)) - names
        if known <= own:
            return own
        return _bridged(reading, PlainAddresses(reading, self._usage).with_numbers(own | known))

    def _marked(self, reading: Reading) -> set[int]:
        found: set[int] = set()
        names = set(chain.from_iterable(reading.names))
        for mark in reading.addresses:
            # In "12 Victoria" the town's name is a street's.
            is_street = len(mark) > 1 and reading.key(mark[0])[0].isdigit()
            is_street = is_street and reading.words[mark[1]].gap == " "
            street = mark[: 2 * is_street]
            left = [at for at in mark if at in street or not (at in reading.towns or at in names)]
            pieces = [piece for run in runs_of(left) if (piece := _trimmed(reading, run))]
            telling = [piece for piece in pieces if not self._is_only_talk(reading, piece)]
            found.update(*(telling or pieces * (len(left) == len(mark))))
        return found

    def _places(self, reading: Reading, found: set[int]) -> set[int]:
        """A bare number, a place beside an address, and one in a plea that is no town."""
        places: set[int] = set()
        for mark in reading.places:
            left = [at for at in mark if at not in reading.towns]
            keys = [reading.key(at) for at in left]
            if not left or is_common_noun(keys) or self._is_only_talk(reading, left):
                continue
            is_beside = not found.isdisjoint(range(mark[0] - 1, mark[-1] + 2))
            is_tag = reading.words[mark[0]].gap.endswith("#")
            if all(map(str.isdigit, keys)) or ((is_beside or reading.is_plea) and not is_tag):
                places.update(left)
        return places

    def _is_only_talk(self, reading: Reading, piece: Iterable[int]) -> bool:
        return all(
            word.shape is not Shape.NUMBER
            and self._usage.is_ordinary(word.key)
            and not marker_of(word.key)
            for word in map(reading.words.__getitem__, piece)
        )

    def _is_telling(self, word: Word, *, is_alone: bool) -> bool:
        if word.shape is Shape.NUMBER or len(word.key) < MIN_TELLING_CHARACTERS:
            return False
        if marker_of(word.key) or word.may_hold_words or self._usage.is_ordinary(word.key):
            return False
        is_written_so = is_alone or word.is_capitalised or self._usage.is_mostly_marked(word.key)
        return is_written_so and self._usage.is_rare_outside_marks(word.key)


def _trimmed(reading: Reading, run: list[int]) -> list[int]:
    def is_part(at: int) -> bool:
        is_next_to_number = not reading.key(at + 1).isalpha() and marker_of(reading.key(at))
        return reading.key(at) not in NEVER_NAMES or bool(is_next_to_number)

    parts = list(filter(is_part, run))
    return list(range(parts[0], parts[-1] + 1)) if parts else []


def _bridged(reading: Reading, found: set[int]) -> set[int]:
    """With what stands between two pieces of an address, unless it is a town or joins two."""
    found = set(found)
    for before, after in pairwise(runs_of(found)):
        gap = range(before[-1] + 1, after[0])
        is_inside = not any(at in reading.towns or reading.key(at) in NEVER_NAMES for at in gap)
        if len(gap) <= MAX_GAP_WORDS and is_inside:
            found.update(gap)
    return found
