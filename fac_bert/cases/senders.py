"""One sender going on: with an address, with another plea, or with the news that help has come."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from fac_bert.cases.households import Households, agree
from fac_bert.cases.messages import Message
from fac_bert.cases.parts import join_parts
from fac_bert.cases.posts import by_time

SENDER = "sender"
MAX_PLEAS = 25  # Whoever sends more is passing on those of others.
# How long after a sender's plea the next message still goes on with it.
PLEA_GAP, DETAIL_GAP, RESCUE_GAP = timedelta(hours=24), timedelta(minutes=15), timedelta(hours=72)


def follow_sender(households: Households, messages: Sequence[Message]) -> None:
    """Details go to their pleas first, since they may show that two pleas are of two households."""
    ordered = sorted(messages, key=lambda m: (by_time(m.posts[0]), m.posts[0].number))
    join_parts(households, ordered, SENDER)
    _attach_details(households, ordered)
    _attach_pins(households, ordered)
    pleas = [m for m in ordered if m.is_plea and not m.content.is_news]
    homes = households.of(pleas)
    if len(homes) > MAX_PLEAS or not agree(homes):
        return
    for first, second in pairwise(pleas):
        if _are_within(first, second, PLEA_GAP):
            households.merge_if_agreed(first, second, SENDER)
    last = None
    for message in ordered:
        if not message.content.is_news:
            last = message if message.is_plea else last
        elif last and _are_within(last, message, RESCUE_GAP):
            told, known = (households.home(each).whereabouts for each in (message, last))
            # The rescue of someone else, or in another town, is only news.
            if told.names <= known.names and told.places <= known.places:
                households.merge_if_agreed(last, message, SENDER)


def _attach_details(households: Households, ordered: Sequence[Message]) -> None:
    """To the call before them, or else to the one after. One that fits neither may be a call."""
    before, after = _last_calls(ordered), _last_calls(ordered[::-1])[::-1]
    for at, message in enumerate(ordered):
        if message.content.is_call or message.content.is_news:
            continue
        calls = [n for n in (before[at], after[at]) if n and _adds_detail(message, n)]
        is_joined = any(households.merge_if_agreed(call, message, SENDER) for call in calls)
        if calls and not is_joined and message.content.is_located:
            message.is_made_plea = True


def _attach_pins(households: Households, ordered: Sequence[Message]) -> None:
    """One that no call took goes to the words beside it, as it would have in one export."""
    for at, pin in enumerate(ordered):
        is_bare = pin.posts[0].position and not pin.posts[0].text.strip()
        if not (is_bare and pin.posts[0].time) or len(households.home(pin).messages) > 1:
            continue
        for other in (*ordered[max(at - 1, 0) : at], *ordered[at + 1 : at + 2]):
            has_words = other.posts[0].text.strip() and not other.content.is_news
            is_near = other.posts[0].time and _are_within(pin, other, DETAIL_GAP)
            if has_words and is_near and households.merge_if_agreed(other, pin, SENDER):
                break


def _last_calls(ordered: Sequence[Message]) -> list[Message | None]:
    """For each message, the nearest call up to it."""
    calls: list[Message | None] = [None]
    for message in ordered:
        calls.append(message if message.content.is_call else calls[-1])
    return calls[1:]


def _adds_detail(message: Message, call: Message) -> bool:
    content = message.content
    has_detail = content.is_located or content.places or content.name_words or content.phones
    has_times = message.posts[0].time and call.posts[0].time
    # With no times to go by, only what says where to go is taken to belong to the plea.
    is_wanted = has_detail if has_times else content.is_located
    return bool(is_wanted) and _are_within(message, call, DETAIL_GAP)


def _are_within(a: Message, b: Message, gap: timedelta) -> bool:
    """Posts with no time may be."""
    first, second = (by_time(message.posts[0]) for message in (a, b))
    return first[0] or second[0] or abs(first[1] - second[1]) <= gap
