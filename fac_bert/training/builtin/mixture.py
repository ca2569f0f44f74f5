"""Which of the open and invented posts the built-in model learns from, and in what form."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from fac_bert.corpora.builtin.invented import invented_posts
from fac_bert.corpora.builtin.post import CLASSES, Edit, Post
from fac_bert.corpora.builtin.sources import open_posts
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.language import foreign_languages
from fac_bert.training.event_names import EVENT_HAZARDS, EVENT_NAMES, OTHER_HAZARDS, OTHER_NAMES
from processing_fac_bert import split_words

VALIDATION_EVENTS = ("hurricane_matthew_2016", "pakistan_earthquake_2019")  # Of IDRISI.
VALIDATION_ONE_IN = 10  # Of the other sources' labelled posts.
CLASS_CAP = 90  # Of one class from one IDRISI event. Most are about donations or the dead.
UNLABELLED_CAPS = {"foreign": 500, "english": 150, "arabic": 200}  # Of each of a source's classes.
PLACE_SWAP_SHARE, STREET_SHARE, HAZARD_SWAP_SHARE = 0.75, 0.15, 0.4
STORMS = ("Agatha", "Bertha", "Esteban", "Fabian", "Gustav", "Ingrid", "Lorenzo", "Ophelia")
# A post of another class is taken not to ask for help, unless it was labelled otherwise.
MAY_ASK = tuple(CLASSES[name] for name in ("requests", "missing", "effort"))
# Nor does one of these speak of a need.
NEED_NOTHING = tuple(CLASSES[name] for name in ("sympathy", "unrelated", "caution", "other"))


@dataclass
class Mixture:
    train: list[Post]
    validation: list[Post]
    unlabelled: list[Post]  # For the model to label itself, after phase 1.
    with_new_places: list[Post]  # The training posts again, for a last round.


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
    train = [with_defaults(post) for post in labelled if not _validates(post)]

    places = _places_by_language(train)
    # In a second copy an invented call has other places, since addresses are what open data lacks.
    again = [post for post in train if post.group == "en" and post.findings.places]
    varied = [_varied(p, places, generator) if p.source == "idrisi" else p for p in train]
    varied += [_varied(post, places, generator) for post in again]
    validation = list(filter(_validates, labelled))
    anew = [_varied(p, places, generator) if _may_swap_places(p) else p for p in train]
    anew = [post for post in anew if post.group != "news"]  # Long, and with no places marked.
    return Mixture(varied, validation, _unlabelled([p for p in posts if not p.label]), anew)


def with_defaults(post: Post) -> Post:
    """What a post's class says of its urgency and needs, where nobody has labelled them."""
    found = post.findings
    if found.asks is None and post.label not in MAY_ASK and post.source != "messages":
        found = replace(found, asks=0.0)
    if found.needs is None and post.label in NEED_NOTHING:
        found = replace(found, needs={})
    return replace(post, findings=found)


def _may_swap_places(post: Post) -> bool:
    return post.source == "idrisi" or post.group in ("en", "direct")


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


def _places_by_language(posts: list[Post]) -> dict[bool, list[str]]:
    """The names in Latin letters, by whether they are English street addresses."""
    names: dict[bool, set[str]] = {True: set(), False: set()}
    for post in posts:
        for name in (post.text[start:end] for start, end in post.findings.places or ()):
            if name.isascii() and name[0].isalnum() and post.source != "messages":
                is_street = _is_street(name)
                if post.group == "en" or not (is_street or "'" in name):
                    names[is_street].add(name)
    return {is_street: sorted(each) for is_street, each in names.items()}


def _is_street(name: str) -> bool:
    return len(name.split()) > 2 or any(map(str.isdigit, name))


def _varied(post: Post, places: dict[bool, list[str]], generator: random.Random) -> Post:
    """About other places and hazards, so that no event's name is learnt by heart."""
    edits: list[Edit] = []
    swaps: dict[str, str] = {}
    named = sorted(post.findings.places or ())
    for start, end in named if generator.random() < PLACE_SWAP_SHARE else ():
        name, is_tag = post.text[start:end], post.text[start - 1 : start] == "#"
        is_street = _is_street(name) or generator.random() < STREET_SHARE * (
            post.source == "idrisi"
        )
        new = swaps.setdefault(name, generator.choice(places[is_street and not is_tag]))
        if not edits or edits[-1][1] <= start:
            edits.append((start, end, re.sub(r"\W", "", new.title()) if is_tag else new))

    hazard = generator.choice(OTHER_HAZARDS) if generator.random() < HAZARD_SWAP_SHARE else None
    tags = [tag.span() for tag in re.finditer(r"#\w+", post.text)]
    for start, end, reading, _ in split_words(post.text, normalize=True):
        if post.source != "idrisi" or any(a < end and start < b for a, b in named):
            continue
        mark, is_tag = "#" * (post.text[start] == "#"), any(a <= start < b for a, b in tags)
        if reading in EVENT_HAZARDS and hazard:
            edits.append((start, end, mark + hazard.title()))
        elif reading == "harvey" or (reading in EVENT_NAMES and is_tag):
            names = STORMS if reading == "harvey" else OTHER_NAMES
            edits.append((start, end, mark + swaps.setdefault(reading, generator.choice(names))))
    return post.edited(edits)
