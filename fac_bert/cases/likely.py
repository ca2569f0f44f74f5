"""Cases that stay apart though they may be one, so that a reader can check."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from fac_bert.cases.case import Case
from fac_bert.cases.joining import phone_keys, sender_keys, under_keys
from fac_bert.cases.messages import Message

CELL_DEGREES = 0.0005  # About 50 metres.


class Likely(NamedTuple):
    reason: str
    members: tuple[int, ...]  # Indices of the cases.


def _address_keys(message: Message) -> list[str]:
    return [*message.content.house_keys, *message.content.near_keys]


def _cells(message: Message) -> list[Hashable]:
    """In two grids, so that few neighbours are parted by a line of both."""
    if not (position := message.content.position) or message.content.is_rough:
        return []
    return [(shift, *(int(x / CELL_DEGREES + shift) for x in position)) for shift in (0, 0.5)]


def _private_phones(message: Message) -> list[str]:
    public = {phone.key for phone in message.content.phones if phone.is_public}
    return [key for key in phone_keys(message) if key not in public]


# Each reason with its keys, and the most cases among which it still says something.
REASONS: dict[str, tuple[Callable[[Message], Iterable[Hashable]], int | None]] = {
    "words": (lambda message: [id(message.content)], None),
    "address": (_address_keys, 30),
    "position": (_cells, 10),
    "phone": (_private_phones, 4),
    "sender": (sender_keys, 10),
}


def likely_the_same(cases: Sequence[Case]) -> list[Likely]:
    homes = {message: at for at, case in enumerate(cases) for message in case.messages}
    houses = [[case.spot] * (case.spot.precision == "house") for case in cases]
    found: dict[tuple[int, ...], str] = {}
    reasons = REASONS | {"house": (lambda message: houses[homes[message]], None)}
    for reason, (keys, most) in reasons.items():
        for messages in under_keys(homes, keys).values():
            members = tuple(sorted({homes[message] for message in messages}))
            if 1 < len(members) <= (most or len(members)):
                found.setdefault(members, reason)
    return [Likely(reason, members) for members, reason in found.items()]
