"""Which messages are of one household.

A wrong merge hides a household, so any doubt keeps messages apart. They meet under keys, such as a
house's, and only those under one key are compared.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

from fac_bert.cases.messages import Message
from fac_bert.cases.posts import by_time
from fac_bert.cases.whereabouts import Whereabouts
from fac_bert.places.addresses import house_keys

MAX_ACCOUNTS = 60  # Of one house, that are compared. Of more, only those that are alike join.
MAX_SHARERS = 6  # Of a number or a position. With more it is an office's, or a town's centre.
MAX_SENDERS_PLEAS = 8  # Whoever sends more is passing on those of others.
POSITION_DECIMALS = 5  # About a metre.
# How long after a sender's last message the next one still goes on with it.
PLEA_GAP, DETAIL_GAP, RESCUE_GAP = timedelta(hours=24), timedelta(minutes=15), timedelta(hours=72)

HOUSE, POSITION, PHONE, SENDER = "house", "position", "phone", "sender"


@dataclass(eq=False)
class Household:
    messages: list[Message]
    whereabouts: Whereabouts
    lists_houses: bool  # It is one post about several, which must not become a bridge between them.
    has_plea: bool
    evidence: set[str] = field(default_factory=set)  # The kinds that joined its messages.


class Joined(NamedTuple):
    households: list[Household]  # Those with a plea.
    common_positions: set[Hashable]  # The keys of those that are no one household's.


def join(messages: Sequence[Message]) -> Joined:
    joiner = _Joiner()
    common = set[Hashable]()
    for own in under_keys(messages, _house_keys).values():
        joiner.join_house(own)
    for key, own in under_keys(messages, position_keys).items():
        if len(joiner.households(own)) > MAX_SHARERS:
            common.add(key)
        else:
            joiner.join_if_private(own, POSITION)
    for own in _under_phones(messages):
        joiner.join_if_private(own, PHONE)
    for own in under_keys(messages, sender_keys).values():
        joiner.follow_sender(own)
    return Joined(joiner.households(m for m in messages if m.is_plea), common)


def under_keys(
    messages: Iterable[Message], keys: Callable[[Message], Iterable[Hashable]]
) -> dict[Hashable, list[Message]]:
    """Only the keys that several messages have, of which one is a plea."""
    found = defaultdict(list)
    for message in messages:
        for key in dict.fromkeys(keys(message)):
            found[key].append(message)
    return {k: own for k, own in found.items() if len(own) > 1 and any(m.is_plea for m in own)}


def position_keys(message: Message) -> list[Hashable]:
    content = message.content
    if not content.position or len(content.written_positions) > 1 or content.is_rough:
        return []
    return [tuple(round(degrees, POSITION_DECIMALS) for degrees in content.position)]


def phone_keys(message: Message) -> list[str]:
    return [phone.key for phone in (*message.content.phones, *message.own_phones)]


def sender_keys(message: Message) -> list[str]:
    return [message.sender] if message.sender else []


def _house_keys(message: Message) -> list[str]:
    return [key for address in message.content.addresses.values() for key in house_keys(address)]


def _under_phones(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """A sender's own number joins them to others who give it, and `follow_sender` does the rest."""
    for key, own in under_keys(messages, phone_keys).items():
        written = [(m, phone) for m in own for phone in m.content.phones if phone.key == key]
        if written and not any(phone.is_public or _advertises(m) for m, phone in written):
            yield [m for m in own if m.is_plea or m.content.post.resolved]


def _advertises(message: Message) -> bool:
    """A number in a post that calls for nothing is one to ring for help."""
    return not (message.content.is_call or message.content.post.resolved or _house_keys(message))


class _Joiner:
    def __init__(self) -> None:
        self._homes: dict[Message, Household] = {}

    def households(self, messages: Iterable[Message]) -> list[Household]:
        return list(dict.fromkeys(map(self._home, messages)))

    def join_house(self, messages: Sequence[Message]) -> None:
        """Two accounts join if they fit the same others. So one that fits two flats joins none."""
        alike = self._merge_alike(self.households(messages), lambda each: each.whereabouts.stated)
        accounts = [each for each in alike if not each.lists_houses]
        if len(accounts) > MAX_ACCOUNTS:
            return
        fitting = {each: {each} for each in accounts}
        for a, b in combinations(accounts, 2):
            if not a.whereabouts.contradicts(b.whereabouts):
                fitting[a].add(b)
                fitting[b].add(a)
        self._merge_alike(accounts, lambda each: frozenset(fitting[each]))

    def join_if_private(self, messages: Sequence[Message], evidence: str) -> None:
        """Not if they seem to be of several households, which then share a helper or a device."""
        households = self.households(m for m in messages if m.is_plea or m.content.post.resolved)
        if len(households) <= MAX_SHARERS and _agree(households):
            for other in households[1:]:
                self._merge(households[0], other, evidence)

    def follow_sender(self, messages: Sequence[Message]) -> None:
        pleading = [home for home in self.households(messages) if home.has_plea]
        if len(pleading) > MAX_SENDERS_PLEAS or not _agree(pleading):
            return
        ordered = sorted(messages, key=lambda m: (by_time(m.posts[0]), m.posts[0].number))
        last_plea: Message | None = None
        for at, message in enumerate(ordered):
            if message.is_plea:
                if last_plea and _are_within(last_plea, message, PLEA_GAP):
                    self._go_on(last_plea, message)
                if at and _adds_detail(ordered[at - 1], message):
                    self._go_on(message, ordered[at - 1])
                last_plea = message
            elif at and self._home(before := ordered[at - 1]).has_plea:
                is_news = message.content.post.resolved and _are_within(before, message, RESCUE_GAP)
                if is_news or _adds_detail(message, before):
                    self._go_on(before, message)

    def _go_on(self, first: Message, second: Message) -> None:
        households = self.households([first, second])
        if len(households) > 1 and _agree(households):
            self._merge(households[0], households[1], SENDER)

    def _home(self, message: Message) -> Household:
        if message not in self._homes:
            own = Whereabouts.of(message.content)
            lists_houses = own.is_of_several_houses or len(message.content.written_positions) > 1
            self._homes[message] = Household([message], own, lists_houses, message.is_plea)
        return self._homes[message]

    def _merge_alike(
        self, households: Iterable[Household], key: Callable[[Household], Hashable]
    ) -> list[Household]:
        firsts: dict[Hashable, Household] = {}
        for each in households:
            if (first := firsts.setdefault(key(each), each)) is not each:
                self._merge(first, each, HOUSE)
        return list(firsts.values())

    def _merge(self, kept: Household, other: Household, evidence: str) -> None:
        kept.messages += other.messages
        kept.whereabouts.add(other.whereabouts)
        kept.has_plea |= other.has_plea
        kept.evidence |= {evidence, *other.evidence}
        self._homes.update(dict.fromkeys(other.messages, kept))


def _agree(households: Sequence[Household]) -> bool:
    return not any(
        a.lists_houses or b.lists_houses or a.whereabouts.seems_other_than(b.whereabouts)
        for a, b in combinations(households, 2)
    )


def _adds_detail(message: Message, beside: Message) -> bool:
    content = message.content
    has_detail = content.is_located or content.places or content.name_words or content.phones
    has_times = message.posts[0].time and beside.posts[0].time
    # With no times to go by, only what says where to go is taken to belong to the plea.
    is_wanted = has_detail if has_times else content.is_located
    return bool(is_wanted) and _are_within(message, beside, DETAIL_GAP)


def _are_within(a: Message, b: Message, gap: timedelta) -> bool:
    """Posts with no time may be."""
    first, second = (by_time(message.posts[0]) for message in (a, b))
    return first[0] or second[0] or abs(first[1] - second[1]) <= gap
