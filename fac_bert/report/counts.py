"""The table of counts: every post is in exactly one of its rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fac_bert.cases.posts import UNREAD_MEDIA
from fac_bert.corpora.labels import irrelevant_label
from fac_bert.report.lines import Line
from fac_bert.report.timeline import Timeline

UNREAD_NAMES = {
    UNREAD_MEDIA: "Not read: picture or recording",
    "unreadable": "Not read: unknown words",
    "too_long": "Not read: too long",
    "empty": "Not read: no words",
}


class Kind(NamedTuple):
    """A class, or a reason for having none."""

    label: str | None
    status: str
    name: str
    is_urgent: bool
    posts: int
    lines: int
    foreign_posts: int
    bars: list[int]


def kinds_of(
    lines: Sequence[Line],
    labels: Sequence[str],
    urgent: Collection[str],
    timeline: Timeline | None,
    order: Collection[tuple[str | None, str]] = (),
) -> list[Kind]:
    """The urgent classes, the others, the irrelevant one, and then what wasn't read.

    Or else the labels and statuses of `order`, whose places never change.
    """
    labels = [label for label, _ in order if label is not None] or labels
    members = defaultdict(list)
    for line in lines:
        for posts in line.copies:
            members[posts[0].label, posts[0].status].append((posts, line.language))

    def kind(label: str | None, status: str, name: str) -> Kind:
        own = members[label, status]
        times = [post.time for posts, _ in own for post in posts]
        foreign = sum(len(posts) for posts, language in own if language)
        bars = timeline.count(times) if timeline else []
        return Kind(label, status, name, label in urgent, len(times), len(own), foreign, bars)

    names = {label: _readable(label) for label in labels}
    if len(set(names.values())) < len(names):
        names = {label: label for label in labels}
    if order:
        return [kind(n, own, UNREAD_NAMES[own] if n is None else names[n]) for n, own in order]
    irrelevant = irrelevant_label(labels)
    classes = [kind(label, "ok", name) for label, name in names.items()]
    classes.sort(key=lambda each: (not each.is_urgent, each.label == irrelevant, -each.posts))
    unread = [kind(None, status, name) for status, name in UNREAD_NAMES.items()]
    return classes + [each for each in unread if each.posts]


def _readable(label: str) -> str:
    return (label[:1].upper() + label[1:]).replace("_", " ")
