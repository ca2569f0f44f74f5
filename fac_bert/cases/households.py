"""Messages in groups, which the evidence can only make grow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from fac_bert.cases.messages import Message
from fac_bert.cases.whereabouts import Whereabouts


@dataclass(eq=False)
class Household:
    messages: list[Message]
    whereabouts: Whereabouts
    lists_houses: bool  # It is one post about several, which must not become a bridge between them.
    evidence: set[str] = field(default_factory=set)  # The kinds that joined its messages.


def agree(households: Sequence[Household]) -> bool:
    """Whether nothing speaks against their being one, for weaker evidence than a house."""
    return not any(
        a.lists_houses or b.lists_houses or a.whereabouts.seems_other_than(b.whereabouts)
        for a, b in combinations(households, 2)
    )


class Households:
    def __init__(self) -> None:
        self._homes: dict[Message, Household] = {}

    def home(self, message: Message) -> Household:
        if message not in self._homes:
            own = Whereabouts.of(message.content)
            lists_houses = own.is_of_several_houses or len(message.content.written_positions) > 1
            self._homes[message] = Household([message], own, lists_houses)
        return self._homes[message]

    def of(self, messages: Iterable[Message]) -> list[Household]:
        return list(dict.fromkeys(map(self.home, messages)))

    def merge(self, first: Message, second: Message, evidence: str) -> None:
        *smaller, kept = sorted(self.of([first, second]), key=lambda each: len(each.messages))
        for other in smaller:
            kept.messages += other.messages
            kept.whereabouts.add(other.whereabouts)
            kept.evidence |= {evidence, *other.evidence}
            self._homes.update(dict.fromkeys(other.messages, kept))

    def part(self, messages: Sequence[Message], evidence: str) -> None:
        """Makes them a household of their own."""
        leaving, homes = set(messages), self.of(messages)
        for home in homes:
            home.messages = [message for message in home.messages if message not in leaving]
        for message in messages:
            del self._homes[message]
        for message in messages[1:]:
            self.merge(messages[0], message, evidence)

    def merge_if_agreed(self, first: Message, second: Message, evidence: str) -> bool:
        if is_agreed := agree(self.of([first, second])):
            self.merge(first, second, evidence)
        return is_agreed
