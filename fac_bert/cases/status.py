"""How far along each case is. Only a person's mark closes one. The page's `marks.js` agrees."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from fac_bert.cases.case import Case
from fac_bert.event.decisions import MARK, Decisions
from fac_bert.event.file.event import Decision
from fac_bert.event.marks import holder_of, replaces


def apply_marks(case: Case, decisions: Decisions) -> None:
    posts = [post.number for post in case.posts]
    case.decisions = len(decisions.history(posts))
    marks = decisions.standing(MARK, on=posts) if case.decisions else []
    case.status, case.holder = status_of(marks, posts, case.pleas)


def status_of(
    marks: Sequence[Decision], posts: Iterable[int], pleas: dict[int, int]
) -> tuple[str, str | None]:
    """With who has it in hand. `marks` come earliest first.

    A plea that no mark covers opens a closed case again. A crew that has it keeps it.
    """
    holding = holding_marks(marks)
    states = [mark.value["state"] for mark in marks]
    own = [holding[post] for post in posts if post in holding]
    if not (own and states[max(own)]):
        return "open", None
    by_plea: dict[int, int] = {}
    for post, plea in pleas.items():
        by_plea[plea] = max(by_plea.get(plea, -1), holding.get(post, -1))
    covering = {states[at] if at >= 0 else None for at in by_plea.values()}
    taken = [at for at in own if states[at] == "taken"]
    if "" in covering or (None in covering and not taken):
        return "open", None
    status = "taken" if covering & {"taken", None} else states[max(own)]
    return status, holder_of(marks[max(taken)]) if status == "taken" else None


def holding_marks(marks: Sequence[Decision]) -> dict[int, int]:
    """Which mark holds on each post. Of those made apart, a mere note takes no state away."""
    standing: defaultdict[int, list[int]] = defaultdict(list)
    for at, mark in enumerate(marks):
        for post in mark.posts:
            standing[post] = [*(n for n in standing[post] if not replaces(mark, marks[n])), at]
    return {
        post: max(own, key=lambda at: (bool(marks[at].value["state"]), at))
        for post, own in standing.items()
    }
