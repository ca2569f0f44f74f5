"""How the `default` recipe trains on the two large named corpora, which have no rationales."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from datasets import Dataset

from fac_bert.corpora import idrisi
from fac_bert.corpora.corpus import FEATURES, labelled_only, load_corpus, with_column
from fac_bert.corpora.named import corpus_path
from fac_bert.errors import FacBertError
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.training.event_names import in_another_event

logger = logging.getLogger(__name__)

# For a model whose tagger has not seen the events that it will be used on.
SUPPORT = {"support_weight": 8.0, "support_threshold": 0.15}


@dataclass(frozen=True, kw_only=True)
class Plan:
    class_cap: int  # The most training posts of one class from one event. More would cost time.
    phases: dict[int, dict[str, Any]]  # Fields of FacBertTrainingArguments.
    # The same for IDRISI's events. They lack three classes, which more of them would crowd out.
    idrisi_class_cap: int = 0
    config: dict[str, Any] = field(default_factory=dict)  # Fields of FacBertConfig.
    varies_events: bool = False
    votes_in_context: bool = False
    replaces_classes: bool = False  # Whether a model that it goes on from loses its own.
    rationale_corpora: tuple[str, ...] = ()  # What phase 1 learns from.
    rationale_labels: dict[str, str] = field(default_factory=dict)  # Their classes, as ours.

    def training_posts(self, corpus: Dataset, more: Sequence[Dataset], seed: int) -> Dataset:
        """Some posts of each file of `corpus`, and of each of the events in `more`."""
        generator = random.Random(f"plan {seed}")
        rows = _capped(corpus, self.class_cap, generator, _file_and_label)
        for event in more:
            rows += _capped(event, self.idrisi_class_cap, generator, itemgetter("label"))
        if self.varies_events:
            for row in rows:
                row["text"] = in_another_event(row["text"], generator)
        return Dataset.from_list(rows, features=FEATURES)

    def more_events(self) -> list[Dataset]:
        """IDRISI's, if the plan has them and they can be had."""
        if not self.idrisi_class_cap:
            return []
        try:
            events = [[*map(corpus_path, idrisi.files_of(e))] for e in idrisi.TRAINING_EVENTS]
        except FacBertError as error:
            logger.warning("Going on without IDRISI's events, so less accurately: %s", error)
            return []
        options = ReadOptions(label_column=idrisi.LABEL_COLUMN)
        return [load_corpus(files, options) for files in events]

    def rationale_posts(self) -> Dataset | None:
        if not self.rationale_corpora:
            return None
        corpus = labelled_only(load_corpus(self.rationale_corpora))
        return with_column(corpus, "label", [self.rationale_labels[x] for x in corpus["label"][:]])


def _file_and_label(row: Row) -> Hashable:
    return row["origin"].rpartition(", ")[0], row["label"]


def _capped(
    corpus: Dataset, cap: int, generator: random.Random, group: Callable[[Row], Hashable]
) -> list[Row]:
    rows, taken = [], Counter[Hashable]()
    for row in generator.sample(corpus.to_list(), len(corpus)):
        taken[group(row)] += 1
        if taken[group(row)] <= cap:
            rows.append(row)
    return rows


PLANS = {
    "general": Plan(
        class_cap=700,
        idrisi_class_cap=100,
        phases={
            1: {"num_train_epochs": 2, "per_device_train_batch_size": 32},
            2: {"num_train_epochs": 2, "per_device_train_batch_size": 32, "class_balance": 0.25},
        },
        config=SUPPORT,
        varies_events=True,
        rationale_corpora=("nequake", "thagupit"),
        rationale_labels={
            "affected_people_and_evacuations": "displaced_people_and_evacuations",
            "caution_and_advice": "caution_and_advice",
            "infrastructure_and_utilities_damage": "infrastructure_and_utility_damage",
            "injured_or_dead_people": "injured_or_dead_people",
            "not_related_or_irrelevant": "not_humanitarian",
            "other_useful_information": "other_relevant_information",
            "rescue_volunteering_and_donation_effort": "rescue_volunteering_or_donation_effort",
        },
    ),
    # It only ranks, and what makes a post urgent is seldom in single words.
    "priority": Plan(
        class_cap=200,
        phases={
            2: {
                "num_train_epochs": 2,
                "per_device_train_batch_size": 32,
                "class_balance": 0.0,
                **dict.fromkeys(["context_weight", "teaching_weight", "remainder_weight"], 0.0),
            }
        },
        votes_in_context=True,
        replaces_classes=True,  # A topic among its classes would take a share of the urgency.
    ),
}
