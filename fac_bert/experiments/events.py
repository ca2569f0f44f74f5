"""The corpora that the paper's experiments train and test on."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from datasets import Dataset

from fac_bert.corpora import idrisi
from fac_bert.corpora.corpus import labelled_only, load_corpus, respell_labels, with_column
from fac_bert.corpora.labels import irrelevant_label
from fac_bert.corpora.named import MEXICO_FILES, NAMES, corpus_name, corpus_path
from fac_bert.corpora.splits import three_way
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import plain_name
from fac_bert.platforms.columns import ReadOptions

logger = logging.getLogger(__name__)

KINDS = {
    "nequake": "earthquake",
    "mexquake": "earthquake",
    "thagupit": "typhoon",
    "cpam": "typhoon",
}
MEXICO, ACTIONABLE = "mexico", "actionable"  # The names of the two that have no rationales.
MIN_CLASS_POSTS = 3  # One each to train, validate and test on.
TINY_POSTS = 140  # Of each event.
# HumAID's classes as NEQUAKE's. It has no class for the posts of caution and advice.
MEXICO_LABELS = {
    "displaced_people_and_evacuations": "affected_people_and_evacuations",
    "missing_or_found_people": "affected_people_and_evacuations",
    "infrastructure_and_utility_damage": "infrastructure_and_utilities_damage",
    "injured_or_dead_people": "injured_or_dead_people",
    "requests_or_urgent_needs": "rescue_volunteering_and_donation_effort",
    "rescue_volunteering_or_donation_effort": "rescue_volunteering_and_donation_effort",
}


@dataclass
class Event:
    name: str
    posts: Dataset
    is_test_only: bool = False

    @cached_property
    def labels(self) -> list[str]:
        return sorted(set(self.posts["label"][:]))

    @property
    def irrelevant(self) -> str | None:
        return irrelevant_label(self.labels)

    @property
    def annotated_share(self) -> float:
        return sum(map(bool, self.posts["rationale"][:])) / len(self.posts)

    @cached_property
    def sha256(self) -> str:
        columns = [self.posts[column][:] for column in ("text", "label", "rationale")]
        return hashlib.sha256(json.dumps(columns).encode()).hexdigest()

    def split(self, seed: int) -> dict[str, Dataset]:
        if rare := [k for k, n in Counter(self.posts["label"][:]).items() if n < MIN_CLASS_POSTS]:
            raise FacBertError(
                f"{self.name} has too few posts of the class {listing(rare)} to train, validate "
                "and test on. Add posts, or merge or remove the class."
            )
        return three_way(self.posts, seed)

    def test_posts_for(self, source: "Event", seed: int) -> Dataset:
        """Those of the classes that a model of `source` knows."""
        posts = self.posts if self.is_test_only else self.split(seed)["test"]
        posts = respell_labels(posts, source.labels, key=plain_name)
        return posts.select([i for i, x in enumerate(posts["label"][:]) if x in source.labels])


def checksums_of(events: Sequence[Event]) -> dict[str, str]:
    return {f"{event.name}_sha256": event.sha256 for event in events}


def read_events(sources: Sequence[str], options: ReadOptions) -> list[Event]:
    """`options` are for the user's files. A named corpus needs none."""
    events = []
    for source in sources:
        name = _event_name(source)
        posts = load_corpus(source, ReadOptions() if corpus_name(source) in NAMES else options)
        events.append(Event(name, labelled_only(posts)))
    for event in events:
        if not event.annotated_share:
            raise FacBertError(
                f"{event.name} has no rationales. Name their column with "
                "--rationale-column, or give --data a corpus that has some."
            )
    names = [*(event.name for event in events), MEXICO, ACTIONABLE]
    if taken := [name for name, count in Counter(names).items() if count > 1]:
        raise FacBertError(f"two corpora would be named {listing(taken)}. Rename a file.")
    return events


def tiny_events() -> list[Event]:
    """Two parts of the invented sample."""
    sample = load_corpus("sample").shuffle(seed=0)
    return [
        Event(f"sample{part + 1}", sample.select(range(TINY_POSTS * part, TINY_POSTS * (part + 1))))
        for part in range(2)
    ]


def other_events(source: Event, events: Sequence[Event]) -> list[Event]:
    """Those on which a model of `source` is tested. The Mexico posts suit NEQUAKE's alone."""
    known = set(map(plain_name, source.labels))
    return [
        event
        for event in events
        if event is not source
        and not known.isdisjoint(map(plain_name, event.labels))
        and (source.name == "nequake" or not event.is_test_only)
    ]


def read_mexico() -> list[Event]:
    """The 2017 earthquake's posts, which have classes and no rationales, if they are there."""
    try:
        files = list(map(corpus_path, MEXICO_FILES))
    except FacBertError as error:
        logger.warning("Going on without the Mexico posts: %s", error)
        return []
    posts = load_corpus(files, ReadOptions(label_column=idrisi.LABEL_COLUMN))
    posts = posts.select([i for i, label in enumerate(posts["label"][:]) if label in MEXICO_LABELS])
    labels = [MEXICO_LABELS[label] for label in posts["label"][:]]
    return [Event(MEXICO, with_column(posts, "label", labels), is_test_only=True)]


def _event_name(source: str) -> str:
    name = corpus_name(source)
    return name if name in NAMES else re.sub(r"\W", "_", plain_name(Path(source).stem))
