"""The numbered parts of an SMS that came as several posts: one by one, or in several exports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fac_bert.cases.households import Households
from fac_bert.cases.messages import Message
from fac_bert.cases.phones import senders_phone
from fac_bert.cases.posts import by_time
from fac_bert.platforms.parts.numbering import Certainty, part_in
from fac_bert.platforms.parts.sets import MAX_COMPARED, Arrival, numbers_of, sets_of
from fac_bert.platforms.parts.texts import Run, runs_in

PART_SECONDS = 6 * 3600  # A phone sends the rest when it has a signal again.


class _Found(NamedTuple):
    covered: list[tuple[Message, Message]]  # A part, and a fuller post that has its words.
    sets: list[tuple[int, list[Arrival[Message]]]]  # Each with how many parts it should have.
    doubtful: list[list[Message]]  # Surely parts, but it can't be told which belong together.


def join_parts(households: Households, ordered: Sequence[Message], evidence: str) -> None:
    """Of one sender, whatever the model made of each, and whichever places each names."""
    found = _find(ordered)
    for part, fuller in found.covered:
        households.merge(part, fuller, evidence)
    for _, (first, *others) in found.sets:
        # Without a number, it may be a thread that lists several households.
        merge = households.merge if _has_number(first.owner) else households.merge_if_agreed
        for other in others:
            merge(first.owner, other.owner, evidence)
    for earliest, *later in found.doubtful:
        for message in later:
            households.merge_if_agreed(earliest, message, evidence)


def parts_come(messages: Sequence[Message]) -> list[str]:
    """For the card of a case with these messages: a line for each SMS that is still in parts."""
    by_sender = defaultdict[str | None, list[Message]](list)
    for message in sorted(messages, key=lambda m: (by_time(m.posts[0]), m.posts[0].number)):
        by_sender[message.sender].append(message)
    return [
        _told(sorted(numbers_of(own)), total)
        for ordered in by_sender.values()
        for total, own in _find(ordered).sets
    ]


def _told(numbers: Sequence[int], total: int) -> str:
    if len(numbers) == total:
        return f"All {total} parts have come"
    missing = [number for number in range(1, total + 1) if number not in numbers]
    come = f"{_listed(numbers)} of {total} {'have' if numbers[1:] else 'has'} come"
    return f"{come}. {_listed(missing)} {'are' if missing[1:] else 'is'} missing"


def _listed(numbers: Sequence[int]) -> str:
    *first, last = map(str, numbers)
    return f"Parts {', '.join(first)} and {last}" if first else f"Part {last}"


def _find(ordered: Sequence[Message]) -> _Found:
    found, by_total = _Found([], [], []), defaultdict[int, list[Arrival[Message]]](list)
    for at, message in enumerate(ordered):
        runs, certainty = _runs(message)
        if not runs:
            continue
        beside = ordered[max(at - MAX_COMPARED, 0) : at + MAX_COMPARED]
        if fuller := next((each for each in beside if _covers(each, message, runs)), None):
            found.covered.append((message, fuller))
            continue
        numbers, time = tuple(n for run in runs for n in run.numbers), message.posts[0].when
        by_total[runs[0].total].append(
            Arrival(message, numbers, message.content, certainty, time.seconds if time else None)
        )
    for total, arrivals in by_total.items():
        for burst in _bursts(arrivals):
            sets = sets_of(burst, total)
            found.sets.extend((total, own) for own in sets)
            placed = {each for own in sets for each in own}
            if rest := [a.owner for a in burst if a not in placed and a.certainty]:
                found.doubtful.append(rest)
    return found


def _runs(message: Message) -> tuple[list[Run], Certainty]:
    post = message.posts[0]
    if runs := runs_in(post.text):
        return runs, Certainty.SET_OFF
    # Only a post on a network has a link.
    if not (part := part_in(post.text)) or (post.link and not _has_number(message)):
        return [], Certainty.DOUBTFUL
    return [Run(range(part.number, part.number + 1), part.total, part.words)], part.certainty


def _covers(fuller: Message, message: Message, runs: Sequence[Run]) -> bool:
    """Whether it is the same SMS, from an export that had more of its parts."""
    if fuller is message or not _are_near(fuller, message):
        return False
    own, others = _letters(runs), _runs(fuller)[0]
    if others:
        numbers, more = ({n for run in each for n in run.numbers} for each in (runs, others))
        return numbers < more and all(words in "".join(_letters(others)) for words in own)
    text = "".join(fuller.posts[0].text.split())
    opens = runs[0].numbers[0] > 1 or text.startswith(own[0])
    closes = runs[-1].numbers[-1] < runs[-1].total or text.endswith(own[-1])
    return opens and closes and len(text) > len("".join(own)) and all(w in text for w in own)


def _letters(runs: Sequence[Run]) -> list[str]:
    return ["".join(run.words.split()) for run in runs]


def _bursts(arrivals: Sequence[Arrival[Message]]) -> Iterator[list[Arrival[Message]]]:
    burst = [arrivals[0]]
    for arrival in arrivals[1:]:
        if not _are_near(burst[-1].owner, arrival.owner):
            yield burst
            burst = []
        burst.append(arrival)
    yield burst


def _are_near(a: Message, b: Message) -> bool:
    first, second = a.posts[0].when, b.posts[0].when
    return not (first and second) or abs(first.seconds - second.seconds) <= PART_SECONDS


def _has_number(message: Message) -> bool:
    post = message.posts[0]
    return any(senders_phone(sender, None) for sender in (post.contact, post.author))
