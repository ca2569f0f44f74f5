"""The lines of a report. Each is a case, or else a post with its copies."""

import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from fac_bert.cases.case import Case
from fac_bert.cases.folding import fold_copies
from fac_bert.cases.posts import ReportedPost, by_time
from fac_bert.cases.wording import Wording, is_cut_off, is_retweet, wording_of
from fac_bert.corpora.language import foreign_languages
from fac_bert.places.coordinates import positions_in
from fac_bert.places.placer import Mention, Place
from fac_bert.report.urgency import most_urgent_first


@dataclass
class Line:
    copies: list[list[ReportedPost]]  # Its posts by what they say. The first stands for them all.
    language: str | None  # If the model wasn't trained on it.
    checksum: int  # Tells apart lines that look alike once redacted. It never reaches the page.
    places: Sequence[Place] = field(default_factory=list)
    is_outside: bool = False  # Of the event's area.
    case: Case | None = None

    @cached_property
    def posts(self) -> list[ReportedPost]:
        return [post for own in self.copies for post in own]

    @property
    def lead(self) -> ReportedPost:
        return self.copies[0][0]

    @property
    def is_call(self) -> bool:
        return self.case is not None and not self.case.is_possible

    @property
    def needs(self) -> list[str]:
        return self.case.needs if self.case else []

    @cached_property
    def urgency(self) -> float | None:
        return max((post.score for post in self.posts if post.score is not None), default=None)

    @cached_property
    def is_new(self) -> bool:
        """A fresh copy of an old post is no news."""
        return all(post.is_new and not post.is_repeat for post in self.posts)

    @property
    def is_asked_again(self) -> bool:
        """A call for help that is written again still waits for an answer."""
        fresh = (post for post in self.posts if post.is_new and post.is_call)
        return not self.is_new and any(not is_retweet(post.text) for post in fresh)

    @property
    def place_names(self) -> list[str]:
        """As they are written. A copy that was cut off may have half of one."""
        whole = [self.lead, *(p for p in self.posts if p.places and not is_cut_off(p.text))]
        return list({n.lstrip("#").casefold(): n for p in whole for n in p.places}.values())

    @property
    def mention(self) -> Mention:
        lead = self.lead
        return Mention(
            lead.text,
            self.place_names,
            [lead.text[start:end] for start, end in lead.address_spans],
            next((each.position for each in positions_in(lead.text)), lead.position),
            any(post.is_call for post in self.posts),
        )


def folded_lines(posts: Sequence[ReportedPost], languages: Sequence[str]) -> list[Line]:
    return lines_of(copies_among(posts, wordings_of(posts)), languages)


def wordings_of(posts: Sequence[ReportedPost]) -> list[Wording]:
    """In a call, a tag that names a place counts as a word."""
    read = cache(wording_of)
    alike: dict[Wording, Wording] = {}  # Copies share one, though their links differ.
    found = (read(post.text, tuple(post.place_spans) if post.is_call else ()) for post in posts)
    return [alike.setdefault(wording, wording) for wording in found]


def folding_key(post: ReportedPost) -> Hashable:
    """Only posts that share it fold. The same words from two spots on the map are two posts."""
    is_unworded = post.media and not post.media.has_words  # Only a person can tell two apart.
    return post.number if is_unworded else (post.label, post.status, post.position)


def copies_among(
    posts: Sequence[ReportedPost], wordings: Sequence[Wording]
) -> list[list[ReportedPost]]:
    order = sorted(range(len(posts)), key=lambda index: by_time(posts[index]))
    groups = fold_copies(
        [posts[index].text for index in order],
        [folding_key(posts[index]) for index in order],
        [wordings[index] for index in order],
    )
    groups = sorted(([order[at] for at in group] for group in groups), key=min)
    return [[posts[index] for index in group] for group in groups]


def lines_of(groups: Sequence[list[ReportedPost]], languages: Sequence[str]) -> list[Line]:
    foreign = foreign_languages([group[0].text for group in groups], languages)
    return [
        Line([group], language, _checksum(group[0]))
        for group, language in zip(groups, foreign, strict=True)
    ]


def case_line(case: Case, home: Line) -> Line:
    """`home` is the folded line of its first post."""
    return Line(case.copies, home.language, home.checksum, case.places, case.is_outside, case)


def with_cases(lines: Sequence[Line], cases: Sequence[Case]) -> list[Line]:
    """A line for each case, and then what is left of the folded ones."""
    homes = {post.number: line for line in lines for post in line.posts}
    joined = []
    for case in cases:
        home, *_ = (homes.pop(post.number) for post in case.posts)
        joined.append(case_line(case, home))
    for line in lines:
        if left := [post for post in line.posts if post.number in homes]:
            joined.append(line if len(left) == len(line.posts) else replace(line, copies=[left]))
    return joined


def ranked(lines: Sequence[Line], *, cases_first: bool) -> list[Line]:
    by_score = [lines[index] for index in most_urgent_first([line.urgency for line in lines])]
    if not cases_first:
        return by_score
    calls = [(line.case.order(), line) for line in lines if line.case and line.is_call]
    calls.sort(key=lambda pair: pair[0])
    return [line for _, line in calls] + [line for line in by_score if not line.is_call]


def _checksum(post: ReportedPost) -> int:
    return zlib.crc32(f"{post.text}{post.position}".encode(errors="replace"))
