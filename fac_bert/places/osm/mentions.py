"""The stretches of an address that are names on the map."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fac_bert.places.addresses.tokens import Gap, Shape, Token
from fac_bert.places.addresses.vocabulary import Role
from fac_bert.places.osm.features import Sort
from fac_bert.places.osm.index import Index, Named, distinct
from fac_bert.places.osm.spelling import Fit, caseless_key, key_of, kind_of, written_key

MAX_WORDS = 40  # Of an address.
MAX_NAME_WORDS = 9
MIN_GUESSED_LETTERS = 6
GUESS_LETTERS = 3  # A guess must explain that many more, to win over a name that is spelled right.
_CLOSING = {Role.STREET_ENDING, Role.QUARTER_AFTER, Role.HOME_AFTER, Role.NUMBER}
_PLACES = {Sort.QUARTER, Sort.VILLAGE, Sort.TOWN, Sort.CITY}


class Mention(NamedTuple):
    start: int
    end: int
    fit: Fit
    letters: int
    found: list[Named]  # Those that fit equally well.

    @property
    def merit(self) -> tuple[int, int]:
        return self.letters - GUESS_LETTERS * (self.fit is Fit.GUESSED), -self.fit

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


class Mentions(NamedTuple):
    streets: list[Mention]
    buildings: list[Mention]
    places: list[Mention]
    keys: set[str]  # Of every stretch, since houses name towns that the map has no point for.


def mentions_in(words: Sequence[Token], index: Index) -> Mentions:
    mentions = Mentions([], [], [], set())
    words = words[:MAX_WORDS]
    for start in range(len(words)):
        for end in _ends(words, start):
            if not _add_known(mentions, words, start, end, index):
                break
    sure = [mention for mention in mentions.streets if mention.fit < Fit.KINDLESS]
    for stretch in _doubtful(words):
        is_free = all(_is_longer(stretch, one) for one in sure if one.overlaps(stretch))
        if is_free and (guessed := _guessed(words, stretch, index)):
            mentions.streets.append(stretch._replace(found=guessed))
    return mentions


def _ends(words: Sequence[Token], start: int) -> Iterator[int]:
    for last in range(start, min(start + MAX_NAME_WORDS, len(words))):
        if last > start and words[last].gap is Gap.BREAK:
            return
        yield last + 1


def _add_known(
    mentions: Mentions, words: Sequence[Token], start: int, end: int, index: Index
) -> bool:
    """Returns whether a longer stretch may be a name too."""
    own = words[start:end]
    mentions.keys.add(key := key_of(own))
    fits = {caseless_key(own): Fit.LOOSE, written_key(own): Fit.EXACT, key: Fit.EXACT}
    begun = [one for one in fits if index.has_start(one)]
    found = [(max(fit, fits[one]), named) for one in begun for fit, named in index.under(one)]
    lists = (
        (mentions.streets, {Sort.STREET, Sort.HAMLET}),
        (mentions.buildings, {Sort.BUILDING}),
        (mentions.places, _PLACES),
    )
    for kept, sorts in lists if found else ():
        if own_sort := [(fit, named) for fit, named in found if named.sort in sorts]:
            best = min(fit for fit, _ in own_sort)
            fitting = distinct(named for fit, named in own_sort if fit == best)
            kept.append(Mention(start, end, best, _letters(own), fitting))
    # A particle or a letter has another key once a word follows it, and towns have two words.
    return bool(begun) or len(own) == 1 or own[-1].is_letter or Role.PARTICLE in own[-1].roles


def _doubtful(words: Sequence[Token]) -> Iterator[Mention]:
    """The stretches that look like a street, and so are worth a guess."""
    is_number = [
        *(word.shape is Shape.NUMBER or Role.NUMBER in word.roles for word in words),
        False,
    ]
    is_parted = [True, *(word.is_parted for word in words[1:]), True]
    for start, first in enumerate(words):
        for end in _ends(words, start):
            last, is_numbered = words[end - 1], is_number[start - 1] or is_number[end]
            has_kind = Role.STREET_BEFORE in first.roles or bool(kind_of(last))
            is_likely = has_kind or is_numbered or (is_parted[start] and is_parted[end])
            letters = _letters(words[start:end])
            if is_likely and last.shape is Shape.WORD and letters >= MIN_GUESSED_LETTERS:
                yield Mention(start, end, Fit.GUESSED, letters, [])
            if not _CLOSING.isdisjoint(last.roles):
                break


def _letters(words: Sequence[Token]) -> int:
    return sum(len(word.text) for word in words)


def _is_longer(guess: Mention, sure: Mention) -> bool:
    """The S of "S Mill Road" is no typo, though "Pini Mill Road" may have one."""
    is_around = guess.start <= sure.start and sure.end <= guess.end
    return is_around and guess.letters >= sure.letters + GUESS_LETTERS


def _guessed(words: Sequence[Token], stretch: Mention, index: Index) -> list[Named]:
    """The streets that it is one typo from, or the start of, as "Mannerheimint. 12" is."""
    own, following = words[stretch.start : stretch.end], words[stretch.end : stretch.end + 1]
    keys = []
    is_numbered = any(word.shape is Shape.NUMBER or Role.NUMBER in word.roles for word in following)
    if is_numbered and len(own[-1].text) >= MIN_GUESSED_LETTERS - 1 and not any(map(kind_of, own)):
        keys += index.completed(key_of(own))
    keys += [
        one
        for key in {key_of(own), written_key(own), caseless_key(own)}
        for one in index.mistyped(key)
    ]
    found = (each for key in keys for each in index.under(key))
    return distinct(named for fit, named in found if fit < Fit.LOOSE and named.sort is Sort.STREET)
