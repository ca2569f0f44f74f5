"""The cases that `find_cases` would give, joined again only around what has changed."""

from collections.abc import Collection, Hashable, Iterable, Mapping

from fac_bert.cases.case import Case
from fac_bert.cases.finding import case_of
from fac_bert.cases.households import Household
from fac_bert.cases.joining import join, meeting_keys, position_keys
from fac_bert.cases.locating import Locator
from fac_bert.cases.messages import Message, Said, messages_of
from fac_bert.cases.naming import event_ids
from fac_bert.event.decisions import MERGE, SPLIT, Decisions, posts_of
from fac_bert.event.file.event import Decision
from fac_bert.places.area import Area


class Caseload:
    def __init__(self, decisions: Decisions, locate: Locator) -> None:
        self.locate = locate
        self.area: Area | None = None
        self.country: str | None = None
        self._decisions = decisions
        self._lines: dict[int, list[Message]] = {}
        self._holders: dict[int, Message] = {}  # Of each post.
        self._ranks: dict[Message, tuple[int, int]] = {}  # The order in which a report has them.
        self._under: dict[Hashable, list[Message]] = {}
        self._cases: dict[Message, Case] = {}
        self._grounds: dict[Case, Hashable] = {}

    def case_with(self, post: int) -> Case | None:
        return self._cases.get(self._holders[post]) if post in self._holders else None

    def change(
        self, lines: Mapping[int, Said | None], decided: Collection[int]
    ) -> tuple[list[Case], list[Case]]:
        """Takes lines by their ids, with None for one that is gone, and posts that people have
        corrected or regrouped. Returns the cases that are no more, and those in their place.
        """
        removed = [message for id_ in lines for message in self._lines.pop(id_, ())]
        seeds = self._remove(removed)
        for id_, said in lines.items():
            seeds += self._add(id_, said) if said else ()
        touched = {self._holders[post] for post in decided if post in self._holders}
        messages, regroupings = self._around([*seeds, *touched])
        earlier = {self._cases.pop(m): None for m in (*removed, *messages) if m in self._cases}
        kept = {self._grounds.pop(case): case for case in earlier}
        households, common = join(messages, regroupings)
        made = []
        for household in households:
            grounds = _grounds(household, common)
            if (case := kept.get(grounds)) and touched.isdisjoint(household.messages):
                del earlier[case]
            else:
                case = case_of(household, self.area, self.locate, common, self._decisions)
                case.ids = event_ids(case)
                made.append(case)
            self._grounds[case] = grounds
            self._cases.update(dict.fromkeys(household.messages, case))
        return list(earlier), made

    def _add(self, id_: int, said: Said) -> list[Message]:
        messages = self._lines[id_] = messages_of(said, self.country)
        for rank, message in enumerate(messages):
            self._ranks[message] = id_, rank
            self._holders.update(dict.fromkeys((post.number for post in message.posts), message))
            for key in meeting_keys(message):
                self._under.setdefault(key, []).append(message)
        return messages

    def _remove(self, messages: Collection[Message]) -> list[Message]:
        """Returns the others on which they had a bearing."""
        for message in messages:
            del self._ranks[message]
        cases = dict.fromkeys(self._cases[m] for m in messages if m in self._cases)
        others = [message for case in cases for message in case.messages]
        for key in {key for message in messages for key in meeting_keys(message)}:
            others += self._meeting(key)
            if left := [message for message in self._under.pop(key) if message in self._ranks]:
                self._under[key] = left
        return [message for message in others if message in self._ranks]

    def _meeting(self, key: Hashable) -> list[Message]:
        """Without a plea among them, they join nothing."""
        own = self._under[key]
        return own if any(message.has_plea for message in own) else []

    def _around(self, seeds: Iterable[Message]) -> tuple[list[Message], list[Decision]]:
        """All that any chain of keys, cases and decisions links to the seeds."""
        waiting, found, followed = list(seeds), set[Message](), set[Hashable]()
        regroupings: set[int] = set()
        while waiting:
            if (message := waiting.pop()) in found or message not in self._ranks:
                continue
            found.add(message)
            for key in meeting_keys(message):
                if key not in followed:
                    followed.add(key)
                    waiting += self._meeting(key)
            if (case := self._cases.get(message)) and case not in followed:
                followed.add(case)
                waiting += case.messages
            for decision in self._decisions.regroupings_of(post.number for post in message.posts):
                if decision.number not in regroupings:
                    regroupings.add(decision.number)
                    posts = posts_of(decision)
                    waiting += (self._holders[post] for post in posts if post in self._holders)
        standing = [d for d in self._decisions.standing(MERGE, SPLIT) if d.number in regroupings]
        return sorted(found, key=self._ranks.__getitem__), standing


def _grounds(household: Household, common: Collection[Hashable]) -> Hashable:
    """All that a case is made from, apart from corrections."""
    states = (
        (message, message.is_plea, any(key in common for key in position_keys(message)))
        for message in household.messages
    )
    return frozenset(states), frozenset(household.evidence)
