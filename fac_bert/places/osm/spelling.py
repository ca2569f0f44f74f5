"""The keys under which a name on the map is found, however a post spells it."""

import re
import zlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from fac_bert.places.addresses.han import HAN
from fac_bert.places.addresses.names import plain_name
from fac_bert.places.addresses.tokens import Gap, Shape, Token, tokens_of
from fac_bert.places.addresses.typos import shortenings
from fac_bert.places.addresses.vocabulary import Role, glued_kind
from fac_bert.vocabulary import listed

MIN_TYPO_NAME_LETTERS = 5  # Apart from its kind. Rua Lima is no slip for Rua Lira.
KINDS = (Role.STREET_AFTER, Role.STREET_ENDING, Role.STREET_BEFORE, Role.NUMBERED_STREET)
_OTHER_KINDS = (Role.HOME_AFTER, Role.HOME_BEFORE, Role.VENUE_AFTER, Role.VENUE_BEFORE)
# These share their abbreviations.
_ALIKE = dict.fromkeys(("street", "strasse", "saint", "rua", "rue"), "st") | {
    "drive": "dr",
    "doctor": "dr",
    "apartman": "apartments",
}
_IN_NAMES = listed("saint, san, santa, mount, fort, jean, juan, jose, joao, francisco")
_UMLAUT = re.compile("(?<=[aou])e")
_FINNISH_CASE = re.compile(r"(?:ll[ae]|lta|s[st]a|n)$")
_FINNISH_STEMS = {
    "kadu": "katu",
    "polu": "polku",
    "ranna": "ranta",
    "mae": "maki",
    "karje": "karki",
    "kaare": "kaari",
    "rintee": "rinne",
    "penkere": "penger",
    "puistiko": "puistikko",
}
_FINNISH_STEM = re.compile(f"(?:{'|'.join(_FINNISH_STEMS)})$")
_SLAVIC_CASE = re.compile(r"(?<=\w{3})(?:ого|ому|[аяоеиіуюыь]{1,2}|i?ej|(?<=[skcwn])[ai])$")  # noqa: RUF001


class Fit(IntEnum):
    """How far a key is from the name. The nearest that is found wins."""

    EXACT = 0
    OTHER_NAME = 1
    LOOSE = 2  # Without a title or a direction, or in another case.
    KINDLESS = 3
    GUESSED = 4  # Cut short, or mistyped.


def words_in(text: str) -> list[Token]:
    """As `tokens_of`, but always with a glued kind apart, and with each Han character apart."""
    words = []
    for token in tokens_of(text):
        if token.shape is Shape.WORD and HAN.search(token.text):
            gaps = [token.gap, *[Gap.NONE] * (len(token.text) - 1)]
            words += [
                Token(c, Shape.WORD, gap, {}) for c, gap in zip(token.text, gaps, strict=True)
            ]
        elif token.shape is Shape.WORD and not token.roles and (cut := glued_kind(token.text)):
            name, kind = cut[0], {Role.STREET_ENDING: next(iter(cut[1].roles.values()))}
            words.append(Token(name, Shape.WORD, token.gap, {}))
            words.append(Token(token.text.removeprefix(name), Shape.WORD, Gap.NONE, kind))
        else:
            words.append(token)
    return words


def kind_of(word: Token) -> str:
    return next((word.roles[role] for role in KINDS if role in word.roles), "")


def key_of(words: Sequence[Token]) -> str:
    """With abbreviations spelled out, and without particles."""
    return "".join(_full_words(words))


def written_key(words: Sequence[Token]) -> str:
    return "".join(word.text if word.shape is Shape.WORD else f"{word.text}." for word in words)


def caseless_key(words: Sequence[Token]) -> str:
    """The same for Annankatu and Annankadulla, and for Садовая and Садовой."""
    *others, last = _full_words(words)
    if (stem := _FINNISH_CASE.sub("", last)) != last and not words[-1].roles:
        last = _FINNISH_STEM.sub(lambda found: _FINNISH_STEMS[found[0]], stem)
    is_slavic = not last.isascii() or "ulica" in others
    return "".join(_SLAVIC_CASE.sub("", word) if is_slavic else word for word in (*others, last))


@lru_cache(maxsize=2**14)
def name_key(name: str) -> str:
    return key_of(words_in(name))


def street_keys(name: str) -> Iterator[tuple[str, Fit]]:
    if not (words := words_in(name)):
        return
    yield from ((key, Fit.EXACT) for key in (key_of(words), written_key(words)))
    yield caseless_key(words), Fit.LOOSE
    if len(words) > 2:
        for direction, others in ((words[0], words[1:]), (words[-1], words[:-1])):
            if Role.DIRECTION in direction.roles:
                yield key_of([direction, *others]), Fit.EXACT
                yield key_of([*others, direction]), Fit.EXACT
                yield key_of(others), Fit.LOOSE
    if len(words) > 1 and (parts := _kind_and_name(words)):
        kind, own = parts
        is_on_either_side = Role.STREET_BEFORE in kind.roles and Role.STREET_ENDING in kind.roles
        orders = [[kind, *own], [*own, kind]] if is_on_either_side else []
        yield from ((key_of(order), Fit.EXACT) for order in orders)
        yield from ((caseless_key(order), Fit.LOOSE) for order in orders)
        for count in range(len(own)):
            if count and own[count - 1].roles.get(Role.TITLE, "saint") in _IN_NAMES:
                break
            if count:
                bare = [kind, *own[count:]] if kind is words[0] else [*own[count:], kind]
                yield key_of(bare), Fit.LOOSE
            if sum(len(word.text) for word in own[count:] if word.shape is Shape.WORD) > 2:
                yield key_of(own[count:]), Fit.KINDLESS


def typo_keys(name: str) -> set[str]:
    """Those that a post may have one letter of wrong."""
    words = words_in(name)
    own = parts[1] if len(words) > 1 and (parts := _kind_and_name(words)) else words
    letters = sum(len(word.text) for word in own if word.shape is Shape.WORD)
    is_long = letters >= MIN_TYPO_NAME_LETTERS and not HAN.search(name)
    return {key_of(words), written_key(words)} if is_long else set()


def typo_hashes(key: str) -> set[int]:
    """Keys that are a typo apart share one."""
    return {zlib.crc32(one.encode()) for one in (key, *shortenings(key))}


def _kind_and_name(words: list[Token]) -> tuple[Token, list[Token]] | None:
    if Role.STREET_AFTER in words[-1].roles or Role.STREET_ENDING in words[-1].roles:
        return words[-1], words[:-1]
    return (words[0], words[1:]) if Role.STREET_BEFORE in words[0].roles else None


def _full_words(words: Sequence[Token]) -> list[str]:
    full = []
    for at, word in enumerate(words):
        if word.shape is not Shape.WORD:
            full.append(f"{word.text}.")  # "Rua 1 2" is not "Rua 12".
        elif not word.roles:
            full.append(_UMLAUT.sub("", plain_name(word)))
        elif at == len(words) - 1 and word.is_letter:  # The C of "Rua C" is no Calle.
            full.append(word.text)
        elif Role.PARTICLE not in word.roles or at == len(words) - 1:
            kinds = (word.roles[role] for role in _OTHER_KINDS if role in word.roles)
            own = kind_of(word) or word.roles.get(Role.DIRECTION) or next(kinds, plain_name(word))
            full.append(_ALIKE.get(own, own))
    return full
