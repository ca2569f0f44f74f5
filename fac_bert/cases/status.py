"""How far along each case is. Only a person's mark closes one. The page's `marks.js` agrees."""

from collections import Counter
from collections.abc import Sequence

from fac_bert.cases.case import Case
from fac_bert.event.file.event import Decision


def apply_marks(cases: Sequence[Case], marks: Sequence[Decision]) -> None:
    """`marks` come earliest first."""
    latest = {post: at for at, mark in enumerate(marks) for post in mark.posts}
    counts = Counter(post for mark in marks for post in mark.posts)
    states = [mark.value["state"] for mark in marks]
    for case in cases if marks else ():
        case.decisions = sum(counts[post.number] for post in case.posts)
        case.status = _status(case, latest, states)


def _status(case: Case, latest: dict[int, int], states: Sequence[str]) -> str:
    """A plea that no mark covers opens a closed case again. A crew that has it keeps it."""
    own = [latest[post.number] for post in case.posts if post.number in latest]
    if not (own and states[max(own)]):
        return "open"
    by_plea: dict[int, int] = {}
    for post, plea in case.pleas.items():
        by_plea[plea] = max(by_plea.get(plea, -1), latest.get(post, -1))
    covering = {states[at] if at >= 0 else None for at in by_plea.values()}
    is_in_hand = any(states[at] == "taken" for at in own)
    if "" in covering or (None in covering and not is_in_hand):
        return "open"
    return "taken" if covering & {"taken", None} else states[max(own)]
