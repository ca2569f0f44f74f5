"""A place as a post writes it, taken apart: "12 Mill Street Corven" is an address and a town."""

from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from fac_bert.places import regions
from fac_bert.places.names import (
    DWELLINGS,
    PLAIN_STREET_ENDINGS,
    STREET_ENDINGS,
    STREET_OPENINGS,
    TOWN_WORDS,
    has_digit,
    has_street,
    is_address,
    key_of,
    parts_of,
    placed_words,
    words_of,
)
from fac_bert.vocabulary import listed

MAX_NAME_WORDS = 4
_UNFINISHED = (STREET_OPENINGS - STREET_ENDINGS) | listed(
    "de, du, des, del, la, le, of, da, do, san"
)
_JOINING_WORDS = listed("in, at, near, en, a, nan, sa")


class Part(NamedTuple):
    text: str
    key: str
    is_address: bool = False
    within: str | None = None  # The key of the country or province that is written after it.


def candidate_keys(name: str) -> Iterator[str]:
    """Every key that `parse` may ask about."""
    for text in parts_of(name):
        words = words_of(text)
        yield from (key_of(words), key_of(_bare(words)))
        for count in range(1, min(len(words), MAX_NAME_WORDS + 1)):
            yield from (key_of(words[:count]), key_of(words[-count:]))


def parse(name: str, towns: Collection[str], named_alone: Container[str]) -> list[Part]:
    """`towns` are the gazetteer's keys, and `named_alone` those of the file's own names."""
    parts = [part for text in parts_of(name) for part in _split(text, towns, named_alone)]
    # In "12, Mill Street" the number is no place of its own.
    parts = [p for p in parts if not (p.is_address and _is_only_number(p.text))] or parts
    return [
        part._replace(within=next((p.key for p in parts[at + 1 :] if _is_wide(p.key)), None))
        for at, part in enumerate(parts)
    ]


def _split(text: str, towns: Collection[str], named_alone: Container[str]) -> list[Part]:
    words = words_of(text)
    key = key_of(words)
    if (key in towns and not _is_surely_address(words)) or _is_wide(key):
        return [Part(text, key)]
    if not is_address(words) and key_of(_bare(words)) in towns:
        return [Part(text, key_of(_bare(words)))]
    placed = placed_words(text)
    for at in range(max(1, len(placed) - MAX_NAME_WORDS), len(placed)):
        head, tail = ([word for _, _, word in side] for side in (placed[:at], placed[at:]))
        head, last = head[:-1] if head[-1] in _JOINING_WORDS and at > 1 else head, key_of(tail)
        if is_address(tail) or tail[0] in STREET_ENDINGS | _JOINING_WORDS:
            continue
        # Each side must be whole: "Rue Paris" is a street, and "New Mexico" is not in Mexico.
        if _is_whole_address(head):
            follows_street = head[-1] in PLAIN_STREET_ENDINGS and bool(set(tail) - TOWN_WORDS)
            is_parted = follows_street or last in towns or last in named_alone or _is_wide(last)
        else:
            is_known = key_of(head) in towns or key_of(head) in named_alone
            is_parted = is_known and not is_address(head) and _is_wide(last)
        if is_parted:
            before, after = text[: placed[len(head) - 1][1]], text[placed[at][0] :]
            return [*_split(before, towns, named_alone), Part(after, last)]
    # Some towns number their streets: "Delmas 33".
    is_numbered = len(placed) > 1 and placed[-1][2].isdecimal() and not is_address(words[:-1])
    if is_numbered and key_of(words[:-1]) in towns and DWELLINGS.isdisjoint(words):
        return [Part(text[: placed[-2][1]], key_of(words[:-1])), Part(text, key, is_address=True)]
    return [Part(text, key, is_address(words))]


def _is_whole_address(words: list[str]) -> bool:
    is_numbered = len(words) > 1 and has_digit(words[0]) != has_digit(words[-1])
    return (has_street(words) or is_numbered) and words[-1] not in _UNFINISHED


def _is_surely_address(words: list[str]) -> bool:
    """Federal Way and Port St Lucie are towns, but no one who writes Church Street means one."""
    is_street = words[-1] in PLAIN_STREET_ENDINGS or words[0] in STREET_OPENINGS
    return is_address(words) and (is_street or any(map(has_digit, words)))


def _is_only_number(text: str) -> bool:
    return all(has_digit(word) or word in DWELLINGS for word in words_of(text))


def _is_wide(key: str) -> bool:
    return key in regions.countries() or key in regions.provinces()


def _bare(words: list[str]) -> list[str]:
    kept = [at for at, word in enumerate(words) if word not in TOWN_WORDS]
    return words[kept[0] : kept[-1] + 1] if kept else words
