"""People's merges and splits, made on top of the households that the evidence gives."""

from collections.abc import Iterable, Sequence

from fac_bert.cases.households import Households
from fac_bert.cases.messages import Message
from fac_bert.event.decisions import MERGE
from fac_bert.event.file.event import Decision

BY_HAND = "decision"


def regroup(households: Households, messages: Sequence[Message], made: Sequence[Decision]) -> None:
    """`made` are the merges and splits that stand, earliest first."""
    holders = {post.number: m for m in messages for post in m.posts} if made else {}

    def having(posts: Iterable[int]) -> list[Message]:
        return list(dict.fromkeys(holders[post] for post in posts if post in holders))

    for decision in made:
        own = having(decision.posts)
        if decision.kind == MERGE:
            for message in own[1:]:
                households.merge(own[0], message, BY_HAND)
        else:
            _split(households, own, having(decision.value["from"]))


def _split(households: Households, leaving: list[Message], staying: list[Message]) -> None:
    """A later message goes along if only those who leave have its sender, or else its words."""
    stays = set(staying)
    senders = {m.sender for m in leaving} - {m.sender for m in staying} - {None}
    contents = {m.content for m in leaving} - {m.content for m in staying}
    around = [m for home in households.of(leaving) for m in home.messages if m not in stays]
    later = [m for m in around if m.sender in senders or m.content in contents]
    households.part(list(dict.fromkeys([*leaving, *later])), BY_HAND)
    for side in (leaving, staying):  # Neither may drop out of the cases.
        if side and not any(message.is_plea for message in side):
            side[0].is_made_plea = True
