"""The lines of a report, each a post with its copies."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from fac_bert.cases.folding import fold_copies
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import is_cut_off, is_retweet
from fac_bert.corpora.language import foreign_languages
from fac_bert.model.finders.needs import NEEDS
from fac_bert.places.placer import Place
from fac_bert.report.timeline import minute_of
from fac_bert.report.urgency import most_urgent_first


@dataclass
class Line:
    posts: list[ReportedPost]  # The first stands for them all.
    language: str | None  # If the model wasn't trained on it.
    urgency: float | None  # What it is ranked by.
    is_new: bool  # A fresh copy of an old post is no news,
    is_asked_again: bool  # but a call for help that is written again still waits for an answer.
    checksum: int  # Orders lines that look alike once redacted. It never reaches the page.
    places: list[Place] = field(default_factory=list)

    @property
    def lead(self) -> ReportedPost:
        return self.posts[0]

    @property
    def is_call(self) -> bool:
        return any(post.is_call for post in self.posts)

    @property
    def needs(self) -> list[str]:
        """Only a call for help has any: an offer of water is no need."""
        asked = {need for post in self.posts if post.is_call for need in post.needs}
        return [need for need in NEEDS if need in asked]

    @property
    def place_names(self) -> list[str]:
        """As they are written. A copy that was cut off may have half of one."""
        whole = [self.lead, *(p for p in self.posts if p.places and not is_cut_off(p.text))]
        return list({n.lstrip("#").casefold(): n for p in whole for n in p.places}.values())


def lines_of(
    posts: Sequence[ReportedPost],
    scores: Sequence[float | None],
    languages: Sequence[str],
    earlier_texts: frozenset[str],
) -> list[Line]:
    """`scores` has each post's urgency. `earlier_texts` are no news, whoever posts them again."""
    order = sorted(range(len(posts)), key=lambda index: by_time(posts[index]))
    groups = fold_copies(
        [posts[index].text for index in order],
        # The same words from two spots on the map are two posts.
        [(posts[n].label, posts[n].status, posts[n].position) for n in order],
        [posts[n].place_spans if posts[n].is_call else () for n in order],
    )
    groups = sorted(([order[at] for at in group] for group in groups), key=min)
    foreign = foreign_languages([posts[group[0]].text for group in groups], languages)
    lines = []
    for group, language in zip(groups, foreign, strict=True):
        own = [posts[index] for index in group]
        urgency = max((score for n in group if (score := scores[n]) is not None), default=None)
        is_new = all(post.is_new and post.text not in earlier_texts for post in own)
        is_repeated = any(p.is_new and p.is_call and not is_retweet(p.text) for p in own)
        checksum = zlib.crc32(f"{own[0].text}{own[0].position}".encode(errors="replace"))
        lines.append(Line(own, language, urgency, is_new, is_repeated and not is_new, checksum))
    return lines


def by_time(post: ReportedPost) -> tuple[bool, int, int]:
    """A key that sorts the earliest first, and those with no time last."""
    return (False, minute_of(post.time), post.time.second) if post.time else (True, 0, 0)


def ranked(lines: Sequence[Line]) -> list[Line]:
    return [lines[index] for index in most_urgent_first([line.urgency for line in lines])]
