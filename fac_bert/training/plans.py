"""How the `default` recipe trains on the two large named corpora, which have no rationales."""

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from datasets import Dataset

from fac_bert.corpora.corpus import FEATURES, labelled_only, load_corpus, with_column
from fac_bert.training.event_names import in_another_event


@dataclass(frozen=True, kw_only=True)
class Plan:
    class_cap: int  # The most training posts of one class from one event. More would cost time.
    phases: dict[int, dict[str, Any]]  # Fields of FacBertTrainingArguments.
    varies_events: bool = False
    votes_in_context: bool = False
    rationale_corpora: tuple[str, ...] = ()  # What phase 1 learns from.
    rationale_labels: dict[str, str] = field(default_factory=dict)  # Their classes, as ours.

    def training_posts(self, corpus: Dataset, seed: int) -> Dataset:
        generator, taken = random.Random(f"plan {seed}"), Counter[tuple[str, str]]()
        rows = []
        for row in generator.sample(corpus.to_list(), len(corpus)):
            group = row["origin"].rpartition(", ")[0], row["label"]
            taken[group] += 1
            if taken[group] <= self.class_cap:
                if self.varies_events:
                    row["text"] = in_another_event(row["text"], generator)
                rows.append(row)
        return Dataset.from_list(rows, features=FEATURES)

    def rationale_posts(self) -> Dataset | None:
        if not self.rationale_corpora:
            return None
        corpus = labelled_only(load_corpus(self.rationale_corpora))
        return with_column(corpus, "label", [self.rationale_labels[x] for x in corpus["label"][:]])


PLANS = {
    "general": Plan(
        class_cap=700,
        phases={
            1: {"num_train_epochs": 2, "per_device_train_batch_size": 32},
            2: {"num_train_epochs": 2, "per_device_train_batch_size": 32, "class_balance": 0.25},
        },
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
    ),
}
