"""The cases that `find_cases` would give, joined again only around what has changed."""

from collections.abc import Collection, Hashable, Iterable, Mapping

from fac_bert.app.board.meetings import Meetings
from fac_bert.cases.case import Case
from fac_bert.cases.finding import case_of
from fac_bert.cases.households import Household
from fac_bert.cases.joining import join, meeting_keys, position_keys
from fac_bert.cases.locating import Locator
from fac_bert.cases.messages import Message, Said
from fac_bert.cases.naming import event_ids
from fac_bert.event.decisions import MERGE, SPLIT, Decisions, posts_of
from fac_bert.event.file.event import Decision
from fac_bert.places.area import Area


class Caseload:
    def __init__(self, decisions: Decisions, locate: Locator, line_ids: Mapping[int, int]) -> None:
        self.locate = locate
        self.area: Area | None = None
        self.country: str | None = None
        self._decisions, self._line_ids = decisions, line_ids
        self._meetings = Meetings(line_ids)
        self._cases: dict[Message, Case] = {}
        self._grounds: dict[Case, Hashable] = {}

    def case_with(self, post: int) -> Case | None:
        message = self._meetings.kept_holder(post)
        return self._cases.get(message) if message else None

    def change(
        self, lines: Mapping[int, Said | None], decided: Collection[int]
    ) -> tuple[list[Case], list[Case]]:
        """Takes lines by their ids, with None for one that is gone, and posts that people have
        corrected or regrouped. Returns the cases that are no more, and those in their place.
        """
        removed, seeds = self._meetings.remove(lines)
        cases = dict.fromkeys(self._cases[m] for m in removed if m in self._cases)
        seeds += (message for case in cases for message in case.messages)
        for id_, said in lines.items():
            seeds += self._meetings.add(id_, said, self.country) if said else ()
        # A merge or a split may have been made of a post that meets no plea.
        regrouped = (posts_of(each) for each in self._decisions.standing(MERGE, SPLIT))
        seeds += self._meetings.holders(
            post for posts in regrouped for post in posts if self._line_ids.get(post) in lines
        )
        touched = set(self._meetings.holders(decided))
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

    def _around(self, seeds: Iterable[Message]) -> tuple[list[Message], list[Decision]]:
        """All that any chain of keys, cases and decisions links to the seeds."""
        waiting, found, followed = list(seeds), set[Message](), set[Hashable]()
        regroupings: set[int] = set()
        while waiting:
            if (message := waiting.pop()) in found or message not in self._meetings.ranks:
                continue
            found.add(message)
            for key in meeting_keys(message):
                if key not in followed:
                    followed.add(key)
                    waiting += self._meetings.under(key)
            if (case := self._cases.get(message)) and case not in followed:
                followed.add(case)
                waiting += case.messages
            for decision in self._decisions.regroupings_of(post.number for post in message.posts):
                if decision.number not in regroupings:
                    regroupings.add(decision.number)
                    waiting += self._meetings.holders(posts_of(decision))
        standing = [d for d in self._decisions.standing(MERGE, SPLIT) if d.number in regroupings]
        return sorted(found, key=self._meetings.ranks.__getitem__), standing


def _grounds(household: Household, common: Collection[Hashable]) -> Hashable:
    """All that a case is made from, apart from corrections."""
    states = (
        (message, message.is_plea, any(key in common for key in position_keys(message)))
        for message in household.messages
    )
    return frozenset(states), frozenset(household.evidence)
