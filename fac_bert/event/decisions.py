"""What people have said of an event's posts, and which of it still stands.

Events store these kinds and their values, so none may change its meaning.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from fac_bert.event.file.event import Decision

MARK = "mark"  # A `state` and a `note`: see `marks.py`. With `call`, it says that it is none.
NOTE = "note"  # Its `text`.
CORRECTION = "correction"  # Any of `OF_POSTS` and `OF_TEXT`, or a `town`, `place` or `position`.
MERGE = "merge"  # Its posts are one case. Those of its `first` were the one of the two.
SPLIT = "split"  # Its posts are another case than those that they are taken `from`.
PLACE = "place"  # In every post, these `spellings` of a `name` mean this `town`.
UNDO = "undo"  # The numbers of the `decisions` that no longer stand.
# A mark may be made `for` someone else. A correction of a case stays with its `lead` post if the
# case is parted. Either may list the posts that were then `calls`, and are so with any model.

OF_POSTS = ("call", "label", "needs", "people", "address")
OF_TEXT = ("spans", "plea")  # The highlights of the label and of the call. They count in `text`.
IN_HAND = ("taken", "done")


def posts_of(decision: Decision) -> Sequence[int]:
    """All in whose history it is."""
    return [*decision.posts, *decision.value["from"]] if decision.kind == SPLIT else decision.posts


class Decisions:
    def __init__(self, decisions: Iterable[Decision] = ()) -> None:
        self.by_number: dict[int, Decision] = {}
        self.undone: set[int] = set()
        self._by_post: defaultdict[int, list[Decision]] = defaultdict(list)
        self._by_text: defaultdict[str, list[Decision]] = defaultdict(list)
        for decision in decisions:
            self.add(decision)

    def add(self, decision: Decision) -> None:
        self.by_number[decision.number] = decision
        if decision.kind == UNDO:
            self.undone.update(decision.value["decisions"])
        elif decision.kind == CORRECTION and not decision.posts:
            self._by_text[decision.value["text"]].append(decision)
        for post in posts_of(decision):
            self._by_post[post].append(decision)

    @property
    def decided(self) -> set[int]:
        return set(self._by_post)

    @property
    def of_texts(self) -> dict[str, dict[str, Any]]:
        """What a sheet of corrections said, which names no post."""
        return {text: said for text in list(self._by_text) if (said := self.said_of(0, text))}

    def history(self, posts: Iterable[int]) -> list[Decision]:
        """Earliest first, with those that were undone."""
        return _in_order(self._on(posts))

    def standing(self, *kinds: str, on: Iterable[int] | None = None) -> list[Decision]:
        """Earliest first."""
        among = list(self.by_number.values()) if on is None else self._on(on)
        return _in_order(d for d in among if d.kind in kinds and d.number not in self.undone)

    def regroupings_of(self, posts: Iterable[int]) -> Iterator[Decision]:
        """Their merges and splits, undone or not, in no order."""
        return (decision for decision in self._on(posts) if decision.kind in (MERGE, SPLIT))

    def said_of(self, number: int, text: str) -> dict[str, Any]:
        """What people have settled of one post: `was_call`, `OF_POSTS` and `OF_TEXT`."""
        said: dict[str, Any] = {}
        if number not in self._by_post and text not in self._by_text:
            return said
        own = [*self._by_post.get(number, ()), *self._by_text.get(text, ())]
        is_confirmed = False
        for decision in _in_order(own):
            if decision.number in self.undone or decision.kind not in (MARK, CORRECTION):
                continue
            value = decision.value
            if "label" in value and value["label"] != said.get("label"):
                said.pop("spans", None)  # They were the reason for another class.
            if said.get("call") is False and value.get("state", "dismissed") != "dismissed":
                del said["call"]
                said |= {"call": True} if is_confirmed else {}
            is_confirmed |= value.get("call") is True
            if number in value.get("calls", ()):
                said["was_call"] = True
            names = OF_POSTS + OF_TEXT * (value.get("text") == text)
            said |= {name: value[name] for name in names if name in value}
        return said

    def verdicts(self) -> dict[int, bool]:
        """Whether each post is a call. To take one says that it is, and to dismiss one nothing."""
        verdicts = {}
        for decision in self.standing(MARK, CORRECTION):
            state = decision.value.get("state")
            verdict = decision.value.get("call", True if state in IN_HAND else None)
            for post in decision.posts:
                if verdict is not None:
                    verdicts[post] = verdict
                elif state == "" and verdicts.get(post) is False:
                    del verdicts[post]
        return verdicts

    def _on(self, posts: Iterable[int]) -> Iterator[Decision]:
        return (decision for post in posts for decision in self._by_post.get(post, ()))


def _in_order(decisions: Iterable[Decision]) -> list[Decision]:
    distinct = {decision.number: decision for decision in decisions}
    return sorted(distinct.values(), key=lambda decision: (decision.at, decision.number))
