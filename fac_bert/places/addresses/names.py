"""The names in an address, found by the words that say what they name: Street, Rua, Mahallesi."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fac_bert.places.addresses.labels import is_count
from fac_bert.places.addresses.parts import HOME, Name
from fac_bert.places.addresses.tokens import Gap, Shape, Token
from fac_bert.places.addresses.vocabulary import Role

MAX_NAME_WORDS = 6
STREETS = (Role.STREET_AFTER, Role.STREET_ENDING, Role.STREET_BEFORE, Role.NUMBERED_STREET)
HOMES = (Role.HOME_AFTER, Role.HOME_BEFORE, Role.FAMILY_HOME)
BUILDINGS = (*HOMES, Role.VENUE_AFTER, Role.VENUE_BEFORE)
SETTLEMENTS = (Role.SETTLEMENT_AFTER, Role.SETTLEMENT_BEFORE)
QUARTERS = (*SETTLEMENTS, Role.QUARTER_AFTER, Role.QUARTER_BEFORE)
# In these a number before the name is a part of it, and "No 3/15" is flat 15 of number 3.
TURKISH_KINDS = ("sokak", "cadde", "bulvar", "yolu", "cikmaz")

_AFTER = (
    *(Role.STREET_AFTER, Role.STREET_ENDING, Role.QUARTER_AFTER, Role.SETTLEMENT_AFTER),
    *(Role.HOME_AFTER, Role.FAMILY_HOME, Role.VENUE_AFTER),
)
_OPENINGS = (Role.STREET_BEFORE, Role.QUARTER_BEFORE, Role.SETTLEMENT_BEFORE)
_BEFORE = (*_OPENINGS, Role.HOME_BEFORE, Role.VENUE_BEFORE)
_NO_NAME = frozenset({Role.STOP, Role.CROSSING, Role.BESIDE_BEFORE, Role.BESIDE_AFTER})
_NAMELESS = frozenset({Role.GENERIC, Role.PARTICLE})
_IN_DATES = frozenset({Role.PARTICLE, Role.MONTH, Role.BINDING})
_UMLAUT = re.compile("(?<=[aou])e")
_GERMAN_KINDS = ("strasse", "weg", "gasse", "allee", "platz", "damm", "ufer", "pfad", "steig")
_YEAR = re.compile(r"1[789]\d\d")


class Found(NamedTuple):
    role: Role
    name: Name
    start: int
    end: int
    direction: str = ""


@dataclass
class Names:
    """Reads the tokens that no label has taken."""

    tokens: list[Token]
    found: list[Found] = field(default_factory=list)

    def take_marked(self) -> None:
        tokens = self.tokens
        for at, token in enumerate(tokens):
            if token.shape is Shape.NUMBER and not token.is_taken:
                self._take_after_number(at)
        for at, role in self._markers(_AFTER):
            self._take_left(at, role)
        for at, role in self._markers(_BEFORE):
            self._take_right(at, role)
        self.found.sort(key=lambda found: found.start)

    def of(self, roles: tuple[Role, ...]) -> list[Found]:
        return [found for found in self.found if found.role in roles]

    def is_word(self, at: int) -> bool:
        """Whether there is a word there that is free to be in a name."""
        if not 0 <= at < len(self.tokens):
            return False
        token = self.tokens[at]
        is_word = token.shape is Shape.WORD or token.shape is Shape.ORDINAL
        return is_word and not token.is_taken and _NO_NAME.isdisjoint(token.roles)

    def is_number(self, at: int) -> bool:
        is_there = 0 <= at < len(self.tokens)
        return is_there and self.tokens[at].shape is Shape.NUMBER and not self.tokens[at].is_taken

    def words_from(self, start: int) -> int:
        """Where the words that start there end."""
        end = start
        while self.is_word(end) and end - start < MAX_NAME_WORDS:
            if end > start and self.tokens[end].is_parted:
                break
            end += 1
        return end

    def words_until(self, end: int) -> int:
        """Where the words that end there start."""
        start = end
        while self.is_word(start - 1) and end - start < MAX_NAME_WORDS:
            if start < end and (
                self.tokens[start].is_parted
                or Role.COUNTED in self.tokens[start - 1].roles
                or self.tokens[start].shape is Shape.ORDINAL
            ):
                break
            start -= 1
        return start

    def take(self, role: Role, kind: str, words: range, marker: int | None, is_whole: bool) -> None:
        """The name's words, from those that surely are in it outwards, and the word of its kind."""
        tokens, direction = self.tokens, ""
        ends = [words[0], words[-1], words[0] if marker is None else marker]
        start, end = min(ends), max(ends) + 1
        if role is Role.STREET_AFTER:
            words, direction, end = self._without_direction(words, end)
        own = [tokens[at] for at in words]
        cuts = [len(own)] if is_whole else _cuts(own, words.step, role in STREETS)
        if role in BUILDINGS:
            cuts = [cut for cut in cuts if any(_NAMELESS.isdisjoint(t.roles) for t in own[:cut])]
        if not cuts:
            return
        readings = dict.fromkeys(_key(own[:cut][:: words.step], kind) for cut in cuts)
        doubtful = {id(token) for token in own[cuts[0] :]}
        for token in tokens[start:end]:
            token.is_taken = id(token) not in doubtful
        name = Name(HOME if role in HOMES else kind, tuple(readings))
        self.found.append(Found(role, name, start, end, direction))
        for token in own[cuts[0] :]:
            token.roles = {Role.STOP: ""}  # It is left for the rest, and is in no other name.

    def _markers(self, roles: tuple[Role, ...]) -> Iterator[tuple[int, Role]]:
        for at, token in enumerate(self.tokens):
            if token.roles and not token.is_taken:
                for role in roles:
                    if role in token.roles:
                        yield at, role
                        break

    def _take_after_number(self, number: int) -> None:
        """ "12 Old School House Lane": all that is between the number and the kind is the name."""
        tokens, start = self.tokens, number + 1
        end = self.words_from(start)
        kinds = [at for at in range(start + 1, end) if Role.STREET_AFTER in tokens[at].roles]
        if not kinds:
            return
        marker = kinds[0]
        while marker + 1 in kinds and self._goes_on(marker):
            marker += 1
        first, is_one_word = tokens[start], marker == start + 1
        if first.is_parted and not (number == 0 or tokens[number].is_parted):
            return
        if self._is_title(marker) and any(Role.STREET_BEFORE in t.roles for t in tokens[:marker]):
            return
        if Role.MEASURE in first.roles and is_one_word:
            start = number
        elif is_count(tokens, number) and not is_one_word and len(tokens[number].text) <= 2:
            return
        elif first.text in "abcd" and first.is_letter and not is_one_word:
            tokens[number].text += first.text
            first.is_taken, first.shape, start = True, Shape.NOISE, start + 1
        kind = tokens[marker].roles[Role.STREET_AFTER]
        self.take(Role.STREET_AFTER, kind, range(marker - 1, start - 1, -1), marker, True)
        if start > number:
            self.found[-1] = self.found[-1]._replace(start=number + 1)

    def _goes_on(self, marker: int) -> bool:
        """Whether the next word is the true kind, as in "Oak Trail Drive"."""
        following = self.tokens[marker + 1 : marker + 2]
        if not following or following[0].is_taken or following[0].is_parted:
            return False
        roles = following[0].roles
        is_kind = Role.STREET_AFTER in roles or Role.STREET_ENDING in roles
        is_street = not self.tokens[marker].roles.keys().isdisjoint(STREETS)
        # "Oak Drive St Louis" ends at Drive, and "Church St Dunmere" doesn't end at Church.
        return (is_kind and not (is_street and self._is_title(marker + 1))) or (
            Role.QUARTER_AFTER in roles and not is_street
        )

    def _is_title(self, at: int) -> bool:
        is_followed = self.is_word(at + 1) and not self.tokens[at + 1].is_parted
        return Role.TITLE in self.tokens[at].roles and is_followed

    def _take_left(self, marker: int, role: Role) -> None:
        tokens = self.tokens
        if tokens[marker].is_parted or self._goes_on(marker) or self._opens_name(marker):
            return
        start = self.words_until(marker)
        if tokens[marker].gap is Gap.NONE and start < marker:  # "Hauptstraße" is whole.
            start = marker - _cuts(tokens[start:marker][::-1], -1, is_street=True)[0]
        opening = next((at for at in range(marker - 1, start - 1, -1) if self._opens(at)), None)
        if opening is not None:
            own = [t for t in tokens[opening + 1 : marker] if Role.PARTICLE not in t.roles]
            if self._is_title(marker) or len(own) == 1 or (not own and role not in STREETS):
                return
            start = opening + 2 if own else start
        if role is not Role.STREET_AFTER or start == marker:
            start = self._with_number(start, marker, role)
        if all(Role.PARTICLE in t.roles and not t.is_letter for t in tokens[start:marker]):
            return
        before = tokens[start - 1] if start else None
        is_whole = role not in QUARTERS and before is not None and before.is_taken
        is_whole = is_whole and (role in STREETS or tokens[start - 1].shape is Shape.WORD)
        kind = tokens[marker].roles[role]
        self.take(role, kind, range(marker - 1, start - 1, -1), marker, is_whole)

    def _with_number(self, start: int, marker: int, role: Role) -> int:
        """Where the name starts, if it has a number: "154. Sokak", "Serin 8 Apartmanı"."""  # noqa: RUF002
        tokens = self.tokens
        if not self.is_number(start - 1) or tokens[start].is_parted:
            return start
        if start == marker:
            is_named = role in BUILDINGS and not tokens[start - 1].is_parted
            return self.words_until(start - 1) if is_named else start - 1
        is_short = len(tokens[start - 1].text) <= 2 or tokens[start].gap is Gap.DOT
        is_turkish = role is Role.QUARTER_AFTER or tokens[marker].roles[role] in TURKISH_KINDS
        may_be_ranked = role is Role.STREET_ENDING or Role.COUNTED in tokens[start].roles
        has_numbers = is_turkish or (may_be_ranked and tokens[start].gap is Gap.DOT)
        follows_street = start > 1 and Role.STREET_ENDING in tokens[start - 2].roles
        is_house = follows_street and tokens[start].gap is not Gap.DOT
        return start - 1 if is_short and has_numbers and not is_house else start

    def _opens(self, at: int) -> bool:
        """Whether a word there, such as "Rua", starts a name."""
        token = self.tokens[at]
        if token.roles.keys().isdisjoint(_OPENINGS):
            return False
        is_first = at == 0 or token.is_parted or self.tokens[at - 1].shape is Shape.NUMBER
        return is_first or not (token.is_letter and token.text.isascii())

    def _opens_name(self, marker: int) -> bool:
        """Whether a word that may stand on either side, as "Avenue" may, has its name after it."""
        tokens = self.tokens
        if tokens[marker].roles.keys().isdisjoint(_BEFORE) or tokens[marker].gap is Gap.NONE:
            return False
        end = self.words_from(marker + 1)
        if end == marker + 1 or tokens[marker + 1].is_parted:
            return False
        if not self.is_word(marker - 1):
            return True
        if tokens[marker - 1].shape is Shape.ORDINAL:
            return False
        is_numbered = (
            self.is_number(end) and len(tokens[end].text) < 5 and not is_count(tokens, end)
        )
        is_labelled = end < len(tokens) and Role.NUMBER in tokens[end].roles
        is_english = tokens[marker].text in ("ave", "blvd", "pl", "place")
        is_followed = is_numbered or is_labelled or Role.PARTICLE in tokens[marker + 1].roles
        return is_followed and not is_english

    def _take_right(self, marker: int, role: Role) -> None:
        tokens, start = self.tokens, marker + 1
        if start == len(tokens) or tokens[start].gap is Gap.BREAK:
            return
        if role in _OPENINGS and not self._opens(marker):
            return
        is_ranked = self.is_word(marker - 1) and tokens[marker - 1].shape is Shape.ORDINAL
        if is_ranked and role is Role.STREET_BEFORE and not tokens[marker].is_parted:
            # "2ª Travessa Lima" is read as "Travessa 2ª Lima" is.
            kind, rank = tokens[marker], tokens[marker - 1]
            kind.gap, rank.gap = rank.gap, kind.gap
            tokens[marker - 1 : marker + 1] = kind, rank
            marker, start = marker - 1, marker
        if self.is_number(start):
            is_date = any(t.roles.keys() & _IN_DATES for t in tokens[start + 1 : start + 2])
            end = self._name_end(start + 1) if is_date else start + 1
        else:
            end = self._name_end(start)
        end = self._with_own_number(start, end) if role is Role.STREET_BEFORE else end
        if end == start:
            return
        is_closed = end < len(tokens) and (
            (
                self.is_number(end)
                and len(tokens[end].text) < 5
                and not self._is_postcode(marker, end)
            )
            or Role.NUMBER in tokens[end].roles
            or (tokens[end].is_parted and end - start <= 2)
        )
        is_whole = is_closed and role not in QUARTERS
        self.take(role, tokens[marker].roles[role], range(start, end), marker, is_whole)

    def _is_postcode(self, marker: int, at: int) -> bool:
        return self.is_number(marker - 1) and len(self.tokens[at].text) == 4

    def _name_end(self, start: int) -> int:
        """It ends before the next name's kind, and not in a particle."""
        tokens, end = self.tokens, self.words_from(start)
        for at in range(start + 1, end):
            is_named = Role.PARTICLE not in tokens[at - 1].roles
            is_marker = not tokens[at].roles.keys().isdisjoint(_BEFORE) and not tokens[at].is_letter
            if is_named and is_marker and at + 1 < len(tokens) and not self.is_number(at + 1):
                end = at
                break
        if end == start + 1 and Role.PARTICLE in tokens[start].roles and self.is_number(end):
            has_month = any(Role.MONTH in token.roles for token in tokens[end + 1 : end + 2])
            return self._name_end(end + 1) if has_month else end
        while end > start + 1 and Role.PARTICLE in tokens[end - 1].roles:
            end -= 1
        return end

    def _with_own_number(self, start: int, end: int) -> int:
        """ "Jalan Melati 2 No. 5" and "rue du 8 Mai 1945" end in numbers that are no house's."""
        tokens = self.tokens
        if end == start or not self.is_number(end) or tokens[end].is_parted:
            return end
        is_labelled = any(Role.NUMBER in token.roles for token in tokens[end + 1 : end + 2])
        is_year = tokens[start].text == "du" and Role.MONTH in tokens[end - 1].roles
        return end + 1 if is_labelled or (is_year and _YEAR.fullmatch(tokens[end].text)) else end

    def _without_direction(self, words: range, end: int) -> tuple[range, str, int]:
        """The N of "N Main St" or "Main St N". "North Street" has none."""
        tokens, outer = self.tokens, min(words)
        if len(words) > 1 and (direction := tokens[outer].roles.get(Role.DIRECTION)):
            return (words[:-1] if words.step < 0 else words[1:]), direction, end
        if self.is_word(end) and not tokens[end].is_parted:
            direction = tokens[end].roles.get(Role.DIRECTION, "")
            is_last = self.words_from(end) == end + 1
            if direction and (is_last or len(tokens[end].text) <= 2 or direction == "extension"):
                return words, direction, end + 1
        return words, "", end


def _cuts(own: list[Token], step: int, is_street: bool) -> list[int]:
    """After how many of its words the name may end."""
    cuts, has_name = [], False
    for count in range(1, len(own)):
        last, following = own[count - 1], own[count]
        has_name = has_name or not (Role.TITLE in last.roles or Role.PARTICLE in last.roles)
        is_hyphened = is_street and (following if step > 0 else last).gap is Gap.HYPHEN
        is_bound = Role.BINDING in following.roles or following.shape is not Shape.WORD
        is_bound = is_bound or (is_street and Role.DIRECTION in following.roles)
        is_open = step > 0 and (Role.PARTICLE in last.roles or Role.TITLE in last.roles)
        is_only_number = last.shape is not Shape.WORD and count == 1 and (step > 0 or not is_street)
        if has_name and not (is_hyphened or is_bound or is_open or is_only_number):
            cuts.append(count)
    return [*cuts, len(own)]


def plain_name(token: Token) -> str:
    """A word of a name, the same whether it is abbreviated or not."""
    roles = token.roles
    if not roles:
        is_arabic = token.text.startswith("ال") and len(token.text) > 3
        return token.text[2:] if is_arabic else token.text
    full = roles.get(Role.TITLE) or roles.get(Role.FEATURE) or roles.get(Role.STREET_AFTER)
    return full or token.text.replace(" ", "")


def _key(words: list[Token], kind: str) -> str:
    kept = [word for word in words if Role.PARTICLE not in word.roles] or words
    key = "".join(map(plain_name, kept))
    return _UMLAUT.sub("", key) if kind in _GERMAN_KINDS else key
