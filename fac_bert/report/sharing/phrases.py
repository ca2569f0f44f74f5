"""Known words and phrases, found again in any case, with endings, and inside hashtags."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, count

from fac_bert.places.names import words_of
from fac_bert.report.sharing.reading import Reading
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Word, stems_of, word_of

MAX_PHRASE_WORDS = 24  # Of a longer one the start is sought, which keeps the time linear.
MAX_TAG_CHARACTERS = 60  # That are searched, for the same reason.
MIN_HELD_CHARACTERS = 4  # Shorter names are inside too many words, and count only at a tag's end.
MIN_EDGE_CHARACTERS = 3
# Of a word with an ending. Otherwise "Same" would be Sam's, and "Time" Tim's.
MIN_INFLECTED_CHARACTERS, MIN_INFLECTED_LOWER_CHARACTERS = 5, 6


class Phrases:
    """A phrase is kept without its spaces, so that "Mac Leod" finds "MacLeod".

    Nothing is found inside one of `towns`: #Louisiana doesn't hold Ana.
    """

    def __init__(self, usage: Usage, towns: "Phrases | None" = None) -> None:
        self._usage, self._towns = usage, towns
        self._wholes: set[str] = set()
        self._starts: set[str] = set()
        self._clues: set[str] = set()  # Each one's rarest word, without which a text is skipped.
        self._opens, self._holds = cache(self._may_open), cache(self._has_inside)

    def __contains__(self, key: str) -> bool:
        return key in self._wholes

    def add(self, keys: Sequence[str]) -> None:
        keys = keys[:MAX_PHRASE_WORDS]
        *starts, whole = accumulate(keys)
        self._wholes.add(whole)
        self._starts.update(starts)
        self._clues.add(min(keys, key=lambda key: (self._usage.uses_of(key), -len(key))))
        self._opens.cache_clear()
        self._holds.cache_clear()

    def find(self, reading: Reading) -> set[int]:
        found, keys = set(), reading.keys
        for first in compress(count(), map(self._opens, reading.spellings)):
            # In a town's name of several words, none is anything else.
            is_free = first not in reading.towns or self._is_town(keys[first])
            if is_free and self._is_one(reading.words[first]):
                found.add(first)
            joined, last = keys[first], first
            while joined in self._starts and last + 1 < len(keys):
                last += 1
                if any(
                    joined + stem in self._wholes for stem in (keys[last], *stems_of(keys[last]))
                ):
                    found.update(range(first, last + 1))
                joined += keys[last]
        return found

    def find_held(self, reading: Reading) -> set[int]:
        """The hashtags that have one inside."""
        return {at for at in reading.tags if self._holds(reading.spellings[at])} - reading.towns

    def may_find(self, word: Word) -> bool:
        if not self._clues.isdisjoint((word.key, *stems_of(word.key))) or self._is_one(word):
            return True
        return word.may_hold_words and self._holds(word.written)

    def _may_open(self, written: str) -> bool:
        word = word_of("", written)
        return word.key in self._starts or self._is_one(word)

    def _is_one(self, word: Word) -> bool:
        if word.key in self._wholes:
            return True
        shortest = (
            MIN_INFLECTED_CHARACTERS if word.is_capitalised else MIN_INFLECTED_LOWER_CHARACTERS
        )
        if (len(word.key) < shortest and word.key.isascii()) or self._usage.is_ordinary(word.key):
            return False
        return not (self._wholes.isdisjoint(stems_of(word.key)) or self._is_town(word.key))

    def _is_town(self, key: str) -> bool:
        return self._towns is not None and key in self._towns

    def _has_inside(self, written: str) -> bool:
        """Where capitals part a tag's words, a name begins and ends with them."""
        if self._is_town(word_of("", written).key):
            return False
        pieces = [piece.strip("0123456789") for piece in words_of(written[:MAX_TAG_CHARACTERS])]
        joined = (each for at in range(len(pieces)) for each in accumulate(pieces[at:]))
        if not self._wholes.isdisjoint(joined):
            return True
        if len(pieces) != 1 or self._usage.is_ordinary(key := pieces[0]):
            return False
        towns = list(self._towns._inside(key)) if self._towns else []
        return any(not any(c <= a and b <= d for c, d in towns) for a, b in self._inside(key))

    def _inside(self, key: str) -> Iterator[tuple[int, int]]:
        for start in range(len(key)):
            for end in range(start + MIN_EDGE_CHARACTERS, len(key) + 1):
                is_long = end - start >= MIN_HELD_CHARACTERS
                if key[start:end] in self._wholes and (is_long or not start or end == len(key)):
                    yield start, end
