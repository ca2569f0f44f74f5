"""Which messages are of one household.

A wrong merge hides a household, so any doubt keeps messages apart. They meet under keys, such as a
house's, and only those under one key are compared.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from fac_bert.cases.households import Household, Households, agree
from fac_bert.cases.messages import Message
from fac_bert.cases.regrouping import regroup
from fac_bert.cases.senders import follow_sender
from fac_bert.event.file.event import Decision

MAX_ACCOUNTS = 60  # Of one house, that are compared. Of more, only those that are alike join.
MAX_SHARERS = 6  # Of a number or a position. With more it is an office's, or a town's centre.
POSITION_DECIMALS = 5  # About a metre.

HOUSE, POSITION, PHONE = "house", "position", "phone"


class Joined(NamedTuple):
    households: list[Household]  # Those with a plea.
    common_positions: set[Hashable]  # The keys of those that are no one household's.


def join(messages: Sequence[Message], regroupings: Sequence[Decision]) -> Joined:
    for message in messages:
        message.is_made_plea = False
    households, common = Households(), set[Hashable]()
    for own in under_keys(messages, _house_keys).values():
        _join_house(households, own)
    for key, own in under_keys(messages, position_keys).items():
        if _is_common_position(households, own):
            common.add(key)
        else:
            _join_if_private(households, own, POSITION)
    for own in _under_phones(messages):
        _join_if_private(households, own, PHONE)
    for own in under_keys(messages, sender_keys).values():
        follow_sender(households, own)
    regroup(households, messages, regroupings)
    return Joined(households.of(m for m in messages if m.is_plea), common)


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
    return [content.position.rounded(POSITION_DECIMALS)]


def phone_keys(message: Message) -> list[str]:
    return [phone.key for phone in (*message.content.phones, *message.own_phones)]


def sender_keys(message: Message) -> list[str]:
    return [message.sender] if message.sender else []


def meeting_keys(message: Message) -> list[Hashable]:
    """Messages that no chain of these links have no bearing on each other's households."""
    kinds = (_house_keys, position_keys, phone_keys, sender_keys)
    return [(kind, key) for kind, keys in enumerate(kinds) for key in dict.fromkeys(keys(message))]


def _house_keys(message: Message) -> Sequence[str]:
    return message.content.house_keys


def _under_phones(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """A sender's own number joins them to others who give it, and `follow_sender` does the rest."""
    for key, own in under_keys(messages, phone_keys).items():
        written = [(m, phone) for m in own for phone in m.content.phones if phone.key == key]
        if written and not any(phone.is_public or _advertises(m) for m, phone in written):
            yield own


def _advertises(message: Message) -> bool:
    """A number in a post that calls for nothing is one to ring for help."""
    return not (message.content.is_call or message.content.is_news or _house_keys(message))


def _join_house(households: Households, messages: Sequence[Message]) -> None:
    """Two accounts join if they fit the same others. So one that fits two flats joins none."""

    def merge_alike(homes: Sequence[Household], key: Callable[[Household], Hashable]) -> None:
        firsts: dict[Hashable, Message] = {}
        for own, message in [(key(home), home.messages[0]) for home in homes]:
            households.merge(firsts.setdefault(own, message), message, HOUSE)

    merge_alike(households.of(messages), lambda home: home.whereabouts.stated)
    accounts = [home for home in households.of(messages) if not home.lists_houses]
    if len(accounts) > MAX_ACCOUNTS:
        return
    fitting = {home: {home} for home in accounts}
    for a, b in combinations(accounts, 2):
        if not a.whereabouts.contradicts(b.whereabouts):
            fitting[a].add(b)
            fitting[b].add(a)
    merge_alike(accounts, lambda home: frozenset(fitting[home]))


def _is_common_position(households: Households, messages: Sequence[Message]) -> bool:
    """Many give it, or it came with the rows of different houses."""
    sharers = households.of(_without_copies(messages, POSITION))
    tagged = (m for m in messages if not m.content.written_positions)
    houses = {frozenset(keys) for message in tagged if (keys := _house_keys(message))}
    return len(sharers) > MAX_SHARERS or (
        len(houses) <= MAX_ACCOUNTS and any(a.isdisjoint(b) for a, b in combinations(houses, 2))
    )


def _join_if_private(households: Households, messages: Sequence[Message], evidence: str) -> None:
    """Not if they seem to be of several households, which then share a helper or a device."""
    messages = [message for message in messages if message.is_plea or message.content.is_news]
    sharers = households.of(_without_copies(messages, evidence))
    if len(sharers) <= MAX_SHARERS and agree(sharers):
        for message in messages[1:]:
            households.merge_if_agreed(messages[0], message, evidence)


def _without_copies(messages: Sequence[Message], evidence: str) -> Iterable[Message]:
    """However many copy a plea that writes its number or position, it is one household's."""

    def is_written(message: Message) -> bool:
        content = message.content
        return bool(content.phones if evidence == PHONE else content.written_positions)

    return {m.content if is_written(m) else m: m for m in messages}.values()
