"""One request's decisions: checked against the case as it is now, and stored together."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from fac_bert.app.asked import Asked
from fac_bert.app.board.screen import Shown
from fac_bert.app.correcting import Draft, calls_of, corrections
from fac_bert.app.desk import Desk
from fac_bert.cases.history import history_of
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.records import record_of
from fac_bert.cases.status import status_of
from fac_bert.errors import FacBertError, listing
from fac_bert.event.decisions import IN_HAND, MARK, MERGE, NOTE, SPLIT, UNDO, Decisions, posts_of
from fac_bert.event.file.event import Decision
from fac_bert.event.marks import milliseconds, origin_of

ORIGIN = "desk"  # Of its marks. Each is made knowing all that the event has.
PATIENCE_SECONDS = 10  # For the board, so that the answer has the case as it has become.


class NoCaseError(FacBertError):
    pass


class ConflictError(FacBertError):
    def __init__(self, message: str, case: dict[str, Any]) -> None:
        super().__init__(message)
        self.case = case


def decide(desk: Desk, name: str, asked: Asked, by: str) -> dict[str, Any]:
    decisions = desk.board.decisions
    with desk.board.lock:
        shown = found(desk, name)
        notes = decisions.standing(NOTE, on=_numbers(shown.line.posts)) if asked.key else ()
        if any(note.value == _note(asked) for note in notes):
            return described(shown, decisions)
        _check(shown, asked, by, decisions)
        drafts = list(_drafts(desk, shown, asked))
        if not drafts:
            raise FacBertError("nothing was decided. Give a status, a note or a correction.")
        at = _after(decisions.history(post.number for draft in drafts for post in draft.posts))
        desk.record([Decision(kind, value, _numbers(own), by, at) for kind, value, own in drafts])
    if not (asked.is_only_a_mark and shown.line.is_call):
        desk.catch_up(PATIENCE_SECONDS)
    return described(desk.screen.homes([shown.id])[0], decisions)


def found(desk: Desk, name: str) -> Shown:
    if shown := desk.screen.find(name):
        return shown
    raise NoCaseError(f"there is no case {listing([name])}.")


def described(shown: Shown, decisions: Decisions) -> dict[str, Any]:
    """A case as `--cases` writes it, with who has it and its history."""
    status, holder = _status(shown, decisions)
    own = record_of(case) if (case := shown.line.case) else {"id": _name(shown), "status": status}
    steps = history_of(_numbers(shown.line.posts), decisions) if not case or case.decisions else ()
    times = (datetime.fromtimestamp(step.at / 1000, UTC).isoformat() for step in steps)
    history = [step._asdict() | {"at": at} for step, at in zip(steps, times, strict=True)]
    return own | {"taken_by": holder, "history": history}


def _check(shown: Shown, asked: Asked, by: str, decisions: Decisions) -> None:
    case, (_, holder) = shown.line.case, _status(shown, decisions)
    is_outdated = case and asked.version not in (None, case.version)
    if holder not in (None, by) and (is_outdated or asked.status == "taken"):
        problem = f"{holder or 'Someone'} has taken {_name(shown)}."
    elif is_outdated:
        problem = f"{_name(shown)} has changed since you saw it. Read it again, and then decide."
    else:
        return
    raise ConflictError(problem, described(shown, decisions))


def _drafts(desk: Desk, shown: Shown, asked: Asked) -> Iterator[Draft]:
    line, decisions = shown.line, desk.board.decisions
    status, _ = _status(shown, decisions)

    def mark(state: str, posts: Sequence[ReportedPost], **more: object) -> Draft:
        seen = decisions.standing(MARK, on=_numbers(posts))
        saw = {origin_of(each): milliseconds(each) for each in seen if origin_of(each) != ORIGIN}
        return Draft(MARK, {"state": state, "note": "", **more, "from": ORIGIN, "saw": saw}, posts)

    if asked.undo is not None:
        yield _undoing(desk, shown, asked.undo)
        if status != "open" and (leaving := _unmerged(shown, decisions, asked.undo)):
            yield mark("", leaving)
    yield from corrections(asked, line, desk.board)
    if asked.merge:
        yield (merge := _merging(shown, other := found(desk, asked.merge)))
        holders = (_status(each, decisions)[1] for each in (shown, other))
        crews = [holder for holder in holders if holder is not None]
        if len(crews) == 1:  # Or an old "open again" of the other case would free that crew.
            yield mark("taken", merge.posts, **{"for": crews[0]})
    if asked.split:
        yield (split := _splitting(shown, asked.split))
        if status != "open":  # Whoever went to the one household hasn't been to the other.
            yield mark("", split.posts)
    if asked.call is False:
        yield mark("dismissed", line.posts, call=False)
    elif asked.status in IN_HAND:
        calls = calls_of(line) or ({"calls": _numbers(line.copies[0])} if line.case else {})
        yield mark(str(asked.status), line.posts, **calls)
    elif asked.status or (asked.call and status == "dismissed"):
        yield mark((asked.status or "open").removeprefix("open"), line.posts)
    if asked.note:
        yield Draft(NOTE, _note(asked), line.posts)


def _note(asked: Asked) -> dict[str, Any]:
    return {"text": asked.note} | ({"key": asked.key} if asked.key else {})


def _unmerged(shown: Shown, decisions: Decisions, number: int) -> list[ReportedPost]:
    """If that is a merge, the side that was taken or closed only along with the other."""
    merge, line = decisions.by_number[number], shown.line
    if merge.kind != MERGE:
        return []
    first = set(merge.value["first"])
    side = set(merge.posts) - first if line.lead.number in first else first
    is_marked = any(mark.at > merge.at for mark in decisions.standing(MARK, on=side))
    return [post for post in line.posts if post.number in side and is_marked]


def _merging(shown: Shown, other: Shown) -> Draft:
    if other is shown:
        raise FacBertError(f"that is {_name(shown)} itself. Give another case.")
    if not (shown.line.case or other.line.case):
        raise FacBertError("neither post is a case. Say first that one is a call.")
    value = {"cases": [_name(shown), _name(other)], "first": _numbers(shown.line.posts)}
    return Draft(MERGE, value, [*shown.line.posts, *other.line.posts])


def _splitting(shown: Shown, names: Sequence[str]) -> Draft:
    """What one sender has sent twice stays together."""
    messages = shown.line.case.messages if shown.line.case else ()
    holders = {key: m for m in messages for post in m.posts for key in (post.id, *post.keys)}
    if unknown := [name for name in names if name not in holders]:
        raise FacBertError(f"{_name(shown)} has no post {listing(unknown)}.")
    leaving = dict.fromkeys(holders[name] for name in names)
    staying = [post for message in messages if message not in leaving for post in message.posts]
    if not staying:
        raise FacBertError(f"no post would be left in {_name(shown)}. Choose fewer.")
    value = {"case": _name(shown), "from": _numbers(staying)}
    return Draft(SPLIT, value, [post for message in leaving for post in message.posts])


def _undoing(desk: Desk, shown: Shown, number: int) -> Draft:
    """With the others of its request. It is in the history of every case that they touched."""
    decisions = desk.board.decisions
    history = decisions.history(_numbers(shown.line.posts))
    chosen = next((each for each in history if each.number == number), None)
    if not chosen or chosen.kind == UNDO or number in decisions.undone:
        raise FacBertError(f"{_name(shown)} has no decision {number} that can be undone.")
    around = [*decisions.history(chosen.posts), *history]
    together = {d.number: d for d in around if (d.at, d.by) == (chosen.at, chosen.by)}
    numbers = {post for decision in together.values() for post in posts_of(decision)}
    posts = [p for home in desk.screen.homes(numbers) for p in home.line.posts]
    return Draft(UNDO, {"decisions": sorted(together)}, [p for p in posts if p.number in numbers])


def _after(history: Sequence[Decision]) -> datetime:
    """Now, unless a mark came from a clock that is ahead."""
    return max([datetime.now(UTC), *(each.at + timedelta(milliseconds=1) for each in history[-1:])])


def _status(shown: Shown, decisions: Decisions) -> tuple[str, str | None]:
    if case := shown.line.case:
        return case.status, case.holder
    numbers = _numbers(shown.line.posts)
    return status_of(decisions.standing(MARK, on=numbers), numbers, {})


def _name(shown: Shown) -> str:
    return shown.line.case.ids[0] if shown.line.case else f"P{shown.id}"


def _numbers(posts: Sequence[ReportedPost]) -> list[int]:
    return [post.number for post in posts]
