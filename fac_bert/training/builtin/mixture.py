"""Which of the open and invented posts the built-in model learns from."""

import random
import re
import zlib
from collections import Counter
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
# Each round takes its own sample, within these caps.
CLASS_CAP = 240  # Of one class from one IDRISI event. Most are about donations or the dead.
UNLABELLED_CAPS = {"foreign": 450, "english": 100, "arabic": 150}  # Of each of a source's classes.
NAMES_CAP = 500  # Of the everyday tweets.
PHRASE_GAP_WORDS = 2  # A rationale takes in a gap this short, since people mark whole phrases.
# A post of another class is taken not to ask for help, unless it was labelled otherwise.
MAY_ASK = tuple(CLASSES[name] for name in ("requests", "missing", "effort"))
# Nor does one of these speak of a need.
NEED_NOTHING = tuple(CLASSES[name] for name in ("sympathy", "unrelated", "caution", "other"))
MAY_BE_ADDRESS = re.compile(r"\d|\b(?:st|street|rd|road|ave|avenue|dr|lane|nagar|via|brgy)\b", re.I)


@dataclass
class Mixture:
    train: list[Post]
    validation: list[Post]
    unlabelled: dict[str, list[Post]]  # For the model to label itself, by `UNLABELLED_CAPS`.
    names: list[Post]  # They have no class.

    def labelled_sample(self, generator: random.Random) -> list[Post]:
        idrisi = [post for post in self.train if post.source == "idrisi"]
        return [
            *_capped(idrisi, lambda post: (post.group, post.label), CLASS_CAP, generator),
            *(post for post in self.train if post.source != "idrisi"),
            *generator.sample(self.names, min(NAMES_CAP, len(self.names))),
        ]

    def unlabelled_sample(self, generator: random.Random) -> list[Post]:
        return [
            post
            for kind, posts in self.unlabelled.items()
            for post in _capped(
                posts, lambda p: p.possible_labels, UNLABELLED_CAPS[kind], generator
            )
        ]


def mixture(seed: int) -> Mixture:
    generator = random.Random(f"builtin {seed}")
    posts = [*open_posts(), *invented_posts()]
    generator.shuffle(posts)
    posts.sort(key=lambda post: (not post.label, not post.rationale, post.findings.asks is None))
    # The best labelled of each group of copies stays, so that none is on both sides of the split.
    posts = [posts[group[0]] for group in copy_groups([post.text for post in posts])]
    labelled = [post for post in posts if post.label]
    return Mixture(
        [_in_phrases(with_defaults(post)) for post in labelled if not _validates(post)],
        list(filter(_validates, labelled)),
        _by_kind([post for post in posts if post.possible_labels and not post.label]),
        [post for post in posts if post.source == "broad_twitter"],
    )


def with_defaults(post: Post) -> Post:
    """What a post's class and places say of its other answers, where nobody has labelled them."""
    found, implied = post.findings, dict[str, object]()
    if post.label not in MAY_ASK and post.source != "messages":
        implied |= {"asks": 0.0, "resolved": {}}
    if (implied.get("asks") if found.asks is None else found.asks) == 0:
        implied |= {"people": {}, "vulnerable": {}, "animals": {}}
    if post.label in NEED_NOTHING:
        implied["needs"] = {}
    if found.places is not None and not any(
        MAY_BE_ADDRESS.search(post.text, *span) for span in found.places
    ):
        implied["addresses"] = []
    return post.with_findings(**{k: v for k, v in implied.items() if getattr(found, k) is None})


def _in_phrases(post: Post) -> Post:
    joined: list[Span] = []
    for start, end in sorted(post.rationale or ()):
        gap = post.text[joined[-1][1] : start] if joined else ""
        is_short = len(gap.split()) <= PHRASE_GAP_WORDS and not any(c > "\u2e7f" for c in gap)
        if joined and is_short and not SENTENCE_END.search(gap):
            start = joined.pop()[0]
        joined.append((start, end))
    return replace(post, rationale=joined or None)


def _validates(post: Post) -> bool:
    if post.source == "idrisi":
        return post.group in VALIDATION_EVENTS
    return zlib.crc32(post.id.encode()) % VALIDATION_ONE_IN == 0  # A message and its original too.


def _capped(
    posts: list[Post], kind: Callable[[Post], Hashable], cap: int, generator: random.Random
) -> Iterable[Post]:
    """A sample of each kind, and all whose details were labelled."""
    taken = Counter[Hashable]()
    for post in generator.sample(posts, len(posts)):
        taken[kind(post)] += 1
        if taken[kind(post)] <= cap or post.findings.names is not None:
            yield post


def _by_kind(posts: list[Post]) -> dict[str, list[Post]]:
    kinds = {kind: list[Post]() for kind in UNLABELLED_CAPS}
    for post, language in zip(
        posts, foreign_languages([p.text for p in posts], ["en"]), strict=True
    ):
        kind = "foreign" if language else "english"
        kinds["arabic" if post.source == "idrisi_arabic" else kind].append(post)
    return kinds
