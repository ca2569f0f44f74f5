"""The towns that an unknown name is nearly the name of."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from fac_bert.places.gazetteer import Gazetteer, Match
from fac_bert.places.names import key_of, sound_of
from fac_bert.places.towns import Town, names_of

MIN_CHARACTERS = 6  # A shorter name is one slip away from too many others.
MIN_SLIPPED_CHARACTERS = 7
MAX_CHARACTERS = 30
MAX_SOUNDED_TOWNS = 8000  # A country's largest. Each thousand takes a twentieth of a second.


class Misspellings:
    """A town of `country` is found by its sound.

    One that the file has `named` is also found cut short, or with a letter added, lost or changed.
    """

    def __init__(
        self, gazetteer: Gazetteer, country: str, named: Iterable[tuple[str, Town]]
    ) -> None:
        self._sounds = _by_sound(gazetteer, country)
        self._slips: defaultdict[str, set[Town]] = defaultdict(set)
        self._starts: defaultdict[str, set[Town]] = defaultdict(set)
        for key, town in named:
            for slip in _slips(key):
                self._slips[slip].add(town)
            for end in range(MIN_CHARACTERS, len(key)):
                self._starts[key[:end]].add(town)

    def matches(self, key: str) -> list[Match]:
        if not MIN_CHARACTERS <= len(key) <= MAX_CHARACTERS:
            return []
        towns = self._sounds.get(sound_of(key)) or self._starts.get(key)
        towns = towns or {town for slip in _slips(key) for town in self._slips.get(slip, ())}
        return [Match(town, is_own_name=False) for town in sorted(towns)]


@lru_cache(maxsize=4)
def _by_sound(gazetteer: Gazetteer, country: str) -> dict[str, set[Town]]:
    found = defaultdict(set)
    for town in gazetteer.towns_in(country, limit=MAX_SOUNDED_TOWNS):
        for key in filter(str.isascii, map(key_of, names_of(town))):
            found[sound_of(key)].add(town)
    return found


def _slips(key: str) -> list[str]:
    """Two names are one slip apart if they share one of these. The first letter is seldom wrong."""
    if len(key) < MIN_SLIPPED_CHARACTERS:
        return []
    return [key, *(key[:at] + key[at + 1 :] for at in range(1, len(key)))]
