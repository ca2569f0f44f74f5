"""An address that is looked up, and which house it asks for in a street that it mentions."""

import re

from fac_bert.places.addresses import parse_address
from fac_bert.places.addresses.han import HAN
from fac_bert.places.addresses.labels import is_count, take_labels
from fac_bert.places.addresses.tokens import Gap, Shape, normal
from fac_bert.places.addresses.vocabulary import Role
from fac_bert.places.osm.mentions import Mention
from fac_bert.places.osm.numbers import Asked
from fac_bert.places.osm.spelling import Fit, key_of, kind_of, words_in

_NUMBER = re.compile(r"(\d+)([^\W\d]*?)号?")
_POSTCODE = re.compile(r"\d{5}")
_NOT_OF_HOUSE = (Role.FLAT, Role.FLOOR, Role.STAIR, Role.BLOCK, Role.ZONE, Role.AXIS)
_NUMBER_FIRST_KINDS = ("rue", "avenue", "boulevard")
_WORD_LETTERS = "aeoy"  # As in "Via Roma 12 a Faenza".


class Question:
    def __init__(self, text: str) -> None:
        self.words, self.address = words_in(text), parse_address(text)
        self._text = normal(text)
        labels = take_labels(self.words)
        self._stated = {label.start: label for label in labels.of(Role.NUMBER, Role.HOUSE)}
        self._others = {at for one in labels.of(*_NOT_OF_HOUSE) for at in range(one.start, one.end)}

    def asked(self, mention: Mention, has_stairs: bool) -> Asked | None:
        """`has_stairs` is for where a letter after the number is mostly a stair's."""
        before, after = self._number_before(mention), self._number_after(mention)
        if before is not None and (after is None or self._is_first(mention, before, after)):
            return _asked(self.words[before].text)
        if after is not None:
            return self._with_letter(after, has_stairs)
        # It may follow a building's name, or have its letter apart: "88 A Mill Road".
        address, key = self.address, key_of(self.words[mention.start : mention.end])
        is_there = address.number and address.kind and address.street in key
        return _asked(address.number) if is_there and not address.is_doubtful else None

    def _number_before(self, mention: Mention) -> int | None:
        words, at = self.words, mention.start - 1
        if not self._is_number(at) or words[at + 1].gap in (Gap.DOT, Gap.NONE):
            return None
        is_first = at == 0 or words[at].is_parted or Role.STOP in words[at - 1].roles
        # The number of "Beco 39, Porto Alegre" is not in Avenida Porto Alegre.
        needs_first = words[at + 1].is_parted or mention.fit is Fit.KINDLESS
        return at if is_first or not needs_first else None

    def _number_after(self, mention: Mention) -> int | None:
        words, at = self.words, mention.end
        if label := self._stated.get(at):
            return next(own for own in range(at, label.end) if words[own].shape is not Shape.WORD)
        is_house = self._is_number(at) and not (
            _POSTCODE.match(words[at].text) or is_count(words, at)
        )
        return at if is_house else None

    def _is_first(self, mention: Mention, before: int, after: int) -> bool:
        """Whether the house's is the number before the street, where there is one on each side."""
        words = self.words
        if Role.STREET_AFTER in words[mention.end - 1].roles:
            return True
        if mention.end in self._stated:
            return False
        is_custom = kind_of(words[mention.start]) in _NUMBER_FIRST_KINDS
        return words[after].is_parted or (is_custom and (before == 0 or words[before].is_parted))

    def _with_letter(self, at: int, has_stairs: bool) -> Asked:
        written, address = self.words[at].text, self.address
        if address.flat and written.startswith(f"{address.number}/"):
            return Asked(address.number)
        number, letter, *_ = _asked(written)
        if letter or not number.isdecimal():
            return Asked(number, letter, may_be_stair=has_stairs and self._is_flat(at + 1))
        if at + 1 == len(self.words) or at + 1 in self._others or self.words[at + 1].is_parted:
            return Asked(number)
        following = self.words[at + 1]
        letter, is_code = following.text[0], following.shape is Shape.CODE
        if not (is_code or following.is_letter) or HAN.search(letter):
            return Asked(number)
        is_word = letter in _WORD_LETTERS and address.number != number + letter
        if is_word and not (has_stairs or is_code or self._is_flat(at + 2)):
            return Asked(number)
        is_capital = f"{number} {letter.upper()}" in self._text and not self._text.isupper()
        return Asked(number, letter, may_be_stair=has_stairs, is_surely_stair=is_capital)

    def _is_flat(self, at: int) -> bool:
        if at >= len(self.words):
            return False
        word = self.words[at]
        is_bare = word.shape is Shape.NUMBER and len(word.text) <= 3 and not word.is_parted
        return is_bare or Role.FLAT in word.roles

    def _is_number(self, at: int) -> bool:
        is_free = 0 <= at < len(self.words) and at not in self._others
        return is_free and self.words[at].shape is Shape.NUMBER


def _asked(written: str) -> Asked:
    parts = _NUMBER.fullmatch(written)
    return Asked(parts[1], parts[2]) if parts else Asked(written)
