"""The invented posts: a file for each language, with marks that README.md explains."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.model.finders.details import KINDS
from fac_bert.model.finders.needs import NEEDS
from fac_bert.model.processing import Span

FOLDER = Path(__file__).with_name("languages")
MARK = re.compile(rf"\{{(?:{'|'.join([*NEEDS, *KINDS, 'address', 'name'])}):|[\[\]<>}}]")
OPENED_BY = {"]": "[", ">": "<", "}": "{"}


def invented_posts() -> Iterator[Post]:
    for path in sorted(FOLDER.glob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            label, urgency, marked = line.split("\t")
            post = marked_post(marked, "invented", path.stem, str(number))
            yield post.with_answers({"label": CLASSES[label], "urgency": int(urgency)})


def marked_post(marked: str, source: str, language: str, id: str = "") -> Post:
    text, spans = unmarked(marked)
    answers = {"rationale": spans.pop("[", []), "places": spans.pop("<", [])}
    marks = {mark.strip("{:"): each for mark, each in spans.items()}
    needs = {need: marks[need] for need in NEEDS if need in marks}
    return Post(text, source, language, id).with_answers(answers | {"needs": needs, "marks": marks})


def unmarked(marked: str) -> tuple[str, dict[str, list[Span]]]:
    """The plain text, and the spans that each opening mark began."""
    spans: defaultdict[str, list[Span]] = defaultdict(list)
    opened: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    removed = 0
    for mark in MARK.finditer(marked):
        position, removed = mark.start() - removed, removed + len(mark[0])
        if mark[0] in OPENED_BY:
            kind, start = opened[OPENED_BY[mark[0]]].pop()
            spans[kind].append((start, position))
        else:
            opened[mark[0][0]].append((mark[0], position))
    return MARK.sub("", marked), dict(spans)
