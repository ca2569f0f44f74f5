"""Posts folded as a report folds them, a few at a time."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import MIN_CUT_WORDS, Wording
from fac_bert.report.lines import copies_among, folding_key, wordings_of

Copies = list[ReportedPost]
OPENING_WORDS = MIN_CUT_WORDS - 1  # A post that was cut off has these whole.


def id_of(posts: Iterable[ReportedPost]) -> int:
    """Of a line. No post is in two."""
    return min(post.number for post in posts)


class Folds:
    def __init__(self) -> None:
        self.posts: dict[int, ReportedPost] = {}  # As the model answered them.
        self.copies: dict[int, Copies] = {}  # By their line's id.
        self.ids: dict[int, int] = {}  # Of each post's line.
        self._wordings: dict[int, Wording] = {}  # Only of posts with copies, to spare the memory.
        # Only posts with one opening can fold. Among those, by all their words:
        self._piles: defaultdict[Hashable, dict[str, list[int]]] = defaultdict(dict)
        self._cut: dict[Hashable, set[str]] = {}

    def put(self, posts: Sequence[ReportedPost]) -> set[int]:
        """New posts, or new answers for old ones. Returns the ids that changed, or are gone."""
        changed: set[tuple[Hashable, str]] = set()
        for post, wording in zip(posts, wordings_of(posts), strict=True):
            if (number := post.number) in self.posts:
                opening, words = _pile_of(self.posts[number], self._wording(number))
                self._piles[opening][words].remove(number)
                changed.add((opening, words))
            self.posts[number], self._wordings[number] = post, wording
            opening, words = _pile_of(post, wording)
            self._piles[opening].setdefault(words, []).append(number)
            changed.add((opening, words))
            if wording.is_cut_off:
                self._cut.setdefault(opening, set()).add(words)
        numbers = sorted(number for pile in self._around(changed) for number in pile)
        groups = copies_among([self.posts[n] for n in numbers], list(map(self._wording, numbers)))
        for [lone] in (group for group in groups if len(group) == 1):
            del self._wordings[lone.number]
        earlier = {self.ids[number] for number in numbers if number in self.ids}
        before = {id_: self.copies.pop(id_) for id_ in earlier}
        renewed = set()
        for group in groups:
            self.copies[id_ := id_of(group)] = group
            if before.pop(id_, None) != group:
                renewed.add(id_)
                self.ids.update(dict.fromkeys((post.number for post in group), id_))
        return renewed | before.keys()

    def _wording(self, number: int) -> Wording:
        if number not in self._wordings:
            [self._wordings[number]] = wordings_of([self.posts[number]])
        return self._wordings[number]

    def _around(self, changed: Iterable[tuple[Hashable, str]]) -> list[list[int]]:
        """The piles, and all those that start with the same cut post as one of them."""
        piles, starts = {}, set[tuple[Hashable, str]]()
        for opening, words in changed:
            piles[opening, words] = self._piles[opening][words]
            if cuts := [cut for cut in self._cut.get(opening, ()) if words.startswith(cut)]:
                starts.add((opening, min(cuts, key=len)))
        for opening, start in starts:
            own = self._piles[opening].items()
            piles |= {(opening, words): pile for words, pile in own if words.startswith(start)}
        return list(piles.values())


def _pile_of(post: ReportedPost, wording: Wording) -> tuple[Hashable, str]:
    return hash((folding_key(post), wording.words[:OPENING_WORDS])), " ".join(wording.words)
