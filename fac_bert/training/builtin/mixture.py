"""Which of the open and invented posts the built-in model learns from."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from fac_bert.corpora.builtin.invented import invented_posts
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.corpora.builtin.sources import open_posts
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.language import foreign_languages
from fac_bert.model.processing import SENTENCE_END, Span

VALIDATION_EVENTS = ("hurricane_matthew_2016", "pakistan_earthquake_2019")  # Of IDRISI.
VALIDATION_ONE_IN = 10  # Of the other sources' labelled posts.
CLASS_CAP = 200  # Of one class from one IDRISI event. Most are about donations or the dead.
UNLABELLED_CAPS = {"foreign": 900, "english": 600, "arabic": 400}  # Of each of a source's classes.
PHRASE_GAP_WORDS = 2  # A rationale takes in a gap this short, since people mark whole phrases.
# A post of another class is taken not to ask for help, unless it was labelled otherwise.
MAY_ASK = tuple(CLASSES[name] for name in ("requests", "missing", "effort"))
# Nor does one of these speak of a need.
NEED_NOTHING = tuple(CLASSES[name] for name in ("sympathy", "unrelated", "caution", "other"))


@dataclass
class Mixture:
    train: list[Post]
    validation: list[Post]
    unlabelled: list[Post]  # For the model to label itself, after phase 1.


def mixture(seed: int) -> Mixture:
    generator = random.Random(f"builtin {seed}")
    posts = [*open_posts(), *invented_posts()]
    generator.shuffle(posts)
    posts.sort(key=lambda post: (not post.label, not post.rationale, post.findings.asks is None))
    # The best labelled of each group of copies stays, so that none is on both sides of the split.
    posts = [posts[group[0]] for group in copy_groups([post.text for post in posts])]
    idrisi = [post for post in posts if post.source == "idrisi"]
    others = [post for post in posts if post.label and post.source != "idrisi"]
    labelled = _capped(idrisi, lambda post: (post.group, post.label), CLASS_CAP) + others
    train = [_in_phrases(with_defaults(post)) for post in labelled if not _validates(post)]
    validation = list(filter(_validates, labelled))
    return Mixture(train, validation, _unlabelled([post for post in posts if not post.label]))


def with_defaults(post: Post) -> Post:
    """What a post's class says of its urgency and needs, where nobody has labelled them."""
    found = post.findings
    if found.asks is None and post.label not in MAY_ASK and post.source != "messages":
        found = found.with_answers(asks=0.0)
    if found.needs is None and post.label in NEED_NOTHING:
        found = found.with_answers(needs={})
    return replace(post, findings=found)


def _in_phrases(post: Post) -> Post:
    joined: list[Span] = []
    for start, end in sorted(post.rationale or ()):
        gap = post.text[joined[-1][1] : start] if joined else ""
        if joined and len(gap.split()) <= PHRASE_GAP_WORDS and not SENTENCE_END.search(gap):
            start = joined.pop()[0]
        joined.append((start, end))
    return replace(post, rationale=joined or None)


def _validates(post: Post) -> bool:
    if post.source == "idrisi":
        return post.group in VALIDATION_EVENTS
    return zlib.crc32(post.id.encode()) % VALIDATION_ONE_IN == 0  # A message and its original too.


def _capped(posts: Iterable[Post], kind: Callable[[Post], Hashable], cap: int) -> list[Post]:
    """The first of each kind, and all whose urgency was labelled."""
    taken, kept = Counter[Hashable](), []
    for post in posts:
        taken[kind(post)] += 1
        if taken[kind(post)] <= cap or post.findings.asks is not None:
            kept.append(post)
    return kept


def _unlabelled(posts: list[Post]) -> list[Post]:
    posts = [post for post in posts if post.possible_labels]
    kinds = defaultdict(list)
    for post, language in zip(
        posts, foreign_languages([p.text for p in posts], ["en"]), strict=True
    ):
        kind = "foreign" if language else "english"
        kinds["arabic" if post.source == "idrisi_arabic" else kind].append(post)
    return [
        post
        for kind, cap in UNLABELLED_CAPS.items()
        for post in _capped(kinds[kind], lambda post: post.possible_labels, cap)
    ]
